"""Brings a baseline into line with a run, leaving alone whatever the run says nothing about."""

import re
from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import Final, get_args

from msgspec.structs import replace

from clcompat_reports.errors import UserError
from clcompat_reports.gate.baseline_file import Baseline
from clcompat_reports.gate.baseline_writer.causes import Cause, Causes
from clcompat_reports.gate.baseline_writer.draft import Drafter
from clcompat_reports.gate.baseline_writer.evidence import Evidence, telling_results
from clcompat_reports.gate.baseline_writer.globs import Globs
from clcompat_reports.gate.baseline_writer.seen import Seen
from clcompat_reports.gate.baseline_writer.skips import update_skips
from clcompat_reports.gate.baseline_writer.text import BaselineText
from clcompat_reports.gate.commands import Commands
from clcompat_reports.gate.coverage import lost_results, missing_shards
from clcompat_reports.gate.expectations import Expectations
from clcompat_reports.gate.policy_choice import policy_of
from clcompat_reports.gate.scopes import Scopes
from clcompat_reports.results.model import CellKey, Result, Run, case_of
from clcompat_reports.results.policy import Accepted, Expected, FindingRecord, Known, Scope, glob_matcher
from clcompat_reports.text import one_line

UNREVIEWED: Final = "Not reviewed yet: "
# A wrapper's maintainer has no use for a line on each fault of a driver.
_EVERY_DRIVERS: Final = "driver/*"


def update_baseline(
    path: Path, old: Baseline, run: Run, shipped: list[FindingRecord], *, by_version: bool = False, prune: bool = False
) -> BaselineText:
    if not run.results:
        raise UserError("the run has no results to make a baseline from")
    if not run.complete:
        raise UserError("the run is incomplete; a baseline needs one that finished")
    if gap := next(missing_shards(run, Commands(run)), None):
        raise UserError(f"{one_line(gap.message)} A baseline needs every shard.")
    if gap := next(lost_results(run), None):
        raise UserError(f"{one_line(gap.message)} A baseline needs every result.")
    text = BaselineText(path, old)
    update = _Update(path, text, replace(run, policy=policy_of([old], shipped)), by_version=by_version, prune=prune)
    if not by_version:
        update.add_coverage()
    update.retire_entries_of_format_1()
    if (not old.text or old.format == 1) and not by_version and not all(one.control for one in run.wrappers):
        text.set_line(_EVERY_DRIVERS, Accepted(), aside="Every fault of a driver that clcompat has on record")
    update.update_findings_on_record()
    update.add_new_findings()
    update.add_outcomes()
    if not by_version:
        update.update_skips()
    return text


