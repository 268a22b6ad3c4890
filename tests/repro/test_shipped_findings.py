"""Every shipped finding of PyOpenCL and opencl.hpp has a reproducer that shows it, and a C program that does not."""

import contextlib
import functools
import re

import pytest

from clcompat import home
from clcompat.adapter import Adapter
from clcompat.repro.finding import find
from clcompat.repro.session import reproduce
from clcompat_reports.errors import UserError
from clcompat_reports.gate import judge
from clcompat_reports.policy import glob_matcher
from clcompat_reports.policy_choice import read_policy
from clcompat_reports.results_file import read_run
from clcompat_reports.verdicts import Judge

ADAPTERS = {"pyopencl", "clhpp", "clhpp-noexcept"}
# A finding that is a hang costs this much twice, and no other step of those tests is slow.
SECONDS_FOR_A_HANG = 8
# All the findings take minutes, so every commit runs a sample.
ONE_IN = 8


@functools.cache
def entries():
    """Each finding that the published results show on PoCL, with the first adapter that shows it."""
    run = read_run(home.sources() / "docs" / "results" / "cpu.json.gz")
    run.results = [result for result in run.results if result.device == "pocl"]
    run.policy = read_policy("shipped", home.baselines())
    rulings, found = Judge(judge(run).run), {}
    for result in run.results:
        if result.wrapper in ADAPTERS and result.blame == "wrapper":
            entry = rulings.rule_on(result).entry
            found.setdefault(entry.reason, (result.wrapper, entry))
    return list(found.values())


def cases():
    for index, (adapter, entry) in enumerate(entries()):
        name = f"{adapter}-{re.sub(r'[^A-Za-z0-9]+', '-', entry.reason)[:60]}"
        yield pytest.param(adapter, entry, id=name, marks=[pytest.mark.thorough] if index % ONE_IN else [])


@pytest.fixture(scope="module")
def installed(wrapper_named, pocl):
    """The wrapper's name and version, as a baseline spells them."""

    @functools.cache
    def label(name):
        with Adapter(wrapper_named(name).command, pocl.environment()) as adapter:
            return f"{name} {adapter.greeting['version']}"

    return label


def finding_of(entry, wrapper, control, pocl, all_tests, timeout):
    """The first of the entry's tests that is the wrapper's fault alone. Those with a counterpart in C come first."""
    named = glob_matcher(entry.tests + [f"{pattern}/*" for pattern in entry.tests])
    tests = [test for test in sorted(all_tests, key=lambda test: not test.counterpart) if named(test.id)]
    assert tests, "the entry names no test"
    for test in tests:
        # It is raised for a test that passes or is skipped.
        with contextlib.suppress(UserError):
            finding = find(test, wrapper, control, pocl, timeout)
            if finding.result.blame == "wrapper" and not finding.control_fails:
                return finding
    assert "pass" in entry.outcome, "none of the entry's tests shows the wrapper's fault"
    pytest.skip("the finding comes and goes")


def test_both_wrappers_have_findings():
    assert {adapter for adapter, _ in entries()} == ADAPTERS


@pytest.mark.usefixtures("quick_compiler")
@pytest.mark.parametrize(("adapter", "entry"), list(cases()))
def test_the_wrappers_program_shows_it_and_c_does_not(
    adapter, entry, installed, wrapper_named, pocl, all_tests, tmp_path
):
    if not glob_matcher(each if " " in each else f"{each} *" for each in entry.adapters)(installed(adapter)):
        pytest.skip(f"the entry is not about {installed(adapter)}")
    wrapper, control = wrapper_named(adapter), wrapper_named("c")
    timeout = SECONDS_FOR_A_HANG if entry.outcome == ["timeout"] else 60
    finding = finding_of(entry, wrapper, control, pocl, all_tests, timeout)
    if not finding.known_cause:
        pytest.skip("the entry is about another version of PoCL")

    reproduction = reproduce(finding, control, tmp_path, timeout)

    report = (tmp_path / "report.txt").read_text()
    shown = [
        (program.wrapper, outcome.shows_fault)
        for program, outcome in zip(reproduction.programs, reproduction.outcomes, strict=True)
    ]
    assert shown == [(wrapper, True)] + [(control, False)] * bool(finding.test.counterpart), report
    assert max(map(len, report.splitlines())) <= 72
    assert len(reproduction.reduced.steps) <= 20, "the test was not cut down"
