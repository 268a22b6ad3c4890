"""Handles and queries. Each docstring is what was expected."""

from typing import Any

import numpy as np
import pyopencl as cl
import samples
import stand_ins


def program_inequality(queue: Any) -> Any:
    """False"""
    program = same = samples.program(queue)
    return program != same


def cloned_kernel(queue: Any) -> Any:
    """7"""
    return samples.report(queue, samples.program(queue).report.clone())


def kernel_from_raw_handle(queue: Any) -> Any:
    """7"""
    kernel = samples.program(queue).report
    return samples.report(queue, cl.Kernel.from_int_ptr(kernel.int_ptr))


def sub_device_references(queue: Any) -> Any:
    """1"""
    return queue.device.create_sub_devices([cl.device_partition_property.EQUALLY, 1])[0].reference_count


def global_work_size(queue: Any) -> Any:
    """[1, 1, 1], which the driver is made to answer"""
    query = cl.kernel_work_group_info.GLOBAL_WORK_SIZE
    stand_ins.answer(queue, "clGetKernelWorkGroupInfo", query, np.ones(3, np.uint64).tobytes())
    return samples.program(queue).report.get_work_group_info(query, queue.device)


def local_memory_query(queue: Any) -> Any:
    """at least 64, then at least 4096"""
    kernel = cl.Program(queue.context, "kernel void k(local int* a) { a[0] = 1; }").build().k
    sizes = []
    for size in (64, 4096):
        kernel.set_arg(0, cl.LocalMemory(size))
        sizes.append(kernel.get_work_group_info(cl.kernel_work_group_info.LOCAL_MEM_SIZE, queue.device))
    return sizes


def latin1_text(queue: Any) -> Any:
    """the vendor's name, with the odd bytes replaced"""
    stand_ins.answer(queue, "clGetDeviceInfo", cl.device_info.VENDOR, b"Soci\xe9t\xe9\0")
    return queue.device.vendor


def all_kernels_references(queue: Any) -> Any:
    """1"""
    return samples.program(queue).all_kernels()[0].reference_count


def context_properties(queue: Any) -> Any:
    """the platform"""
    return cl.Context([queue.device], [(cl.context_properties.PLATFORM, queue.device.platform)]).properties


def printf_buffer_size(queue: Any) -> Any:
    """a size"""
    return queue.device.printf_buffer_size


def image_alignments(queue: Any) -> Any:
    """a number, or an error from clGetDeviceInfo"""
    return queue.device.image_pitch_alignment


def affinity_domain(queue: Any) -> Any:
    """a bit field"""
    return queue.device.partition_affinity_domain


def pipe_properties(queue: Any) -> Any:
    """an empty list"""
    return cl.Pipe(queue.context, 0, 4, 8, ()).get_pipe_info(cl.pipe_info.PROPERTIES)
