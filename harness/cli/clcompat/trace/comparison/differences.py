"""The differences between two launches that are meant to be the same."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import zip_longest

from clcompat.opencl.calls import shape
from clcompat.opencl.constants import CL
from clcompat.opencl.opencl_c import Parameter, read_source
from clcompat.trace.comparison import causes
from clcompat.trace.comparison.causes import Cause
from clcompat.trace.comparison.contents import Pieces, extent, leading_data, overlaps
from clcompat.trace.comparison.work import WHOLE_IMAGE, Launch, Passed
from clcompat_reports.text import count, shorten

CHUNK = 1 << 16
_CHANGES_RESULTS = re.compile(r"-cl-.*(math|mad|zero|precision|rounded)")


class Weight(IntEnum):
    """Below RESULT, a difference is forgiven if the results agree."""

    SLIGHT = 1
    LIKELY = 2
    RESULT = 3
    DECISIVE = 4


@dataclass
class Difference:
    weight: Weight
    subject: str
    ours: str
    theirs: str
    cause: Cause | None = None


def _options_that_matter(options: str, used: set[str] | None) -> list[str]:
    """Not folders, language versions, warnings, or macros absent from `used`: the kernel's words, if known."""
    pairs = re.findall(r"""-D\s*(\w+)(?:=((?:"[^"]*"|\S)*))?""", options)
    macros = {name: value or "1" for name, value in pairs}
    if used is None or "include" in used:
        used = {*macros, *(used or ())}
    used = used | {word for name in used & macros.keys() for word in re.findall(r"\w+", macros[name])}
    kept = {f"-D {name}={value}" for name, value in macros.items() if name in used}
    versioned = "__OPENCL_C_VERSION__" in used
    kept |= {word for word in options.split() if _CHANGES_RESULTS.match(word) or (versioned and "-cl-std" in word)}
    return sorted(kept)


@lru_cache(maxsize=256)
def _code_difference(kernels: tuple[tuple[str, str | None, str], ...]) -> Difference | None:
    """Each kernel is its name, its program's source and its options."""
    used = None
    if all(text for _, text, _ in kernels):
        sources = [read_source(text) for _, text, _ in kernels]
        codes = [source.code_of(name) for source, (name, _, _) in zip(sources, kernels, strict=True)]
        for one, other in zip_longest(*codes):
            texts = [token.text if token else "" for token in (one, other)]
            if texts[0] != texts[1] and texts != [name for name, _, _ in kernels]:
                ours, theirs = (
                    f"line {token.line}: {shorten(source.line(token.line), 200)}" if token else "nothing more"
                    for token, source in zip((one, other), sources, strict=True)
                )
                return Difference(Weight.DECISIVE, "the source", ours, theirs)
        used = {token.text for token in codes[0]}
    ours_kept, theirs_kept = (_options_that_matter(options, used) for _, _, options in kernels)
    if ours_kept == theirs_kept:
        return None
    only = [" ".join(sorted(set(a) - set(b))) for a, b in ((ours_kept, theirs_kept), (theirs_kept, ours_kept))]
    return Difference(Weight.DECISIVE, "the build options", only[0] or "no such option", only[1] or "no such option")


def _values(data: bytes | memoryview, parameter: Parameter, most: int = 6) -> str:
    values = causes.decode(data, causes.code_of(parameter), most + 1)
    shown = [f"{value:.9g}" if isinstance(value, float) else str(value) for value in values[:most]]
    return ", ".join(shown + ["..."] * (len(values) > most))


