"""Handles and queries."""

from typing import Any

import numpy as np
import pyopencl as cl
import samples
import stand_ins
from verdicts import expect, expect_success, failure_of, needs

NOT_SET_UP = "^AttributeError: .*'_enqueue'"


def program_inequality(queue: Any) -> None:
    program = same = samples.program(queue)
    expect(program != same, right=False, fault=True)


def cloned_kernel(queue: Any) -> None:
    samples.needs_version(queue, "2.1")
    clone = samples.program(queue).report.clone()
    expect_success(lambda: samples.report(queue, clone), fault=NOT_SET_UP)


def kernel_from_raw_handle(queue: Any) -> None:
    kernel = samples.program(queue).report
    second = cl.Kernel.from_int_ptr(kernel.int_ptr)
    expect_success(lambda: samples.report(queue, second), fault=NOT_SET_UP)


def sub_device_references(queue: Any) -> None:
    samples.needs_version(queue, "1.2")
    equally = cl.device_partition_property.EQUALLY
    needs(equally in queue.device.partition_properties, "a device that can be split")
    expect(queue.device.create_sub_devices([equally, 1])[0].reference_count, right=1, fault=2)


def global_work_size(queue: Any) -> None:
    query, kernel = cl.kernel_work_group_info.GLOBAL_WORK_SIZE, samples.program(queue).report
    stand_ins.answer(queue, "clGetKernelWorkGroupInfo", query, np.ones(3, np.uint64).tobytes())
    expect_success(lambda: kernel.get_work_group_info(query, queue.device), fault="Kernel.get_work_group_info failed")


def local_memory_query(queue: Any) -> None:
    query, kernel = cl.kernel_work_group_info.LOCAL_MEM_SIZE, samples.program(queue).report
    sizes = []
    for size in (64, 4096):
        # As a driver answers after a new local argument.
        stand_ins.answer(queue, "clGetKernelWorkGroupInfo", query, np.uint64(size).tobytes())
        sizes.append(kernel.get_work_group_info(query, queue.device))
    expect(sizes, right=[64, 4096], fault=[64, 64])


def latin1_text(queue: Any) -> None:
    stand_ins.answer(queue, "clGetDeviceInfo", cl.device_info.VENDOR, b"Soci\xe9t\xe9\0")
    expect_success(lambda: queue.device.vendor, fault="^UnicodeDecodeError")


def all_kernels_references(queue: Any) -> None:
    expect(samples.program(queue).all_kernels()[0].reference_count, right=1, fault=2)


def context_properties(queue: Any) -> None:
    context = cl.Context([queue.device], [(cl.context_properties.PLATFORM, queue.device.platform)])
    expect_success(lambda: context.properties, fault="^RuntimeError: (Unable to convert call argument|std::bad_cast)")


def printf_buffer_size(queue: Any) -> None:
    samples.needs_version(queue, "1.2")
    device, rooms = queue.device, []

    def note(real: Any, *arguments: int) -> Any:
        rooms.append(arguments[2])
        return real(*arguments)

    stand_ins.replace(queue, "clGetDeviceInfo", note)
    print(failure_of(lambda: device.printf_buffer_size))
    expect(f"room for {rooms[-1]} bytes", right="room for 8 bytes", fault="room for 4 bytes")


def image_alignments(queue: Any) -> None:
    needs(hasattr(cl.device_info, "IMAGE_PITCH_ALIGNMENT"), "a version of PyOpenCL that has the constant")
    stand_ins.answer(queue, "clGetDeviceInfo", cl.device_info.IMAGE_PITCH_ALIGNMENT, np.uint32(64).tobytes())
    expect_success(lambda: queue.device.image_pitch_alignment, fault="Device.get_info failed: INVALID_VALUE")


def affinity_domain(queue: Any) -> None:
    stand_ins.answer(queue, "clGetDeviceInfo", cl.device_info.PARTITION_AFFINITY_DOMAIN, np.uint64(3).tobytes())
    expect(queue.device.partition_affinity_domain, right=3, fault=[3])


def pipe_properties(queue: Any) -> None:
    samples.needs_version(queue, "3.0")
    needs(queue.device.pipe_support, "pipes")
    pipe = cl.Pipe(queue.context, 0, 4, 8)
    expect_success(lambda: pipe.get_pipe_info(cl.pipe_info.PROPERTIES), fault="Pipe.get_pipe_info failed")
