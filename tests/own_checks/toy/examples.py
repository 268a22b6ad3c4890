"""Checks that each end in one way."""

import ctypes
import os
import signal
import warnings

import numpy as np
import pyopencl as cl
from kit import Lacking, context, device, expect, expect_calls, expect_elements, expect_refusal, expect_sent, queue


def _buffer(size=64):
    return cl.Buffer(context(), cl.mem_flags.READ_WRITE, size)


def _launch(body):
    kernel = cl.Program(context(), f"kernel void k(global int* data) {{ {body} }}").build(cache_dir=False).k
    data = _buffer()
    kernel(queue(), (16,), (16,), data).wait()
    expect("the size", data.size, 64)


def holds(size):
    expect("the size", _buffer(int(size)).size, int(size))


def finds_the_cache_off():
    expect("the variable", os.environ.get("PYOPENCL_NO_CACHE"), "1")


def wrong_data():
    expect_elements("the sums", np.array([1, 2, int(os.environ.get("THIRD", "9"))]), np.array([1, 2, 3]))


def leaks():
    lost = _buffer()
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(lost))
    expect("the size", lost.size, 64)


def warns():
    warnings.warn("something is amiss", stacklevel=1)
    expect("one", 1, 1)


def raises():
    _buffer(0)


def crashes():
    os.kill(os.getpid(), signal.SIGSEGV)


def compares_nothing():
    _buffer()


def sends_another_size():
    _buffer()
    expect_calls("clCreateBuffer", 1)
    expect_sent("clCreateBuffer", "size", 32)


def meets_the_injection():
    expect_refusal("a buffer", cl.Error, _buffer)


def sees_a_gpu():
    if device().type != cl.device_type.GPU:
        raise Lacking("it is no GPU", "device")
    expect("the largest group", device().max_work_group_size, 256)


def reads_astray():
    _launch("data[get_global_id(0)] = data[get_global_id(0) + 16];")


def races():
    _launch("data[0] = get_global_id(0);")


def stays_in_bounds():
    _launch("data[get_global_id(0)] = 1;")
