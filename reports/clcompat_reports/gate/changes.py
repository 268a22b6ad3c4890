"""What changed between two runs, or between two wrappers or devices."""

from dataclasses import dataclass, field
from typing import Final, Literal

from clcompat_reports.gate.coverage import lost_results
from clcompat_reports.gate.judgement import Judgement
from clcompat_reports.gate.recognition import Recogniser
from clcompat_reports.gate.scopes import Scopes
from clcompat_reports.results.model import FAILURES, Result, ResultKey, case_of
from clcompat_reports.results.symptom import Symptom
from clcompat_reports.text import count, one_line, some

Kind = Literal["regression", "symptom", "skipped", "fix", "other"]
Pair = tuple[str, str]

TITLES: Final[dict[Kind, str]] = {
    "regression": "Regressions",
    "symptom": "Failed before, and fail otherwise now",
    "skipped": "Passed before, skipped now",
    "fix": "Fixes",
    "other": "Other changes",
}
_BAD: Final = FAILURES | {"error"}


@dataclass
class Change:
    """Results that changed in the same way for one cause."""

    kind: Kind
    who: str
    reason: str
    pairs: list[tuple[Result, Result]] = field(default_factory=list)

    @property
    def transitions(self) -> str:
        return ", ".join(dict.fromkeys(f"{old.outcome} to {new.outcome}" for old, new in self.pairs))

    @property
    def where(self) -> str:
        tests = list(dict.fromkeys(new.test for _, new in self.pairs))
        devices = list(dict.fromkeys(new.device for _, new in self.pairs))
        return one_line(f"{some(tests, 2)} on {some(devices, 2)}", 400)


@dataclass
class Comparison:
    date: str
    changes: list[Change]
    compared: int
    only_old: list[Result]
    only_new: list[Result]
    incomplete: list[str]  # "old", "new"
    blind: int  # Failures on both sides, of which one holds no symptoms.

    def of_kind(self, kind: Kind) -> list[Change]:
        return [change for change in self.changes if change.kind == kind]

    @property
    def got_worse(self) -> bool:
        return any(change.kind in ("regression", "symptom", "skipped") for change in self.changes)

    @property
    def summary(self) -> list[str]:
        tally = [f"{title}: {len(self.of_kind(kind))}." for kind, title in TITLES.items() if self.of_kind(kind)]
        unchanged = "No outcome changed" + (" among those." if self.incomplete else ".")
        lines = [f"The {side} run is incomplete, so this is not the whole difference." for side in self.incomplete]
        lines.append(f"Compared {count(self.compared, 'result')}. {' '.join(tally) or unchanged}")
        if self.blind:
            lines.append(f"Results of format 1 hold no symptoms, so {count(self.blind, 'failure')} may differ unseen.")
        for side, results in ("old", self.only_old), ("new", self.only_new):
            if results:
                cells = one_line(some(list(dict.fromkeys(f"{one.wrapper} on {one.device}" for one in results))))
                failing = sum(result.outcome in _BAD for result in results)
                lines.append(
                    f"Only on the {side} side: {count(len(results), 'result')}, {failing:,} failing ({cells})."
                )
        return lines


def compare(old: Judgement, new: Judgement, wrappers: Pair | None = None, devices: Pair | None = None) -> Comparison:
    """`wrappers` and `devices` each name an old and a new one to set against each other."""

    def side(judgement: Judgement, index: int) -> dict[ResultKey, Result]:
        return {
            (one.test, "" if wrappers else one.wrapper, "" if devices else one.device): one
            for one in judgement.run.results
            if (not wrappers or one.wrapper == wrappers[index]) and (not devices or one.device == devices[index])
        }

    before, after = side(old, 0), side(new, 1)
    records = new.run.policy.own + new.run.policy.shipped
    recognisers = [Recogniser(judgement.run, records, Scopes(judgement.run)) for judgement in (old, new)]
    changes: dict[object, Change] = {}
    blind = 0
    for key, now in after.items():
        if (then := before.get(key)) is None:
            continue
        both_fail = then.outcome in FAILURES and now.outcome in FAILURES
        fresh = _fresh_symptom(then, now, *recognisers) if both_fail else None
        if then.outcome == now.outcome and not fresh:
            blind += both_fail and not (then.symptoms and now.symptoms)
            continue
        kind = _kind(then, now, fresh)
        judgement, telling = (old, then) if now.outcome == "pass" else (new, now)
        who = one_line(f"driver of {now.device}" if telling.blame == "driver" else now.wrapper)
        if fresh and kind == "symptom":
            reason = one_line(f"{fresh.sentence}. Before: {then.symptoms[0].sentence}", 1000)
            cause: object = fresh.likely_cause(case_of(now.test))
        elif telling.outcome in _BAD and (finding := judgement.finding_of.get(telling.key)):
            cause = reason = finding.reason + (f" (only with {' or '.join(finding.needs)})" if finding.needs else "")
        else:
            cause = reason = one_line(telling.message) or case_of(now.test)
        changes.setdefault((kind, who, cause), Change(kind, who, reason)).pairs.append((then, now))
    return Comparison(
        date=max(part.date for part in old.run.parts),
        changes=sorted(changes.values(), key=lambda change: list(TITLES).index(change.kind)),
        compared=len(before.keys() & after.keys()),
        only_old=[result for key, result in before.items() if key not in after],
        only_new=[result for key, result in after.items() if key not in before],
        incomplete=[
            name for name, run in (("old", old.run), ("new", new.run)) if not run.complete or any(lost_results(run))
        ],
        blind=blind,
    )


def _fresh_symptom(then: Result, now: Result, of_old: Recogniser, of_new: Recogniser) -> Symptom | None:
    """The first symptom that is neither an earlier one nor another face of a finding that was there already."""
    if not then.symptoms:
        return None
    earlier = {symptom.identity for symptom in then.symptoms}
    causes = {match.record.id for symptom in then.symptoms for match in of_old.matches(then, symptom)}
    for symptom in now.symptoms:
        if symptom.identity not in earlier and not any(one.record.id in causes for one in of_new.matches(now, symptom)):
            return symptom
    return None


def _kind(then: Result, now: Result, fresh: Symptom | None) -> Kind:
    if then.symptoms and now.symptoms:
        worse = then.outcome == "fail" and now.outcome != "fail"
        return "other" if not fresh else "regression" if worse else "symptom"
    if now.outcome in _BAD and (then.outcome in ("pass", "skip", "fail") or now.outcome == "error"):
        return "regression"
    if then.outcome == "pass":
        return "skipped"
    return "fix" if now.outcome == "pass" and then.outcome in _BAD else "other"
