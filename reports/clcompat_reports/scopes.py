"""Finds the tests, wrappers and devices of a run that a baseline's patterns name."""

from bisect import bisect_left
from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import takewhile
from re import split

from clcompat_reports.model import CellKey, Run
from clcompat_reports.policy import Scope, glob_matcher


def _matches(pattern: str, name: str, version: str) -> bool:
    name_glob, _, version_glob = pattern.strip().lower().partition(" ")
    return fnmatchcase(name.lower(), name_glob) and fnmatchcase(version.lower(), version_glob.strip() or "*")


class Scopes:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._adapters = {wrapper.id: wrapper.adapter for wrapper in run.wrappers}
        self._installations = {cell: (cell[0], version) for cell, version in run.versions().items()}
        self._tests = sorted((test.id.lower(), test.id) for test in run.tests)

    def tests(self, globs: Iterable[str]) -> set[str]:
        found: set[str] = set()
        for glob in globs:
            found.update(self._tests_matching(glob.strip().lower()))
        return found

    def cells(self, scope: Scope) -> set[CellKey]:
        named = {
            (wrapper, version)
            for wrapper, version in set(self._installations.values())
            if not scope.names_wrappers
            or any(_matches(pattern, wrapper, version) for pattern in scope.wrappers)
            or any(_matches(pattern, self._adapters[wrapper], version) for pattern in scope.adapters)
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
            or any(_matches(pattern, device.driver, device.driver_version) for pattern in scope.drivers)
        }

    def _tests_matching(self, glob: str) -> list[str]:
        # A large baseline has thousands of globs, so only the ids that share a glob's literal start are tried.
        start = split(r"[*?\[]", glob)[0]
        following = map(self._tests.__getitem__, range(bisect_left(self._tests, (start, "")), len(self._tests)))
        candidates = takewhile(lambda pair: pair[0].startswith(start), following)
        return [test for lower, test in candidates if (lower == glob if start == glob else fnmatchcase(lower, glob))]
