"""Scans, and the predicated copies that are made of them."""

import functools
from typing import Any

import numpy as np
from kit import context, expect, expect_array, expect_elements
from pyopencl import algorithm, scan
from samples import GUARD, expect_pending, gate, guarded, numbers, sent, soiled

SUM = {"input_expr": "x[i]", "scan_expr": "a + b", "neutral": "0"}
SEGMENTED = {
    "arguments": "int* x, int* starts, int* inclusive, int* exclusive",
    "input_expr": "x[i]",
    "scan_expr": "across_seg_boundary ? b : a + b",
    "neutral": "0",
    "is_segment_start_expr": "starts[i]",
    "output_statement": "inclusive[i] = item; exclusive[i] = prev_item;",
}
ABOVE = {"predicate": "ary[i] > limit", "extra_args": [("limit", np.int32(50))]}


@functools.cache
def _running_sum() -> Any:
    return scan.GenericScanKernel(context(), np.int32, "int* x, int* out", output_statement="out[i] = item;", **SUM)


@functools.cache
def _segmented_sum(kind: str) -> Any:
    return (scan.GenericDebugScanKernel if kind == "debug" else scan.GenericScanKernel)(
        context(), np.int32, **SEGMENTED
    )


def _expect_start(subject: str, got: Any, expected: Any) -> None:
    expect_array(subject, got.get()[: len(expected)], expected)


def scan_sums(length: str) -> None:
    host = numbers("int32", int(length))
    out = sent(np.zeros_like(host))

    _running_sum()(sent(host), out).wait()

    expect_array("the sums", out, host.cumsum(dtype=np.int32))


def scan_of_a_long_array(length: str) -> None:
    scan_sums(length)


def scan_on_either_path(length: str) -> None:
    scan_sums(length)


def scan_keeps_to_its_size_and_waits() -> None:
    host = numbers("int32", 33)
    array, out = sent(host), sent(np.full(33, GUARD, np.int32))

    with gate() as closed:
        expect_pending("the scan", _running_sum()(array, out, size=20, wait_for=[closed]))

    expect_elements("the sums", out, np.r_[host[:20].cumsum(), [GUARD] * 13])


def scan_of_a_view() -> None:
    host = numbers("int32", 33)
    out = sent(np.zeros_like(host))

    _running_sum()(guarded(host)[1], out)

    expect_array("the sums", out, host.cumsum(dtype=np.int32))


def segmented_scan(kind: str, length: str) -> None:
    host = numbers("int32", int(length))
    starts = (numbers("int32", int(length), seed=1) > 90).astype(np.int32)
    inclusive, exclusive = sent(np.zeros_like(host)), sent(np.zeros_like(host))

    _segmented_sum(kind)(sent(host), sent(starts), inclusive, exclusive)

    expected = np.concatenate([part.cumsum() for part in np.split(host, np.flatnonzero(starts))])
    expect_elements("item", inclusive, expected)
    expect_elements("prev_item", exclusive, expected - host)


def inclusive_scan_keeps_the_order_of_operands() -> None:
    host = numbers("int32", 300) * (numbers("int32", 300, seed=1) > 80)
    array = sent(host)

    scan.InclusiveScanKernel(context(), np.int32, "b ? b : a", "0")(array)

    expect_array("the latest that is not 0", array, host[np.maximum.accumulate(np.arange(300) * (host != 0))])


def exclusive_scan_leaves_its_input() -> None:
    host = numbers("int32", 300)
    array, out = sent(host), sent(np.zeros_like(host))

    scan.ExclusiveScanKernel(context(), np.int32, "a + b", "0")(array, out)

    expect_elements("the sums", out, host.cumsum() - host)
    expect_array("the input", array, host)


def copy_if_keeps_matches(length: str) -> None:
    host = numbers("int32", int(length))

    out, count, _ = algorithm.copy_if(sent(host, soiled), **ABOVE)

    expect("the count", int(count.get()), int((host > 50).sum()))
    _expect_start("the matches", out, host[host > 50])


def copy_if_of_a_view() -> None:
    host = numbers("int32", 33)

    out, _, _ = algorithm.copy_if(guarded(host)[1], **ABOVE)

    expect_array("the first match", out.get()[0], host[host > 50][0])


def remove_if_drops_matches() -> None:
    host = numbers("int32", 300)

    out, count, _ = algorithm.remove_if(sent(host), **ABOVE)

    expect("the count", int(count.get()), int((host <= 50).sum()))
    _expect_start("the rest", out, host[host <= 50])


def partition_splits() -> None:
    host = numbers("int32", 300)

    matches, rest, count, _ = algorithm.partition(sent(host), **ABOVE)

    expect("the count", int(count.get()), int((host > 50).sum()))
    _expect_start("the matches", matches, host[host > 50])
    _expect_start("the rest", rest, host[host <= 50])


def unique_drops_repeats(length: str) -> None:
    host = numbers("int32", int(length), below=4)
    expected = host[np.r_[True, host[1:] != host[:-1]]]

    out, count, _ = algorithm.unique(sent(host))

    expect("the count", int(count.get()), len(expected))
    _expect_start("the first of each run", out, expected)
