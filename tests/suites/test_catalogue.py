"""The list of tests agrees with the rules, the baseline and the docs."""

import subprocess
import tomllib
from pathlib import Path

import pytest

from clcompat import rules, suites
from clcompat.configuration import Configuration
from clcompat.running import quick
from clcompat.wrappers import catalog, findings
from clcompat_reports.gate import scopes
from clcompat_reports.results.model import case_of

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def tests():
    return suites.list_tests(catalog.load(Configuration()).values())


def test_every_test_cites_rules_that_exist(tests):
    assert [test.id for test in tests if not test.rules] == []
    assert {rule for test in tests for rule in test.rules} - set(rules.load()) == set()


def test_every_rule_has_a_case_or_a_reason_but_not_both(tests):
    cited = {rule for test in tests for rule in test.rules}
    assert [name for name, rule in rules.load().items() if (name in cited) == bool(rule.unreachable)] == []


def test_every_counterpart_is_a_test(tests):
    assert {test.counterpart for test in tests} - {test.id for test in tests} == {None}


def test_every_pattern_of_the_shipped_baseline_names_a_test(tests):
    ids = scopes.Tests(test.id for test in tests)
    patterns = {pattern for record in findings.load() for pattern in record.tests}
    assert patterns
    assert [pattern for pattern in patterns if not ids.matching([pattern])] == []


def test_the_quick_lists_name_tests_and_hold_the_catcher_of_each_seeded_fault(tests):
    catchers = tomllib.loads((ROOT / "tests" / "seeded" / "caught_by.toml").read_text())["faults"].values()
    names = {name for test in tests for name in (test.id, case_of(test.id))}

    for wrapper in catalog.load(Configuration()).values():
        assert set(catchers) <= quick.listed_for(wrapper) <= names, "run ci/choose_quick.py"


def test_the_quick_run_of_a_slow_wrapper_has_the_cheap_sweeps_whole(tests):
    wrappers = catalog.load(Configuration())
    sweep = {test.id for test in tests if case_of(test.id) == "Events.CommandPassesOnItsWaitList"}

    wanted = quick.narrowed(tests, [wrappers["pyopencl"], wrappers["boost-compute"]], wrappers.values())

    assert len(sweep) > 10
    assert [sweep - ids for ids in wanted.values()] == [set(), set()]


def test_no_wrapper_is_named_in_the_suites_or_the_harness():
    found = subprocess.run(
        ["git", "grep", "-ilE", r"pyopencl|clhpp|boost.compute|opencl3\b|\bjocl\b", "suites", "harness", "kernels"],
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (found.returncode, found.stdout) == (1, "")
