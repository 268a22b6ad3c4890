"""The steps of a test: each request with its reply, its OpenCL calls and what was injected into them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from clcompat.opencl.calls import Call
from clcompat.steps.operations import OBJECT_KINDS, OPERATIONS, Operation

Json = dict[str, Any]

# Steps that are not requests to the adapter.
WRITE_FILE, RESTART, EXIT = "write_file", "restart", "exit"


@dataclass(frozen=True, eq=False)
class Step:
    number: int  # Its place in the test, which it keeps in every shorter version.
    request: Json
    # Their `skip` and `times` count from the beginning of this step.
    injections: tuple[Json, ...] = ()
    reply: Json | None = field(default_factory=lambda: {"value": None})  # None if the adapter crashed or hung
    calls: tuple[Call, ...] = ()

    def __getitem__(self, key: str) -> Any:
        return self.request[key]

    def __contains__(self, key: str) -> bool:
        return key in self.request

    def get(self, key: str, default: Any = None) -> Any:
        return self.request.get(key, default)

    @property
    def op(self) -> str:
        return str(self["op"])

    @property
    def form(self) -> str:
        return str(self.get("form", "default"))

    @property
    def succeeded(self) -> bool:
        return self.reply is not None and "value" in self.reply

    @property
    def value(self) -> Any:
        return (self.reply or {}).get("value")

    @property
    def failure(self) -> Json:
        """Empty if there was none."""
        return dict((self.reply or {}).get("failure", {}))

    @property
    def failure_text(self) -> str:
        return " ".join(self.failure.get(key) or "" for key in ("type", "routine", "message", "log"))

    @property
    def warnings(self) -> list[str]:
        return list((self.reply or {}).get("warnings") or [])

    @property
    def operation(self) -> Operation:
        return OPERATIONS.get(self.op, Operation())

    @property
    def is_command(self) -> bool:
        return "queue" in self and self.op not in ("flush", "finish")

    @property
    def ends(self) -> int | None:
        """The object that is gone after it."""
        return self.request.get(self.operation.ends.get(self.form, ""))

    @property
    def makes(self) -> list[int]:
        """The objects that it makes if it succeeds."""
        new = (key for key, declared in self.operation.types.items() if declared.is_new and key in self)
        return [self[key] for key in new if self.form != "assign"]

    @property
    def uses(self) -> list[int]:
        named = [self.get(key) for key, declared in self.operation.types.items() if declared.name in OBJECT_KINDS]
        for part in [self.get("arg", {}), *self.get("args", []), *self.get("headers", [])]:
            named += [part[kind] for kind in OBJECT_KINDS & part.keys()]
        flat = [each for item in named for each in (item if isinstance(item, list) else [item])]
        return [each for each in flat if each is not None and each not in self.makes]

    def answered(self, seen: Json) -> "Step":
        """With the reply and calls that the suites or the relay saw. A panic ends a program, so it is no reply."""
        reply = seen.get("reply")
        panicked = reply and reply.get("failure", {}).get("type") == "panic"
        return replace(
            self, reply=None if panicked else reply, calls=msgspec.convert(seen.get("calls", ()), tuple[Call, ...])
        )


def by_number(steps: Iterable[Step]) -> dict[int, Step]:
    return {step.number: step for step in steps}


def matches(injection: Json, call: Call) -> bool:
    return call.name == injection["call"] and injection.get("query") in (None, call.args.get("param_name"))
