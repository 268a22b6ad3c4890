"""Turns what was injected step by step into one file for a whole program, which has no steps."""

import json
from collections import Counter
from collections.abc import Mapping

from clcompat.repro.steps import Json, Step
from clcompat.repro.symbols import query_names
from clcompat.trace.names import status_name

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


def orders(steps: list[Step], counts: Counts, last: int) -> list[Json]:
    """The injections of step `last` stay open, as in the test, for a wrapper that makes other calls."""
    result = []
    # A call that an earlier order has taken does not count for later ones.
    passed: Counter[Key] = Counter()
    for step in steps:
        taken: Counter[Key] = Counter()
        for injection in step.injections:
            key, action = key_of(injection), injection.get("action", "fail")
            order: Json = {name: injection[name] for name in ("call", "query", "action", "times") if name in injection}
            order |= {
                "skip": passed[key] + injection.get("skip", 0),
                _PARAMETERS[action]: injection[_PARAMETERS[action]],
            }
            taken[key] = times_applied(injection, counts[step.number])
            if step.number != last or injection["call"].startswith(("clRelease", "clRetain")):
                order["times"] = taken[key]
            if order.get("times") != 0:
                result.append(order)
        passed += counts[step.number] - taken
    return result


def orders_file(orders: list[Json]) -> bytes:
    return (json.dumps({"format": 1, "inject": list(map(_with_names, orders))}, indent=2) + "\n").encode()


def _with_names(order: Json) -> Json:
    named = {"query": query_names().get(order.get("query", 0)), "status": status_name(order.get("status", 0))}
    return order | {key: name for key, name in named.items() if order.get(key) and name and name.startswith("CL_")}


def describe(order: Json) -> str:
    query = order.get("query")
    call = order["call"] + ("" if query is None else f"({query_names().get(query, hex(query))})")
    match order.get("action", "fail"):
        case "answer":
            return f"{call} gives an answer that the test chose"
        case "stall":
            return f"{call} takes {order['delay_ms']} ms"
        case "die":
            return f"{call} raises signal {order['signal']}"
        case "fail_with_object":
            return f"{call} returns an object together with {status_name(order['status'])}"
    if order["status"] == 0:
        return f"{call} succeeds without reaching the driver"
    return f"{call} fails with {status_name(order['status'])}"
