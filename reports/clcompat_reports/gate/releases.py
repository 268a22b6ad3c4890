"""Places a version, which may be a working copy's, among the releases that a record names."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from clcompat_reports.results.policy import FindingRecord, Scope

_COMMIT = re.compile(r"[0-9a-f]{7,64}(-dirty)?")
_AFTER_A_TAG = re.compile(r".+-\d+-g[0-9a-f]+(-dirty)?")
_FINGERPRINT = "sha256-"


@cache
def version_key(version: str) -> tuple[int, ...]:
    numbers = re.match(r"\D*(\d+(?:\.\d+)*)", version)
    return tuple(map(int, numbers[1].split("."))) if numbers else ()


def release_key(label: str) -> tuple[int, ...]:
    return version_key(label.partition(" ")[2])


def is_since(label: str, version: str) -> bool:
    """Whether the version is that release or a later one. A shallow clone knows only its commit, taken as later."""
    if _COMMIT.fullmatch(version):
        return True
    return not version.startswith(_FINGERPRINT) and release_key(label) <= version_key(version)


def may_be_since(label: str, version: str) -> bool:
    """Bare files have no number, and a fork that lacks the newer tags counts its commits from an old one."""
    is_vague = version.startswith(_FINGERPRINT) or not version_key(version) or _AFTER_A_TAG.fullmatch(version)
    return bool(is_vague) or is_since(label, version)


def lasting_absences(record: FindingRecord) -> Iterator[tuple[str, Scope]]:
    """Where a release of the wrapper is free of the fault, and no later one is known to have it anywhere."""
    newest = max(map(release_key, record.adapters), default=())
    for scope in record.absent if record.blame == "wrapper" else ():
        yield from ((label, replace(scope, adapters=[])) for label in scope.adapters if release_key(label) >= newest)
