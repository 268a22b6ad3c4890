"""Shared virtual memory, in the NumPy style: the only one that can point into an allocation."""

from typing import Any

import numpy as np
import pyopencl as cl

from .buffers import Mapping
from .operations import Operations, Request, call

operations = Operations()

# Later versions renamed the function.
migrate = getattr(cl, "enqueue_svm_migrate_mem", None) or cl.enqueue_svm_migratemem


def region(allocation: Any, offset: int, size: int | None = None) -> Any:
    return call(cl.SVM, allocation[offset:][:size])


def requested_region(request: Request) -> Any:
    return region(request.object("svm"), request["offset"], request["size"])


@operations.add("svm_alloc")
def svm_alloc(request: Request) -> bool:
    context, flags, size = request.object("context"), request["flags"], request["size"]
    allocation = call(cl.svm_empty, context, flags, size, np.uint8, alignment=request["alignment"])
    request.keep(allocation)
    return bool(allocation.ctypes.data)


@operations.add("svm_write")
def svm_write(request: Request) -> None:
    data = request.array("data")
    request.enqueue(cl.enqueue_copy, region(request.object("svm"), request["offset"], data.size), data)


@operations.add("svm_read")
def svm_read(request: Request) -> Any:
    host = np.zeros(request["size"], np.uint8)
    request.enqueue(cl.enqueue_copy, host, requested_region(request))
    return host.tobytes().hex()


@operations.add("svm_copy")
def svm_copy(request: Request) -> None:
    source = region(request.object("source"), request["source_offset"], request["size"])
    target = region(request.object("target"), request["target_offset"], request["size"])
    request.enqueue(cl.enqueue_copy, target, source, is_blocking=False)


@operations.add("svm_fill")
def svm_fill(request: Request) -> None:
    start = region(request.object("svm"), request["offset"])
    request.enqueue(cl.enqueue_svm_memfill, start, request.array("pattern"), byte_count=request["size"])


@operations.add("svm_map")
def svm_map(request: Request) -> Any:
    queue, size = request.object("queue"), request["size"]
    arguments = {"flags": request["flags"], "wait_for": request.objects("wait")}
    if request["offset"] == 0:
        # The allocation under the array takes a size, but no offset.
        mapped = call(request.object("svm").base.map, queue, size=size, **arguments)
    else:
        mapped = call(requested_region(request).map, queue, **arguments)
    request.keep(Mapping(mapped.array, mapped))
    request.keep_event(mapped.event)
    return mapped.array.tobytes().hex()


@operations.add("svm_migrate")
def svm_migrate(request: Request) -> None:
    request.enqueue(migrate, [region(request.object("svm"), 0, request["size"])], request["flags"])
