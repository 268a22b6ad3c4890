"""Buffers and shared virtual memory."""

import weakref
from typing import Any

import numpy as np
import pyopencl as cl
import samples
import stand_ins
from verdicts import expect, expect_success


def slice_of_host_memory(queue: Any) -> None:
    parent = cl.Buffer(queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=np.ones(256, np.uint8))
    expect_success(lambda: parent[0:128], fault="clCreateSubBuffer failed: INVALID_(VALUE|HOST_PTR)")


def sub_buffer_host_memory(queue: Any) -> None:
    host = np.ones(256, np.uint8)
    alive = weakref.ref(host)
    stand_ins.immortal(cl.Buffer(queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=host).get_sub_region(0, 128))
    del host
    expect("freed" if alive() is None else "kept", right="kept", fault="freed")


def copy_to_smaller_buffer(queue: Any) -> None:
    target, source = samples.buffer(queue, 16), samples.buffer(queue, 32)
    expect_success(lambda: cl.enqueue_copy(queue, target, source), fault="clEnqueueCopyBuffer failed: INVALID_VALUE")


def svm_fill_count(queue: Any) -> None:
    memory = samples.svm(queue)
    cl.enqueue_svm_memfill(queue, memory, np.uint8(7), byte_count=2)
    expect(samples.read(queue, memory), right=[7, 7, 0, 0, 0, 0, 0, 0], fault=[7] * 8)


def svm_migrate(queue: Any) -> None:
    memory = samples.svm(queue)
    migrate = getattr(cl, "enqueue_svm_migrate_mem", None) or cl.enqueue_svm_migratemem
    expect_success(lambda: migrate(queue, [memory], 0), fault="^AttributeError: .*'_enqueue_svm_migratemem'")


def svm_unmap_arguments(queue: Any) -> None:
    memory, other, counts = samples.svm(queue), cl.CommandQueue(queue.context), []

    def unmap(real: Any, *arguments: int) -> Any:
        counts.append(arguments[2] & 0xFFFFFFFF)
        return real(*arguments)

    stand_ins.replace(queue, "clEnqueueSVMUnmap", unmap)
    mapped = memory.map_rw(queue)
    event = mapped.release(other, wait_for=[mapped.event])
    event.wait()
    got = f"{'the queue named' if event.command_queue == other else 'another queue'}, wait list of {counts[0]}"
    expect(got, right="the queue named, wait list of 1", fault="another queue, wait list of 0")


def svm_map_size(queue: Any) -> None:
    samples.needs_svm(queue)
    sizes = []

    def note(real: Any, *arguments: int) -> Any:
        sizes.append(arguments[4])
        return real(*arguments)

    stand_ins.replace(queue, "clEnqueueSVMMap", note)
    memory = cl.SVMAllocation(queue.context, 256, 0, cl.svm_mem_flags.READ_WRITE)
    memory.map_rw(queue, size=64).release().wait()
    expect(sizes, right=[64], fault=[256])
