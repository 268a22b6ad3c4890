"""OpenCL's numbers and calls, as a person reads them."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import cache

from clcompat import home
from clcompat.trace.records import Call
from clcompat_reports.text import shorten

READ_WRITE, WRITE_ONLY, READ_ONLY, USE_HOST_PTR, ALLOC_HOST_PTR, COPY_HOST_PTR = 1, 2, 4, 8, 16, 32
HOST_WRITE_ONLY, HOST_READ_ONLY, HOST_NO_ACCESS = 128, 256, 512
MEMORY_FLAGS = {
    READ_WRITE: "CL_MEM_READ_WRITE",
    WRITE_ONLY: "CL_MEM_WRITE_ONLY",
    READ_ONLY: "CL_MEM_READ_ONLY",
    USE_HOST_PTR: "CL_MEM_USE_HOST_PTR",
    ALLOC_HOST_PTR: "CL_MEM_ALLOC_HOST_PTR",
    COPY_HOST_PTR: "CL_MEM_COPY_HOST_PTR",
    HOST_WRITE_ONLY: "CL_MEM_HOST_WRITE_ONLY",
    HOST_READ_ONLY: "CL_MEM_HOST_READ_ONLY",
    HOST_NO_ACCESS: "CL_MEM_HOST_NO_ACCESS",
}
MAP_FLAGS = {1: "CL_MAP_READ", 2: "CL_MAP_WRITE", 4: "CL_MAP_WRITE_INVALIDATE_REGION"}

_MEASURE = re.compile("size$|offset|origin|region|pitch|length|create_info|properties")


@cache
def _status_names() -> dict[int, str]:
    rows = re.findall(r"^STATUS\((\w+), (-\d+)\)", (home.harness() / "opencl" / "statuses.def").read_text(), re.M)
    return {0: "CL_SUCCESS"} | {int(code): name for name, code in rows}


def status_name(status: int) -> str:
    return _status_names().get(status, str(status))


def flag_names(flags: int, names: Mapping[int, str]) -> str:
    known = [name for bit, name in names.items() if flags & bit]
    other = flags & ~sum(names)
    return " | ".join(known + ([hex(other)] if other else [])) or "0"


def shape(sizes: Iterable[int]) -> str:
    return " x ".join(map(str, sizes))


def _show(name: str, value: object) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, list):
        return shorten(f"[{', '.join(_show(name, item) for item in value)}]", 100)
    if isinstance(value, int):
        return hex(value) if name == "param_name" or (value > 0xFFFF and not _MEASURE.search(name)) else str(value)
    return shorten(json.dumps(value), 100)


def describe(call: Call) -> str:
    return f"{call.name}({', '.join(f'{name}={_show(name, value)}' for name, value in call.args.items())})"
