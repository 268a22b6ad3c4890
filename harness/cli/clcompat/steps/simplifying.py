"""Plainer data and shorter sources for the same steps. Whether the fault survives them is for a replay to say."""

import itertools
import re
import struct
from collections.abc import Iterator
from dataclasses import replace

from clcompat.steps.data import SHORT, elements
from clcompat.steps.step import WRITE_FILE, Step

# At the top level of the project's sources, a kernel is one line, or ends with a brace at the start of one.
_KERNEL = re.compile(r"^(?:__)?kernel\b[^{]*?\bvoid (\w+)\([^{]*\{(?:.*\}\n|.*\n(?:.*\n)*?\}\n)", re.M)


def simplified(steps: list[Step]) -> list[Step]:
    """Without the files, kernels and comments that nothing uses."""
    kernels = {step["name"] for step in steps if step.op == "create_kernel"}
    texts = " ".join(str(step.get("source", step.get("text", ""))) for step in steps)
    plain = []
    for step in steps:
        if isinstance(source := step.get("source"), str):
            plain.append(replace(step, request=step.request | {"source": _trimmed(source, kernels)}))
        # A file in a folder of its own may be there to make the folder.
        elif step.op != WRITE_FILE or step["path"].count("/") > 1 or step["path"].rpartition("/")[2] in texts:
            plain.append(step)
    return plain


def with_plain_data(steps: list[Step]) -> list[Step]:
    """Counting numbers in place of random ones, unless a kernel may depend on them."""
    if any(step.op == "launch" for step in steps):
        return steps
    firsts = itertools.count(1, 1000)
    return [replace(step, request=step.request | _plain_data(step, firsts)) for step in steps]


def _plain_data(step: Step, firsts: Iterator[int]) -> dict[str, object]:
    if "numbers" in step:
        return {"numbers": list(range(len(step["numbers"]), 0, -1))}
    for key in ("data", "pattern"):
        data = elements(bytes.fromhex(step.get(key, "")))
        if data and data.size == 4 and (len(data) <= SHORT or not (data.runs or data.stride)):
            first = next(firsts)
            return {key: struct.pack(f"{len(data)}i", *range(first, first + len(data))).hex()}
    return {}


def _trimmed(source: str, wanted: set[str]) -> str:
    """Without its comment lines, and with only the kernels that are used, or else the first."""
    source = re.sub(r"^\s*//.*\n", "", source, flags=re.M)
    names = _KERNEL.findall(source)
    kept = wanted & set(names) or set(names[:1])
    source = _KERNEL.sub(lambda kernel: kernel[0] if kernel[1] in kept else "", source)
    return re.sub(r"\n{3,}", "\n\n", source).strip("\n") + "\n"
