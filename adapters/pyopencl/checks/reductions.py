"""Reductions and elementwise kernels, ready-made and generated."""

import functools
from typing import Any

import numpy as np
import pyopencl.array as cla
from kit import context, expect, expect_array, expect_elements, expect_refusal, queue
from pyopencl.elementwise import ElementwiseKernel
from pyopencl.reduction import ReductionKernel
from samples import expect_pending, gate, guarded, numbers, sent, with_guards

SLICES = {
    "inner": slice(3, 30),
    "stepped": slice(1, None, 3),
    "from_the_end": slice(-5, None),
    "empty": slice(4, 4),
    "shorter_than_its_step": slice(2, 3, 2),
    "backward": slice(30, 3, -2),
    "backward_onto_its_stop": slice(30, 4, -2),
}


@functools.cache
def _weighted_sum() -> Any:
    return ReductionKernel(context(), np.int32, "0", "a + b", "weight * x[i]", "__global const int* x, int weight")


@functools.cache
def _add_to_odd() -> Any:
    operation = "if (!ODD(x[i])) PYOPENCL_ELWISE_CONTINUE; x[i] += amount"
    return ElementwiseKernel(context(), "int* x, int amount", operation, "odd", preamble="#define ODD(n) (n & 1)")


def sum_of_a_view(dtype: str, length: str) -> None:
    host = numbers(dtype, int(length))

    expect_array("sum", cla.sum(guarded(host)[1]), host.sum(dtype=dtype), 1e-5)


def sum_of_a_long_array(length: str) -> None:
    sum_of_a_view("int32", length)


def sum_in_a_wider_type(dtype: str) -> None:
    host = numbers(dtype, 300)

    expect_array("sum", cla.sum(sent(host), dtype=np.int32), host.sum(dtype=np.int32))


def extremes(dtype: str) -> None:
    host = numbers(dtype, 300)

    expect_array("min of positives", cla.min(sent(host)), host.min())
    expect_array("max of negatives", cla.max(guarded(-host)[1]), (-host).max())
    expect_refusal("max of nothing", ValueError, lambda: cla.max(sent(host[:0])))


def extremes_propagate_nan() -> None:
    host = numbers("float32", 300)
    host[200] = np.nan

    expect_array("min", cla.min(sent(host)), np.float32("nan"))
    expect_array("max", cla.max(sent(host)), np.float32("nan"))


def any_and_all() -> None:
    for ones in (0, 1, 299, 300):
        host = (np.arange(300) >= 300 - ones).astype(np.int32) * 256
        array = sent(host)
        expect(f"any of {ones}", [bool(array.any()), bool(cla.any(array))], [bool(host.any())] * 2)
        expect(f"all of {ones}", [bool(array.all()), bool(cla.all(array))], [bool(host.all())] * 2)


def dot_products(dtype: str) -> None:
    left, right = numbers(dtype, 300), numbers(dtype, 300, seed=1)

    expect_array("dot", cla.dot(guarded(left)[1], sent(right)), np.dot(left, right), 1e-4)
    expect_array("vdot", cla.vdot(sent(left), sent(right)), np.vdot(left, right), 1e-4)


def reductions_of_a_subset() -> None:
    left, right, subset = numbers("int32", 300), numbers("int32", 300, seed=1), numbers("int32", 9, below=300)

    expect_array("subset_dot", cla.subset_dot(sent(subset), sent(left), sent(right)), left[subset] @ right[subset])
    expect_array("subset_min", cla.subset_min(sent(subset), sent(left)), left[subset].min())
    expect_array("subset_max", cla.subset_max(sent(subset), sent(left)), left[subset].max())


def reduction_over_a_slice(name: str) -> None:
    host = numbers("int32", 33)

    expect_elements("the sum", _weighted_sum()(sent(host), 2, slice=SLICES[name]), 2 * host[SLICES[name]].sum())


def reduction_over_a_range_into_a_view() -> None:
    host = numbers("int32", 33)
    whole, out = guarded(np.zeros(1, np.int32))

    _weighted_sum()(sent(host), 3, range=slice(5, 20), out=out[0])

    expect_elements("out and its guards", whole, with_guards([3 * host[5:20].sum()]))


def reduction_waits() -> None:
    host = numbers("int32", 33)
    array = sent(host)

    with gate() as closed:
        total, event = _weighted_sum()(array, 1, wait_for=[closed], return_event=True)
        expect_pending("the reduction", event)

    expect_elements("the sum", total, host.sum())


def elementwise_keeps_to_its_view(length: str) -> None:
    host = numbers("int32", int(length))
    whole, view = guarded(host)

    _add_to_odd()(view, 1000)

    expect_array("the whole", whole, with_guards(host + 1000 * (host & 1)))


def elementwise_over_a_slice(name: str) -> None:
    host = numbers("int32", 33) | 1
    whole, view = guarded(host)

    _add_to_odd()(view, 1000, slice=SLICES[name])
    host[SLICES[name]] += 1000

    expect_array("the whole", whole, with_guards(host))


def elementwise_waits() -> None:
    array = sent(np.ones(5, np.int32))

    with gate() as closed:
        expect_pending("the kernel", _add_to_odd()(array, 2, queue=queue(), range=slice(1, 4), wait_for=[closed]))

    expect_elements("the array", array, np.array([1, 3, 3, 3, 1]))
