"""Finds the short way to write a block of data, and breaks long lines of code."""

import itertools
import re
import struct
from dataclasses import dataclass

WIDTH = 100
MOST_RUNS = 5
# Up to this many elements, a plain list is the clearest.
SHORT = 4

_VALUE_FORMATS = {
    **{"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "long": "q", "ulong": "Q"},
    **{"float": "f", "double": "d", "int2": "2i", "float3": "3f", "float4": "4f"},
}


@dataclass(frozen=True)
class Elements:
    values: list[int]
    size: int = 4  # of one, in bytes

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_constant(self) -> bool:
        return len(set(self.values)) <= 1

    @property
    def stride(self) -> int | None:
        """What each element adds to the one before, if that is always the same."""
        strides = {second - first for first, second in itertools.pairwise(self.values)}
        return strides.pop() if len(strides) == 1 and len(self) > SHORT else None

    @property
    def runs(self) -> list[tuple[int, int]]:
        """Value and length, if the runs are few."""
        runs = [(value, len(list(run))) for value, run in itertools.groupby(self.values)]
        return runs if len(runs) <= MOST_RUNS and len(self) > SHORT else []


def elements(data: bytes) -> Elements:
    """32-bit integers where the size allows, and bytes otherwise."""
    if len(data) % 4:
        return Elements(list(data), 1)
    return Elements([value for (value,) in struct.iter_unpack("i", data)])


def argument_numbers(kind: str, data: bytes) -> list[int | float] | None:
    """The numbers of a kernel argument of this OpenCL C type. None if only its bytes say it exactly."""
    layout = _VALUE_FORMATS.get(kind)
    if layout is None or len(data) != struct.calcsize(layout.replace("3", "4")):
        return None
    numbers = list(struct.unpack_from(layout, data))
    return numbers if all(abs(number) < 1 << 63 for number in numbers) else None


def folded(line: str) -> list[str]:
    """Breaks a line after commas that are inside brackets and outside strings."""
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    lines, current, piece, depth = [], "", "", 0
    for token in [*re.findall(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|, |.""", line), ""]:
        piece += token
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if (token == ", " and depth > 0) or not token:
            if current and len(current + piece.rstrip()) > WIDTH:
                lines.append(current.rstrip())
                current = indent
            current, piece = current + piece, ""
    return [*lines, current]
