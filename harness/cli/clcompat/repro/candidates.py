"""Turns the symptoms of a failed test into what a program could claim in order to show the same fault."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from clcompat.opencl.calls import Call
from clcompat.opencl.constants import CL
from clcompat.opencl.objects import imbalances
from clcompat.repro import restatements
from clcompat.steps import claims
from clcompat.steps.claims import Claim, comparable
from clcompat.steps.shrinking import Candidate
from clcompat.steps.slicing import Slicer
from clcompat.steps.step import Step, by_number, matches
from clcompat.steps.transcript import FailedCheck, Transcript

# Carries out steps through the control.
Control = Callable[[list[Step]], list[Step]]

STEPS_TO_AN_EFFECT = 4

_ALGORITHMS: dict[tuple[str, str], Callable[[list[int]], int | list[int]]] = {
    ("reduce", "default"): sum,
    ("scan", "default"): lambda numbers: list(itertools.accumulate(numbers)),
    ("scan", "exclusive"): lambda numbers: list(itertools.accumulate(numbers[:-1], initial=0)),
    ("sort", "default"): sorted,
    ("sort", "bitonic"): sorted,
}


def candidates(transcript: Transcript, outcome: str, control: Control | None) -> Iterator[Candidate]:
    """The likeliest to show the test's own symptom comes first."""
    steps = transcript.steps
    if outcome != "fail":
        yield from _of_lost_adapter(steps, hangs=outcome == "timeout")
        return
    for check in transcript.failed_checks:
        if check.symptom.kind == "wrong_call":
            yield from _of_wrong_call(check)
            if control and check.step:  # Its effect, if any, shows in the reads that follow.
                after = [step for step in steps if step.number <= check.step.number + STEPS_TO_AN_EFFECT]
                for claim in _wrong_values(replace(check, before=after), control):
                    yield from [Candidate(claim, steps)] * (claim.step >= check.step.number)
            continue
        for claim in _claims_of(check, control):
            # Whether references balance is only known once a process has ended.
            if isinstance(claim, claims.Balances) or claim.is_broken(steps):
                yield from _with_real_log(claim, steps, control)
                yield Candidate(claim, steps, exact=not isinstance(claim, claims.Balances))
        if check.symptom.kind == "refused" and (step := check.step) and step.op == "get_info":
            query = {"call": step["function"], "query": step["code"]}
            if not any(matches(query, call) for call in step.calls):
                yield restatements.with_failing_call(steps, step, query, is_wanted=True)


def _of_lost_adapter(steps: list[Step], *, hangs: bool) -> Iterator[Candidate]:
    lost = next((step for step in steps if step.reply is None), steps[-1])
    # A release too many crashes by chance, and shows among the calls every time.
    for step in steps:
        if any("too often" in fault for fault in imbalances(step.calls)):
            yield Candidate(claims.Balances(step.number), steps, exact=False)
    yield Candidate(claims.Returns(lost.number, hangs), steps)


def _of_wrong_call(check: FailedCheck) -> Iterator[Candidate]:
    """The test saw what the driver was sent, which a program must learn in another way."""
    call, argument, steps = check.facts["call"], check.facts.get("argument"), check.before
    if argument == "event_wait_list":
        yield from (restatements.with_foreign_event(steps, step) for step in steps if step.get("wait"))
    elif check.step and call in ("clBuildProgram", "clCompileProgram") and check.step.get("options"):
        yield from restatements.with_options_query(steps, check.step)
    elif check.step and argument == "size" and check.step.is_command:
        yield restatements.with_size_zero(steps, check.step)
    elif check.step and check.facts.get("count") == 0:
        yield restatements.with_failing_call(steps, check.step, {"call": call}, is_wanted=False)


def _with_real_log(claim: Claim, steps: list[Step], control: Control | None) -> Iterator[Candidate]:
    build = claim.focus(steps)
    if control and isinstance(claim, claims.Mentions) and claim.in_log and len(build.injections) == 1:
        in_c = control([replace(step, injections=()) for step in Slicer(steps, build.number).closure([build])])
        log = "".join(step.failure.get("log") or "" for step in in_c)
        yield from filter(None, [restatements.with_real_log(steps, build, log)])


