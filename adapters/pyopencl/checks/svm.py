"""Shared virtual memory, in its opaque form and as NumPy's arrays."""

from typing import Any

import numpy as np
import pyopencl as cl
from kit import Lacking, context, device, expect, expect_array, expect_calls, expect_sent, offered, queue
from pyopencl import tools
from samples import expect_pending, gate, numbers, read, scale_kernel, sent

HOST = numbers("int32", 16)
FLAGS = cl.svm_mem_flags


def _allocation(owner: Any = None) -> Any:
    offered(cl, "SVMPointer")
    memory = cl.SVMAllocation(context(), HOST.nbytes, 0, FLAGS.READ_WRITE, owner)
    cl.enqueue_copy(queue(), memory, HOST)
    return memory


def svm_array_has_its_layout(grain: str) -> None:
    fine = FLAGS.SVM_FINE_GRAIN_BUFFER if grain == "fsvm" else 0
    if fine and not device().svm_capabilities & cl.device_svm_capabilities.FINE_GRAIN_BUFFER:
        raise Lacking("the device lacks fine-grained SVM", "device")

    made = getattr(cl, f"{grain}_empty")(context(), (3, 5), np.int16, order="F", alignment=64)
    like = getattr(cl, f"{grain}_empty_like")(context(), made)

    for array in (made, like):
        expect("the layout", (array.shape, array.strides, array.dtype.name), ((3, 5), (2, 6), "int16"))
    expect("the address modulo 64", made.ctypes.data % 64, 0)
    expect_sent("clSVMAlloc", "flags", FLAGS.READ_WRITE | fine)
    expect_sent("clSVMAlloc", "size", 30)


def svm_array_reaches_a_kernel() -> None:
    memory = cl.SVM(cl.svm_empty_like(context(), FLAGS.READ_WRITE, HOST))
    with memory.map_rw(queue()) as mapped:
        mapped[:] = HOST

    scale_kernel()(queue(), (4,), None, cl.SVM(memory.mem[8:]), np.int32(-1))

    with memory.map_ro(queue()) as mapped:
        expect_array("the array", mapped, np.r_[HOST[:8], -HOST[8:12], HOST[12:]])
    queue().finish()


def allocation_is_mapped() -> None:
    memory = _allocation()

    with memory.map_rw(queue()) as mapped:
        mapped.view(np.int32)[:] += 1
    later = memory.map_ro(queue(), is_blocking=False)
    later.event.wait()

    with later as mapped:
        expect_array("the memory", mapped.view(np.int32), HOST + 1)
    expect("the size", memory.size, HOST.nbytes)
    expect("buf starts at svm_ptr", np.asarray(memory.buf).ctypes.data == memory.svm_ptr, True)
    queue().finish()


def allocation_serves_as_a_buffer() -> None:
    memory = _allocation()
    buffer = memory.as_buffer(context())

    expect("the size", buffer.size, HOST.nbytes)
    expect_array("the data", read(buffer, 16), HOST)
    buffer.release()


def svm_copy_keeps_to_its_count() -> None:
    source, target = _allocation(), _allocation()
    cl.enqueue_svm_memfill(queue(), target, np.int32(0))

    with gate() as closed:
        event = cl.enqueue_copy(queue(), target, source, byte_count=12, is_blocking=False, wait_for=[closed])
        expect_pending("the copy", event)

    expect_array("the target", read(target, 16), np.pad(HOST[:3], (0, 13)))


def svm_copy_takes_the_smaller_size() -> None:
    memory, longer = _allocation(), np.zeros(20, np.int32)

    cl.enqueue_copy(queue(), longer, memory)

    expect_array("the longer array", longer, np.pad(HOST, (0, 4)))


def svm_fill_keeps_to_its_size() -> None:
    memory = _allocation()

    cl.enqueue_fill(queue(), memory, np.int32(0), 8)

    expect_array("the memory", read(memory, 16), np.pad(HOST[2:], (2, 0)))


def release_is_enqueued() -> None:
    memory = _allocation()

    with gate() as closed:
        expect_pending("the release", memory.enqueue_release(queue(), wait_for=[closed]))

    expect_calls("clEnqueueSVMFree", 1)
    expect_calls("clSVMFree", 0)


def binding_decides_how_it_is_freed(state: str) -> None:
    memory = _allocation(queue() if state == "unbound" else None)

    if state == "unbound":
        memory.unbind_from_queue()
    else:
        memory.bind_to_queue(queue())
    del memory
    queue().finish()

    expect_calls("clEnqueueSVMFree", int(state == "bound"))
    expect_calls("clSVMFree", int(state == "unbound"))


def allocation_moves_between_queues() -> None:
    memory, other = _allocation(queue()), cl.CommandQueue(context())

    with gate() as closed:
        cl.enqueue_svm_memfill(queue(), memory, np.int32(7), wait_for=[closed])
        memory.bind_to_queue(other)
        expect_pending("the new queue's next command", cl.enqueue_marker(other))
    memory.unbind_from_queue()


def svm_copies_without_assertions() -> None:
    array = sent(HOST, offered(tools, "SVMAllocator")(context(), alignment=0, queue=queue()))

    expect("assertions are on", __debug__, False)
    expect_array("the array", array, HOST)
    expect_array("its copy", array.copy(), HOST)


def svm_read_keeps_to_its_count() -> None:
    target = np.zeros_like(HOST)

    cl.enqueue_copy(queue(), target, _allocation(), byte_count=12)

    expect_array("the target", target, np.pad(HOST[:3], (0, 13)))
