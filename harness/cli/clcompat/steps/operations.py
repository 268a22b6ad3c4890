"""The protocol's operations, as spec/operations.toml describes them."""

import re
import tomllib
from functools import cached_property
from typing import NamedTuple

import msgspec

from clcompat import home
from clcompat.opencl.functions import C_TYPES

OBJECT_KINDS = {*C_TYPES, "svm", "mapping", "host", "object"}
_OF_COMMANDS = ["queue: queue", "wait: event[]?", "event: new event?"]


class Type(NamedTuple):
    is_new: bool
    name: str
    length: str | None  # None unless it is a list, and empty for a list of any length
    optional: bool


def parse_type(text: str) -> Type:
    parts = re.fullmatch(r"(new )?(\w+)(?:\[(\d*)])?(\?)?", text)
    if parts is None:
        raise ValueError(f"{text!r} is not a type")
    return Type(bool(parts[1]), parts[2], parts[3], bool(parts[4]))


class Operation(msgspec.Struct, dict=True):
    arguments: list[str] = []
    notes: dict[str, str] = {}
    value: str = ""
    gives: str = ""
    forms: dict[str, str] = {}
    command: str = ""
    ends: dict[str, str] = {}
    blocks: bool = False
    builds: bool = False
    observes: bool = False

    @cached_property
    def types(self) -> dict[str, Type]:
        declared = (each.split(": ") for each in _OF_COMMANDS * bool(self.command) + self.arguments)
        return {name: parse_type(text) for name, text in declared}

    @property
    def all_forms(self) -> list[str]:
        return ["default", *self.forms]


_RECORD = tomllib.loads((home.spec() / "operations.toml").read_text())
SECTIONS = {name: msgspec.convert(own, dict[str, Operation]) for name, own in _RECORD.items() if name != "samples"}
OPERATIONS = {name: operation for section in SECTIONS.values() for name, operation in section.items()}
