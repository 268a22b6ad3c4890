"""Describes cells, and failures that hold no symptoms, in as few entries as will say it exactly."""

import glob
from collections import defaultdict
from collections.abc import Iterable, Iterator

from clcompat_reports.gate.baseline_writer.globs import Globs
from clcompat_reports.gate.scopes import Scopes
from clcompat_reports.results.model import CellKey, DeviceEntry, Result, Run
from clcompat_reports.results.policy import Covers, Expected, Known, Scope

_Names = tuple[str, ...]


class Drafter:
    def __init__(self, run: Run, globs: Globs) -> None:
        self._run = run
        self._globs = globs
        self._scopes = Scopes(run)
        self._controls = {wrapper.id for wrapper in run.wrappers if wrapper.control}

    def covers(self, tests_of: dict[CellKey, set[str]], *, unavailable: bool = False) -> Iterator[Covers]:
        devices: dict[tuple[frozenset[str], str], set[str]] = defaultdict(set)
        offered = {wrapper.id: len(self._run.tests_for(wrapper)) for wrapper in self._run.wrappers}
        for (wrapper, device), tests in tests_of.items():
            has_all = self._run.lists_all_tests and len(tests) == offered[wrapper]
            devices[frozenset(() if has_all else tests), wrapper].add(device)
        wrappers: dict[tuple[frozenset[str], _Names], list[str]] = defaultdict(list)
        for (listed, wrapper), names in devices.items():
            wrappers[listed, tuple(sorted(names))].append(wrapper)
        for (listed, where), who in wrappers.items():
            scope = self._scope(who, where, listed)
            if not listed:
                scope["tests"] = ["*"]
            yield Covers(unavailable=unavailable, **scope)

    def outcomes(self, results: list[Result], reason: str, outcome: list[Expected], link: str) -> Iterator[Known]:
        """Entries of format 1, which is all that results of that format allow. The control's name no wrapper."""
        devices: dict[tuple[str, str], set[str]] = defaultdict(set)
        for result in results:
            devices[result.test, result.wrapper].add(result.device)
        tests: dict[tuple[str, _Names], list[str]] = defaultdict(list)
        for (test, wrapper), names in devices.items():
            tests[wrapper, tuple(sorted(names))].append(test)
        for (wrapper, where), listed in tests.items():
            scope = self._scope({wrapper} - self._controls, where, listed)
            yield Known(reason=reason, outcome=outcome, link=link, blame=None, **scope)

    def _scope(self, wrappers: Iterable[str], devices: _Names, tests: Iterable[str]) -> dict[str, list[str]]:
        scope: dict[str, list[str]] = defaultdict(list, tests=self._globs.of(tests))
        scope["wrappers"] = list(map(glob.escape, wrappers))
        for device in self._run.devices:
            if device.id in devices:
                if self._scopes.devices(Scope(drivers=[pattern := _major_version(device)])) == {device.id}:
                    scope["drivers"].append(pattern)
                else:
                    scope["devices"].append(glob.escape(device.id))
        return scope


def _major_version(device: DeviceEntry) -> str:
    """So that a driver's small updates count as the version that the baseline was made on."""
    major, dot, _ = device.driver_label.partition(".")
    return f"{glob.escape(major)}.*" if dot else glob.escape(device.driver_label)
