"""Images of each type, their formats, and samplers."""

from typing import Any

import numpy as np
import pyopencl as cl
from kit import Lacking, context, expect, expect_array, queue
from pyopencl import cltypes
from samples import buffer_of, numbers, read

RGBA = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNSIGNED_INT8)
# The shape, and whether its last axis counts images.
TYPES = {"2d": ((4, 3), False), "3d": ((4, 3, 2), False), "1d_array": ((4, 3), True), "2d_array": ((4, 3, 2), True)}
SAMPLE = """kernel void sample(read_only image2d_t image, sampler_t sampler, global float* out) {
  out[0] = read_imagef(image, sampler, (float2)(1.375f, 0.75f)).y;
}"""


def _image(name: str) -> Any:
    shape, is_array = TYPES[name]
    return getattr(cl, "create_image", cl.Image)(context(), cl.mem_flags.READ_WRITE, RGBA, shape, is_array=is_array)


def _pixels(image: Any, shape: tuple[int, ...]) -> Any:
    host = np.zeros((*shape[::-1], 4), np.uint8)
    cl.enqueue_copy(queue(), host, image, origin=(0, 0), region=shape)
    return host


def image_is_written_and_read(name: str) -> None:
    image, shape = _image(name), TYPES[name][0]
    host = numbers("uint8", (*shape[::-1], 4))

    cl.enqueue_copy(queue(), image, host, origin=(0, 0), region=shape)

    expect_array("the pixels", _pixels(image, shape), host)


def image_knows_its_shape(name: str) -> None:
    expect("the shape", _image(name).shape, TYPES[name][0])


def image_array_has_its_length(name: str) -> None:
    expect("the array's size", _image(name).array_size, TYPES[name][0][-1])


def image_comes_from_an_array(form: str) -> None:
    host = numbers("uint8", (3, 5, 4))

    if form == "channels":
        image = cl.image_from_array(context(), host, 4)
    else:
        image = cl.image_from_array(context(), host.view(cltypes.uchar4).reshape(3, 5))

    expect("the format", image.format, RGBA)
    expect_array("the pixels", _pixels(image, (5, 3)), host)
    image.release()


def image_is_read_with_a_pitch() -> None:
    host, target = numbers("uint8", (3, 5, 4)), np.zeros((2, 4, 4), np.uint8)
    image = cl.image_from_array(context(), host, 4)

    cl.enqueue_copy(queue(), target, image, origin=(2, 1), region=(3, 2), pitches=(16,))

    expect_array("the host's array", target, np.pad(host[1:, 2:], ((0, 0), (0, 1), (0, 0))))


def image_is_copied_and_filled() -> None:
    host, target = numbers("uint8", (3, 5, 4)), _image("2d")
    expected = np.full((3, 4, 4), (1, 2, 3, 4), np.uint8)
    expected[1:, :2] = host[:2, 3:]

    cl.enqueue_fill_image(queue(), target, np.array([1, 2, 3, 4], np.uint32), (0, 0), (4, 3))
    source = cl.image_from_array(context(), host, 4)
    cl.enqueue_copy(queue(), target, source, src_origin=(3, 0), dest_origin=(0, 1), region=(2, 2))

    expect_array("the pixels", _pixels(target, (4, 3)), expected)


def image_is_mapped() -> None:
    host = numbers("uint8", (3, 5, 4))
    image = cl.image_from_array(context(), host, 4)

    mapped = cl.enqueue_map_image(queue(), image, cl.map_flags.READ, (1, 2), (3, 1), (3, 4), np.uint8)[0]

    with mapped.base:
        expect_array("part of a row", mapped, host[2, 1:4])


def formats_know_their_sizes() -> None:
    for order, count in (("R", 1), ("RG", 2), ("RGBA", 4), ("BGRA", 4)):
        for kind, size in (("UNORM_INT8", 1), ("HALF_FLOAT", 2), ("SIGNED_INT32", 4)):
            made = cl.ImageFormat(getattr(cl.channel_order, order), getattr(cl.channel_type, kind))
            got = (made.channel_count, made.dtype_size, made.itemsize)
            expect(f"the sizes of {order} {kind}", got, (count, size, count * size))
            expect("the text", repr(made), f"ImageFormat({order}, {kind})")


def required_format_is_supported() -> None:
    formats = cl.get_supported_image_formats(context(), cl.mem_flags.READ_ONLY, cl.mem_object_type.IMAGE2D)

    expect("RGBA of bytes is among them", RGBA in set(formats), True)


def sampler_repeats_a_normalized_image() -> None:
    host, out = numbers("uint8", (2, 4, 4)), buffer_of(np.zeros(1, np.float32))
    image = cl.image_from_array(context(), host, 4, norm_int=True)
    sampler = cl.Sampler(context(), True, cl.addressing_mode.REPEAT, cl.filter_mode.NEAREST)

    cl.Program(context(), SAMPLE).build().sample(queue(), (1,), None, image, sampler, out)

    expect_array("the sample", read(out, 1, np.float32), np.float32([host[1, 1, 1] / 255]), 1e-4)


def sampler_takes_properties() -> None:
    keys = cl.sampler_properties
    sampler = cl.Sampler(context(), [keys.NORMALIZED_COORDS, 0, keys.FILTER_MODE, cl.filter_mode.LINEAR])

    expect("normalized", bool(sampler.normalized_coords), False)
    expect("the filter", sampler.get_info(cl.sampler_info.FILTER_MODE), cl.filter_mode.LINEAR)


def sampler_comes_from_a_pointer() -> None:
    sampler = cl.Sampler(context(), False, cl.addressing_mode.CLAMP, cl.filter_mode.NEAREST)

    expect("the addressing", cl.Sampler.from_int_ptr(sampler.int_ptr).addressing_mode, cl.addressing_mode.CLAMP)


def normalized_image_keeps_its_sign(dtype: str) -> None:
    kind = getattr(cl.channel_type, f"{'U' if dtype[0] == 'u' else 'S'}NORM_INT{8 * np.dtype(dtype).itemsize}")
    offered = cl.get_supported_image_formats(context(), cl.mem_flags.READ_ONLY, cl.mem_object_type.IMAGE2D)
    if cl.ImageFormat(cl.channel_order.RGBA, kind) not in offered:
        raise Lacking("the device lacks this format", "device")

    image = cl.image_from_array(context(), np.ones((2, 2, 4), dtype), 4, norm_int=True)

    expect("the channel type", image.format.channel_data_type, kind)
