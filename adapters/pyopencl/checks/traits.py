"""What pyopencl.characterize says of a device, against the device's own answers."""

import warnings

import pyopencl as cl
from kit import Lacking, context, device, expect, expect_that
from pyopencl import characterize
from samples import SCALE, expect_scaling


def traits_follow_the_extensions() -> None:
    extensions = device().extensions.split()

    expect("doubles agree", characterize.has_double_support(device()) == ("cl_khr_fp64" in extensions), True)
    expect("AMD's doubles agree", characterize.has_amd_double_support(device()) == ("cl_amd_fp64" in extensions), True)
    capability = characterize.nv_compute_capability(device())
    expect("NVIDIA's queries agree", (capability is not None) == ("cl_nv_device_attribute_query" in extensions), True)


def estimates_are_within_the_limits() -> None:
    usable, lanes = characterize.usable_local_mem_size(device()), characterize.get_simd_group_size(device(), 4)

    expect_that("the usable local memory", 0 < usable <= device().local_mem_size, "part of the device's", usable)
    expect_that("the SIMD group", lanes is None or 0 < lanes <= device().max_work_group_size, "within a group", lanes)


def structure_counts_as_one_argument() -> None:
    source = "typedef struct { long a, b; } two; kernel void take(two both) {}"

    miscounted = cl.Program(context(), source).build().take.num_args != 1

    expect("the verdict agrees", bool(characterize.has_struct_arg_count_bug(device(), context())) == miscounted, True)


def fast_options_build() -> None:
    options = characterize.get_fast_inaccurate_build_options(device())

    expect_scaling("the data", cl.Program(context(), SCALE).build(options).scale)


def bank_conflicts_are_found() -> None:
    if device().local_mem_type != cl.device_local_mem_type.LOCAL:
        raise Lacking("the device lacks dedicated local memory", "device")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", characterize.CLCharacterizationWarning)  # It says that it is guessing.
        banks = characterize.local_memory_bank_count(device())
        together = characterize.simultaneous_work_items_on_local_access(device())
        word = characterize.local_memory_access_granularity(device())
        square, _ = characterize.why_not_local_access_conflict_free(device(), word, (banks, banks))
        padded, _ = characterize.why_not_local_access_conflict_free(device(), word, (banks, banks), (banks, banks + 1))

    expect("a column of a square is in one bank", square == together, True)
    expect("the conflicts with padded rows", padded, 1)
