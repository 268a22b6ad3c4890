"""Shapes, strides, offsets and order of arrays, against NumPy."""

from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from kit import context, expect, expect_array, expect_elements, expect_refusal, expect_that, queue
from samples import guarded, numbers, read, sent

CUBE = np.arange(24, dtype=np.int32).reshape(2, 3, 4)
# What PyOpenCL raises for a layout that it does not handle.
REFUSALS = (AssertionError, NotImplementedError, RuntimeError, ValueError)


def _expect_view(subject: str, view: Any, expected: Any) -> None:
    """Reads a view of CUBE by its offset and strides, as a kernel would: get() takes only contiguous ones."""
    expect(f"the shape of {subject}", view.shape, expected.shape)
    if view.shape == expected.shape and expected.size:
        memory = read(view.base_data, CUBE.size)
        expect_array(subject, np.ndarray(view.shape, view.dtype, memory, view.offset, view.strides), expected)


def attributes_follow_numpy(order: str) -> None:
    for shape in ((), (1,), (5,), (2, 3), (2, 3, 4)):
        array, host = cla.empty(queue(), shape, np.int16, order=order), np.empty(shape, np.int16, order)
        for name in ("shape", "strides", "ndim", "size", "nbytes", "dtype"):
            expect(f"{name} for {shape}", getattr(array, name), getattr(host, name))
        for name in ("c_contiguous", "f_contiguous", "forc"):
            expect(f"{name} for {shape}", getattr(array.flags, name), getattr(host.flags, name))


def empty_axis_leaves_strides_positive(order: str) -> None:
    for shape in ((3, 0), (0, 3), (2, 0, 4)):
        made = cla.zeros(queue(), shape, np.int32, order=order)
        reshaped = cla.empty(queue(), 0, np.int32).reshape(shape, order=order)
        for array in (made, reshaped):
            expect_that(f"the strides for {shape}", min(array.strides) > 0, "all above 0", array.strides)
            expect_array(f"an array of {shape}", array, np.zeros(shape, np.int32))


def slices_follow_numpy() -> None:
    s = np.s_
    for index in (
        1,
        -1,
        s[1, 2],
        s[1, 2, -1],
        s[:, 1:],
        s[..., ::2],
        s[::-1, :, 3:0:-2],
        s[None, 1],
        s[:, 1:99],
        s[1:1],
    ):
        _expect_view(f"a[{index}]", sent(CUBE)[index], CUBE[index])
    expect_refusal("a[2]", IndexError, lambda: sent(CUBE)[2])


def backward_bounds_give_an_empty_slice() -> None:
    expect("the shape of a[5:2]", sent(CUBE.ravel())[5:2].shape, (0,))


def new_axis_after_an_ellipsis() -> None:
    _expect_view("a[..., None]", sent(CUBE)[..., None], CUBE[..., None])


def reshapes_follow_numpy() -> None:
    array = sent(CUBE)

    for shape in ((24,), (4, -1), (1, 6, 4, 1)):
        _expect_view(f"reshape to {shape}", array.reshape(shape), CUBE.reshape(shape))
    _expect_view("reshape of a slice", cla.reshape(array[1], (2, 6)), CUBE[1].reshape(2, 6))
    _expect_view("reshape in Fortran order", array.T.reshape(12, 2, order="F"), CUBE.T.reshape(12, 2, order="F"))
    _expect_view("ravel", array[1].ravel(), CUBE[1].ravel())
    _expect_view("squeeze", array[1:, :, 2:3].squeeze(), CUBE[1:, :, 2:3].squeeze())
    expect_refusal("another size", ValueError, lambda: array.reshape(5, 5))


def squeeze_keeps_an_empty_axis() -> None:
    expect("the shape", cla.empty(queue(), (1, 0, 3), np.int32).squeeze().shape, (0, 3))


def transposes_follow_numpy() -> None:
    array = sent(CUBE)

    expect_array("T", array.T, CUBE.T)
    _expect_view("the method", array.transpose((1, 0, 2)), CUBE.transpose(1, 0, 2))
    _expect_view("the function", cla.transpose(array[1]), CUBE[1].T)


def view_reinterprets_the_bytes() -> None:
    for dtype in ("uint8", "float32", "int64"):
        expect_array(f"a view as {dtype}", sent(CUBE)[1].view(dtype), CUBE[1].view(dtype))


def offset_hides_data() -> None:
    whole, view = guarded(numbers("int32", 5))

    expect("the offset", view.offset, 12)
    expect("base_data is the whole's", view.base_data == whole.data, True)
    expect_refusal("data", cla.ArrayHasOffsetError, lambda: view.data)


def fortran_arrays_are_added() -> None:
    host = np.asfortranarray(CUBE)

    expect_array("a + a", sent(host) + sent(host), 2 * CUBE)
    expect_array("copy", sent(host).copy(), CUBE)


def mixed_orders_are_paired_or_refused() -> None:
    try:
        total = sent(CUBE) + sent(np.asfortranarray(CUBE))
    except REFUSALS:
        total = 2 * CUBE
    expect_array("C + Fortran", total, 2 * CUBE)


def fortran_array_changes_type() -> None:
    array = sent(np.asfortranarray(CUBE))

    expect_array("astype", array.astype(np.float32), CUBE.astype(np.float32))


def get_into_another_order_is_right_or_refused() -> None:
    host = np.zeros(CUBE.shape, np.int32, "F")
    try:
        sent(CUBE).get(ary=host)
    except REFUSALS:
        host = CUBE
    expect_elements("the host's array", host, CUBE)


def strided_operand_is_right_or_refused() -> None:
    host = CUBE.ravel()
    try:
        total = sent(host[:12]) + sent(host)[::2]
    except REFUSALS:
        total = host[:12] + host[::2]
    expect_array("a + b[::2]", total, host[:12] + host[::2])


def length_truth_and_text() -> None:
    array = sent(CUBE)

    expect("len", len(array), 2)
    expect("bool of 0 and of 1", [bool(array[0, 0, 0]), bool(array[0, 0, 1])], [False, True])
    expect("str", str(array), str(CUBE))
    expect("repr shows the elements", "[0, 1, 2, 3]" in repr(array[0, 0]), True)
    expect_refusal("bool of many", ValueError, lambda: bool(array))
    expect_refusal("len of a scalar", TypeError, lambda: len(array[0, 0, 0]))


def with_queue_shares_the_data() -> None:
    other, array = cl.CommandQueue(context()), sent(CUBE)[1]

    expect("the new queue is set", array.with_queue(other).queue == other, True)
    expect_array("the data", array.with_queue(other), CUBE[1])
    expect("no queue", array.with_queue(None).queue, None)
    expect("the old queue stays", array.queue == queue(), True)