def _claims_of(check: FailedCheck, control: Control | None) -> Iterator[Claim]:
    symptom, facts = check.symptom, check.facts
    if symptom.kind in ("leak", "over_release", "use_after_release"):
        yield from (claims.Balances(step.number) for step in _suspects_of_imbalance(check))
    if (step := check.step) is None:
        return
    match symptom.kind:
        case "refused":
            yield claims.Succeeds(step.number)
        case "accepted" | "wrong_status":
            codes = tuple(CL[name] for name in symptom.expected.split(" or ") if name in CL)
            yield from (claims.Fails(each.number, codes) for each in _refusable(check, step, control))
        case "newer_call":
            callers = (each for each in check.before if any(call.name == symptom.call for call in each.calls))
            yield from (claims.MakesNoNewerCall(each.number) for each in callers)
        case "warning":
            yield from (claims.RaisesNoWarning(each.number) for each in reversed(check.before) if each.warnings)
        case "poor_message" if "texts" in facts:
            planted = any(each["call"] == "clGetProgramBuildInfo" for each in step.injections)
            yield claims.Mentions(step.number, tuple(facts["texts"]), in_log=planted)
        case "poor_message" if "compares" in facts:
            failed = [each for each in reversed(check.before) if each.failure]
            for later, earlier in itertools.combinations(failed, 2):
                if (later.failure.get("code") == earlier.failure.get("code")) == (facts["compares"] == "type"):
                    yield claims.Compares(later.number, earlier.number, facts["compares"])
        case "wrong_value" if "beside_failure" in facts:
            yield claims.Gives(step.number, step.failure["value"], is_wrong=True, reason=symptom.got)
        case "wrong_value" | "wrong_data" | "other":
            yield from _wrong_values(check, control)


def _suspects_of_imbalance(check: FailedCheck) -> list[Step]:
    """The step in which a call was made to fail, or else the last of each kind that made or counted the object."""
    if check.symptom.when and check.step:
        return [check.step]

    def is_named(call: Call) -> bool:
        return call.injected or call.name == check.facts["call"] or call.function.counts > 0

    latest = {(step.op, step.form): step for step in check.before if any(map(is_named, step.calls))}
    return sorted(latest.values(), key=lambda step: (not step.injections, step.op == "release", -step.number))


def _refusable(check: FailedCheck, step: Step, control: Control | None) -> list[Step]:
    """Of an attempt with several steps, none of which the driver refused, the control tells which should fail."""
    if not control or step.failure or any(call.status for call in step.calls):
        return [step]
    in_c = by_number(control(check.before))
    last_attempt = itertools.takewhile(lambda each: not each.failure, reversed(check.before))
    return [each for each in last_attempt if each.number in in_c and in_c[each.number].failure] or [step]


def _wrong_values(check: FailedCheck, control: Control | None) -> Iterator[Claim]:
    steps = check.before
    with_values = [step for step in reversed(steps) if comparable(step) is not None]
    for step in with_values[:1]:
        if algorithm := _ALGORITHMS.get((step.op, step.form)):
            yield from _differences(step, algorithm(step["numbers"]))
    if control:
        in_c = by_number(control(steps))
        for step in reversed(steps):
            if step.number not in in_c:
                continue
            theirs = in_c[step.number]
            if step.failure and theirs.succeeded:
                yield claims.Succeeds(step.number)
            elif step.succeeded and theirs.failure:
                yield claims.Fails(step.number, (theirs.failure["code"],))
            elif step in with_values:
                yield from _differences(step, comparable(theirs))
    else:
        yield from (claim for step in with_values[:1] for claim in _not_this_value(step, check))


def _differences(step: Step, expected: object) -> Iterator[Claim]:
    found = comparable(step)
    if isinstance(expected, list):
        differing = (index for index, pair in enumerate(zip(found, expected, strict=False)) if pair[0] != pair[1])
        yield from (claims.Gives(step.number, expected[index], index) for index in itertools.islice(differing, 1))
    elif isinstance(expected, int | str):
        yield claims.Gives(step.number, expected)


def _not_this_value(step: Step, check: FailedCheck) -> Iterator[Claim]:
    """With no control to give the right value, the wrong one is known, and sometimes where it is."""
    found, reason = comparable(step), check.symptom.expected[:120]
    if not isinstance(found, list):
        yield claims.Gives(step.number, found, is_wrong=True, reason=reason)
    elif "byte" in check.facts and isinstance(step.value, str):
        index = check.facts["byte"] * len(found) // (len(step.value) // 2)
        yield from (
            claims.Gives(step.number, value, index, is_wrong=True, reason=reason) for value in found[index:][:1]
        )
    elif len(found) == 1:
        yield claims.Gives(step.number, found[0], 0, is_wrong=True, reason=reason)
