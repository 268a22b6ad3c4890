"""Making, filling, joining and indexing arrays, and the events that they keep."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from kit import context, expect, expect_array, expect_sent, expect_that, queue
from samples import expect_pending, gate, guarded, numbers, sent, soiled, with_guards


def _assign_scalar(array: Any) -> Any:
    array[1:3] = 2
    return array


WRITERS: dict[str, Callable[[Any], Any]] = {
    "add": lambda array: array + array,
    "fill": lambda array: array.fill(2),
    "copy": lambda array: array.copy(),
    "add_scalar_in_place": lambda array: array.__iadd__(np.float32(2)),
    "subtract_scalar_in_place": lambda array: array.__isub__(np.float32(2)),
    "less_than_scalar": lambda array: array < 2,
    "at_most_scalar": lambda array: array <= 2,
    "assign_scalar": _assign_scalar,
}


def zeros_are_zero() -> None:
    made = cla.zeros(queue(), (3, 5), np.int32, order="F", allocator=soiled)
    like = cla.empty_like(made)

    expect_array("zeros", made, np.zeros((3, 5), np.int32))
    expect_array("zeros_like", cla.zeros_like(like), np.zeros((3, 5), np.int32))
    expect("empty_like", (like.shape, like.strides, like.dtype.name), ((3, 5), (4, 12), "int32"))


def arange_follows_numpy(dtype: str) -> None:
    for bounds in ((0,), (1,), (33,), (-3, 40), (2, 50, 7), (9, -9, -4)):
        expect_array(f"arange{bounds}", cla.arange(queue(), *bounds, dtype=dtype), np.arange(*bounds, dtype=dtype))


def fill_keeps_to_its_view(dtype: str) -> None:
    host = numbers(dtype, 33)
    whole, view = guarded(host)

    view.fill(host[0])

    expect_array("the whole", whole, with_guards(np.full_like(host, host[0])))


def set_and_get_keep_to_their_view() -> None:
    host, target = numbers("int32", 33), np.zeros(33, np.int32)
    whole, view = guarded(target)

    view.set(host)
    view.get(ary=target)
    later, event = view.get_async()
    event.wait()

    expect_array("the whole", whole, with_guards(host))
    expect_array("get", target, host)
    expect_array("get_async", later, host)
    expect_array("copy", view.copy(), host)


def assignments_follow_numpy() -> None:
    host, row = numbers("int32", (4, 5)), numbers("int32", 5, seed=1)
    array = sent(host)

    array[0], array[1], array[2, 1:3], array[3, -1] = row, sent(2 * row), 7, 8
    host[0], host[1], host[2, 1:3], host[3, -1] = row, 2 * row, 7, 8

    expect_array("the array", array, host)


def map_to_host_shares_the_view() -> None:
    host = numbers("int32", 33)
    whole, view = guarded(host)

    mapped = view.map_to_host()
    with mapped.base:
        mapped += 1

    expect_array("the whole", whole, with_guards(host + 1))


def take_gathers() -> None:
    host, indices = numbers("float32", 33), numbers("int32", 70, below=33)
    view = guarded(host)[1]

    expect_array("take", cla.take(view, guarded(indices)[1]), host[indices])
    expect_array("a[indices]", view[sent(indices)], host[indices])


def indexed_assignment_scatters(source: str) -> None:
    host, indices, values = numbers("int32", 9), np.array([7, 0, 3], np.int32), np.array([-1, -2, -3], np.int32)
    whole, view = guarded(host)

    view[sent(indices)] = sent(values) if source == "array" else -1
    host[indices] = values if source == "array" else -1

    expect_array("the whole", whole, with_guards(host))


def concatenate_joins() -> None:
    parts = [numbers("int32", (rows, 3), seed=rows) for rows in (2, 0, 1, 12)]

    expect_array("rows", cla.concatenate([sent(part) for part in parts]), np.concatenate(parts))
    flat = [part.ravel() for part in parts]
    expect_array("views", cla.concatenate([guarded(part)[1] for part in flat]), np.concatenate(flat))


def stack_joins(order: str) -> None:
    parts = [np.asarray(numbers("int32", (2, 3), seed), order=order) for seed in range(3)]
    axis = 0 if order == "C" else -1

    expect_array("stack", cla.stack([sent(part) for part in parts], axis), np.stack(parts, axis))


def result_keeps_its_event(writer: str) -> None:
    result = WRITERS[writer](cla.Array(queue(), 5, np.float32, data=soiled(20)))

    expect_that("the result's events", result.events, "the command that writes it")


def operation_waits_for_its_operands() -> None:
    host = numbers("int32", 5)
    array = sent(host)

    with gate() as closed:
        array.add_event(closed)
        total = array + array
        expect_pending("the sum", total.events[-1])

    total.finish()
    expect("the events after finish", total.events, [])
    expect_array("the sum", total, 2 * host)


def set_waits_for_earlier_events() -> None:
    array = cla.empty(queue(), 5, np.int32)
    done = cl.UserEvent(context())
    done.set_status(cl.command_execution_status.COMPLETE)
    array.add_event(done)

    array.set(numbers("int32", 5))

    expect_sent("clEnqueueWriteBuffer", "num_events_in_wait_list", 1)


def events_do_not_pile_up() -> None:
    array = sent(np.zeros(5, np.int32))

    for _ in range(100):
        array += np.int32(1)

    expect_that("the number of events", len(array.events) < 50, "under 50", len(array.events))
    expect_array("the array", array, np.full(5, 100, np.int32))


def get_waits_for_earlier_events() -> None:
    array = cla.empty(queue(), 5, np.int32)
    done = cl.UserEvent(context())
    done.set_status(cl.command_execution_status.COMPLETE)
    array.add_event(done)

    array.get()

    expect_sent("clEnqueueReadBuffer", "num_events_in_wait_list", 1)
