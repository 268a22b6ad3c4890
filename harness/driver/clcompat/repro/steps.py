"""The steps of a test: each request with its reply, its OpenCL calls and what was injected into them."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

from clcompat.trace.records import Call
from clcompat_reports.symptom import Symptom

Json = dict[str, Any]

# Steps that are not requests to the adapter.
WRITE_FILE, RESTART, EXIT = "write_file", "restart", "exit"
BUILDING = ("build_program", "create_built_program", "compile_program", "link_program")

_OBJECT_KEYS = (
    *("platform", "device", "devices", "context", "queue", "object", "left", "right", "buffer", "buffers", "mapping"),
    *("program", "programs", "kernel", "events", "wait", "image", "sampler", "svm", "source", "target"),
)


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
    def is_command(self) -> bool:
        return "queue" in self and self.op not in ("flush", "finish")

    @property
    def makes(self) -> list[int]:
        """The objects that it makes if it succeeds."""
        keys = ("id", "event", "host") if self.is_command else () if self.form == "assign" else ("id",)
        return [self[key] for key in keys if key in self]

    @property
    def uses(self) -> list[int]:
        if self.op == "compile_header":
            return []
        parts = [self.request, self.get("arg", {}), *self.get("args", []), *self.get("headers", [])]
        named = [part.get(key) for part in parts for key in _OBJECT_KEYS]
        named += [self.get(key) for key in ("id", "event", "host") if self.get(key) not in self.makes]
        return [each for item in named for each in (item if isinstance(item, list) else [item]) if type(each) is int]


@dataclass(frozen=True)
class FailedCheck:
    symptom: Symptom
    facts: Json  # What a program needs to repeat the check.
    before: list[Step]
    step: Step | None  # In which it was seen.


@dataclass(frozen=True)
class Transcript:
    steps: list[Step]
    failed_checks: list[FailedCheck]


def by_number(steps: Iterable[Step]) -> dict[int, Step]:
    return {step.number: step for step in steps}


def matches(injection: Json, call: Call) -> bool:
    return call.name == injection["call"] and injection.get("query") in (None, call.args.get("param_name"))


def read_transcript(entries: list[Json]) -> Transcript:
    """`entries` are the `steps` of a result of the suites binary."""
    steps: list[Step] = []
    checks = []
    armed: list[Json] = []
    by_entry: dict[int, Step] = {}
    for index, entry in enumerate(_with_relative_paths(entries)):
        if "inject" in entry:
            armed = entry["inject"]
        elif "failed" in entry:
            failed = entry["failed"]
            symptom = msgspec.convert(failed["symptom"], Symptom)
            checks.append(FailedCheck(symptom, failed["facts"], list(steps), by_entry.get(failed["step"])))
        elif "file" in entry:
            steps.append(Step(len(steps), {"op": WRITE_FILE, **entry["file"]}))
        elif "restart" in entry:
            steps.append(Step(len(steps), {"op": RESTART}))
        elif "request" in entry:
            calls = tuple(map(_call, entry["calls"]))
            steps.append(Step(len(steps), entry["request"], tuple(armed), entry["reply"], calls))
            by_entry[index] = steps[-1]
            armed = list(_still_armed(armed, calls))
    return Transcript(steps, checks)


def _call(seen: Mapping[str, Any]) -> Call:
    return Call(
        name=seen["name"],
        args=seen["args"],
        too_new=seen["too_new"],
        end=int(seen["status"] is not None),
        status=seen["status"] or 0,
        made=tuple(seen["made"]),
        injected=seen["injected"],
    )


def _still_armed(injections: list[Json], calls: tuple[Call, ...]) -> Iterator[Json]:
    for injection in injections:
        past_skip = sum(matches(injection, call) for call in calls) - injection.get("skip", 0)
        rest = injection | {"skip": max(0, -past_skip)}
        if "times" in injection:
            rest["times"] = injection["times"] - max(0, past_skip)
        if rest.get("times", 1) > 0:
            yield rest


def _with_relative_paths(entries: list[Json]) -> list[Json]:
    """A case keeps its headers in a numbered folder of the cache. A program keeps them below its working folder."""
    paths = [entry["file"]["path"] for entry in entries if "file" in entry]
    if not paths:
        return entries
    common = os.path.commonpath(map(os.path.dirname, paths))
    numbered = re.match(r".*/\d+(?=/|$)", common)
    folder = json.dumps(numbered[0] if numbered else common)[1:-1]
    return list(json.loads(json.dumps(entries).replace(folder, "headers")))
