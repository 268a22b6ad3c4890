"""Real wrappers on real drivers: what is found, who is blamed, and that nothing else goes wrong."""

import functools

import pytest

from clcompat_reports.gate.judgement import judge
from clcompat_reports.results.results_file import read_run

CORE_SUITES = {
    "version_gating",
    "sub_buffers",
    "error_mapping",
    "work_group_limits",
    "build_options",
    "demo_correctness",
}
DRIVERS = """format = 1
system_drivers = false
[drivers.pocl]
icd = "/etc/OpenCL/vendors/pocl.icd"
[drivers.rusticl]
icd = "/etc/OpenCL/vendors/rusticl.icd"
environment.RUSTICL_ENABLE = "llvmpipe"
[drivers.oclgrind]
icd = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
"""

# Faults of Debian 12's wrappers that were known from stand-alone programs before the suites were written.
FIELD_FAULTS = [
    ("pyopencl", "SubBuffers.AnyParentCanBeCut/use_host_ptr/slice", "recommended"),
    ("pyopencl", "SubBuffers.AnyParentCanBeCut/alloc_host_ptr/slice", "recommended"),
    ("pyopencl", "ErrorMapping.FailureCarriesTheLog/compile_program/default", "recommended"),
    ("pyopencl", "Programs.EditedHeaderIsSeen/line_comment", "required"),
    ("pyopencl", "WorkGroupLimits.GlobalSizeQueryReachesTheDriver/default", "required"),
    ("pyopencl", "ErrorMapping.RefusedOptionKeepsItsClassAndRaisesNoWarning/default", "recommended"),
    ("pyopencl", "VersionGating.TooNewOperationIsRefusedByName/fill_buffer/opencl_1.1/default", "recommended"),
    ("pyopencl", "WorkGroupLimits.OwnSortKeepsWithinLimits/group_limit_12/bitonic", "required"),
    ("pyopencl", "WorkGroupLimits.OwnSortKeepsWithinLimits/group_limit_1/bitonic", "required"),
    ("pyopencl", "Svm.MigrationReachesTheDriver", "required"),
    ("clhpp", "VersionGating.HeaderCompiles/target_200_minimum_120", "required"),
    ("clhpp", "VersionGating.HeaderCompiles/target_300_minimum_120", "required"),
    (
        "clhpp",
        "BuildOptions.WrapperAddsNoLanguageThatTheDeviceLacks/create_built_program/opencl_1.2/default",
        "recommended",
    ),
    ("clhpp", "ErrorMapping.FailureNamesItsCall/link_program/default", "recommended"),
    ("clhpp", "ErrorMapping.ObjectOfAFailedLinkIsReleased/default", "required"),
    ("clhpp-noexcept", "ErrorMapping.FailedQueryReturnsNoUninitialisedMemory/named", "required"),
    ("clhpp-noexcept", "ErrorMapping.FailureOfEachCallArrives/read_buffer/range", "required"),
    ("boost-compute", "WorkGroupLimits.OwnReduceKeepsWithinLimits/small_gpu", "required"),
    ("boost-compute", "WorkGroupLimits.OwnScanKeepsWithinLimits/small_gpu", "required"),
    ("boost-compute", "WorkGroupLimits.OwnSortKeepsWithinLimits/small_gpu/default", "required"),
    ("boost-compute", "SubBuffers.MisalignedOriginIsRefused/default", "recommended"),
]
CORE_SAMPLE = [
    "VersionGating.*HasItsShape",
    "VersionGating.Queue*",
    "SubBuffers.*",
    "ErrorMapping.Bad[BC]*",
    "WorkGroupLimits.*IsRefused",
    "BuildOptions.Unknown*",
    "BuildOptions.QueryGives*",
    "DemoCorrectness.Histogram*",
]


@pytest.fixture(scope="module")
def run(clcompat, tmp_path_factory):
    """Runs with the shipped baseline, which must explain every failure."""
    folder = tmp_path_factory.mktemp("runs")
    (folder / "clcompat.toml").write_text(DRIVERS)

    @functools.cache
    def run(*options):
        done = clcompat("run", *options, "--out=out", cwd=folder, timeout=1800)
        assert done.returncode == 0, done.stdout + done.stderr
        results = read_run(folder / "out")
        assert [result.key for result in results.results if result.outcome == "error"] == []
        assert all(cell.layer for cell in results.cells)
        return results

    return run


@pytest.fixture(scope="module")
def core_sample(run):
    return run("--wrapper=clhpp", "--wrapper=pyopencl", *(f"--filter={case}" for case in CORE_SAMPLE))


def result_of(run, *key):
    (result,) = (result for result in run.results if result.key == key)
    return result


def suites_with_a_pass(run, cell):
    own = (result for result in run.results if (result.wrapper, result.device) == (cell.wrapper, cell.device))
    return {result.suite for result in own if result.outcome == "pass"}


def assert_every_suite_passes_cases(run):
    for cell in run.cells:
        # Debian's opencl.hpp maps coarse-grained memory in the default context, so its SVM cases fail or skip.
        without = {"svm"} if cell.wrapper.startswith("clhpp") else set()
        offered = {test.suite for test in run.tests if test.is_for(cell.wrapper)}
        assert suites_with_a_pass(run, cell) == offered - without, cell


def test_the_control_runs_every_case_in_any_order(run):
    assert_every_suite_passes_cases(run("--device=pocl", "--wrapper=c", "--shuffle=1"))


@pytest.mark.thorough
def test_the_default_run_finds_only_what_is_known(run):
    default = run("--device=pocl")

    assert {cell.wrapper for cell in default.cells} > {"c", "boost-compute", "clhpp", "pyopencl"}
    assert_every_suite_passes_cases(default)


def test_the_core_suites_pass_cases_through_three_adapters_on_three_drivers(core_sample):
    assert len(core_sample.cells) == 9
    assert {test.suite for test in core_sample.tests} == CORE_SUITES
    assert_every_suite_passes_cases(core_sample)


@pytest.mark.parametrize(("wrapper", "test", "level"), FIELD_FAULTS)
def test_a_fault_from_the_field_is_blamed_on_its_wrapper(run, wrapper, test, level):
    own = (f"--filter={each}" for owner, each, _ in FIELD_FAULTS if owner == wrapper)
    results = run("--device=pocl", f"--wrapper={wrapper}", *own)
    finding = judge(results).finding_of[test, wrapper, "pocl"]

    assert (finding.blame, finding.level) == ("wrapper", level)


@pytest.mark.parametrize("wrapper", ["c", "clhpp", "pyopencl"])
def test_rusticl_is_blamed_for_accepting_a_misaligned_sub_buffer(core_sample, wrapper):
    result = result_of(core_sample, "SubBuffers.MisalignedOriginIsRefused/default", wrapper, "rusticl")

    assert (result.outcome, result.blame) == ("fail", "driver")
