"""Releasing, copying and comparing any object."""

import gc
import operator
import sys
from typing import Any

import pyopencl as cl

from .operations import Operations, Request, Unsupported, call

operations = Operations()


@operations.add("release")
def release(request: Request) -> None:
    request.session.transfers.pop(request["object"], None)
    was_context = isinstance(request.session.objects.pop(request["object"]), cl.Context)
    if was_context and "pyopencl.array" in sys.modules:
        # The array kernels are cached by context, and this is the documented way to let go of one.
        call(cl.tools.clear_first_arg_caches)
        gc.collect()


@operations.add("release", "explicit")
def release_explicitly(request: Request) -> None:
    memory = request.object("object")
    if not isinstance(memory, cl.MemoryObject):
        raise Unsupported("only memory objects have a release method")
    del request.session.objects[request["object"]]
    call(memory.release)


@operations.add("duplicate", "default", "assign")
def duplicate(request: Request) -> None:
    request.keep(request.handle("object"))


@operations.add("duplicate", "raw")
def wrap_raw_handle(request: Request) -> None:
    original = request.object("object")
    request.keep(call(original.from_int_ptr, call(getattr, original, "int_ptr")))


@operations.add("same_object")
def same_object(request: Request) -> Any:
    return call(operator.eq, request.object("left"), request.object("right"))


@operations.add("same_object", "negated")
def not_different(request: Request) -> bool:
    return not call(operator.ne, request.object("left"), request.object("right"))
