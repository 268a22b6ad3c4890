"""The cache of binaries on disk, and the variables that steer builds."""

import os
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
from kit import Lacking, context, device, expect, expect_calls, expect_elements, expect_that
from pyopencl import characterize
from pyopencl.scan import InclusiveScanKernel
from samples import SCALE, expect_scaling, numbers, sent


def _needs_the_cache() -> None:
    if getattr(characterize, "has_src_build_cache", lambda _: False)(device()):
        raise Lacking("this version leaves caching to this driver")


def _built(source: str = SCALE, **keywords: Any) -> Any:
    return cl.Program(context(), source).build(**keywords).scale


def warm_build_comes_from_the_cache() -> None:
    _needs_the_cache()

    expect_scaling("the cold build's data", _built())
    expect_scaling("the warm build's data", _built())

    expect_calls("clCreateProgramWithSource", 1)
    expect_calls("clCreateProgramWithBinary", 1)


def cache_goes_where_it_is_told() -> None:
    _needs_the_cache()
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(2):
            expect("the kernel's arguments", _built(cache_dir=folder).num_args, 2)

        expect_that("the folder", os.listdir(folder), "an entry")
    expect_calls("clCreateProgramWithBinary", 1)


def context_names_the_cache() -> None:
    _needs_the_cache()
    with tempfile.TemporaryDirectory() as folder:
        cl.Program(cl.Context([device()], cache_dir=folder), SCALE).build()

        expect_that("the folder", os.listdir(folder), "an entry")


def damaged_cache_is_rebuilt() -> None:
    _needs_the_cache()
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        _built(cache_dir=folder)
        for file in Path(folder).glob("*/info"):
            file.write_bytes(b"")
        warnings.simplefilter("ignore")  # A warning about the damage is in order.

        expect_scaling("the data", _built(cache_dir=folder))


def cache_tells_scans_apart() -> None:
    host = numbers("int32", 100)

    # The last finds its source and its binary in the caches.
    for expression, operator in ("a + b", np.add), ("max(a, b)", np.maximum), ("a + b", np.add):
        scanned = sent(host)
        InclusiveScanKernel(context(), np.int32, expression, neutral="0")(scanned)

        expect_elements(f"the scan by {expression}", scanned, operator.accumulate(host))


def cache_can_be_turned_off() -> None:
    for _ in range(2):
        expect("the kernel's arguments", _built().num_args, 2)

    expect_calls("clCreateProgramWithBinary", 0)


def options_come_from_the_environment() -> None:
    expect_scaling("the data", _built(SCALE.replace("*= factor", "*= ONE * THREE")))
