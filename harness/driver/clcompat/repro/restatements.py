"""Other steps that show the same fault, where a test's own need more than a program has."""

import re
from dataclasses import dataclass, replace

from clcompat.repro import claims
from clcompat.repro.steps import Json, Step
from clcompat.repro.symbols import status_codes

_COMPLETE = 0


@dataclass(frozen=True)
class Symptom:
    claim: claims.Claim
    steps: list[Step]


def with_real_log(steps: list[Step], build: Step, real_log: str) -> Symptom | None:
    """The test plants a log. A real one needs no layer, and shows itself by a name that it quotes from the source."""
    sources = " ".join(step["source"] for step in steps if isinstance(step.get("source"), str))
    quoted = [name for name in re.findall(r"\b\w+_\w+\b", real_log) if name in sources]
    if not quoted:
        return None
    unplanted = [replace(step, injections=()) if step is build else step for step in steps]
    return Symptom(claims.Mentions(build.number, (max(quoted, key=len),), in_log=True), unplanted)


def with_foreign_event(steps: list[Step], command: Step) -> Symptom:
    """The test sees a wait list among the calls. A program can put an event in it that the driver must refuse."""
    before = [step for step in steps if step.number < command.number]
    context, event = (max(made for step in steps for made in step.makes) + more for more in (1, 2))
    added: list[Json] = [
        next(step.request for step in before if step.op == "create_context") | {"id": context},
        {"op": "create_user_event", "form": "default", "id": event, "context": context},
        {"op": "set_event_status", "form": "default", "event": event, "status": _COMPLETE},
        command.request | {"wait": [event]},
    ]
    restated = before + [Step(number, request) for number, request in enumerate(added, command.number)]
    return Symptom(claims.Fails(restated[-1].number, (status_codes()["CL_INVALID_CONTEXT"],)), restated)
