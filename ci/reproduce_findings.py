"""Runs `clcompat repro` for each required finding of a wrapper, and counts the programs that show their fault."""

import argparse
import fnmatch
import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import published

from clcompat import configuration, home, options
from clcompat.devices import capabilities, discovery
from clcompat.repro.failure import Failure, find
from clcompat.repro.report import Reproduction
from clcompat.repro.session import reproduce
from clcompat.wrappers import building, catalog
from clcompat_reports.errors import UserError
from clcompat_reports.gate.judgement import Finding
from clcompat_reports.results.model import Result, case_of

MOST_TESTS = 3
SECONDS = 60
# A hang costs this much twice, and no other step of its tests is slow.
SECONDS_FOR_A_HANG = 8


def required() -> list[Finding]:
    listed = (one for one in published.judged().findings if one.level == "required" and one.blame == "wrapper")
    return sorted(listed, key=lambda finding: finding.id)


@dataclass
class Verdict:
    state: str  # "shown", "not shown" or "not run"
    note: str
    reproduction: Reproduction | None = None


class Machine:
    """The wrappers and drivers that are here."""

    def __init__(self, configured: configuration.Configuration, devices: list[str]) -> None:
        self._wrappers = catalog.load(configured)
        here = {capabilities.describe(one).driver_label: one for one in discovery.choose(configured, devices)[0]}
        self._devices = {one.id: here[one.driver_label] for one in published.run().devices if one.driver_label in here}
        self._tests = {test.id: test for test in published.run().tests}

    def places(self, finding: Finding) -> list[Result]:
        """Where it was published and can run here. Results that show nothing else come first, and then PoCL's."""
        here = (one for one in finding.results if one.wrapper in self._wrappers and one.device in self._devices)
        return sorted(here, key=lambda one: (len(one.symptoms), self._devices[one.device].id != "pocl"))

    def verdict(self, finding: Finding, folder: Path) -> Verdict:
        hangs = any(result.outcome == "timeout" for result in finding.results[:1])
        timeout = SECONDS_FOR_A_HANG if hangs else SECONDS
        notes: list[str] = []
        for failure in self._failures(finding, timeout):
            place = f"{failure.test.id} through {failure.wrapper.name} on {failure.device.id}"
            made = reproduce(failure, self._wrappers["c"], folder / str(len(notes)), timeout)
            if made.agrees_with_test and made.programs[0].wrapper == failure.wrapper:
                return Verdict("shown", place, made)
            told = (f"{one.file} {outcome.summary}" for one, outcome in zip(made.programs, made.outcomes, strict=True))
            notes.append(f"{place}: {'; '.join([*made.notes, *told])}")
        if notes:
            return Verdict("not shown", "\n    ".join(notes))
        return Verdict("not run", "no test shows it with these wrappers and drivers")

    def _failures(self, finding: Finding, timeout: float) -> Iterator[Failure]:
        """A few of its tests, each of another case, that show it before any other finding."""
        shown: set[str] = set()
        tried: Counter[str] = Counter()
        for result in self.places(finding):
            case, wrapper = case_of(result.test), self._wrappers[result.wrapper]
            if case in shown or len(shown) == MOST_TESTS or tried[case] == MOST_TESTS:
                continue
            tried[case] += 1
            for each in (self._wrappers["c"], wrapper):
                building.prepare(each)
            try:
                failure = find(
                    self._tests[result.test], wrapper, self._wrappers["c"], self._devices[result.device], timeout
                )
            except UserError:  # It passes this time.
                continue
            # Where plain C fails too, a program would go on failing after the wrapper is mended.
            if failure.record == finding.record and not failure.control_fails:
                shown.add(case)
                yield failure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("globs", nargs="*", metavar="GLOB", default=["*"], help="only the findings with these ids")
    parser.add_argument("--out", type=Path, default=Path("build/reproducers"), metavar="DIR")
    options.add_configuration(parser)
    args = parser.parse_args()
    machine = Machine(configuration.load(options.typed(configuration.Sources, args)), [])
    chosen = [one for one in required() if any(fnmatch.fnmatchcase(one.id, glob) for glob in args.globs)]
    # Each crate then compiles once. The programs have one name there, so they take turns.
    os.environ["CARGO_TARGET_DIR"] = str(home.cache() / "cargo-repro")
    states: Counter[str] = Counter()
    for finding in chosen:
        verdict = machine.verdict(finding, args.out / finding.id)
        print(f"{finding.id}: {verdict.state}: {verdict.note}", flush=True)
        states[verdict.state] += 1
    print(f"Of {len(chosen)} required findings: " + ", ".join(f"{number} {state}" for state, number in states.items()))
    return int(not states["shown"])


if __name__ == "__main__":
    sys.exit(main())
