"""Checks in a wrapper's own language: the lists in an adapter's checks/ folder, and the program that runs them."""

import functools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec

from clcompat import home, rules
from clcompat.configuration import Environment
from clcompat.opencl.functions import FUNCTIONS
from clcompat.wrappers import building
from clcompat.wrappers.wrapper import PROGRAM_FILE, Wrapper
from clcompat_reports import toml_file
from clcompat_reports.errors import UserError
from clcompat_reports.names import unknown_name
from clcompat_reports.results.model import Test

FOLDER = "checks"
# Beside its own rule, every check is held to these.
COMMON_RULES = ("wrapper.sound-kernels", "wrapper.no-warning")

Title = Annotated[str, msgspec.Meta(pattern=r"^[A-Z][A-Za-z0-9]*\Z", description="a name such as SortsByKey")]
Point = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_.]+(/[A-Za-z0-9_.]+)*\Z", description="words such as int/64")]
Need = Annotated[
    str,
    msgspec.Meta(
        pattern=r"^(opencl_\d_\d|cl_\w+|images|svm|pipes|host_timer|doubles|sub_devices|out_of_order_queues|speed)\Z",
        description="a need that docs/own-checks.md lists",
    ),
]


class Entry(msgspec.Struct):
    rule: str = "wrapper.as-documented"
    points: list[Point] = []
    thorough: list[Point] = []
    profiles: list[str] = []
    needs: list[Need] = []
    fresh_process: bool = False
    environment: Environment = {}
    inject: list[dict[str, Any]] = []
    counts_references: bool = True


class Listing(msgspec.Struct):
    format: int
    suite: Title
    checks: dict[Title, Entry]


@dataclass(frozen=True)
class OwnCheck:
    """One point of one check."""

    test: Test
    listed_in: Path
    entry: Entry
    point: str
    thorough: bool

    @property
    def request(self) -> dict[str, str]:
        return {"file": self.listed_in.stem, "check": re.split("[./]", self.test.id)[1], "point": self.point}


def of(wrapper: Wrapper) -> dict[str, OwnCheck]:
    """By test id. A variant has none: it is the same wrapper again."""
    return {} if wrapper.variant else _in_folder(wrapper.folder / FOLDER, wrapper.adapter)


def tests(wrappers: Iterable[Wrapper]) -> list[Test]:
    """Those of all the wrappers. A copy of an adapter under another name shares the ids of the original."""
    found: dict[str, Test] = {}
    for check in (check for wrapper in wrappers for check in of(wrapper).values()):
        test = found.get(check.test.id, check.test)
        found[test.id] = msgspec.structs.replace(test, only=sorted({*test.only, *check.test.only}))
    return list(found.values())


def without_thorough(every_test: list[Test], wrappers: Iterable[Wrapper]) -> list[Test]:
    slow = {name for wrapper in wrappers for name, check in of(wrapper).items() if check.thorough}
    return [test for test in every_test if test.id not in slow]


@functools.cache
def _in_folder(folder: Path, adapter: str) -> dict[str, OwnCheck]:
    found: dict[str, OwnCheck] = {}
    for path in sorted(path for path in folder.glob("*.toml") if path.name != PROGRAM_FILE):
        try:
            for check in _listed(path, adapter):
                if found.setdefault(check.test.id, check) is not check:
                    raise UserError(f"two checks have the id {check.test.id}")
        except UserError as error:
            raise UserError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from None
    return found


def _listed(path: Path, adapter: str) -> Iterator[OwnCheck]:
    listing = toml_file.read(path, Listing, "list of checks")
    suite = re.sub(r"(?<=.)(?=[A-Z])", "_", listing.suite).lower()
    known_rules, profiles = rules.load(), home.profiles()
    for name, entry in listing.checks.items():
        if entry.rule not in known_rules:
            raise unknown_name("rule", entry.rule, known_rules)
        if unknown := [profile for profile in entry.profiles if profile not in profiles]:
            raise unknown_name("profile", unknown[0], profiles)
        if unknown := [str(each.get("call")) for each in entry.inject if each.get("call") not in FUNCTIONS]:
            raise unknown_name("function", unknown[0], FUNCTIONS)
        cited = list(dict.fromkeys([entry.rule, *COMMON_RULES]))
        for point in (entry.points + entry.thorough) or [""]:
            for profile in [None, *entry.profiles]:
                parts = filter(None, [f"{listing.suite}.{name}", point, profile and profile.replace("-", "_")])
                test = Test("/".join(parts), suite, cited, profile, only=[adapter])
                yield OwnCheck(test, path, entry, point, point in entry.thorough)


def names_in(path: Path) -> list[str]:
    return list(toml_file.read(path, Listing, "list of checks").checks)


def program(wrapper: Wrapper) -> Wrapper:
    return wrapper.companion(FOLDER)


_defects: dict[Path, str] = {}


def prepare(wrapper: Wrapper, say: Callable[[str], None] = building.to_stderr) -> str:
    """Builds the program. If that fails, says why: the common tests can still run."""
    built = program(wrapper)
    if built.build_folder not in _defects:
        try:
            building.prepare(built, say, f"the checks of {wrapper.name}")
        except building.BuildError as error:
            _defects[built.build_folder] = str(error)
    return _defects.get(built.build_folder, "")


def for_suites(wrapper: Wrapper, checks: Iterable[OwnCheck]) -> bytes:
    """The file that the suites binary takes as --checks."""
    built = program(wrapper)
    listed = [
        {
            **dict(zip(("group", "name"), check.test.id.split(".", 1), strict=True)),
            **msgspec.structs.asdict(check.entry),
            "rules": check.test.rules,
            "profile": check.test.profile,
            "request": check.request,
            "environment": built.environment | check.entry.environment,
            # An injection stays in force.
            "fresh_process": check.entry.fresh_process or bool(check.entry.inject),
        }
        for check in checks
    ]
    return msgspec.json.encode({"command": built.command, "defect": prepare(wrapper), "checks": listed})
