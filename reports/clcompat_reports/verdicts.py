"""The gate's verdict on one result."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from clcompat_reports.model import FAILURES, CellKey, Level, Outcome, Result, Run
from clcompat_reports.policy import Known
from clcompat_reports.scopes import Scopes

Verdict = Literal["error", "new", "worse", "skipped", "stale", "flaky", "known"]


class Ruling(NamedTuple):
    verdict: Verdict
    gates: bool
    entry: Known | None = None


class _Reach(NamedTuple):
    entry: Known
    cells: set[CellKey]


class Judge:
    def __init__(self, run: Run) -> None:
        self._policy = run.policy
        self._own = run.policy.baseline == "own"
        self._controls = {wrapper.id for wrapper in run.wrappers if wrapper.control}
        scopes = Scopes(run)
        self._reaches: dict[str, list[_Reach]] = defaultdict(list)
        for entry in run.policy.known:
            reach = _Reach(entry, scopes.cells(entry))
            for test in scopes.tests(entry.tests):
                self._reaches[test].append(reach)
        self._covered: dict[CellKey, set[str]] = defaultdict(set)
        for covers in run.policy.covers:
            if self._own and not covers.unavailable:
                tests = scopes.tests(covers.tests)
                for cell in scopes.cells(covers):
                    self._covered[cell] |= tests
        self._recommended = {
            test.id
            for test in run.tests
            if test.rules and test.rules[0] in run.rules and run.rules[test.rules[0]].level == "recommended"
        }
        self._documented = {
            (wrapper.id, test): documented.reason
            for wrapper in run.wrappers
            for documented in wrapper.documented
            for test in scopes.tests(documented.tests)
        }

    def documented(self, result: Result) -> str:
        """What the wrapper's documentation says that lowers this result's level, if anything."""
        return self._documented.get((result.wrapper, result.test), "")

    def level(self, result: Result) -> Level:
        lowered = result.test in self._recommended or (result.wrapper, result.test) in self._documented
        return "recommended" if lowered else "required"

    def rule_on(self, result: Result) -> Ruling | None:
        """None for a pass or a skip that surprises nobody."""
        first = self._rule_on_outcome(result, result.outcome)
        if first is None or first.verdict in ("error", "known") or not result.rerun or result.rerun == result.outcome:
            return first
        second = self._rule_on_outcome(result, result.rerun)
        still_gates = second is not None and second.gates
        return Ruling("flaky", first.gates and (still_gates or self._policy.gate_flaky), first.entry)

    def entries(self, result: Result) -> Iterator[Known]:
        """The baseline's entries that speak of this result."""
        for entry, cells in self._reaches.get(result.test, ()):
            if (result.wrapper, result.device) in cells:
                # An entry that names no wrapper is about a driver, and must not hide a wrapper's fault.
                about_driver = result.blame == "driver" or result.wrapper in self._controls
                if entry.names_wrappers or about_driver or FAILURES.isdisjoint(entry.outcome):
                    yield entry

    def covers(self, result: Result) -> bool:
        return result.test in self._covered.get((result.wrapper, result.device), ())

    def _rule_on_outcome(self, result: Result, outcome: Outcome) -> Ruling | None:
        if outcome == "error":
            return Ruling("error", True)
        if outcome == "pass":
            return self._rule_on_pass(result) if self._own and result.test in self._reaches else None
        if outcome == "skip":
            # What the control has no form for is fixed by clcompat, and would only lengthen every baseline.
            by_design = result.wrapper in self._controls and result.lack in ("wrapper", "adapter")
            if (
                self.covers(result)
                and not by_design
                and not any("skip" in entry.outcome for entry in self.entries(result))
            ):
                return Ruling("skipped", True)
            return None
        return self._rule_on_failure(result, outcome)

    def _rule_on_pass(self, result: Result) -> Ruling | None:
        for entry in self.entries(result):
            if "pass" not in entry.outcome:
                return Ruling("stale", self._policy.gate_drivers or result.wrapper not in self._controls, entry)
        return None

    def _rule_on_failure(self, result: Result, outcome: Outcome) -> Ruling:
        entries = [entry for entry in self.entries(result) if FAILURES.intersection(entry.outcome)]
        for entry in entries:
            if outcome in entry.outcome:
                return Ruling("known", False, entry)
        gates = (self._policy.gate_drivers or result.blame != "driver") and (
            self._policy.gate_recommended or self.level(result) == "required"
        )
        if not entries:
            return Ruling("new", gates)
        if outcome != "fail":
            return Ruling("worse", gates, entries[0])
        return Ruling("stale", gates, entries[0]) if self._own else Ruling("known", False, entries[0])
