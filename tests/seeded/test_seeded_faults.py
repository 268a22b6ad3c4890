"""Every seeded fault is caught, and only a real failure counts as a catch."""

import subprocess
import sys

import header_faults
import pytest
from faults import CONTROL, HERE, Fault, all_faults, every_test
from hunt import Hunt

from clcompat import suites
from clcompat.configuration import Configuration
from clcompat.devices import discovery


def is_slow(fault):
    """An edited header costs the build of an adapter, and an own check those of its kernels."""
    return fault.host in header_faults.EDITS or fault.suite.startswith("pyopencl_")


@pytest.mark.parametrize("slow", [False, pytest.param(True, marks=pytest.mark.thorough)])
def test_every_fault_is_caught(capsys, slow):
    names = [fault.name for fault in all_faults() if is_slow(fault) == slow]

    done = subprocess.run([sys.executable, HERE / "run.py", *names], capture_output=True, text=True, check=False)

    with capsys.disabled():
        print(done.stdout, done.stderr)
    assert done.returncode == 0
    assert done.stdout.splitlines()[-1].startswith(f"{len(names)} of {len(names)} faults caught")


def test_every_suite_has_faults_and_no_two_share_a_name():
    faults = all_faults()

    assert {fault.suite for fault in faults} == {test.suite for test in every_test()}
    assert len({fault.name for fault in faults}) == len(faults)


@pytest.fixture(scope="module")
def hunt():
    return Hunt(discovery.choose(Configuration(), ["pocl"])[0][0], suites.list_tests(), 60)


def test_the_search_goes_beyond_the_faults_own_suite_and_needs_a_real_fault(hunt):
    tests = [test for test in suites.list_tests() if test.id.startswith(("Svm.Copy", "Images.Copy"))]

    assert hunt.search(Fault("image_copy_origins_swapped", "svm", "", CONTROL), tests).suite == "images"
    assert hunt.search(Fault("", "svm", "Nothing", CONTROL), tests) is None


def test_a_test_that_does_not_pass_without_the_fault_catches_nothing(hunt):
    # The control has no slices, so it skips this.
    assert hunt.catch(Fault("region_clipped", "", "", CONTROL), "SubBuffers.WriteShowsThroughParent/slice") is None


def test_generated_sequences_catch_a_fault_with_no_case(hunt):
    assert hunt.explore(Fault("copy_offsets_swapped", "", "", CONTROL), 60).suite == "explore"
