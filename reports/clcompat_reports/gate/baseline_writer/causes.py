"""Sorts the failures of a run by cause: those on record, and new ones."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from clcompat_reports.gate.expectations import Expectations
from clcompat_reports.gate.recognition import Recogniser
from clcompat_reports.gate.scopes import Scopes
from clcompat_reports.results.blame import Controls, assign_blame
from clcompat_reports.results.model import FAILURES, Result, ResultKey, Run, case_of
from clcompat_reports.results.policy import FindingRecord, Known
from clcompat_reports.results.symptom import Symptom


@dataclass
class Cause:
    record: FindingRecord | None
    results: dict[ResultKey, Result] = field(default_factory=dict)
    seen: list[tuple[str, Symptom]] = field(default_factory=list)  # Tests, and their symptoms.
    entries: list[Known] = field(default_factory=list)  # Those of format 1 that explained it.
    varies: bool = False


class Causes:
    """`run.policy` holds the records, and the entries of format 1."""

    def __init__(self, run: Run) -> None:
        self._scopes = scopes = Scopes(run)
        self._absent = {record.id: record.absent for record in run.policy.own}
        self.echoes = assign_blame(run)
        self._controls = Controls(run)
        self._expectations = Expectations(run, scopes)
        # What the baseline says of where its own findings are absent is about to be written anew.
        own = [replace(record, absent=[]) for record in run.policy.own]
        self.recogniser = Recogniser(run, own + run.policy.shipped, scopes)
        self._adapters = {wrapper.id: wrapper.adapter for wrapper in run.wrappers}
        self.on_record: dict[str, Cause] = {}
        self.new: dict[object, Cause] = {}
        self.without_symptoms: list[Result] = []
        for result in run.results:
            if result.key not in self.echoes:
                self._sort(result)

    def entries_for(self, result: Result) -> list[Known]:
        return [entry for entry in self._expectations.entries(result) if FAILURES.intersection(entry.outcome)]

    def _sort(self, result: Result) -> None:
        unknown: list[Symptom] = []
        for attempt in _attempts(result):
            symptoms: list[Symptom | None] = [*self._controls.own_symptoms(attempt)] if attempt.symptoms else [None]
            for symptom in symptoms:
                matches = [one for one in self.recogniser.matches(attempt, symptom) if not one.absent]
                # Of two findings with one symptom, the result stays with the one that had it.
                matches.sort(key=lambda match: self._scopes.holds(self._absent.get(match.record.id, ()), result))
                for record in [match.record for match in matches[:1]]:
                    self._add(self.on_record.setdefault(record.id, Cause(record)), result)
                if not matches and symptom:
                    unknown.append(symptom)
                elif not matches and result not in self.without_symptoms[-1:]:
                    self.without_symptoms.append(result)
        if unknown:
            entries = self.entries_for(result)
            likely = entries[0].reason if entries else unknown[0].likely_cause(case_of(result.test))
            who = "" if result.blame == "driver" else self._adapters[result.wrapper]
            cause = self.new.setdefault((who, likely), Cause(None))
            self._add(cause, result)
            cause.seen += [(result.test, symptom) for symptom in _steady(unknown, result)]
            cause.varies |= result.rerun not in (None, result.outcome) or any("pass" in one.outcome for one in entries)

    def _add(self, cause: Cause, result: Result) -> None:
        cause.results[result.key] = result
        cause.entries += [entry for entry in self.entries_for(result) if entry not in cause.entries]


def _attempts(result: Result) -> Iterator[Result]:
    if result.outcome in FAILURES:
        yield result
    if result.rerun and result.rerun in FAILURES:
        yield replace(result, outcome=result.rerun, symptoms=result.rerun_symptoms)


def _steady(symptoms: list[Symptom], result: Result) -> Iterator[Symptom]:
    """Values that differed in a fresh process, as those of freed memory do, become `*`."""
    for symptom in symptoms:
        again = result.rerun_symptoms if symptom in result.symptoms else result.symptoms
        twins = [one for one in again if replace(one, expected=symptom.expected, got=symptom.got) == symptom]
        if twins and symptom not in twins:
            expected = symptom.expected if twins[0].expected == symptom.expected else "*"
            symptom = replace(symptom, expected=expected, got="*")
        yield symptom
