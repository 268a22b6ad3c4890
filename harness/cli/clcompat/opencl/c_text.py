"""Values as C spells them."""

import math
import struct
from collections.abc import Iterable

from clcompat.opencl.opencl_c import FORMATS, Parameter

# A question mark could start a trigraph.
_ESCAPES = {ord('"'): '\\"', ord("\\"): "\\\\", ord("\n"): "\\n", ord("\t"): "\\t", ord("?"): "\\?"}


def string(text: str, between_lines: str = "\n      ") -> str:
    """One literal for each line."""
    lines = (
        "".join(_ESCAPES.get(byte) or (chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}") for byte in line)
        for line in text.encode(errors="replace").splitlines(keepends=True) or [b""]
    )
    return between_lines.join(f'"{line}"' for line in lines)


def number(value: int) -> str:
    return f"{value}u" if value >= 1 << 63 else str(value)


def array(element: str, items: Iterable[str]) -> str:
    return f"({element}[]){{{', '.join(items) or '0'}}}"


def value_pointer(value: bytes, parameter: Parameter | None = None) -> str:
    """A pointer to these bytes, as a number where their type is known."""
    if parameter and not parameter.pointer and parameter.size == len(value) and parameter.type in FORMATS:
        (decoded,) = struct.unpack(FORMATS[parameter.type], value)
        if parameter.type != "half" and math.isfinite(decoded) and abs(decoded) < 1 << 63:
            return f"&(cl_{parameter.type}){{{decoded!r}}}"
    return array("unsigned char", map(str, value))
