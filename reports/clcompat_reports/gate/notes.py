"""What a reader should know about how a run was judged, though it fails nothing."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from itertools import chain
from typing import NamedTuple

from clcompat_reports.gate.commands import Commands
from clcompat_reports.gate.expectations import Expectations
from clcompat_reports.gate.scopes import Scopes, Tests
from clcompat_reports.results.model import FAILURES, Run, case_of
from clcompat_reports.results.policy import Policy, Scope
from clcompat_reports.text import count, one_line, some

_MOST_SUGGESTIONS = 20


class Doubt(NamedTuple):
    """Findings were accepted in a version, though a release is on record as free of them."""

    version: str
    release: str
    is_later: bool  # The version is that release or a later one. Otherwise it does not say.


def find_notes(run: Run, commands: Commands, doubts: Mapping[Doubt, Iterable[str]]) -> list[str]:
    policy, notes = run.policy, list(dict.fromkeys(part.remark for part in run.parts if part.remark))
    if policy.baseline == "own" and (policy.covers or policy.known):
        notes.append(
            "The baseline has entries of format 1, which excuse any symptom in their tests. "
            f"Upgrade it with `{commands.update_baseline()}`."
        )
    if blind := sum(result.outcome in FAILURES and not result.symptoms for result in run.results):
        notes.append(
            f"Results of format 1 hold no symptoms, so only the outcome was compared for {count(blind, 'failure')}."
        )
    stand_ins = Expectations(run, Scopes(run)).stand_ins
    if labels := [device.driver_label for device in run.devices if device.id in stand_ins]:
        notes.append(
            f"The baseline was made with another version than {some(labels)}, so new skips and mended findings do not "
            f"gate there. Update it with `{commands.update_baseline()}`."
        )
    notes += (_of_doubt(doubt, sorted(ids)) for doubt, ids in doubts.items())
    notes += _unknown_ids(policy)
    if run.lists_all_tests:
        notes += unmatched_patterns(policy, [test.id for test in run.tests])
    elif policy.baseline == "own":
        notes += dict.fromkeys(note for part in run.parts for note in part.notes)
    return notes


def _of_doubt(doubt: Doubt, ids: list[str]) -> str:
    lead = f"The gate cannot tell whether {some(ids)} came back in {doubt.version}."
    if doubt.is_later:
        return f"{lead} The baseline accepts by name what is recorded as fixed in {doubt.release}."
    return (
        f"{lead} That version does not say whether it is later than {doubt.release}, which is free of that here. "
        "Use a clone with all its tags, or a baseline that names each finding."
    )


def unmatched_patterns(policy: Policy, every_test: list[str]) -> Iterator[str]:
    if policy.baseline != "own":
        return
    scopes: list[Scope] = [*policy.known, *policy.covers, *policy.made_on, *chain(*policy.skips.values())]
    scopes += [scope for listing in chain(*policy.accepted.values()) for scope in listing.absent]
    scopes += [scope for record in policy.own for scope in record.absent]
    patterns = [test for scope in scopes for test in scope.tests] + [test for one in policy.own for test in one.tests]
    tests = Tests(every_test)
    dead = [pattern for pattern in dict.fromkeys(patterns) if not tests.matching([pattern])]
    cases = list(dict.fromkeys(map(case_of, every_test)))
    for pattern in dead[:_MOST_SUGGESTIONS]:
        points = [test for test in every_test if case_of(test) == case_of(pattern)]
        close = get_close_matches(pattern if points else case_of(pattern), points or cases, n=1)
        yield f"The baseline's pattern {one_line(pattern)!r} matches no test." + _suggestion(close)
    if len(dead) > _MOST_SUGGESTIONS:
        yield f"Nor do {len(dead) - _MOST_SUGGESTIONS:,} more of its patterns."


def _unknown_ids(policy: Policy) -> Iterator[str]:
    ids = [record.id for record in policy.shipped]
    matching = Tests(ids).matching
    unknown = [name for name in policy.accepted if ids and not matching([name])]
    for name in unknown[:_MOST_SUGGESTIONS]:
        close = get_close_matches(name.lower(), ids, n=1)
        yield f"The baseline accepts {one_line(name)!r}, which is no finding's id." + _suggestion(close)


def _suggestion(close: list[str]) -> str:
    return f" Did you mean {close[0]!r}?" if close else ""
