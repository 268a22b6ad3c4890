"""Plainer data and shorter sources for the same steps. Whether the fault survives them is for a replay to say."""

import re
import struct
from dataclasses import replace

from clcompat.repro.literals import SHORT, elements
from clcompat.repro.steps import WRITE_FILE, Step

# At the top level of the project's sources, a kernel is one line, or ends with a brace at the start of one.
_KERNEL = re.compile(r"^(?:__)?kernel\b[^{]*?\bvoid (\w+)\([^{]*\{(?:.*\}\n|.*\n(?:.*\n)*?\}\n)", re.M)


def simplified(steps: list[Step], *, keep_data: bool) -> list[Step]:
    kernels = {step["name"] for step in steps if step.op == "create_kernel"}
    keep_data |= any(step.op == "launch" for step in steps)
    texts = " ".join(str(step.get("source", step.get("text", ""))) for step in steps)
    # A file in a folder of its own may be there to make the folder.
    needed = (
        step for step in steps if step.op != WRITE_FILE or step["path"].count("/") > 1 or step["path"][2:] in texts
    )
    return [replace(step, request=step.request | _changes(step, kernels, keep_data)) for step in needed]


def _changes(step: Step, kernels: set[str], keep_data: bool) -> dict[str, object]:
    if isinstance(source := step.get("source"), str):
        return {"source": _trimmed(source, kernels)}
    if keep_data:
        return {}
    if "numbers" in step:
        return {"numbers": list(range(len(step["numbers"]), 0, -1))}
    for key in ("data", "pattern"):
        data = elements(bytes.fromhex(step.get(key, "")))
        if data and data.size == 4 and (len(data) <= SHORT or not (data.is_constant or data.stride)):
            return {key: struct.pack(f"{len(data)}i", *range(1, len(data) + 1)).hex()}
    return {}


def _trimmed(source: str, wanted: set[str]) -> str:
    """Without its comment lines, and with only the kernels that are used, or else the first."""
    source = re.sub(r"^\s*//.*\n", "", source, flags=re.M)
    names = _KERNEL.findall(source)
    kept = wanted & set(names) or set(names[:1])
    source = _KERNEL.sub(lambda kernel: kernel[0] if kernel[1] in kept else "", source)
    return re.sub(r"\n{3,}", "\n\n", source).strip("\n") + "\n"
