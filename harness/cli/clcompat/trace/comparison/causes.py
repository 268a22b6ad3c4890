"""Recognises the usual reasons why a port's numbers differ from its original's."""

import math
import struct
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from clcompat.opencl.calls import shape
from clcompat.opencl.opencl_c import FORMATS, Parameter

SAMPLE = 4096  # elements
_MEANINGS = {"b": "8-bit integers", "h": "16-bit integers", "i": "32-bit integers", "q": "64-bit integers"}
_MEANINGS |= {"f": "floats", "d": "doubles"}


class Cause(NamedTuple):
    text: str
    remedy: str


def decode(data: bytes | memoryview, code: str, most: int = SAMPLE) -> Sequence[float]:
    count = min(len(data) // struct.calcsize(code), most)
    return struct.unpack_from(f"{count}{code}", data)


def code_of(parameter: Parameter) -> str:
    """How to show the parameter's data."""
    return FORMATS[parameter.scalar] if parameter.scalar else "B"


def _same_numbers(ours: Sequence[float], theirs: Sequence[float], exact: bool) -> bool:
    pairs = list(zip(ours, theirs, strict=False))
    # Zeros look alike in every type, and a small integer read as a float is next to zero.
    return any(abs(one) > 1e-30 for one, _ in pairs) and all(
        one == other or (not exact and math.isclose(one, other, rel_tol=1e-6)) for one, other in pairs
    )


def _readings(parameter: Parameter) -> Iterator[tuple[str, str]]:
    """Pairs of types that A and B may have used. One of them is the kernel's, if that is known."""
    declared = code_of(parameter) if parameter.scalar else None
    codes = [code.upper() if declared and declared.isupper() and code in "bhiq" else code for code in "iqfdhb"]
    return (pair for pair in permutations(codes, 2) if declared is None or declared in pair)


def other_type(ours: bytes, theirs: bytes, parameter: Parameter) -> Cause | None:
    for codes in _readings(parameter):
        floats = sum(code in "fd" for code in codes)
        values = decode(ours, codes[0]), decode(theirs, codes[1])
        # Either the numbers of elements agree, or the numbers of bytes; else equal low bytes would pass for a match.
        counts = len(ours) // struct.calcsize(codes[0]), len(theirs) // struct.calcsize(codes[1])
        plausible = counts[0] == counts[1] or (len(ours) == len(theirs) and min(counts) > 1)
        if plausible and _same_numbers(*values, exact=floats < 2):
            kind = ("Element width", "Integer against float", "Float against double")[floats]
            first, second = (_MEANINGS[code.lower()] for code in codes)
            text = f"{kind}: the numbers are the same, but A has them as {first} and B as {second}."
            if not parameter.scalar:
                return Cause(text, "Give the host's data exactly the type that the kernel declares.")
            right = codes.index(code_of(parameter))
            text += f" The kernel reads `{parameter.scalar}`, so it misreads {'BA'[right]}'s."
            return Cause(text, f"In {'BA'[right]}, make the host's data {(first, second)[right]}.")
    return None


def other_order(ours: bytes, theirs: bytes, parameter: Parameter) -> Cause | None:
    for width in [parameter.size] if parameter.size else [4, 8]:
        if len(ours) != len(theirs) or len(ours) % width or width not in (1, 2, 4, 8):
            continue
        code = "BHIQ"[width.bit_length() - 1]
        one, other = (memoryview(data).cast(code) for data in (ours, theirs))  # type: ignore[call-overload]
        total = len(one)
        divisors = [each for each in range(2, math.isqrt(total) + 1) if total % each == 0]
        for rows in dict.fromkeys(divisors + [total // each for each in divisors]):
            columns = total // rows
            if all(one[at::columns] == other[at * rows : (at + 1) * rows] for at in range(columns)):
                text = f"Row against column order: B's data is the transpose of A's {rows} x {columns} matrix."
                return Cause(text, "Store the matrix in the order that the kernel indexes it, with a real copy.")
    return None


def other_unit(ours: float, theirs: float, widths: set[int]) -> Cause | None:
    """For two counts, one of which may be in bytes."""
    for width in sorted(widths - {1}):
        if ours and theirs and width in (ours / theirs, theirs / ours):
            text = f"Bytes against elements: {'A' if ours > theirs else 'B'}'s number is {width} times the other, "
            remedy = "Sizes of buffers, transfers and local memory are in bytes; launch sizes count work-items."
            return Cause(f"{text}and an element has {width} bytes.", remedy)
    return None


def other_size(ours: int, theirs: int, parameter: Parameter) -> Cause | None:
    """For two sizes in bytes."""
    if cause := other_unit(ours, theirs, {parameter.size or 1}):
        return cause
    if ours and theirs and 2 in (ours / theirs, theirs / ours) and parameter.size in (4, 8):
        kind = "Float against double" if parameter.scalar in ("float", "double") else "Element width"
        text = f"{kind}, probably: {'A' if ours > theirs else 'B'} has twice the bytes of the other."
        return Cause(text, f"Give the host's array exactly the kernel's type, `{parameter.type}`.")
    return None


def other_range(ours: list[int], theirs: list[int], local: list[int], widths: set[int]) -> Cause | None:
    if len(ours) > 1 and ours == theirs[::-1]:
        remedy = "Dimension 0 is get_global_id(0), usually the column; an array's shape lists the rows first."
        return Cause("Row against column order: the dimensions are reversed.", remedy)
    for groups, items in ((ours, theirs), (theirs, ours)):
        if local and [count * size for count, size in zip(groups, local, strict=False)] == items:
            text = f"Work-groups against work-items: {shape(groups)} groups of {shape(local)} make {shape(items)}."
            return Cause(text, "The global size counts work-items.")
    return other_unit(math.prod(ours), math.prod(theirs), widths)


def rounding(ours: Sequence[float], theirs: Sequence[float]) -> Cause | None:
    pairs = zip(ours, theirs, strict=True)
    if all(isinstance(one, float) and math.isclose(one, other, rel_tol=1e-4) for one, other in pairs):
        text = "Rounding, probably: the values near it agree to four digits."
        return Cause(text, "Compare floating-point results with a tolerance; the order of a sum changes them.")
    return None
