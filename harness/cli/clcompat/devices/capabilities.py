"""What discovery asks of a device, and how the results show the answers."""

import re
import textwrap
from collections.abc import Callable
from typing import Any, NamedTuple

from clcompat.devices.device import Device
from clcompat.opencl.constants import CL
from clcompat.opencl.versions import version_in, version_text
from clcompat_reports.results import model
from clcompat_reports.text import printable


def _size(amount: int) -> str:
    for unit, shift in (("GiB", 30), ("MiB", 20), ("KiB", 10)):
        if amount >= 1 << shift:
            return f"{amount / (1 << shift):.4g} {unit}"
    return f"{amount} bytes"


def _yes_or_no(value: object) -> str:
    return "yes" if value else "no"


def _flags(prefix: str, **words: str) -> Callable[[int], str]:
    return lambda bits: ", ".join(word for name, word in words.items() if bits & CL[prefix + name]) or "none"


def _words(text: str) -> str:
    return " ".join(text.split()) or "none"


_QUEUES = _flags("CL_QUEUE_", OUT_OF_ORDER_EXEC_MODE_ENABLE="out of order", PROFILING_ENABLE="profiling")
_SVM = _flags(
    "CL_DEVICE_SVM_",
    COARSE_GRAIN_BUFFER="coarse buffers",
    FINE_GRAIN_BUFFER="fine buffers",
    FINE_GRAIN_SYSTEM="system",
    ATOMICS="atomics",
)


class Capability(NamedTuple):
    name: str
    # A query without a label identifies the device, and is not shown as a capability.
    label: str = ""
    show: Callable[[Any], str] = str


PLATFORM_QUERIES = (Capability("CL_PLATFORM_VERSION", "Platform version", _words),)
# The version comes first: it says which of the others may be asked.
DEVICE_QUERIES = (
    Capability("CL_DEVICE_VERSION", "Device version", _words),
    Capability("CL_DEVICE_TYPE"),
    Capability("CL_DEVICE_VENDOR"),
    Capability("CL_DRIVER_VERSION", "Driver version", _words),
    Capability("CL_DEVICE_OPENCL_C_VERSION", "OpenCL C version", _words),
    Capability("CL_DEVICE_PROFILE", "Profile"),
    Capability("CL_DEVICE_MAX_COMPUTE_UNITS", "Compute units"),
    Capability("CL_DEVICE_MAX_WORK_GROUP_SIZE", "Work-group size"),
    Capability("CL_DEVICE_MAX_WORK_ITEM_SIZES", "Work-item sizes", lambda all: " x ".join(map(str, all))),
    Capability("CL_DEVICE_GLOBAL_MEM_SIZE", "Global memory", _size),
    Capability("CL_DEVICE_MAX_MEM_ALLOC_SIZE", "Largest allocation", _size),
    Capability("CL_DEVICE_LOCAL_MEM_SIZE", "Local memory", _size),
    Capability("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", "Constant buffer", _size),
    Capability("CL_DEVICE_MAX_PARAMETER_SIZE", "Kernel arguments", _size),
    Capability("CL_DEVICE_MEM_BASE_ADDR_ALIGN", "Sub-buffer alignment", lambda bits: _size(bits // 8)),
    Capability("CL_DEVICE_ADDRESS_BITS", "Address bits"),
    Capability("CL_DEVICE_QUEUE_PROPERTIES", "Queues", _QUEUES),
    Capability("CL_DEVICE_IMAGE_SUPPORT", "Images", _yes_or_no),
    Capability("CL_DEVICE_LINKER_AVAILABLE", "Linker", _yes_or_no),
    Capability("CL_DEVICE_PARTITION_MAX_SUB_DEVICES", "Sub-devices"),
    Capability("CL_DEVICE_SVM_CAPABILITIES", "Shared virtual memory", _SVM),
    Capability("CL_DEVICE_IL_VERSION", "Intermediate languages", _words),
    Capability("CL_DEVICE_PIPE_SUPPORT", "Pipes", _yes_or_no),
    Capability("CL_DEVICE_EXTENSIONS", "Extensions", lambda text: " ".join(sorted(text.split()))),
)


def opencl_version(info: dict[str, Any]) -> int:
    return version_in(info.get("CL_DEVICE_VERSION", ""))


def type_names(info: dict[str, Any]) -> str:
    return _flags("CL_DEVICE_TYPE_", CPU="CPU", GPU="GPU", ACCELERATOR="accelerator", CUSTOM="custom")(
        info.get("CL_DEVICE_TYPE", 0)
    )


def _simulation(device: Device) -> dict[str, str]:
    if not (pose := device.pose):
        return {}
    said = {"Simulated": f"{pose.host.name.strip()} poses as the profile {pose.profile}"}
    return said | ({"Not imitated": " ".join(pose.shortfalls)} if pose.shortfalls else {})


def pose_warnings(real_type: int, real_vendor: str, posed_vendor: str) -> list[str]:
    # A simulator such as Oclgrind claims every type.
    is_gpu = real_type & CL["CL_DEVICE_TYPE_GPU"] and not real_type & CL["CL_DEVICE_TYPE_CPU"]
    warning = (
        "Warning: this hides the vendor of a real GPU, so a wrapper's ways round that driver's faults are off. "
        "A CPU device is the safer host for this profile."
    )
    return [warning] if is_gpu and real_vendor != posed_vendor else []


def simulation_lines(device: Device) -> list[str]:
    """What a command says before it uses a posed device."""
    if not (pose := device.pose):
        return []
    head = f"Simulated: {pose.host.id} poses as the profile {pose.profile}."
    said = (textwrap.fill(one, 120, initial_indent="  ", subsequent_indent="    ") for one in pose.shortfalls)
    lines = [head + " It cannot imitate all of it:" * bool(pose.shortfalls), *said]
    real, vendor = pose.host.info, "CL_DEVICE_VENDOR"
    lines += pose_warnings(real.get("CL_DEVICE_TYPE", 0), real.get(vendor, ""), device.info.get(vendor, ""))
    return list(map(printable, lines))


def describe(device: Device) -> model.DeviceEntry:
    info = device.info
    driver_version = device.host.info.get("CL_DRIVER_VERSION", "")
    number = re.search(r"\d+(\.\d+)+", driver_version)
    return model.DeviceEntry(
        id=device.id,
        name=device.name.strip(),
        platform=device.platform.strip(),
        driver=device.driver.family.name if device.driver.family else device.driver.name,
        driver_version=number[0] if number else driver_version.strip(),
        opencl_version=version_text(opencl_version(info)),
        vendor=info.get("CL_DEVICE_VENDOR", ""),
        type=type_names(info),
        profile=device.pose.profile if device.pose else "",
        capabilities=_simulation(device)
        | {
            query.label: query.show(info[query.name])
            for query in PLATFORM_QUERIES + DEVICE_QUERIES
            if query.label and query.name in info
        },
    )
