"""OpenCL's names for the numbers in requests."""

import re
import subprocess
from functools import cache

from clcompat import home
from clcompat.repro.compilers import compiler
from clcompat.trace import names

MEMORY_FLAGS = names.MEMORY_FLAGS | {1 << 10: "CL_MEM_SVM_FINE_GRAIN_BUFFER", 1 << 11: "CL_MEM_SVM_ATOMICS"}
MAP_FLAGS = names.MAP_FLAGS
MIGRATION_FLAGS = {1: "CL_MIGRATE_MEM_OBJECT_HOST", 2: "CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED"}
QUEUE_FLAGS = {1: "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", 2: "CL_QUEUE_PROFILING_ENABLE"}
DEVICE_TYPES = {
    0xFFFFFFFF: "CL_DEVICE_TYPE_ALL",
    **{
        1 << bit: f"CL_DEVICE_TYPE_{name}"
        for bit, name in enumerate(["DEFAULT", "CPU", "GPU", "ACCELERATOR", "CUSTOM"])
    },
}
EXECUTION_STATUSES = dict(enumerate(["CL_COMPLETE", "CL_RUNNING", "CL_SUBMITTED", "CL_QUEUED"]))


def _series(first: int, prefix: str, words: str) -> dict[int, str]:
    return {code: prefix + word for code, word in enumerate(words.split(), first)}


CHANNEL_ORDERS = _series(0x10B0, "CL_", "R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE")
CHANNEL_TYPES = _series(
    0x10D0,
    "CL_",
    "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010 SIGNED_INT8 "
    "SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT",
)
OBJECT_TYPES = _series(0x10F0, "CL_MEM_OBJECT_", "BUFFER IMAGE2D IMAGE3D")
ADDRESSING_MODES = _series(0x1130, "CL_ADDRESS_", "NONE CLAMP_TO_EDGE CLAMP REPEAT MIRRORED_REPEAT")
FILTER_MODES = _series(0x1140, "CL_FILTER_", "NEAREST LINEAR")


def constant(value: int, table: dict[int, str]) -> str:
    return table.get(value, str(value))


def flags(value: int, table: dict[int, str]) -> str:
    return names.flag_names(value, table)


@cache
def status_codes() -> dict[str, int]:
    return {names.status_name(code): code for code in range(-100, 1)}


@cache
def query_names() -> dict[int, str]:
    """The list of queries leaves their numbers to the OpenCL headers, so this is empty without a C compiler."""
    listed = re.findall(r"^QUERY\(\w+, (\w+)", (home.harness() / "opencl" / "queries.def").read_text(), re.M)
    command = [*compiler("cc"), "-dM", "-E", "-DCL_TARGET_OPENCL_VERSION=300", "-include", "CL/cl.h", "-"]
    try:
        macros = subprocess.run(command, input="", capture_output=True, text=True, check=False).stdout
    except OSError:
        return {}
    codes = dict(re.findall(r"^#define (CL_\w+) (0x[0-9A-F]+)$", macros, re.M))
    return {int(codes[name], 16): name for name in [*listed, "CL_PROGRAM_BINARIES"] if name in codes}
