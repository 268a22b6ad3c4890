"""Reads from a failed test what a program would have to claim in order to show the same fault."""

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from clcompat.repro import claims
from clcompat.repro.claims import Claim, comparable
from clcompat.repro.references import imbalances
from clcompat.repro.restatements import (
    Symptom,
    with_failing_call,
    with_foreign_event,
    with_options_query,
    with_real_log,
    with_size_zero,
)
from clcompat.repro.slicing import Slicer
from clcompat.repro.steps import FailedCheck, Step, Transcript, by_number, matches
from clcompat.repro.symbols import status_codes
from clcompat.trace.records import Call

# Carries out steps through the control.
Control = Callable[[list[Step]], list[Step]]

_ALGORITHMS: dict[tuple[str, str], Callable[[list[int]], int | list[int]]] = {
    ("reduce", "default"): sum,
    ("scan", "default"): lambda numbers: list(itertools.accumulate(numbers)),
    ("scan", "exclusive"): lambda numbers: list(itertools.accumulate(numbers[:-1], initial=0)),
    ("sort", "default"): sorted,
    ("sort", "bitonic"): sorted,
}


def symptoms(transcript: Transcript, outcome: str, control: Control | None) -> Iterator[Symptom]:
    """The likeliest to be the test's own comes first."""
    steps = transcript.steps
    if outcome != "fail":
        yield from _of_lost_adapter(steps, hangs=outcome == "timeout")
        return
    for check in transcript.failed_checks:
        yield from _of_calls(check)
        for claim in _claims_of(check, control):
            # Whether references balance is only known once a process has ended.
            if isinstance(claim, claims.Balances) or claim.is_broken(steps):
                yield from _restated(claim, steps, control)
                yield Symptom(claim, steps, exact=not isinstance(claim, claims.Balances))
    # A failure that the case did not expect ends it without a failed check.
    last = _latest_first(steps)[:1] if transcript.failed_checks else _latest_first(steps)
    for step in last:
        checked = any(step in check.before for check in transcript.failed_checks)
        if step.failure and not checked:
            yield Symptom(claims.Succeeds(step.number), steps)
            query = {"call": step.get("function"), "query": step.get("code")}
            if step.op == "get_info" and not any(matches(query, call) for call in step.calls):
                yield with_failing_call(steps, step, query, is_wanted=True)
            return


def _of_lost_adapter(steps: list[Step], *, hangs: bool) -> Iterator[Symptom]:
    lost = next((step for step in steps if step.reply is None), steps[-1])
    # A release too many crashes by chance, and shows among the calls every time.
    for step in steps:
        if any("too often" in fault for fault in imbalances(step.calls)):
            yield Symptom(claims.Balances(step.number), steps, exact=False)
    yield Symptom(claims.Returns(lost.number, hangs), steps)


def _of_calls(check: FailedCheck) -> Iterator[Symptom]:
    """For checks of what the driver was sent, which a program must learn in another way."""
    message, steps = check.message, check.before
    if "awaited(" in message:
        yield from (with_foreign_event(steps, step) for step in steps if step.get("wait"))
    elif '"options"' in message or "The driver got" in message:
        builds = [step for step in steps if step.op in ("build_program", "compile_program")]
        yield from (symptom for build in builds[-1:] for symptom in with_options_query(steps, build))
    elif 'sent["size"]' in message:
        commands = (step for step in steps if step.is_command and "size" in step)
        altered = (
            step for step in commands if any(call.args.get("size", step["size"]) != step["size"] for call in step.calls)
        )
        yield from (with_size_zero(steps, step) for step in altered)
    elif unwanted := re.search(r'Value of: call\.name\n.*\n +Actual: "(\w+)"', message):
        callers = [step for step in steps if any(call.name == unwanted[1] for call in step.calls)]
        yield from (with_failing_call(steps, step, {"call": unwanted[1]}, is_wanted=False) for step in callers[-1:])


def _restated(claim: Claim, steps: list[Step], control: Control | None) -> Iterator[Symptom]:
    build = claim.focus(steps)
    if control and isinstance(claim, claims.Mentions) and claim.in_log and len(build.injections) == 1:
        in_c = control([replace(step, injections=()) for step in Slicer(steps, build.number).closure([build])])
        log = "".join(step.failure.get("log") or "" for step in in_c)
        yield from filter(None, [with_real_log(steps, build, log)])


def _latest_first(steps: list[Step]) -> list[Step]:
    """Without the steps with which a case tidies up."""
    tidying = ("release", "finish", "set_event_status")
    return [
        step
        for step in reversed(steps)
        if step.op not in tidying or step.failure or any(call.status or call.too_new for call in step.calls)
    ]


