"""Older devices and platforms. Each docstring is what was expected."""

from typing import Any

import numpy as np
import pyopencl as cl
import samples
import stand_ins

FORMAT = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNSIGNED_INT8)
make_image = getattr(cl, "create_image", cl.Image)


def fill_on_opencl_11(queue: Any) -> Any:
    """a refusal, or no call of clEnqueueFillBuffer"""
    stand_ins.claim_version(queue, device="1.1", platform="1.1")
    calls = stand_ins.watch(queue, "clEnqueueFillBuffer")
    cl.enqueue_fill_buffer(queue, samples.buffer(queue), np.uint8(0), 0, 256).wait()
    return calls


def newer_calls(queue: Any) -> Any:
    """a refusal that names OpenCL 1.1"""
    stand_ins.claim_version(queue, device="1.0", platform="1.0")
    calls = stand_ins.watch(queue, "clCreateSubBuffer", "clEnqueueMigrateMemObjects", "clCreateUserEvent")
    cl.enqueue_migrate_mem_objects(queue, [samples.buffer(queue).get_sub_region(0, 128)]).wait()
    cl.UserEvent(queue.context).set_status(0)
    return calls


def unload_on_opencl_11(queue: Any) -> Any:
    """a refusal, or clUnloadCompiler"""
    stand_ins.claim_version(queue, device="1.1", platform="1.1")
    calls = stand_ins.watch(queue, "clUnloadCompiler", "clUnloadPlatformCompiler")
    cl.unload_platform_compiler(queue.device.platform)
    return calls


def image_on_opencl_11(queue: Any) -> Any:
    """an image"""
    stand_ins.claim_version(queue, device="1.1", platform="1.1")
    return make_image(queue.context, cl.mem_flags.READ_ONLY, FORMAT, (4, 4))


def version_with_line_break(queue: Any) -> Any:
    """an event"""
    stand_ins.claim_version(queue, device="1.2 first line\nsecond line", platform="1.2")
    return cl.enqueue_barrier(queue)
