"""What discovery asks of a device, and how the results show the answers."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from clcompat.devices.device import Device
from clcompat_reports import model

TYPES = {2: "CPU", 4: "GPU", 8: "accelerator", 16: "custom"}


def _size(amount: int) -> str:
    for unit, shift in (("GiB", 30), ("MiB", 20), ("KiB", 10)):
        if amount >= 1 << shift:
            return f"{amount / (1 << shift):.4g} {unit}"
    return f"{amount} bytes"


def _yes_or_no(value: object) -> str:
    return "yes" if value else "no"


def _flags(names: dict[int, str]) -> Callable[[int], str]:
    return lambda bits: ", ".join(name for bit, name in names.items() if bits & bit) or "none"


def _words(text: str) -> str:
    return " ".join(text.split()) or "none"


class Query(NamedTuple):
    name: str
    code: int
    type: str
    # A query without a label identifies the device, and is not shown as a capability.
    label: str = ""
    show: Callable[[Any], str] = str
    since: tuple[int, int] = (1, 0)


PLATFORM_QUERIES = (Query("CL_PLATFORM_VERSION", 0x0901, "string", "Platform version", _words),)
# The version comes first: it says which of the others may be asked.
DEVICE_QUERIES = (
    Query("CL_DEVICE_VERSION", 0x102F, "string", "Device version", _words),
    Query("CL_DEVICE_TYPE", 0x1000, "ulong"),
    Query("CL_DEVICE_VENDOR", 0x102C, "string"),
    Query("CL_DRIVER_VERSION", 0x102D, "string", "Driver version", _words),
    Query("CL_DEVICE_OPENCL_C_VERSION", 0x103D, "string", "OpenCL C version", _words, (1, 1)),
    Query("CL_DEVICE_PROFILE", 0x102E, "string", "Profile"),
    Query("CL_DEVICE_MAX_COMPUTE_UNITS", 0x1002, "uint", "Compute units"),
    Query("CL_DEVICE_MAX_WORK_GROUP_SIZE", 0x1004, "size", "Work-group size"),
    Query("CL_DEVICE_MAX_WORK_ITEM_SIZES", 0x1005, "sizes", "Work-item sizes", lambda all: " x ".join(map(str, all))),
    Query("CL_DEVICE_GLOBAL_MEM_SIZE", 0x101F, "ulong", "Global memory", _size),
    Query("CL_DEVICE_MAX_MEM_ALLOC_SIZE", 0x1010, "ulong", "Largest allocation", _size),
    Query("CL_DEVICE_LOCAL_MEM_SIZE", 0x1023, "ulong", "Local memory", _size),
    Query("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", 0x1020, "ulong", "Constant buffer", _size),
    Query("CL_DEVICE_MAX_PARAMETER_SIZE", 0x1017, "size", "Kernel arguments", _size),
    Query("CL_DEVICE_MEM_BASE_ADDR_ALIGN", 0x1019, "uint", "Sub-buffer alignment", lambda bits: _size(bits // 8)),
    Query("CL_DEVICE_ADDRESS_BITS", 0x100D, "uint", "Address bits"),
    Query("CL_DEVICE_QUEUE_PROPERTIES", 0x102A, "ulong", "Queues", _flags({1: "out of order", 2: "profiling"})),
    Query("CL_DEVICE_IMAGE_SUPPORT", 0x1016, "bool", "Images", _yes_or_no),
    Query("CL_DEVICE_LINKER_AVAILABLE", 0x103E, "bool", "Linker", _yes_or_no, (1, 2)),
    Query("CL_DEVICE_PARTITION_MAX_SUB_DEVICES", 0x1043, "uint", "Sub-devices", since=(1, 2)),
    Query(
        "CL_DEVICE_SVM_CAPABILITIES",
        0x1053,
        "ulong",
        "Shared virtual memory",
        _flags({1: "coarse buffers", 2: "fine buffers", 4: "system", 8: "atomics"}),
        (2, 0),
    ),
    Query("CL_DEVICE_IL_VERSION", 0x105B, "string", "Intermediate languages", _words, (2, 1)),
    Query("CL_DEVICE_PIPE_SUPPORT", 0x1071, "bool", "Pipes", _yes_or_no, (3, 0)),
    Query("CL_DEVICE_EXTENSIONS", 0x1030, "string", "Extensions", lambda text: " ".join(sorted(text.split()))),
)


def opencl_version(info: dict[str, Any]) -> tuple[int, int]:
    match = re.search(r"(\d+)\.(\d+)", info.get("CL_DEVICE_VERSION", ""))
    return (int(match[1]), int(match[2])) if match else (1, 0)


def type_names(info: dict[str, Any]) -> str:
    return _flags(TYPES)(info.get("CL_DEVICE_TYPE", 0))


def describe(device: Device) -> model.Device:
    info = device.info
    driver_version = info.get("CL_DRIVER_VERSION", "")
    number = re.search(r"\d+(\.\d+)+", driver_version)
    return model.Device(
        id=device.id,
        name=device.name.strip(),
        platform=device.platform.strip(),
        driver=device.driver.family.name if device.driver.family else device.driver.name,
        driver_version=number[0] if number else driver_version.strip(),
        opencl_version="{}.{}".format(*opencl_version(info)),
        vendor=info.get("CL_DEVICE_VENDOR", ""),
        type=type_names(info),
        capabilities={
            query.label: query.show(info[query.name])
            for query in PLATFORM_QUERIES + DEVICE_QUERIES
            if query.label and query.name in info
        },
    )
