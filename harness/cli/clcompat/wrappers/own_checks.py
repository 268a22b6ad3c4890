"""Checks in a wrapper's own language: their lists, in an adapter's checks/ or a user's folder, and their programs."""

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
from clcompat.wrappers.case_folders import PROGRAM_FILE, lists_in
from clcompat.wrappers.wrapper import Wrapper, digest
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
    uncached: bool = False


@dataclass(frozen=True)
class OwnCheck:
    """One point of one check."""

    test: Test
    listed_in: Path  # Beside its source and its program's manifest.
    entry: Entry
    point: str
    thorough: bool
    uncached: bool

    def variables(self, wrapper: Wrapper) -> dict[str, str]:
        return (wrapper.manifest.uncached_environment if self.uncached else {}) | self.entry.environment

    @property
    def request(self) -> dict[str, str]:
        return {"file": self.listed_in.stem, "check": re.split("[./]", self.test.id)[1], "point": self.point}


def of(wrapper: Wrapper) -> dict[str, OwnCheck]:
    """By test id. A variant has none: it is the same wrapper again."""
    return {} if wrapper.variant else _with_users(wrapper.folder / FOLDER, _users_folders(wrapper), wrapper.adapter)


def _users_folders(wrapper: Wrapper) -> tuple[Path, ...]:
    return tuple(cases.path / wrapper.adapter for cases in wrapper.cases if wrapper.adapter in cases.checked)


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
def _with_users(shipped: Path, users: tuple[Path, ...], adapter: str) -> dict[str, OwnCheck]:
    found: dict[str, OwnCheck] = {}
    for folder in shipped, *users:
        program_folder = folder if folder == shipped or (folder / PROGRAM_FILE).exists() else _with_kit(folder, shipped)
        for path in lists_in(folder):
            try:
                for check in _listed(path, program_folder, adapter):
                    if found.setdefault(check.test.id, check) is not check:
                        raise UserError(f"two checks have the id {check.test.id}")
            except UserError as error:
                raise UserError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from None
    return found


def _with_kit(folder: Path, shipped: Path) -> Path:
    """A copy of the adapter's folder of checks, with the user's in the place of the shipped ones."""
    if not (shipped / PROGRAM_FILE).exists():
        raise UserError(f"{folder}: this wrapper has no program for checks, so the folder needs a {PROGRAM_FILE}")
    listed = {path.stem for path in lists_in(shipped)}
    kit = {path.name: path for path in _files_in(shipped) if path.stem not in listed}
    if taken := [path for path in _files_in(folder) if path.name in kit]:
        raise UserError(f"{taken[0]}: that name is taken by {kit[taken[0].name]}, which runs the checks")
    adapters = home.cache() / "checks" / digest(f"{folder} {shipped}")
    building.gather(_files_in(home.adapters() / "check-kit"), adapters / "check-kit")
    building.gather([*kit.values(), *_files_in(folder)], adapters / "adapter" / FOLDER)
    return adapters / "adapter" / FOLDER


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.name not in building.NOT_SOURCES)


def _listed(path: Path, program_folder: Path, adapter: str) -> Iterator[OwnCheck]:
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
                yield OwnCheck(
                    test, program_folder / path.name, entry, point, point in entry.thorough, listing.uncached
                )


def names_in(path: Path) -> list[str]:
    return list(toml_file.read(path, Listing, "list of checks").checks)


def program(wrapper: Wrapper) -> Wrapper:
    return wrapper.companion(FOLDER)


_defects: dict[Path, str] = {}


def prepare(wrapper: Wrapper, tests: Iterable[str], say: Callable[[str], None] = building.to_stderr) -> None:
    """Builds the programs that these tests need. If one fails, the other tests can still run."""
    for folder in _by_folder(wrapper, tests):
        _defect(wrapper, folder, say)


def _by_folder(wrapper: Wrapper, tests: Iterable[str]) -> dict[Path, list[OwnCheck]]:
    found: dict[Path, list[OwnCheck]] = {}
    for check in filter(None, map(of(wrapper).get, tests)):
        found.setdefault(check.listed_in.parent, []).append(check)
    return found


def _defect(wrapper: Wrapper, folder: Path, say: Callable[[str], None] = building.to_stderr) -> str:
    """Builds the folder's program, and says why if that fails."""
    built = wrapper.companion(folder)
    if built.build_folder not in _defects:
        try:
            whose = "the" if folder == wrapper.folder / FOLDER else "your"
            building.prepare(built, say, f"{whose} checks of {wrapper.name}")
        except building.BuildError as error:
            _defects[built.build_folder] = str(error)
    return _defects.get(built.build_folder, "")


def for_suites(wrapper: Wrapper, tests: Iterable[str]) -> list[bytes]:
    """The files that the suites binary takes as --checks, one for each program."""
    return [_listing(wrapper, folder, checks) for folder, checks in _by_folder(wrapper, tests).items()]


def _listing(wrapper: Wrapper, folder: Path, checks: list[OwnCheck]) -> bytes:
    built = wrapper.companion(folder)
    listed = [
        {
            **dict(zip(("group", "name"), check.test.id.split(".", 1), strict=True)),
            **msgspec.structs.asdict(check.entry),
            "rules": check.test.rules,
            "profile": check.test.profile,
            "request": check.request,
            "environment": built.environment | check.variables(wrapper),
            # An injection stays in force.
            "fresh_process": check.entry.fresh_process or bool(check.entry.inject),
        }
        for check in checks
    ]
    return msgspec.json.encode({"command": built.command, "defect": _defect(wrapper, folder), "checks": listed})
