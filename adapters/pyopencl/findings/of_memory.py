"""Buffers and shared virtual memory. Each docstring is what was expected."""

import weakref
from typing import Any

import numpy as np
import pyopencl as cl
import samples
import stand_ins


def slice_of_host_memory(queue: Any) -> Any:
    """a sub-buffer"""
    return cl.Buffer(queue.context, cl.mem_flags.ALLOC_HOST_PTR, 256)[0:128]


def sub_buffer_host_memory(queue: Any) -> Any:
    """host memory that lasts as long as the sub-buffer"""
    host = np.ones(256, np.uint8)
    alive = weakref.ref(host)
    part = cl.Buffer(queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=host).get_sub_region(0, 128)
    del host
    return f"{part}, whose host memory is {'freed' if alive() is None else 'alive'}"


def copy_to_smaller_buffer(queue: Any) -> Any:
    """a copy of the smaller size, as documented"""
    return cl.enqueue_copy(queue, samples.buffer(queue, 16), samples.buffer(queue, 32))


def svm_fill_count(queue: Any) -> Any:
    """[7, 7, 0, 0, 0, 0, 0, 0]"""
    memory = samples.svm(queue)
    cl.enqueue_svm_memfill(queue, memory, np.uint8(7), byte_count=2)
    return samples.read(queue, memory)


def svm_migrate(queue: Any) -> Any:
    """an event"""
    migrate = getattr(cl, "enqueue_svm_migrate_mem", None) or cl.enqueue_svm_migratemem
    return migrate(queue, [samples.svm(queue)], 0)


def svm_unmap_arguments(queue: Any) -> Any:
    """the other queue, and one event to wait for"""
    other, counts = cl.CommandQueue(queue.context), []

    def unmap(real: Any, *arguments: int) -> Any:
        counts.append(arguments[2] & 0xFFFFFFFF)
        return real(*arguments)

    stand_ins.replace(queue, "clEnqueueSVMUnmap", unmap)
    memory = samples.svm(queue)
    mapped = memory.map_rw(queue)
    event = mapped.release(other, wait_for=[mapped.event])
    event.wait()
    return f"the {'other' if event.command_queue == other else 'first'} queue, and {counts[0]} events to wait for"


def svm_map_size(queue: Any) -> Any:
    """a map of 64 bytes"""
    sizes = []

    def note(real: Any, *arguments: int) -> Any:
        sizes.append(arguments[4])
        return real(*arguments)

    stand_ins.replace(queue, "clEnqueueSVMMap", note)
    memory = cl.SVMAllocation(queue.context, 256, 0, cl.svm_mem_flags.READ_WRITE)
    memory.map_rw(queue, size=64).release().wait()
    return f"a map of {sizes[0]} bytes"
