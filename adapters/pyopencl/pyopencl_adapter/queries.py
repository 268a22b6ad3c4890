"""Info queries, by constant and by attribute."""

import functools
from typing import Any

import numpy as np
import pyopencl as cl

from .operations import Operations, Request, Unsupported, call

operations = Operations()

# For each C function: the class that holds its constants, and the method that takes them.
GETTERS: dict[str, tuple[Any, str]] = {
    "clGetPlatformInfo": (cl.platform_info, "get_info"),
    "clGetDeviceInfo": (cl.device_info, "get_info"),
    "clGetContextInfo": (cl.context_info, "get_info"),
    "clGetCommandQueueInfo": (cl.command_queue_info, "get_info"),
    "clGetMemObjectInfo": (cl.mem_info, "get_info"),
    "clGetImageInfo": (cl.image_info, "get_image_info"),
    "clGetPipeInfo": (cl.pipe_info, "get_pipe_info"),
    "clGetSamplerInfo": (cl.sampler_info, "get_info"),
    "clGetProgramInfo": (cl.program_info, "get_info"),
    "clGetProgramBuildInfo": (cl.program_build_info, "get_build_info"),
    "clGetKernelInfo": (cl.kernel_info, "get_info"),
    "clGetKernelArgInfo": (cl.kernel_arg_info, "get_arg_info"),
    "clGetKernelWorkGroupInfo": (cl.kernel_work_group_info, "get_work_group_info"),
    "clGetEventInfo": (cl.event_info, "get_info"),
    "clGetEventProfilingInfo": (cl.profiling_info, "get_profiling_info"),
}


@functools.cache
def constant_names(function: str) -> dict[int, str]:
    constants, _ = GETTERS[function]
    return {getattr(constants, name): name for name in dir(constants) if name.isupper()}


def constant_name(request: Request) -> str:
    name = constant_names(request["function"]).get(request["code"])
    if name is None:
        raise Unsupported(f"no constant for {request['name']}")
    return name


def address(found: Any) -> Any:
    return 0 if found is None else call(getattr, found, "int_ptr")


def host_pointer(request: Request) -> Any:
    """PyOpenCL answers this query only as an array over the host memory."""
    return call(request.object("object").get_host_array, (1,), np.uint8).ctypes.data


def context_properties(pairs: list[tuple[int, Any]]) -> list[int]:
    """PyOpenCL turns the zero-terminated list into pairs, with an object for the platform."""
    flat = [number for key, value in pairs for number in (key, getattr(value, "int_ptr", value))]
    return [*flat, 0] if flat else []


def report(request: Request, found: Any) -> Any:
    if "id" in request and found:
        request.keep(found[0] if isinstance(found, list) else found)
    if request["name"] == "CL_CONTEXT_PROPERTIES":
        return context_properties(found)
    match request["type"]:
        case "handle":
            return address(found)
        case "handles":
            return [address(each) for each in found]
        case "name_versions":
            return [[call(getattr, each, "name"), each.version] for each in found]
        case "image_format":
            return [found.channel_order, found.channel_data_type]
    return found


@operations.add("get_info")
def get_info(request: Request) -> Any:
    if request["name"] == "CL_MEM_HOST_PTR":
        return host_pointer(request)
    constants, method = GETTERS[request["function"]]
    arguments = [getattr(constants, constant_name(request))]
    match method:
        case "get_build_info":
            arguments.insert(0, request.object("device"))
        case "get_arg_info":
            arguments.insert(0, request["index"])
        case "get_work_group_info":
            arguments.append(request.object("device"))
    return report(request, call(getattr(request.object("object"), method), *arguments))


@operations.add("get_info", "named")
def get_attribute(request: Request) -> Any:
    if request["name"] == "CL_MEM_HOST_PTR":
        return host_pointer(request)
    _, method = GETTERS[request["function"]]
    if method in ("get_build_info", "get_arg_info", "get_work_group_info"):
        raise Unsupported("a query that takes a device or an index has no attribute")
    owner = request.object("object")
    if method == "get_profiling_info":
        owner = owner.profile
    return report(request, call(getattr, owner, constant_name(request).lower()))
