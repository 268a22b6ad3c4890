"""The protocol's schema, and the ways in which a message departs from it."""

import functools
import json
from collections.abc import Iterator
from typing import Any

import jsonschema  # type: ignore[import-untyped]

from clcompat import home
from clcompat.adapter import Message
from clcompat.opencl.constants import GROUPS
from clcompat.steps.operations import OBJECT_KINDS, OPERATIONS, Operation, Type, parse_type
from clcompat_reports.names import unknown_name
from clcompat_reports.text import one_line

# Without the first four no test finds its device, and without `release` every object would seem to leak.
ESSENTIAL = ("list_platforms", "open_platform", "list_devices", "open_device", "release")


@functools.cache
def schema() -> Any:
    """That of spec/messages.json, with a request for each operation."""
    whole = json.loads((home.spec() / "messages.json").read_bytes())
    whole["$defs"]["request"] = {"anyOf": [{"$ref": f"#/$defs/operations/$defs/{name}"} for name in OPERATIONS]}
    whole["$defs"]["operations"] = {
        "description": "Each operation's request. Its own $defs/value is the value of the reply.",
        "$defs": {name: _request(name, operation) for name, operation in OPERATIONS.items()},
    }
    return whole


def _request(name: str, operation: Operation) -> Message:
    value = parse_type(operation.value) if operation.value else None
    shapes = ([_shape(value)] if value else []) + [{"type": "null"}] * (not value or value.optional)
    arguments = {key: _shape(each) for key, each in operation.types.items()}
    return {
        "type": "object",
        "properties": {"op": {"const": name}, "form": {"enum": operation.all_forms}, **arguments},
        "required": ["op", "form", *(key for key, each in operation.types.items() if not each.optional)],
        "additionalProperties": False,
        "$defs": {"value": {"anyOf": shapes} if shapes[1:] else shapes[0]},
    }


def _shape(declared: Type) -> Message:
    name = "id" if declared.name in OBJECT_KINDS else "unsigned" if declared.name in GROUPS else declared.name
    item = {"$ref": f"#/$defs/{'integer' if declared.name == 'execution_status' else name}"}
    bounds = dict.fromkeys(["minItems", "maxItems"], int(declared.length)) if declared.length else {}
    return item if declared.length is None else {"type": "array", "items": item, **bounds}


def greeting_problems(greeting: Message) -> list[str]:
    return list(_departures(greeting, "greeting")) or list(_wrong_names(greeting))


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
    known = {name: operation.all_forms for name, operation in OPERATIONS.items()}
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
