"""What changed between two runs, or between two wrappers or devices."""

from dataclasses import dataclass, field
from typing import Final, Literal

from clcompat_reports.gate import Judgement
from clcompat_reports.model import FAILURES, Result, ResultKey, case_of
from clcompat_reports.text import count, one_line, some

Kind = Literal["regression", "skipped", "fix", "other"]
Pair = tuple[str, str]

TITLES: Final[dict[Kind, str]] = {
    "regression": "Regressions",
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

    def of_kind(self, kind: Kind) -> list[Change]:
        return [change for change in self.changes if change.kind == kind]

    @property
    def got_worse(self) -> bool:
        return any(change.kind in ("regression", "skipped") for change in self.changes)

    @property
    def summary(self) -> list[str]:
        tally = [f"{title}: {len(self.of_kind(kind))}." for kind, title in TITLES.items() if self.of_kind(kind)]
        lines = [f"Compared {count(self.compared, 'result')}. {' '.join(tally) or 'No outcome changed.'}"]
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
    changes: dict[tuple[Kind, str, str], Change] = {}
    for key, now in after.items():
        if (then := before.get(key)) is None or then.outcome == now.outcome:
            continue
        kind = _kind(then, now)
        judgement, telling = (old, then) if now.outcome == "pass" else (new, now)
        finding = judgement.finding_of.get(telling.key) if telling.outcome in _BAD else None
        reason = finding.reason if finding else one_line(telling.message) or case_of(now.test)
        who = one_line(f"driver of {now.device}" if telling.blame == "driver" else now.wrapper)
        changes.setdefault((kind, who, reason), Change(kind, who, reason)).pairs.append((then, now))
    return Comparison(
        date=max(part.date for part in old.run.parts),
        changes=sorted(changes.values(), key=lambda change: list(TITLES).index(change.kind)),
        compared=len(before.keys() & after.keys()),
        only_old=[result for key, result in before.items() if key not in after],
        only_new=[result for key, result in after.items() if key not in before],
    )


def _kind(then: Result, now: Result) -> Kind:
    if now.outcome in _BAD and (then.outcome in ("pass", "skip", "fail") or now.outcome == "error"):
        return "regression"
    if then.outcome == "pass":
        return "skipped"
    return "fix" if now.outcome == "pass" and then.outcome in _BAD else "other"
