"""Images of several layers, pools, and the helpers around the core objects."""

import io
import tempfile
from typing import Any

import numpy as np
import pyopencl as cl
import samples
import stand_ins
from pyopencl import tools
from verdicts import expect, expect_success, judge, needs


def _image_array(queue: Any, *shape: int) -> Any:
    samples.needs_version(queue, "1.2")
    needs(queue.device.image_support, "images")
    rgba = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNSIGNED_INT8)
    return getattr(cl, "create_image", cl.Image)(queue.context, cl.mem_flags.READ_WRITE, rgba, shape, is_array=True)


def _expect_marker_released(queue: Any, memory: Any) -> None:
    other, calls = cl.CommandQueue(queue.context), stand_ins.watch(queue, "clEnqueueMarker", "clReleaseEvent")
    memory.bind_to_queue(other)
    memory.unbind_from_queue()
    expect(calls, right=["clEnqueueMarker", "clReleaseEvent"], fault=["clEnqueueMarker"])


def copy_to_row_array(queue: Any) -> None:
    image, pixel = _image_array(queue, 4, 3), np.zeros(4, np.uint8)
    expect_success(lambda: cl.enqueue_copy(queue, image, pixel, origin=(0,), region=(1,)), fault="mem object type")


def row_array_length(queue: Any) -> None:
    expect(_image_array(queue, 4, 3).array_size, right=3, fault=1)


def shape_of_image_array(queue: Any) -> None:
    image = _image_array(queue, 4, 3, 2)
    expect_success(lambda: image.shape, fault="only images have shapes")


def context_cache_folder(queue: Any) -> None:
    expect_success(
        lambda: cl.Context([queue.device], cache_dir=tempfile.gettempdir()), fault="^TypeError.*incompatible"
    )


def captured_scalar_types(queue: Any) -> None:
    kernel, script = cl.Program(queue.context, "kernel void take(int n) {}").build().take, io.StringIO()
    kernel.set_scalar_arg_dtypes([np.int32])
    kernel.capture_call(script, queue, (1,), None, 3)
    text = script.getvalue().replace("cl.create_some_context()", "given")
    expect_success(
        lambda: exec(text, {"__name__": "__main__", "given": queue.context}), fault="invalid kernel argument"
    )


def name_of_lowest_flag(_: Any) -> None:
    expect(cl.mem_flags.to_string(cl.mem_flags.READ_WRITE), right="READ_WRITE", fault="READ_WRITE | _is_bitfield")


def name_of_device_type(_: Any) -> None:
    expect(cl.device_type.to_string(cl.device_type.CPU), right="CPU", fault="ALL | CPU")


def name_version_exported(_: Any) -> None:
    needs(cl.get_cl_header_version() >= (3, 0), "the headers of OpenCL 3.0")
    expect_success(lambda: cl.NameVersion, fault="no attribute 'NameVersion'")


def svm_copy_of_two_sizes(queue: Any) -> None:
    memory = samples.svm(queue)
    expect_success(lambda: cl.enqueue_copy(queue, np.zeros(9, np.uint8), memory), fault="sizes .* do not match")


def marker_of_svm_allocation(queue: Any) -> None:
    samples.needs_svm(queue)
    _expect_marker_released(queue, cl.SVMAllocation(queue.context, 8, 0, cl.svm_mem_flags.READ_WRITE, queue))


def marker_of_pooled_svm(queue: Any) -> None:
    samples.needs_svm(queue)
    _expect_marker_released(queue, tools.SVMPool(tools.SVMAllocator(queue.context, queue=queue))(8))


def svm_pool_out_of_memory(queue: Any) -> None:
    samples.needs_svm(queue)
    pool = tools.SVMPool(tools.SVMAllocator(queue.context))
    stand_ins.replace(queue, "clSVMAlloc", lambda *_: 0)
    try:
        block = pool(8)
    except cl.Error:
        judge("an error", "an error", right=True, fault=False)
    judge("an error", f"a block at {block.svm_ptr}", right=False, fault=not block.svm_ptr)
