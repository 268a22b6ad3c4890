"""Reductions, scans, builders of lists and random numbers."""

import os
import tempfile
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyopencl import algorithm, clrandom, cltypes, scan, tools
from verdicts import expect, expect_failure, judge, needs

STDERR = 2


def _ints(queue: Any, *elements: int) -> Any:
    return cla.to_device(queue, np.array(elements, np.int32))


def _running_sum(queue: Any) -> Any:
    return scan.GenericScanKernel(queue.context, np.int32, "int* x, int* out", "x[i]", "a + b", "0", "out[i] = item;")


def reduction_of_short_slice(queue: Any) -> None:
    expect(int(cla.sum(_ints(queue, 5, 6), slice=slice(0, 1, 2)).get()), right=5, fault=0)


def reduction_of_backward_slice(queue: Any) -> None:
    expect(int(cla.sum(_ints(queue, 5, 6, 7), slice=slice(2, 0, -1)).get()), right=13, fault=0)


def scan_of_view(queue: Any) -> None:
    out = _ints(queue, 0, 0)
    _running_sum(queue)(_ints(queue, 100, 1, 2)[1:], out)
    expect(out.get().tolist(), right=[1, 3], fault=[100, 101])


def scan_without_global_fence(queue: Any) -> None:
    needs(queue.device.platform.name == "Oclgrind", "Oclgrind")
    # Oclgrind reads this when a context is made.
    os.environ["OCLGRIND_DATA_RACES"] = "1"
    watched = cl.CommandQueue(cl.Context([queue.device]))
    kernel, ones = _running_sum(watched), _ints(watched, 1, 1)
    with tempfile.TemporaryFile() as log:
        os.dup2(log.fileno(), STDERR)
        kernel(ones, _ints(watched, 0, 0)).wait()
        log.seek(0)
        report = log.read().decode()
    raced = "Read-write data race at global memory" in report and "scan_lev1" in report
    judge("no report", report or "no report", right=not report, fault=raced)


def debug_scan_previous_item(queue: Any) -> None:
    add, out = "across_seg_boundary ? b : a + b", _ints(queue, 9, 9)
    kernel = scan.GenericDebugScanKernel(
        queue.context, np.int32, "int* out", "5", add, "0", "out[i] = prev_item;", is_segment_start_expr="i == 1"
    )
    kernel(out)
    expect(out.get().tolist(), right=[0, 0], fault=[0, 5])


def count_of_empty_copy(queue: Any) -> None:
    def allocate(_: int) -> Any:
        return _ints(queue, 77).data

    _, count, _ = algorithm.copy_if(cla.empty(queue, 0, np.int32, allocator=allocate), "true")
    expect(int(count.get()), right=0, fault=77)


def radix_sort_order(queue: Any) -> None:
    # The sequential scan builds much faster, and the fault is outside it.
    sort = algorithm.RadixSort(
        queue.context, "int* keys, int* values", "keys[i]", ["values", "keys"], scan_kernel=scan.GenericDebugScanKernel
    )
    results, _ = sort(_ints(queue, 1), _ints(queue, 50), key_bits=4)
    expect([each.get()[0] for each in results], right=[50, 1], fault=[1, 50])


def lists_from_view(queue: Any) -> None:
    source = "void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) { APPEND_copy(x[i]); }"
    builder = algorithm.ListOfListsBuilder(queue.context, [("copy", np.int32)], source, "int* x")
    lists, _ = builder(queue, 1, _ints(queue, 100, 1)[1:])
    expect(lists["copy"].lists.get().tolist(), right=[1], fault=[100])


def random_long_range(queue: Any) -> None:
    least = clrandom.PhiloxGenerator(queue.context, seed=1).uniform(queue, 99, np.int64, a=0, b=3 * 10**9).get().min()
    judge("at least 0", least, right=least >= 0, fault=least < 0)


def random_float3(queue: Any) -> None:
    array = cla.zeros(queue, 4, cltypes.float3)
    clrandom.fill_rand(array, a=1, b=2)
    expect((array.get()["x"] > 0).tolist(), right=[True] * 4, fault=[True, True, True, False])


def unknown_type_name(_: Any) -> None:
    expect_failure(lambda: tools.get_or_register_dtype("unheard_of"), right="^TypeNameNotKnown", fault="^KeyError")