def _claims_of(check: FailedCheck, control: Control | None) -> Iterator[Claim]:
    message, steps = check.message, _latest_first(check.before)
    failed = [step for step in steps if step.failure]
    if re.search("never released|once too often|after its last release|clSVMFree", message):
        yield from (claims.Balances(step.number) for step in _suspects_of_imbalance(message, check.before))
    elif newer := re.search(r"calls (\w+), which needs OpenCL", message):
        callers = (step for step in reversed(steps) if any(call.name == newer[1] for call in step.calls))
        yield from (claims.MakesNoNewerCall(step.number) for step in callers)
    elif mishandled := re.search(r"when (\w+)\S* fails, (the error is \w+|it succeeds with another value)", message):
        yield from _mishandled_errors(mishandled[1], mishandled[2], list(reversed(steps)))
    elif "uninitialised memory" in message and failed:
        yield claims.Gives(failed[0].number, failed[0].failure["value"], is_wrong=True, reason="uninitialised memory")
    elif re.search(r"awaited\(|sent_to\(|\.named\(|\bcall\.name|The driver got", message):
        return
    elif failed and (texts := _wanted_texts(message)):
        planted = any(each["call"] == "clGetProgramBuildInfo" for each in failed[0].injections)
        yield claims.Mentions(failed[0].number, texts, in_log=planted)
    elif ".warnings" in message:
        yield from (claims.RaisesNoWarning(step.number) for step in steps if step.warnings)
    elif part := re.search(r"\.(type|message)\b", message):
        yield from _comparisons(failed, of_class=part[1] == "type")
    elif re.search(r"^Expected: (\(?succeeds)", message, re.M):
        yield from (claims.Succeeds(step.number) for step in failed[:1])
    elif re.search(r"^Expected: fails|\.code\b", message, re.M):
        yield from _missing_failures(message, steps, control)
    else:
        yield from _wrong_values(message, check.before, control)


def _suspects_of_imbalance(message: str, steps: list[Step]) -> list[Step]:
    """The steps in which the named call was made to fail, or else the last of each kind that made or counted it."""
    if injected := re.search(r"when (\w+)\S* fails", message):
        suspects = [step for step in steps if any(call.injected and call.name == injected[1] for call in step.calls)]
        return list({repr(step.injections): step for step in suspects}.values())
    named = re.findall(r"\bcl[A-Z]\w+", message)

    def is_named(call: Call) -> bool:
        return call.injected or call.name in named or call.name.startswith("clRetain")

    latest = {(step.op, step.form): step for step in steps if any(map(is_named, step.calls))}
    return sorted(latest.values(), key=lambda step: (not step.injections, step.op == "release", -step.number))


def _mishandled_errors(function: str, how: str, steps: list[Step]) -> Iterator[Claim]:
    for step in steps:
        fired = [each for each in step.injections if any(call.injected and matches(each, call) for call in step.calls)]
        if not fired or fired[0]["call"] != function or bool(step.failure) != how.endswith("replaced"):
            continue
        undisturbed = [each.value for each in steps if each.op == step.op and not each.injections]
        if not how.endswith("value") or step.value not in undisturbed:
            yield claims.Fails(step.number, (fired[0]["status"],))


def _wanted_texts(message: str) -> tuple[str, ...]:
    if version := re.search(r"It should name (\d)\.(\d)", message):
        major, minor = version.groups()
        return f"{major}.{minor}", f"{major}_{minor}", f"({major}, {minor})"
    return tuple(re.findall(r'^Expected: has substring "(.*)"$', message, re.M))


def _comparisons(failed: list[Step], *, of_class: bool) -> Iterator[Claim]:
    for later, earlier in itertools.combinations(failed, 2):
        if (later.failure.get("code") == earlier.failure.get("code")) == of_class:
            yield claims.Compares(later.number, earlier.number, "type" if of_class else "message")


def _missing_failures(message: str, steps: list[Step], control: Control | None) -> Iterator[Claim]:
    named = re.search(r"^Expected: fails with (.*)", message, re.M)
    codes = tuple(status_codes()[name] for name in named[1].split(" or ") if name in status_codes()) if named else ()
    # Of a comparison of two codes, the second is the expected one.
    if not named and (numbers := re.findall(r"Which is: \(?(-\d+)", message)):
        codes = (int(numbers[-1]),)
    last_attempt = steps[:1] if steps[0].failure else list(itertools.takewhile(lambda step: not step.failure, steps))
    refused = [step for step in last_attempt if any(call.status for call in step.calls)]
    if control and not refused and not steps[0].failure:
        in_c = by_number(control(list(reversed(steps))))
        refused = [step for step in last_attempt if step.number in in_c and in_c[step.number].failure]
    yield from (claims.Fails(step.number, codes) for step in refused or steps[:1])


def _wrong_values(message: str, steps: list[Step], control: Control | None) -> Iterator[Claim]:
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
        yield from (claim for step in with_values[:1] for claim in _value_by_message(step, message))


def _differences(step: Step, expected: object) -> Iterator[Claim]:
    found = comparable(step)
    if isinstance(expected, list):
        differing = (index for index, pair in enumerate(zip(found, expected, strict=False)) if pair[0] != pair[1])
        yield from (claims.Gives(step.number, expected[index], index) for index in itertools.islice(differing, 1))
    elif isinstance(expected, int | str):
        yield claims.Gives(step.number, expected)


def _value_by_message(step: Step, message: str) -> Iterator[Claim]:
    """With no control to give the right value, the wrong one is known, and sometimes where it is."""
    found = comparable(step)
    said = re.search(r"^Expected: (.*)", message, re.M)
    reason = said[1][:120] if said else ""
    if not isinstance(found, list):
        yield claims.Gives(step.number, found, is_wrong=True, reason=reason)
    elif byte := re.search(r"whose byte (\d+) is", message):
        index = int(byte[1]) * len(found) // (len(step.value) // 2)
        yield claims.Gives(step.number, found[index], index, is_wrong=True, reason=reason)
    elif (element := re.search(r"whose element #(\d+)", message)) or len(found) == 1:
        index = int(element[1]) if element else 0
        yield claims.Gives(step.number, found[index], index, is_wrong=True, reason=reason)
