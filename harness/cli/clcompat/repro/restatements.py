"""Other steps that show the same fault, where a test's own need more than a program has."""

import re
from collections.abc import Iterator
from dataclasses import replace

from clcompat.opencl.constants import CL, query_arguments
from clcompat.steps import claims
from clcompat.steps.shrinking import Candidate
from clcompat.steps.step import Json, Step


def with_real_log(steps: list[Step], build: Step, real_log: str) -> Candidate | None:
    """The test plants a log. A real one needs no layer, and shows itself by a name that it quotes from the source."""
    sources = " ".join(step["source"] for step in steps if isinstance(step.get("source"), str))
    quoted = [name for name in re.findall(r"\b\w+_\w+\b", real_log) if name in sources]
    if not quoted:
        return None
    unplanted = [replace(step, injections=()) if step is build else step for step in steps]
    return Candidate(claims.Mentions(build.number, (max(quoted, key=len),), in_log=True), unplanted)


def with_foreign_event(steps: list[Step], command: Step) -> Candidate:
    """The test sees a wait list among the calls. A program can put an event in it that the driver must refuse."""
    before = [step for step in steps if step.number < command.number]
    context, event = (max(made for step in steps for made in step.makes) + more for more in (1, 2))
    added: list[Json] = [
        next(step.request for step in before if step.op == "create_context") | {"id": context},
        {"op": "create_user_event", "form": "default", "id": event, "context": context},
        {"op": "set_event_status", "form": "default", "event": event, "status": CL["CL_COMPLETE"]},
        command.request | {"wait": [event]},
    ]
    restated = before + [Step(number, request) for number, request in enumerate(added, command.number)]
    return Candidate(claims.Fails(restated[-1].number, (CL["CL_INVALID_CONTEXT"],)), restated)


def with_options_query(steps: list[Step], build: Step) -> Iterator[Candidate]:
    """The test sees the options among the calls. A program can ask the driver, for each option that got lost."""
    before = [step for step in steps if step.number < build.number]
    sent = " ".join(call.args.get("options") or "" for call in build.calls)
    device = next(step["id"] for step in before if step.op == "open_device")
    query = {"op": "get_info", "form": "default", "object": build["program"], "device": device}
    for option in re.split(" (?=-)", " ".join(build["options"])):
        if option not in sent:
            alone = Step(build.number, build.request | {"options": [option]})
            asking = Step(build.number + 1, query | query_arguments("CL_PROGRAM_BUILD_OPTIONS"))
            yield Candidate(claims.Gives(asking.number, option, is_part=True), [*before, alone, asking])


def with_failing_call(steps: list[Step], step: Step, call: Json, *, is_wanted: bool) -> Candidate:
    """The test sees whether a call is made. A program sees it by what happens when that call is made to fail."""
    status = CL["CL_OUT_OF_HOST_MEMORY"]
    injected = replace(step, injections=(call | {"action": "fail", "status": status},))
    claim = claims.Fails(step.number, (status,)) if is_wanted else claims.Succeeds(step.number)
    return Candidate(claim, [injected if each is step else each for each in steps], exact=False)


def with_size_zero(steps: list[Step], command: Step) -> Candidate:
    """The test sees a size among the calls. A program can give one that the driver must refuse."""
    restated = [step for step in steps if step.number < command.number]
    restated.append(Step(command.number, command.request | {"size": 0}))
    return Candidate(claims.Fails(command.number, (CL["CL_INVALID_VALUE"],)), restated)
