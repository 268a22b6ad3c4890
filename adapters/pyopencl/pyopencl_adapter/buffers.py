"""Buffers and pipes, transfers and maps."""

import operator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyopencl as cl

from .operations import HOST_ALIGNMENT, Operations, Request, Unsupported, call

operations = Operations()

ELEMENT_SIZE = 4


@dataclass
class Mapping:
    array: Any
    owner: Any  # has the release method that unmaps


def host_data(request: Request) -> Any:
    return request.array("data") if "data" in request else None


def elements(request: Request, size: int) -> Any:
    """The part of the buffer that the request names, as an Array."""
    from pyopencl.array import Array

    queue, buffer = request.object("queue"), request.object("buffer")
    return call(Array, queue, size // ELEMENT_SIZE, np.int32, data=buffer, offset=request["offset"])


@operations.add("create_buffer")
def create_buffer(request: Request) -> None:
    request.keep(call(cl.Buffer, request.object("context"), request["flags"], request["size"], host_data(request)))


@operations.add("create_buffer", "from_host")
def create_buffer_from_host(request: Request) -> None:
    numbers = request.array("data").view(np.int32)
    request.keep(call(cl.Buffer, request.object("context"), request["flags"], hostbuf=numbers))


@operations.add("create_buffer", "typed")
def create_array(request: Request) -> None:
    from pyopencl.array import Array

    context, flags, data = request.object("context"), request["flags"], host_data(request)
    if request["size"] == 0:
        raise Unsupported("an empty Array has no buffer")

    def allocate(size: int) -> Any:
        return cl.Buffer(context, flags, size, data)

    request.keep(call(Array, context, request["size"] // ELEMENT_SIZE, np.int32, allocator=allocate))


@operations.add("create_sub_buffer")
def get_sub_region(request: Request) -> None:
    flags = [request["flags"]] if "flags" in request else []
    request.keep(call(request.object("buffer").get_sub_region, request["origin"], request["size"], *flags))


@operations.add("create_sub_buffer", "slice", "slice_from_end")
def slice_buffer(request: Request) -> None:
    if request.get("flags"):
        raise Unsupported("a slice takes no flags")
    start, stop = request["origin"], request["origin"] + request["size"]
    if request["form"] == "slice_from_end":
        start, stop = start - request["parent_size"], stop - request["parent_size"] or None
    request.keep(call(operator.getitem, request.object("buffer"), slice(start, stop)))


@operations.add("write_buffer", "default", "temporary")
def write_buffer(request: Request) -> None:
    """The host data is always a temporary here: the event of the transfer promises to keep it."""
    buffer, offset, blocking = request.object("buffer"), request["offset"], request["blocking"]
    request.enqueue(cl.enqueue_copy, buffer, request.array("data"), dst_offset=offset, is_blocking=blocking)
    if request["form"] == "temporary":
        np.full(len(request["data"]) // 2 + HOST_ALIGNMENT, 0xDD, np.uint8)


@operations.add("write_buffer", "range")
def set_elements(request: Request) -> None:
    if request.get("wait"):
        raise Unsupported("Array.set takes no wait list")
    data = request.array("data")
    target = elements(request, data.size)
    call(target.set, data.view(np.int32), async_=not request["blocking"])
    request.keep_event(target.events[-1])


def read_result(request: Request, host: Any) -> Any:
    if request["blocking"]:
        return host.tobytes().hex()
    request.session.host_memory[request["host"]] = host
    return None


@operations.add("read_buffer")
def read_buffer(request: Request) -> Any:
    host, buffer = np.zeros(request["size"], np.uint8), request.object("buffer")
    request.enqueue(cl.enqueue_copy, host, buffer, src_offset=request["offset"], is_blocking=request["blocking"])
    return read_result(request, host)


@operations.add("read_buffer", "range")
def get_elements(request: Request) -> Any:
    source = elements(request, request["size"])
    for event in request.objects("wait") or []:
        call(source.add_event, event)
    if request["blocking"]:
        if "event" in request:
            raise Unsupported("Array.get returns no event")
        return read_result(request, call(source.get))
    host, event = call(source.get_async)
    request.keep_event(event)
    return read_result(request, host)


@operations.add("host_data")
def read_host_memory(request: Request) -> Any:
    return request.session.host_memory[request["host"]].tobytes().hex()


@operations.add("copy_buffer")
def copy_buffer(request: Request) -> None:
    request.enqueue(
        cl.enqueue_copy,
        request.object("target"),
        request.object("source"),
        byte_count=request["size"],
        src_offset=request["source_offset"],
        dst_offset=request["target_offset"],
    )


@operations.add("copy_buffer", "whole", "shorter")
def copy_whole_buffer(request: Request) -> None:
    request.enqueue(cl.enqueue_copy, request.object("target"), request.object("source"))


@operations.add("fill_buffer")
def fill_buffer(request: Request) -> None:
    buffer, pattern = request.object("buffer"), request.array("pattern")
    request.enqueue(cl.enqueue_fill_buffer, buffer, pattern, request["offset"], request["size"])


@operations.add("fill_buffer", "range")
def fill_elements(request: Request) -> None:
    (value,) = request.array("pattern").view(np.int32)
    target = elements(request, request["size"])
    call(target.fill, value, wait_for=request.objects("wait"))
    request.keep_event(target.events[-1])


def rectangle(request: Request) -> dict[str, tuple[int, ...]]:
    keys = ("buffer_origin", "host_origin", "region", "buffer_pitches", "host_pitches")
    return {key: tuple(request[key]) for key in keys}


@operations.add("write_rect")
def write_rect(request: Request) -> None:
    request.enqueue(cl.enqueue_copy, request.object("buffer"), request.array("data"), **rectangle(request))


@operations.add("read_rect")
def read_rect(request: Request) -> Any:
    host = request.array("data")
    request.enqueue(cl.enqueue_copy, host, request.object("buffer"), **rectangle(request))
    return host.tobytes().hex()


@operations.add("copy_rect")
def copy_rect(request: Request) -> None:
    request.enqueue(
        cl.enqueue_copy,
        request.object("target"),
        request.object("source"),
        src_origin=tuple(request["source_origin"]),
        dst_origin=tuple(request["target_origin"]),
        region=tuple(request["region"]),
        src_pitches=tuple(request["source_pitches"]),
        dst_pitches=tuple(request["target_pitches"]),
    )


@operations.add("map_buffer", "default", "typed")
def map_buffer(request: Request) -> Any:
    dtype = np.dtype(cl.cltypes.int4 if request["form"] == "typed" else np.uint8)
    array, event = call(
        cl.enqueue_map_buffer,
        request.object("queue"),
        request.object("buffer"),
        request["flags"],
        request["offset"],
        (request["size"] // dtype.itemsize,),
        dtype,
        wait_for=request.objects("wait"),
    )
    request.keep(Mapping(array, array.base))
    request.keep_event(event)
    return array.tobytes().hex()


@operations.add("write_mapped")
def write_mapped(request: Request) -> None:
    data = request.array("data")
    request.object("mapping").array.view(np.uint8)[: data.size] = data


@operations.add("unmap")
def unmap(request: Request) -> None:
    request.enqueue(request.object("mapping").owner.release)
    del request.session.objects[request["mapping"]]


@operations.add("migrate")
def migrate(request: Request) -> None:
    request.enqueue(cl.enqueue_migrate_mem_objects, request.objects("buffers"), request["flags"])


@operations.add("create_pipe")
def create_pipe(request: Request) -> None:
    request.keep(call(cl.Pipe, request.object("context"), 0, request["packet_size"], request["packets"], ()))
