"""Images and samplers."""

from typing import Any

import numpy as np
import pyopencl as cl

from .buffers import host_data
from .operations import Operations, Request, call

operations = Operations()

# From 2024.3 on, the documentation shows a function in place of the constructor.
make_image = getattr(cl, "create_image", cl.Image)


def area(request: Request) -> dict[str, tuple[int, ...]]:
    return {"origin": tuple(request["origin"]), "region": tuple(request["region"]), "pitches": (request["row_pitch"],)}


@operations.add("list_image_formats")
def list_image_formats(request: Request) -> list[list[int]]:
    formats = call(cl.get_supported_image_formats, request.object("context"), request["flags"], request["image_type"])
    return [[each.channel_order, each.channel_data_type] for each in formats]


@operations.add("create_image")
def create_image(request: Request) -> None:
    shape, image_format = tuple(request["shape"]), call(cl.ImageFormat, *request["format"])
    pitches = (request["row_pitch"], 0)[: len(shape) - 1] if request["row_pitch"] else None
    context = request.object("context")
    request.keep(call(make_image, context, request["flags"], image_format, shape, pitches, host_data(request)))


@operations.add("write_image")
def write_image(request: Request) -> None:
    request.enqueue(cl.enqueue_copy, request.object("image"), request.array("data"), **area(request))


@operations.add("read_image")
def read_image(request: Request) -> Any:
    host = request.array("data")
    request.enqueue(cl.enqueue_copy, host, request.object("image"), **area(request))
    return host.tobytes().hex()


@operations.add("copy_image")
def copy_image(request: Request) -> None:
    request.enqueue(
        cl.enqueue_copy,
        request.object("target"),
        request.object("source"),
        src_origin=tuple(request["source_origin"]),
        dest_origin=tuple(request["target_origin"]),
        region=tuple(request["region"]),
    )


@operations.add("copy_buffer_to_image")
def copy_buffer_to_image(request: Request) -> None:
    place = {"offset": request["offset"], "origin": tuple(request["origin"]), "region": tuple(request["region"])}
    request.enqueue(cl.enqueue_copy, request.object("image"), request.object("buffer"), **place)


@operations.add("fill_image")
def fill_image(request: Request) -> None:
    image, color = request.object("image"), np.array(request["color"], np.uint32)
    request.enqueue(cl.enqueue_fill_image, image, color, tuple(request["origin"]), tuple(request["region"]))


@operations.add("create_sampler")
def create_sampler(request: Request) -> None:
    context = request.object("context")
    request.keep(call(cl.Sampler, context, bool(request["normalized"]), request["addressing"], request["filter"]))
