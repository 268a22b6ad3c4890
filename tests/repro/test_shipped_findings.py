"""Every shipped finding of PyOpenCL and opencl.hpp has a reproducer that shows it, and a C program that does not."""

import contextlib
import functools

import pytest

from clcompat.adapter import Adapter
from clcompat.repro.failure import find
from clcompat.repro.session import reproduce
from clcompat.wrappers import findings
from clcompat_reports.errors import UserError
from clcompat_reports.results.policy import glob_matcher

DEBIANS = {"pyopencl 2022.3.1", "clhpp 2023.02.06", "clhpp-noexcept 2023.02.06"}
# A finding that is a hang costs this much twice, and no other step of those tests is slow.
SECONDS_FOR_A_HANG = 8
# All the findings take minutes, so every commit runs a sample.
ONE_IN = 8


@functools.cache
def entries():
    """Each finding that is on record for Debian's wrappers and PoCL, with the first adapter that shows it."""
    return [
        (label, record)
        for record in findings.load()
        if record.blame == "wrapper" and "pocl 3.1" in record.drivers
        for label in [label for label in record.adapters if label in DEBIANS][:1]
    ]


def cases():
    for index, (label, record) in enumerate(entries()):
        yield pytest.param(label, record, id=record.id, marks=[pytest.mark.thorough] if index % ONE_IN else [])


@pytest.fixture(scope="module")
def installed(wrapper_named, pocl):
    """The wrapper's name and version, as a record spells them."""

    @functools.cache
    def label(name):
        with Adapter(wrapper_named(name).command, pocl.environment()) as adapter:
            return f"{name} {adapter.greeting['version']}"

    return label


def finding_of(record, wrapper, control, pocl, all_tests, timeout):
    """The first of the record's tests that shows it alone. Those with a counterpart in C come first."""
    named = glob_matcher(record.tests)
    for test in [test for test in sorted(all_tests, key=lambda test: not test.counterpart) if named(test.id)]:
        # It is raised for a test that passes or is skipped.
        with contextlib.suppress(UserError):
            finding = find(test, wrapper, control, pocl, timeout)
            if finding.record == record and not finding.control_fails:
                return finding
    assert record.varies, "none of the record's tests shows the wrapper's fault"
    pytest.skip("the finding comes and goes")


def test_both_wrappers_have_findings():
    assert {label for label, _ in entries()} == DEBIANS


@pytest.mark.usefixtures("quick_compiler")
@pytest.mark.parametrize(("label", "record"), list(cases()))
def test_the_wrappers_program_shows_it_and_c_does_not(
    label, record, installed, wrapper_named, pocl, all_tests, tmp_path
):
    adapter = label.partition(" ")[0]
    if installed(adapter) != label:
        pytest.skip(f"the record is not about {installed(adapter)}")
    wrapper, control = wrapper_named(adapter), wrapper_named("c")
    timeout = SECONDS_FOR_A_HANG if record.shows[0].kind == "timeout" else 60
    finding = finding_of(record, wrapper, control, pocl, all_tests, timeout)

    reproduction = reproduce(finding, control, tmp_path, timeout)

    report = (tmp_path / "report.txt").read_text()
    shown = [
        (program.wrapper, outcome.shows_fault)
        for program, outcome in zip(reproduction.programs, reproduction.outcomes, strict=True)
    ]
    assert shown == [(wrapper, True)] + [(control, False)] * bool(finding.test.counterpart), report
    assert max(map(len, report.splitlines())) <= 72
    assert len(reproduction.reduced.steps) <= 20, "the test was not cut down"
