"""Kernels, their arguments and their launch."""

from typing import Any

import numpy as np
import pyopencl as cl

from .operations import Operations, Request, call
from .svm import region

operations = Operations()


def argument(request: Request, fields: dict[str, Any]) -> Any:
    match fields:
        case {"buffer": None}:
            return None
        case {"svm": number, "offset": offset}:
            return region(request.session.objects[number], offset)
        case {"local": size}:
            return call(cl.LocalMemory, size)
        case {"value": data, "type": "bytes"}:
            return bytes.fromhex(data)
        case {"value": data, "type": name}:
            (value,) = np.frombuffer(bytes.fromhex(data), getattr(cl.cltypes, name))
            return value
    (kind,) = fields
    return Request(fields, request.session).object(kind)


def arguments(request: Request) -> list[Any]:
    return [argument(request, fields) for fields in request["args"]]


@operations.add("create_kernel")
def create_kernel(request: Request) -> None:
    request.keep(call(cl.Kernel, request.object("program"), request["name"]))


@operations.add("create_kernel", "member")
def get_kernel_attribute(request: Request) -> None:
    request.keep(call(getattr, request.object("program"), request["name"]))


@operations.add("create_kernels")
def create_kernels(request: Request) -> list[str]:
    return [call(getattr, kernel, "function_name") for kernel in call(request.object("program").all_kernels)]


@operations.add("clone_kernel")
def clone_kernel(request: Request) -> None:
    request.keep(call(request.object("kernel").clone))


@operations.add("set_arg")
def set_arg(request: Request) -> None:
    call(request.object("kernel").set_arg, request["index"], argument(request, request["arg"]))


@operations.add("launch")
def launch(request: Request) -> list[Any]:
    kernel, sizes = request.object("kernel"), [request["global"], request.get("local")]
    for index, value in enumerate(arguments(request)):
        call(kernel.set_arg, index, value)
    request.enqueue(cl.enqueue_nd_range_kernel, kernel, *sizes, request.get("offset"))
    return sizes


@operations.add("launch", "functor", "in_groups")
def call_kernel(request: Request) -> list[Any]:
    sizes, in_groups = [request["global"], request.get("local")], request["form"] == "in_groups"
    kernel = request.object("kernel")
    request.enqueue(kernel, *sizes, *arguments(request), global_offset=request.get("offset"), g_times_l=in_groups)
    return sizes
