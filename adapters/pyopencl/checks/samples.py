"""Data and small objects that many checks start from."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyopencl as cl
from kit import context, expect, expect_that, queue
from pyopencl.array import to_device

GUARD, MARGIN = 111, 3
SCALE = "kernel void scale(global int* data, int factor) { data[get_global_id(0)] *= factor; }"


def numbers(dtype: Any, shape: Any, seed: int = 0, below: int = 100) -> Any:
    """Whole numbers from 1, which every type holds exactly. RandomState is the same in every NumPy."""
    real, imaginary = (np.random.RandomState(2 * seed + part).randint(1, below, shape) for part in range(2))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def sent(host: Any, allocator: Any = None) -> Any:
    return to_device(queue(), host, allocator)


def with_guards(host: Any) -> Any:
    return np.pad(host, MARGIN, constant_values=GUARD)


def guarded(host: Any) -> tuple[Any, Any]:
    """A device array of these elements between guards, and the view of the elements."""
    whole = sent(with_guards(host))
    return whole, whole[MARGIN:-MARGIN]


def buffer_of(host: Any) -> Any:
    return cl.Buffer(context(), cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=host)


def soiled(size: int) -> Any:
    """An allocator whose memory shows the same wherever it is left unwritten."""
    return buffer_of(np.full(size, GUARD, np.uint8))


def read(memory: Any, count: int, dtype: Any = np.int32) -> Any:
    host = np.zeros(count, dtype)
    cl.enqueue_copy(queue(), host, memory)
    return host


@functools.cache
def _scale_program() -> Any:
    return cl.Program(context(), SCALE).build(cache_dir=False)


def scale_kernel() -> Any:
    return cl.Kernel(_scale_program(), "scale")


def expect_scaling(subject: str, kernel: Any, through: Any = None) -> None:
    """The kernel, which is SCALE's, triples four numbers."""
    data = buffer_of(np.arange(4, dtype=np.int32))
    kernel(through or queue(), (4,), None, data, np.int32(3)).wait()
    expect(subject, read(data, 4).tolist(), [0, 3, 6, 9])


@contextlib.contextmanager
def gate() -> Iterator[Any]:
    """An event that completes at the end of the block."""
    event = cl.UserEvent(context())
    try:
        yield event
    finally:
        event.set_status(cl.command_execution_status.COMPLETE)
        queue().finish()


def expect_pending(subject: str, event: Any) -> None:
    expect_that(subject, event.command_execution_status > cl.command_execution_status.COMPLETE, "a pending command")