class _Update:
    def __init__(self, path: Path, text: BaselineText, run: Run, *, by_version: bool, prune: bool) -> None:
        self._path = path
        self._text = text
        self._run = run
        self._prune = prune
        self._scopes = Scopes(run)
        self._causes = Causes(run)
        self._before = Expectations(run, self._scopes)
        self._comments = {id(entry): text.comments_of(entry) for entry in text.known}
        if prune:
            for covers in text.covers:
                text.remove(covers)
        self._seen = Seen(run, self._scopes, text.covers)
        globs = Globs(run)
        self._drafter = Drafter(run, globs)
        self._evidence = Evidence(run, globs, by_version=by_version)
        self._telling = telling_results(run, self._causes.echoes)

    def add_coverage(self) -> None:
        unavailable = {(cell.wrapper, cell.device) for cell in self._run.cells if cell.unavailable}
        for covers in self._text.covers:
            cells = self._scopes.cells(covers)
            if covers.unavailable and cells - unavailable:
                self._text.remove(covers)
            elif covers.unavailable:
                unavailable -= cells
        covering = [covers for covers in self._text.covers if not covers.unavailable]
        tests: dict[CellKey, set[str]] = defaultdict(set)
        for result in self._run.results:
            tests[result.wrapper, result.device].add(result.test)
        uncovered = {(one.wrapper, one.device) for one in self._run.results if not self._scopes.holds(covering, one)}
        for covers in self._drafter.covers({cell: listed for cell, listed in tests.items() if cell in uncovered}):
            self._text.add(covers)
        for covers in self._drafter.covers({cell: set() for cell in sorted(unavailable)}, unavailable=True):
            self._text.add(covers)

    def retire_entries_of_format_1(self) -> None:
        """Drops each glob whose results the run explains in a better way, contradicts, or no longer has."""
        still_needed = {result.key for result in self._causes.without_symptoms}
        retired: dict[int, set[str]] = defaultdict(set)
        wrong: dict[int, set[str]] = defaultdict(set)
        for result in self._run.results:
            for entry in self._before.entries(result) if result.outcome != "error" else ():
                if result.outcome not in entry.outcome and result.outcome != "skip" and "skip" not in entry.outcome:
                    wrong[id(entry)].add(result.test)
                if result.key not in still_needed or result.outcome not in entry.outcome:
                    retired[id(entry)].add(result.test)
        for entry in self._text.known:
            matches = {glob: self._scopes.tests([glob]) for glob in entry.tests}
            for glob, tests in matches.items():
                if tests & wrong[id(entry)] and not self._seen.all_of(glob):
                    raise UserError(
                        f"{self._path}: `{one_line(glob)}` may name more tests than ran; run without --filter"
                    )
            done = [glob for glob, tests in matches.items() if tests & retired[id(entry)] and self._seen.all_of(glob)]
            gone = [glob for glob, tests in matches.items() if not tests and (self._prune or self._run.lists_all_tests)]
            left = [glob for glob in entry.tests if glob not in done + gone]
            if not left or (self._prune and not self._scopes.cells(entry)):
                self._text.remove(entry)
            elif left != entry.tests:
                self._text.change(entry, replace(entry, tests=left))
                self._comments[id(entry)] = []
            else:
                self._comments[id(entry)] = []
            for rest in self._seen.unseen_parts(replace(entry, tests=done)) if done and not self._prune else ():
                self._text.add(rest, self._comments[id(entry)])

    def update_findings_on_record(self) -> None:
        expecting: dict[str, list[Result]] = defaultdict(list)
        for result in self._telling:
            # Naming a finding accepts it in any version, so the file must say where it is fixed.
            for record in self._causes.recogniser.expected_in(result, even_if_fixed=True):
                expecting[record.id].append(result)
        for record in self._text.findings:
            cause = self._causes.on_record.get(record.id)
            if not cause and self._is_over(record, expecting[record.id]):
                self._text.remove(record)
                continue
            drivers = {*record.drivers, *self._evidence.drivers(cause.results.values() if cause else ())}
            absent = self._absences(record, record.absent, cause, expecting[record.id])
            self._text.change(record, replace(record, absent=absent, drivers=sorted(drivers) if record.drivers else []))
        keys = {key.lower(): key for key in self._text.accepted}
        is_covered = glob_matcher(self._text.accepted)
        for record in sorted(self._run.policy.shipped, key=lambda record: record.id):
            cause, key = self._causes.on_record.get(record.id), keys.get(record.id)
            if key and not cause and self._is_over(record, expecting[record.id]):
                self._text.remove_line("accepted", key)
            elif key:
                old = self._text.accepted[key]
                self._text.set_line(
                    key, replace(old, absent=self._absences(record, old.absent, cause, expecting[record.id]))
                )
            elif cause:
                reason, link, comments = self._inheritance(cause.entries, record.says)
                if reason or link or comments or not is_covered(record.id):
                    accepted = Accepted(
                        reason=reason, link=link, absent=self._absences(record, [], cause, expecting[record.id])
                    )
                    self._text.set_line(record.id, accepted, comments, aside=record.says)

    def add_new_findings(self) -> None:
        for cause in self._causes.new.values():
            results = list(cause.results.values())
            reason, link, comments = self._inheritance(cause.entries)
            test, first = cause.seen[0]
            of_driver = results[0].blame == "driver" or any(entry.blame for entry in cause.entries)
            record = FindingRecord(
                id=self._free_id(case_of(test).partition(".")[2] or test),
                says=reason or UNREVIEWED + one_line(first.sentence, 600),
                link=link,
                blame="driver" if of_driver else "wrapper",
                varies="Its tests do not always fail in the same way" if cause.varies else "",
                adapters=self._evidence.adapters(results),
                drivers=self._evidence.drivers(results),
                shows=self._evidence.sightings(cause.seen),
            )
            tests = {result.test for result in results}
            reach = self._scopes.cells(Scope(adapters=[label.partition(" ")[0] for label in record.adapters]))
            if of_driver:
                reach &= self._scopes.cells(self._scopes.in_any_version(Scope(drivers=record.drivers)))
            expecting = [one for one in self._telling if one.test in tests and (one.wrapper, one.device) in reach]
            self._text.add(replace(record, absent=self._absences(record, [], cause, expecting)), comments)

    def add_outcomes(self) -> None:
        """For results of format 1, which tell no more than their outcome."""
        now = Expectations(replace(self._run, policy=policy_of([self._text.baseline()], [])), self._scopes)
        groups: dict[tuple[str, str, tuple[Expected, ...]], list[Result]] = defaultdict(list)
        for result in self._causes.without_symptoms:
            if not any(result.outcome in entry.outcome for entry in now.entries(result)):
                reason, link, _ = self._inheritance(self._causes.entries_for(result), with_comments=False)
                # Entries with one reason become one finding, so a vague cause is told apart by its case.
                unreviewed = f"{UNREVIEWED}{one_line(result.cause or result.message)} ({case_of(result.test)})"
                outcomes = tuple(outcome for outcome in get_args(Expected) if outcome in (result.outcome, result.rerun))
                groups[reason or unreviewed, link, outcomes].append(result)
        for (reason, link, outcomes), results in groups.items():
            comments = self._inheritance(self._causes.entries_for(results[0]))[2]
            for entry in self._drafter.outcomes(results, reason, list(outcomes), link):
                self._text.add(entry, comments)
                comments = []

    def update_skips(self) -> None:
        def inherited(results: list[Result]) -> tuple[str, list[str]]:
            entries = {
                id(one): one for result in results for one in self._before.entries(result) if "skip" in one.outcome
            }
            reason, _, comments = self._inheritance(list(entries.values()))
            return reason, comments

        update_skips(self._text, self._run, self._seen, inherited)

    def _is_over(self, record: FindingRecord, expecting: list[Result]) -> bool:
        """Whether a finding that this run does not show can show nowhere else that the baseline covers."""
        if self._prune:
            return not (record.varies and expecting)
        whole = self._seen.all_wrappers and self._seen.all_devices and all(map(self._seen.all_of, record.tests))
        return whole and not (record.varies and expecting)

    def _absences(
        self, record: FindingRecord, old: list[Scope], cause: Cause | None, expecting: list[Result]
    ) -> list[Scope]:
        shown = list(cause.results.values()) if cause else []
        kept: list[Scope] = []
        for scope in old:
            if not any(self._scopes.holds([scope], result) for result in shown):
                kept.append(scope)
                continue
            kept += self._seen.unseen_parts(scope)
            if unseen := [glob for glob in scope.tests if not self._scopes.tests([glob])]:
                kept.append(replace(scope, tests=unseen))
        keys = {result.key for result in shown}
        silent = [one for one in expecting if one.key not in keys and not self._scopes.holds(kept, one)]
        wide = {"any_wrapper": self._seen.all_wrappers, "any_device": self._seen.all_devices}
        return kept + ([] if record.varies else self._evidence.absences(shown, silent, **wide))

    def _inheritance(
        self, entries: list[Known], usual: str = "", *, with_comments: bool = True
    ) -> tuple[str, str, list[str]]:
        """The reason, link and comments that their author gave these entries. Each comment is handed on once."""
        reasons = (one.reason for one in entries if not one.reason.startswith((UNREVIEWED, "Skipped: ")))
        comments = [comment for entry in entries if with_comments for comment in self._comments.pop(id(entry), [])]
        link = next((entry.link for entry in entries if entry.link), "")
        return "; ".join(dict.fromkeys(reason for reason in reasons if reason != usual)), link, comments

    def _free_id(self, name: str) -> str:
        stem = "local/" + re.sub(r"(?<=[a-z0-9])(?=[A-Z])|\W+", "-", name).lower()
        taken = {record.id for record in self._text.findings}
        return next(one for number in count(1) if (one := stem + f"-{number}" * (number > 1)) not in taken)
