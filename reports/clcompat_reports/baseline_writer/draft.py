"""Describes a set of results in as few baseline entries as will say it exactly."""

import glob
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from clcompat_reports.model import CellKey, Device, Result, Run
from clcompat_reports.policy import Covers, Expected, Known, Scope
from clcompat_reports.scopes import Scopes
from clcompat_reports.text import one_line, some

_Names = tuple[str, ...]


def _globs_for(test: str) -> Iterator[str]:
    """Globs that take a test in: by its fixture, case or the start of its sweep point, then by parts of that point."""
    point = test.find("/")
    for match in re.finditer(r"[./_]", test):
        if match[0] != "_" or 0 <= point < match.start():
            yield glob.escape(test[: match.end()]) + "*"
    fixture = glob.escape(test.partition(".")[0])
    words = glob.escape(test).split("/")[1:]
    for start in "*", f"{fixture}.*":
        yield from (f"{start}/{word}/*" for word in dict.fromkeys(words[:-1]))
        yield from (f"{start}/{'/'.join(words[index:])}" for index in range(len(words)))


class Drafter:
    def __init__(self, run: Run, *, by_version: bool, sees_all_devices: bool) -> None:
        self._run = run
        self._by_version = by_version
        self._sees_all_devices = sees_all_devices
        self._scopes = Scopes(run)
        self._versions = run.versions()
        self._wrappers = {wrapper.id: wrapper for wrapper in run.wrappers}
        self._order = {test.id: index for index, test in enumerate(run.tests)}
        # A glob must not reach tests that a filter, or a choice of suites, has hidden.
        self._candidates = {
            test.id: [one for one in _globs_for(test.id) if run.lists_all_tests or not one.startswith("*")]
            if run.lists_whole_suites
            else []
            for test in run.tests
        }
        self._sizes = Counter(pattern for patterns in self._candidates.values() for pattern in patterns)
        self._ran: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._skipped: dict[tuple[str, str], set[str]] = defaultdict(set)
        for result in run.results:
            (self._skipped if result.outcome == "skip" else self._ran)[result.test, result.wrapper].add(result.device)

    def failures(self, results: list[Result], reason: str, outcome: list[Expected], link: str) -> Iterator[Known]:
        """Entries for one cause. The control's name no wrapper, and a wrapper's name no driver if all are affected."""
        devices: dict[tuple[str, str], set[str]] = defaultdict(set)
        for result in results:
            devices[result.test, result.wrapper].add(result.device)
        drivers_fault = {(result.test, result.wrapper) for result in results if result.blame == "driver"}
        for key, affected in devices.items():
            if self._sees_all_devices and key not in drivers_fault and affected >= self._ran[key]:
                affected.clear()
        for (wrappers, names), tests in _rectangles(devices).items():
            others = [name for name in wrappers if not self._wrappers[name].control]
            for named in [others] * bool(others) + [[]] * (len(others) < len(wrappers)):
                yield Known(reason=reason, outcome=outcome, link=link, blame=None, **self._scope(named, names, tests))

    def skips(self, results: list[Result], reason: str) -> Iterator[Known]:
        """Entries for skips, each with the given reason or else one made from the skips' own messages."""
        devices: dict[tuple[str, str], set[str]] = {}
        by_test: dict[str, list[Result]] = defaultdict(list)
        for result in results:
            key = result.test, result.wrapper
            everywhere = self._sees_all_devices and not self._ran[key] and result.lack in ("wrapper", "adapter")
            if everywhere:
                devices[key] = set()
            elif devices.get(key) != set():
                devices.setdefault(key, set()).add(result.device)
            by_test[result.test].append(result)
        for (wrappers, names), tests in _rectangles(devices).items():
            skips = [one for test in tests for one in by_test[test] if one.wrapper in wrappers]
            why = reason or _why_skipped(skips)
            where = set(names) or {device.id for device in self._run.devices}
            skipped = {test for test in self._order if all(self._skipped[test, name] >= where for name in wrappers)}
            yield Known(
                reason=why, link="", blame=None, outcome=["skip"], **self._scope(wrappers, names, tests, skipped)
            )

    def covers(self, tests_of: dict[CellKey, set[str]], *, unavailable: bool = False) -> Iterator[Covers]:
        devices: dict[tuple[frozenset[str], str], set[str]] = defaultdict(set)
        for (wrapper, device), tests in tests_of.items():
            devices[frozenset(tests), wrapper].add(device)
        wrappers: dict[tuple[frozenset[str], _Names], list[str]] = defaultdict(list)
        for (listed, wrapper), names in devices.items():
            wrappers[listed, tuple(sorted(names))].append(wrapper)
        for (listed, where), who in wrappers.items():
            scope = self._scope(who, where, listed, each_device=True)
            if unavailable or (self._run.lists_all_tests and len(listed) == len(self._order)):
                scope["tests"] = ["*"]
            yield Covers(unavailable=unavailable, **scope)

    def _scope(
        self,
        wrappers: Iterable[str],
        devices: _Names,
        tests: Iterable[str],
        harmless: Iterable[str] = (),
        *,
        each_device: bool = False,
    ) -> dict[str, list[str]]:
        scope: dict[str, list[str]] = defaultdict(list, tests=self._globs(set(tests), set(harmless)))
        for name in wrappers:
            if self._by_version:
                on = devices or [device.id for device in self._run.devices]
                versions = sorted({self._versions[name, device] for device in on})
                scope["adapters"] += [glob.escape(f"{self._wrappers[name].adapter} {one}".strip()) for one in versions]
            else:
                scope["wrappers"].append(glob.escape(name))
        for device in self._run.devices:
            if device.id in devices:
                pattern = self._driver_pattern(device)
                matched = self._scopes.devices(Scope(drivers=[pattern], tests=["*"]))
                if matched == {device.id} or (device.id in matched and matched <= set(devices) and not each_device):
                    scope["drivers"].append(pattern)
                else:
                    scope["devices"].append(glob.escape(device.id))
        return {key: list(dict.fromkeys(patterns)) for key, patterns in scope.items()}

    def _driver_pattern(self, device: Device) -> str:
        """A user's baseline names only the major version, so that a driver's small updates do not fail the gate."""
        major, dot, _ = device.driver_label.partition(".")
        return glob.escape(device.driver_label) if self._by_version or not dot else f"{glob.escape(major)}.*"

    def _globs(self, tests: set[str], harmless: set[str]) -> list[str]:
        """Globs for `tests`, which may also take in the `harmless` ones."""
        needed = Counter(pattern for test in tests for pattern in self._candidates[test])
        allowed = needed + Counter(pattern for test in harmless - tests for pattern in self._candidates[test])

        def widest(test: str) -> str:
            exact = (one for one in self._candidates[test] if needed[one] > 1 and allowed[one] == self._sizes[one])
            return max(exact, key=needed.__getitem__, default=glob.escape(test))

        return list(dict.fromkeys(map(widest, sorted(tests, key=self._order.__getitem__))))


def _rectangles(devices: dict[tuple[str, str], set[str]]) -> dict[tuple[_Names, _Names], list[str]]:
    """Turns the devices of each test and wrapper into the tests of each set of wrappers and devices."""
    wrappers: dict[tuple[str, _Names], list[str]] = defaultdict(list)
    for (test, wrapper), names in devices.items():
        wrappers[test, tuple(sorted(names))].append(wrapper)
    tests: dict[tuple[_Names, _Names], list[str]] = defaultdict(list)
    for (test, where), who in wrappers.items():
        tests[tuple(sorted(who)), where].append(test)
    return dict(sorted(tests.items()))


def _why_skipped(skips: list[Result]) -> str:
    messages = Counter(one_line(skip.message, 70) or "no reason given" for skip in skips)
    return f"Skipped: {some([message for message, _ in messages.most_common()], 2)}"
