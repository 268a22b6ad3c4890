"""Brings a baseline into line with a run, leaving alone whatever the run says nothing about."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from clcompat_reports.baseline_file import Baseline
from clcompat_reports.baseline_writer.draft import Drafter
from clcompat_reports.baseline_writer.text import BaselineText
from clcompat_reports.coverage import missing_shards, single_scopes
from clcompat_reports.errors import UserError
from clcompat_reports.gate import judge
from clcompat_reports.model import FAILURES, CellKey, Result, ResultKey, Run, case_of
from clcompat_reports.policy import Expected, Known, Policy, Scope
from clcompat_reports.scopes import Scopes
from clcompat_reports.text import one_line
from clcompat_reports.verdicts import Judge

UNREVIEWED = "Not reviewed yet: "


def update_baseline(
    path: Path, old: Baseline, run: Run, shipped: Policy, *, by_version: bool = False, prune: bool = False
) -> BaselineText:
    """New entries take their reason from the old file, or else from the shipped baseline."""
    if not run.results:
        raise UserError("the run has no results to make a baseline from")
    if not run.complete:
        raise UserError("the run is incomplete; a baseline needs one that finished")
    if gap := next(missing_shards(run), None):
        raise UserError(f"{one_line(gap.message)} A baseline needs every shard.")
    text = BaselineText(path, old)
    update = _Update(path, text, run, shipped)
    if prune:
        update.prune()
    update.remove_what_is_wrong()
    drafter = Drafter(run, by_version=by_version, sees_all_devices=not update.absent(Scope(tests=["*"]))[1])
    if not by_version:
        update.add_coverage(drafter)
    update.add_what_is_new(drafter)
    return text


class _Update:
    def __init__(self, path: Path, text: BaselineText, run: Run, shipped: Policy) -> None:
        self._path = path
        self._text = text
        self._run = run
        self._scopes = Scopes(run)
        # Judging also sorts the results and assigns their blame.
        self._unjudged = judge(replace(run, policy=Policy()))
        self._sources_of_reasons = [self._judge(), Judge(replace(run, policy=shipped))]

    def prune(self) -> None:
        for covers in self._text.covers:
            self._text.remove(covers)
        for entry in self._text.known:
            if not self._scopes.cells(entry) or not self._scopes.tests(entry.tests):
                self._text.remove(entry)

    def remove_what_is_wrong(self) -> None:
        """Drops each glob that takes in a result with another outcome, or that names a test which no longer exists."""
        rulings = self._judge()
        wrong: dict[int, set[str]] = defaultdict(set)
        for result in self._run.results:
            if (ruling := rulings.rule_on(result)) and ruling.verdict not in ("known", "error", "skipped"):
                for entry in rulings.entries(result):
                    if result.outcome not in entry.outcome:
                        wrong[id(entry)].add(result.test)
        for entry in self._text.known:
            matches = {glob: self._scopes.tests([glob]) for glob in entry.tests}
            spoilt = [glob for glob, tests in matches.items() if tests & wrong[id(entry)]]
            dead = [glob for glob, tests in matches.items() if self._run.lists_all_tests and not tests]
            for glob in spoilt:
                if not self._run.lists_whole_suites and matches[glob] != {glob}:
                    raise UserError(
                        f"{self._path}: `{one_line(glob)}` may name more tests than ran; run without --filter"
                    )
            if spoilt or dead:
                self._text.remove_tests(entry, spoilt + dead)
            if spoilt:
                for rest in self._unseen_parts(replace(entry, tests=spoilt)):
                    self._text.add(rest)

    def add_coverage(self, drafter: Drafter) -> None:
        unavailable = {(cell.wrapper, cell.device) for cell in self._run.cells if cell.unavailable}
        for covers in self._text.covers:
            cells = self._scopes.cells(covers)
            if covers.unavailable and cells - unavailable:
                self._text.remove(covers)
            elif covers.unavailable:
                unavailable -= cells
        rulings = self._judge()
        tests: dict[CellKey, set[str]] = defaultdict(set)
        for result in self._run.results:
            tests[result.wrapper, result.device].add(result.test)
        uncovered = {(result.wrapper, result.device) for result in self._run.results if not rulings.covers(result)}
        for covers in drafter.covers({cell: listed for cell, listed in tests.items() if cell in uncovered}):
            self._text.add(covers)
        for covers in drafter.covers({cell: set() for cell in sorted(unavailable)}, unavailable=True):
            self._text.add(covers)

    def add_what_is_new(self, drafter: Drafter) -> None:
        rulings = self._judge()
        failures: dict[tuple[str, str, tuple[Expected, ...]], list[Result]] = defaultdict(list)
        skips: dict[str, list[Result]] = defaultdict(list)
        echoes: set[ResultKey] = self._unjudged.echoes
        for result in self._run.results:
            ruling = rulings.rule_on(result)
            seen = tuple(outcome for outcome in get_args(Expected) if outcome in (result.outcome, result.rerun))
            if result.key in echoes or result.outcome == "error" or seen == ("pass",):
                continue
            if ruling.verdict == "known" if ruling else result.outcome == "skip":
                continue
            earlier = self._earlier_entry(result, failed=not FAILURES.isdisjoint(seen))
            if seen == ("skip",):
                skips[earlier.reason if earlier and not earlier.reason.startswith("Skipped: ") else ""].append(result)
            elif earlier:
                failures[earlier.reason, earlier.link, seen].append(result)
            else:
                finding = self._unjudged.finding_of.get(result.key)
                # Entries with one reason become one finding, so a vague cause is told apart by its first case.
                cause, test = (finding.reason, finding.tests[0]) if finding else ("it comes and goes", result.test)
                failures[f"{UNREVIEWED}{cause} ({case_of(test)})", "", seen].append(result)
        for (reason, link, seen), results in failures.items():
            for entry in drafter.failures(results, reason, list(seen), link):
                self._text.add(entry)
        for reason, results in skips.items():
            for entry in drafter.skips(results, reason):
                self._text.add(entry)

    def absent(self, scope: Scope) -> tuple[list[Scope], list[Scope]]:
        """The wrappers and devices that a scope names, or that the file covers where it names none, not in this run."""
        wrappers, devices = single_scopes(scope)
        for covers in self._text.covers:
            more_wrappers, more_devices = single_scopes(covers)
            wrappers += [] if scope.names_wrappers else more_wrappers
            devices += [] if scope.names_devices else more_devices
        return [one for one in wrappers if not self._scopes.cells(one)], [
            one for one in devices if not self._scopes.devices(one)
        ]

    def _unseen_parts(self, entry: Known) -> Iterator[Known]:
        """What an entry said about wrappers and devices that are not in this run."""

        def names(scopes: list[Scope], key: str) -> list[str]:
            return list(dict.fromkeys(name for scope in scopes for name in getattr(scope, key)))

        wrappers, devices = self.absent(entry)
        if wrappers and entry.names_wrappers:
            yield replace(entry, wrappers=names(wrappers, "wrappers"), adapters=names(wrappers, "adapters"))
        if devices:
            yield replace(entry, drivers=names(devices, "drivers"), devices=names(devices, "devices"))

    def _earlier_entry(self, result: Result, *, failed: bool) -> Known | None:
        entries = (entry for source in self._sources_of_reasons for entry in source.entries(result))
        return next((entry for entry in entries if failed != FAILURES.isdisjoint(entry.outcome)), None)

    def _judge(self) -> Judge:
        return Judge(
            replace(self._run, policy=Policy(baseline="own", covers=self._text.covers, known=self._text.known))
        )
