"""Turns what was injected step by step into one file for a whole program, which has no steps."""

import json
from collections import Counter
from collections.abc import Mapping

from clcompat.opencl.constants import spelled, status_name
from clcompat.opencl.functions import FUNCTIONS
from clcompat.steps.step import Json, Step

_PARAMETERS = {"fail": "status", "fail_with_object": "status", "answer": "answer", "stall": "delay_ms", "die": "signal"}

# For each step, how many of a program's calls an injection applies to: by function and query.
Key = tuple[str, int | None]
Counts = Mapping[int, Counter[Key]]


def key_of(injection: Json) -> Key:
    return injection["call"], injection.get("query")


def recorded_counts(steps: list[Step]) -> Counts:
    return {
        step.number: Counter(
            key for call in step.calls for key in {(call.name, None), (call.name, call.args.get("param_name"))}
        )
        for step in steps
    }


def times_applied(injection: Json, counts: Counter[Key]) -> int:
    past_skip = max(0, counts[key_of(injection)] - injection.get("skip", 0))
    return int(min(past_skip, injection.get("times", past_skip)))


def for_program(steps: list[Step], counts: Counts, last: int) -> list[Json]:
    """The injections of step `last` stay open, as in the test, for a wrapper that makes other calls."""
    result = []
    # A call that an earlier injection has taken does not count for later ones.
    passed: Counter[Key] = Counter()
    for step in steps:
        taken: Counter[Key] = Counter()
        for injection in step.injections:
            key, action = key_of(injection), injection.get("action", "fail")
            placed: Json = {name: injection[name] for name in ("call", "query", "action", "times") if name in injection}
            placed |= {
                "skip": passed[key] + injection.get("skip", 0),
                _PARAMETERS[action]: injection[_PARAMETERS[action]],
            }
            taken[key] = times_applied(injection, counts[step.number])
            if step.number != last or FUNCTIONS[injection["call"]].counts:
                placed["times"] = taken[key]
            if placed.get("times") != 0:
                result.append(placed)
        passed += counts[step.number] - taken
    return result


def as_file(injections: list[Json]) -> bytes:
    return (json.dumps({"format": 1, "inject": list(map(_with_names, injections))}, indent=2) + "\n").encode()


def _with_names(placed: Json) -> Json:
    named = {key: spelled(placed[key], key) for key in ("query", "status") if placed.get(key)}
    return placed | {key: name for key, name in named.items() if name.startswith("CL_")}


def describe(placed: Json) -> str:
    query = placed.get("query")
    call = placed["call"] + ("" if query is None else f"({spelled(query, 'query')})")
    match placed.get("action", "fail"):
        case "answer":
            return f"{call} gives an answer that the test chose"
        case "stall":
            return f"{call} takes {placed['delay_ms']} ms"
        case "die":
            return f"{call} raises signal {placed['signal']}"
        case "fail_with_object":
            return f"{call} returns an object together with {status_name(placed['status'])}"
    if placed["status"] == 0:
        return f"{call} succeeds without reaching the driver"
    return f"{call} fails with {status_name(placed['status'])}"
