"""Finds the tests, wrappers and devices of a run that a baseline's patterns name."""

import re
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase, translate
from functools import cache

from msgspec.structs import replace

from clcompat_reports.results.model import CellKey, Result, Run
from clcompat_reports.results.policy import Scope, glob_matcher


def names_version(pattern: str, name: str, version: str) -> bool:
    name_glob, _, version_glob = pattern.strip().lower().partition(" ")
    return fnmatchcase(name.lower(), name_glob) and fnmatchcase(version.lower(), version_glob.strip() or "*")


class Tests:
    def __init__(self, ids: Iterable[str], *, any_case: bool = True) -> None:
        self._folded: Callable[[str], str] = str.lower if any_case else str
        self._tests = sorted((self._folded(test), test) for test in ids)
        self._found: dict[str, list[str]] = {}

    def matching(self, globs: Iterable[str]) -> set[str]:
        found: set[str] = set()
        for glob in globs:
            if glob not in self._found:
                self._found[glob] = self._search(glob)
            found.update(self._found[glob])
        return found

    def _search(self, glob: str) -> list[str]:
        # A large baseline has thousands of globs, so only the ids that share a glob's literal start are tried.
        glob = self._folded(glob.strip())
        start, literal = _parts(glob)
        first = bisect_left(self._tests, (start, ""))
        end = bisect_left(self._tests, (start + chr(sys.maxunicode), ""), first)
        near = [(folded, test) for folded, test in self._tests[first:end] if literal in folded]
        return [test for folded, test in near if (folded == glob if start == glob else _matcher(glob)(folded))]


@cache
def _parts(glob: str) -> tuple[str, str]:
    """The glob's literal start, and the longest text that every match holds."""
    return re.split(r"[*?\[]", glob)[0], max(re.split(r"[*?]", glob.partition("[")[0]), key=len)


@cache
def _matcher(glob: str) -> Callable[[str], object]:
    return re.compile(translate(glob)).match


class Scopes:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._adapters = {wrapper.id: wrapper.adapter for wrapper in run.wrappers}
        self._installations = {cell: (cell[0], version) for cell, version in run.versions().items()}
        self.tests = Tests(test.id for test in run.tests).matching
        # By the scope's identity. It is kept too, so that no other takes its address.
        self._reaches: dict[int, tuple[Scope, set[CellKey], set[str]]] = {}

    def holds(self, scopes: Iterable[Scope], result: Result) -> bool:
        """Whether any of the scopes takes in the result."""
        for scope in scopes:
            if id(scope) not in self._reaches:
                self._reaches[id(scope)] = scope, self.cells(scope), self.tests(scope.tests)
            _, cells, tests = self._reaches[id(scope)]
            if result.test in tests and (result.wrapper, result.device) in cells:
                return True
        return False

    @staticmethod
    def in_any_version(scope: Scope) -> Scope:
        return replace(scope, drivers=[pattern.strip().partition(" ")[0] for pattern in scope.drivers])

    def cells(self, scope: Scope) -> set[CellKey]:
        named = {
            (wrapper, version)
            for wrapper, version in set(self._installations.values())
            if not scope.names_wrappers
            or any(names_version(pattern, wrapper, version) for pattern in scope.wrappers)
            or any(names_version(pattern, self._adapters[wrapper], version) for pattern in scope.adapters)
        }
        devices = self.devices(scope)
        return {cell for cell, wrapper in self._installations.items() if wrapper in named and cell[1] in devices}

    def devices(self, scope: Scope) -> set[str]:
        is_named = glob_matcher(scope.devices)
        return {
            device.id
            for device in self._run.devices
            if not scope.names_devices
            or is_named(device.id)
            or any(names_version(pattern, device.driver, device.driver_version) for pattern in scope.drivers)
        }