def _first_unequal(ours: memoryview, theirs: memoryview) -> int | None:
    for start in range(0, min(len(ours), len(theirs)), CHUNK):
        one, other = bytes(ours[start : start + CHUNK]), bytes(theirs[start : start + CHUNK])
        if one != other:
            return next((start + at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    return None


@lru_cache(maxsize=64)
def _data_difference(ours: Pieces, theirs: Pieces, parameter: Parameter) -> tuple[str, str, Cause | None] | None:
    """The two sides from the first element that differs, and its cause."""
    code = causes.code_of(parameter)
    width = struct.calcsize(code)
    for one, other in overlaps(ours, theirs):
        data, other_data = one.data(), other.data()
        if data is None or other_data is None or (at := _first_unequal(data, other_data)) is None:
            continue
        at = max(0, at - (one.start + at) % width)
        where = f"{'element' if parameter.scalar else 'byte'} {(one.start + at) // width}"
        wholes = leading_data(ours), leading_data(theirs)
        size = min(len(data), len(other_data))
        tails = data[at:size], other_data[at:size]
        cause = causes.other_type(*wholes, parameter) or causes.other_order(*wholes, parameter)
        cause = cause or causes.rounding(*(causes.decode(tail, code) for tail in tails))
        first, second = (
            f"{count(extent(pieces), 'byte')}; from {where} on: {_values(tail, parameter)}"
            for pieces, tail in zip((ours, theirs), tails, strict=True)
        )
        return first, second, cause
    return None


def _buffer_differences(ours: Passed, theirs: Passed, parameter: Parameter, label: str) -> Iterator[Difference]:
    one, other = ours.argument.memory, theirs.argument.memory
    assert one
    assert other
    # What lies in an output beforehand may be rubbish that the kernel overwrites.
    is_input = parameter.const or one.flags & other.flags & CL["CL_MEM_READ_ONLY"]
    is_output = (one.flags | other.flags) & CL["CL_MEM_WRITE_ONLY"] or ours.output.read.get(0, WHOLE_IMAGE)
    weight = Weight.DECISIVE if is_input else Weight.SLIGHT if is_output else Weight.LIKELY
    written = extent(ours.before), extent(theirs.before)
    if found := _data_difference(ours.before, theirs.before, parameter):
        yield Difference(Weight.DECISIVE if found[2] else weight, f"the contents of {label}", *found)
    elif one.size != other.size:
        # Padding and pooled memory are larger too, so the results decide.
        cause = causes.other_size(one.size, other.size, parameter)
        sizes = count(one.size, "byte"), count(other.size, "byte")
        yield Difference(Weight.LIKELY if cause else Weight.SLIGHT, f"the size of {label}", *sizes, cause)
    elif written[0] != written[1]:
        cause = causes.other_size(*written, parameter)
        cause = cause or Cause("A new buffer's contents are undefined.", "Write or fill all that the kernel reads.")
        first, second = (f"{size:,} of {count(one.size, 'byte')} written before" for size in written)
        yield Difference(min(weight, Weight.LIKELY), f"the contents of {label}", first, second, cause)


def _shown(passed: Passed, parameter: Parameter) -> str:
    argument = passed.argument
    if argument.memory:
        return f"a buffer of {count(argument.memory.size, 'byte')}" if argument.memory.size else "an image"
    if parameter.local:
        return f"{count(argument.size, 'byte')} of local memory"
    if argument.value is None or parameter.pointer:
        return "shared virtual memory" if argument.svm else "a null pointer"
    return _values(argument.value, parameter, 16)


def _argument_differences(ours: Launch, theirs: Launch, index: int, widths: set[int]) -> Iterator[Difference]:
    one, other = ours.arguments[index], theirs.arguments[index]
    kernel = ours.kernel if ours.kernel.parameter(index).name else theirs.kernel
    parameter, label = kernel.parameter(index), kernel.label(index)
    values = one.argument.value, other.argument.value
    shown = _shown(one, parameter), _shown(other, parameter)
    if one.argument.memory and other.argument.memory:
        yield from _buffer_differences(one, other, parameter, label)
    elif one.argument.svm or other.argument.svm:
        return
    elif values == (None, None) and one.argument.size != other.argument.size:
        cause = causes.other_size(one.argument.size, other.argument.size, parameter)
        sizes = (f"{count(each.argument.size, 'byte')} of local memory" for each in (one, other))
        yield Difference(Weight.LIKELY if cause else Weight.SLIGHT, label, next(sizes), next(sizes), cause)
    elif values[0] and values[1] and values[0] != values[1] and not parameter.pointer:
        numbers = [causes.decode(value, causes.code_of(parameter), 1) or [0] for value in values if value]
        cause = causes.other_type(values[0], values[1], parameter)
        if parameter.scalar not in (None, "half", "float", "double"):
            cause = cause or causes.other_unit(numbers[0][0], numbers[1][0], widths)
        # Structures and 3-vectors have padding, which may hold anything.
        padded = not parameter.scalar or parameter.type.endswith("3")
        yield Difference(Weight.LIKELY if padded and not cause else Weight.DECISIVE, label, *shown, cause)
    elif shown[0] != shown[1]:
        yield Difference(Weight.DECISIVE, label, *shown)


def _in_three_dimensions(sizes: list[int], filler: int) -> list[int]:
    return sizes + [filler] * (3 - len(sizes))


def _is_padded(sizes: list[int], other: list[int], local: list[int]) -> bool:
    """Whether `sizes` is `other` rounded up to whole work-groups."""
    rows = zip(*(_in_three_dimensions(each, 1) for each in (sizes, other, local)), strict=True)
    return all(0 <= size - needed < (group if local else min(needed, 256)) for size, needed, group in rows)


def _range_differences(ours: Launch, theirs: Launch, widths: set[int]) -> Iterator[Difference]:
    one, other = ours.global_size, theirs.global_size
    if _in_three_dimensions(one, 1) != _in_three_dimensions(other, 1):
        padded = _is_padded(one, other, ours.local_size) or _is_padded(other, one, theirs.local_size)
        cause = causes.other_range(one, other, ours.local_size or theirs.local_size, widths)
        weight = Weight.SLIGHT if padded else Weight.DECISIVE
        yield Difference(weight, "the global size", shape(one), shape(other), cause)
    if _in_three_dimensions(ours.offset, 0) != _in_three_dimensions(theirs.offset, 0):
        yield Difference(Weight.DECISIVE, "the offset", shape(ours.offset) or "0", shape(theirs.offset) or "0")
    if _in_three_dimensions(ours.local_size, 1) != _in_three_dimensions(theirs.local_size, 1):
        first, second = (shape(each.local_size) or "left to the driver" for each in (ours, theirs))
        yield Difference(Weight.SLIGHT, "the local size", first, second)
    if ours.device != theirs.device:
        yield Difference(Weight.SLIGHT, "the device", ours.device, theirs.device)


def input_differences(ours: Launch, theirs: Launch) -> Iterator[Difference]:
    if found := _code_difference(tuple((each.name, each.source, each.options) for each in (ours, theirs))):
        yield found
    parameters = [ours.kernel.parameter(index) for index in ours.arguments]
    widths = {parameter.size for parameter in parameters if parameter.pointer and parameter.size}
    for index in sorted(ours.arguments.keys() & theirs.arguments.keys()):
        yield from _argument_differences(ours, theirs, index, widths)
    yield from _range_differences(ours, theirs, widths)


def results(ours: Launch, theirs: Launch) -> Iterator[Difference | None]:
    """For each output that both programs read: how it differs, or None."""
    for index in sorted(ours.arguments.keys() & theirs.arguments.keys()):
        one, other = (each.arguments[index].output.read.get(0, WHOLE_IMAGE) for each in (ours, theirs))
        parameter, label = ours.kernel.parameter(index), ours.kernel.label(index)
        if not any(a.data() and b.data() for a, b in overlaps(one, other)):
            continue
        sizes = extent(one), extent(other)
        if cause := causes.other_size(*sizes, parameter):
            # The device may have done the same for both, but one host will misread it.
            first, second = (f"{count(size, 'byte')} read" for size in sizes)
            yield Difference(Weight.DECISIVE, f"the result in {label}", first, second, cause)
        elif found := _data_difference(one, other, parameter):
            yield Difference(Weight.RESULT, f"the result in {label}", *found)
        else:
            yield None
