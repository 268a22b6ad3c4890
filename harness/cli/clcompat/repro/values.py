"""A request's arguments, as a line of a phrasebook sees them. Each prints as the program spells it."""

import json
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from clcompat.opencl import c_text
from clcompat.opencl.functions import C_TYPES
from clcompat.opencl.opencl_c import FORMATS
from clcompat.steps.data import Elements, elements

STRINGS: dict[str, Callable[[str], str]] = {
    "c": lambda text: c_text.string(text, " "),
    "java": json.dumps,
    "python": lambda text: json.dumps(text) if text.isascii() else ascii(text),
    "rust": lambda text: '"' + re.sub(r"[^ !#-\[\]-~]", lambda odd: _in_rust(odd[0]), text) + '"',
}


def _in_rust(letter: str) -> str:
    return json.dumps(letter)[1:-1] if letter in '"\\\n\t' else f"\\u{{{ord(letter):x}}}"


class Items(list[Any]):
    def __str__(self) -> str:
        return ", ".join(map(str, self))

    def each(self, pattern: str) -> "Items":
        """`@` in the pattern stands for the item."""
        return Items(pattern.replace("@", str(item)) for item in self)


@dataclass
class Lazy:
    """Text that is made when a line uses it. A call gives it the values `it` and `more`."""

    render: Callable[..., str]

    def __call__(self, it: object = None, more: object = None) -> str:
        return self.render(it=it, more=more)

    def __str__(self) -> str:
        return self()

    def __bool__(self) -> bool:
        return bool(self())


@dataclass(eq=False)
class Thing:
    """An OpenCL object of the program. `maker` holds the arguments of the step that made it."""

    name: str
    kind: str
    maker: dict[str, Any]

    def __str__(self) -> str:
        return self.name

    @property
    def c_type(self) -> str:
        return C_TYPES[self.kind]

    @property
    def origin(self) -> dict[str, Any]:
        """The maker of the first handle to it, or to the buffer that it is a part of."""
        key = {"duplicate": "object", "create_sub_buffer": "buffer"}.get(self.maker["op"])
        return dict(self.maker[key].origin) if key else self.maker


@dataclass
class Text:
    """It prints as a literal, or as the name that `declare` gives it."""

    raw: str
    literal: Callable[[str], str]
    declare: Callable[[str], str] | None = None

    def __str__(self) -> str:
        return (self.declare or self.literal)(self.raw)

    @property
    def lines(self) -> Items:
        return Items(map(self.literal, self.raw.splitlines(keepends=True) or [""]))


@dataclass
class Constant:
    """`in` asks for one of its names."""

    names: list[str]
    spell: Callable[[], str]

    def __str__(self) -> str:
        return self.spell()

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def __bool__(self) -> bool:
        return bool(self.names)


@dataclass
class Data:
    """Host memory. Printing it declares it, and gives its name."""

    octets: bytes
    declare: Callable[["Data"], str]
    name: str = ""

    def __str__(self) -> str:
        self.name = self.name or self.declare(self)
        return self.name

    @property
    def size(self) -> int:
        return len(self.octets)

    @property
    def elements(self) -> Elements:
        return elements(self.octets)


def numbers_of(kind: str, data: bytes) -> Items:
    """Those of a kernel argument of this OpenCL C type. Empty if only its bytes say it exactly."""
    scalar = kind.rstrip("234")
    count = int(kind.removeprefix(scalar) or 1)
    if scalar not in FORMATS or len(data) != struct.calcsize(FORMATS[scalar]) * (count + (count == 3)):
        return Items()
    numbers = Items(value for (value,) in list(struct.iter_unpack(FORMATS[scalar], data))[:count])
    return numbers if all(abs(number) < 1 << 63 for number in numbers) else Items()
