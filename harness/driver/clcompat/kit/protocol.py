"""The protocol's schema, and the ways in which a message departs from it."""

import functools
import json
from collections.abc import Iterator
from typing import Any

import jsonschema  # type: ignore[import-untyped]

from clcompat import home
from clcompat.adapter import Message
from clcompat_reports.names import unknown_name
from clcompat_reports.text import one_line

# Without the first four no test finds its device, and without `release` every object would seem to leak.
ESSENTIAL = ("list_platforms", "open_platform", "list_devices", "open_device", "release")


@functools.cache
def schema() -> Any:
    return json.loads((home.harness() / "protocol" / "schema.json").read_bytes())


def forms() -> dict[str, list[str]]:
    """Every operation's forms, in the order of the reference."""
    operations = schema()["$defs"]["operations"]["$defs"]
    return {name: request["properties"]["form"]["enum"] for name, request in operations.items()}


def greeting_problems(greeting: Message) -> list[str]:
    return list(_departures(greeting, "greeting")) or list(_wrong_names(greeting))


def request_problems(request: Message) -> list[str]:
    return list(_departures(request, "operations", request["op"]))


def reply_problems(request: Message, reply: Message) -> list[str]:
    kinds = schema()["$defs"]["replies"]["$defs"]
    held = [kind for kind in kinds if kind in reply]
    if len(held) != 1:
        return [f"a reply holds exactly one of {', '.join(kinds)}"]
    problems = list(_departures(reply, "replies", held[0]))
    if held == ["value"]:
        own = ("answers", request["type"]) if request["op"] == "get_info" else ("operations", request["op"], "value")
        problems += (f"value: {problem}" for problem in _departures(reply["value"], *own))
    return problems


def _wrong_names(greeting: Message) -> Iterator[str]:
    known = forms()
    offered = [f"{name}/{form}" for name, listed in greeting["operations"].items() for form in listed]
    for place, entries in (("operations", offered), ("lacks", greeting.get("lacks", []))):
        for entry in entries:
            name, _, form = entry.partition("/")
            if name not in known:
                yield f"{place}: {unknown_name('operation', name, known)}"
            elif form and form not in known[name]:
                yield f"{place}.{name}: {unknown_name('form', form, known[name])}"
            elif place == "lacks" and (entry in offered or entry in greeting["operations"]):
                yield f"lacks: {entry} is also among the operations"
    if greeting.get("control") and greeting["wrapper"] != "c":
        yield "control: only clcompat's own adapter is the control"


def _departures(value: object, *definition: str) -> Iterator[str]:
    for error in _validator(definition).iter_errors(value):
        # The first of several alternatives is the usual one, and its message says what was wanted.
        error = error.context[0] if error.context else error
        place = ".".join(map(str, error.absolute_path))
        message = error.message.replace(repr(error.instance), one_line(json.dumps(error.instance), 60), 1)
        yield f"{place}: {message}" if place else message


@functools.cache
def _validator(definition: tuple[str, ...]) -> Any:
    pointer = "#/$defs/" + "/$defs/".join(definition)
    return jsonschema.Draft202012Validator({"$ref": pointer, "$defs": schema()["$defs"]})
