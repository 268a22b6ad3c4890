"""A required finding has a program in its wrapper's language that shows it, and one in C that does not."""

import pytest
import reproduce_findings

# Each wrapper, with a fault that ends a program, which test_writers.py cannot run.
SAMPLE = {
    "boost-compute/sub-device-leak",
    "clhpp/migrate-svm-does-not-compile",
    "jocl/svm-host-pointer-is-null",
    "ocl/image-fill-panics",
    "opencl3/two-sources-crash",
    "pyopencl/quoted-option",
    "pyopencl/svm-fill-count",
    "pyopencl/svm-pool-out-of-memory",  # An own check that calls another.
}
WITHOUT_A_PROGRAM = {
    "boost-compute/out-of-order-reduce": "no way for a program to see this symptom",
    "jocl/device-type-all": "no way for a program to see this symptom",
    "ocl/partition-properties-empty": "no way for a program to see this symptom",
    "pyopencl/set-ignores-events": "a check cannot see this symptom without clcompat",
}
REQUIRED = {finding.id: finding for finding in reproduce_findings.required()}


@pytest.fixture(scope="module")
def machine(configured):
    return reproduce_findings.Machine(configured, ["pocl"])


@pytest.mark.usefixtures("quick_compiler")
@pytest.mark.parametrize(
    "name",
    [
        *sorted(SAMPLE),
        *(
            pytest.param(name, marks=pytest.mark.thorough)
            for name in sorted(REQUIRED.keys() - SAMPLE - WITHOUT_A_PROGRAM.keys())
        ),
    ],
)
def test_the_wrappers_program_shows_it_and_c_does_not(name, machine, tmp_path):
    verdict = machine.verdict(REQUIRED[name], tmp_path)

    if verdict.state == "not run" and name not in SAMPLE:
        pytest.skip(verdict.note)
    assert verdict.state == "shown", verdict.note
    made = verdict.reproduction
    assert [outcome.shows_fault for outcome in made.outcomes] == [True] + [False] * bool(made.failure.test.counterpart)
    assert max(len(line) for report in tmp_path.glob("*/report.txt") for line in report.read_text().splitlines()) <= 72
    assert made.failure.test.only or len(made.reduced.steps) <= 20, "the test was not cut down"


@pytest.mark.parametrize(
    ("name", "why"),
    [
        pytest.param(*each, marks=[pytest.mark.thorough] * (not each[0].startswith("ocl/")))
        for each in WITHOUT_A_PROGRAM.items()
    ],
)
def test_it_says_why_there_is_no_program(name, why, machine, tmp_path):
    verdict = machine.verdict(REQUIRED[name], tmp_path)

    assert verdict.state == "not shown"
    assert why in " ".join((tmp_path / "0" / "report.txt").read_text().split())


@pytest.mark.thorough
def test_a_newer_call_in_the_set_up_is_not_taken_for_the_fault(clcompat, tmp_path):
    test = "VersionGating.SubBufferOnOpenCL10SaysWhatIsNeeded/default"
    done = clcompat("repro", test, "--wrapper=lwjgl", "--device=pocl", "--out", tmp_path, timeout=300)

    assert "Repro.java shows the fault" in done.stdout, done.stderr
    assert "createPlatformCapabilities" not in (tmp_path / "Repro.java").read_text()
