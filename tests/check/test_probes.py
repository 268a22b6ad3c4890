"""A probe or a query is blamed only for what it can explain."""

import json
from pathlib import Path

import pytest

CONTEXT = "clCreateContextFromType"


@pytest.fixture(scope="module")
def program(compiled):
    return compiled(Path(__file__).with_name("probing.c"))


@pytest.fixture(scope="module")
def checked(command, program, tmp_path_factory):
    outcome = tmp_path_factory.mktemp("out") / "outcome.json"

    def check(choice, *flags):
        status = command("check", "--json", outcome, *flags, "--", program, choice).returncode
        return status, json.loads(outcome.read_text())["remarks"]

    return check


@pytest.mark.parametrize(
    ("choice", "flags", "status", "expected"),
    [
        ("falls_back", ["--strict"], 0, []),  # PoCL returns a context with its error, which is no leak.
        ("falls_back", ["--thorough", "--fail-on", "references"], 0, [(CONTEXT, False, 2)]),
        ("gives_up", ["--thorough"], 1, [(CONTEXT, False, 1), (CONTEXT, True, 1)]),
        ("stumbles", ["--thorough"], 1, [(CONTEXT, False, 1), (CONTEXT, True, 1), ("clCreateBuffer", True, 1)]),
    ],
)
def test_each_failed_context_is_either_blamed_or_forgiven(checked, choice, flags, status, expected):
    got, remarks = checked(choice, *flags)
    assert [(remark["function"], remark["serious"], remark["times"]) for remark in remarks] == expected
    assert got == status


def test_a_survived_context_fails_a_thorough_and_strict_check_which_says_why(command, program):
    result = command("check", "--thorough", "--strict", "--", program, "falls_back")
    assert result.returncode == 1
    assert f"Problem: {CONTEXT} failed with CL_DEVICE_NOT_FOUND (-1)" in result.said
    assert result.said.endswith("1 problem. That includes 1 note, because of --strict.")


def test_a_half_written_variable_is_told_after_the_size_that_it_may_explain(checked):
    _, (remark,) = checked("wide")
    own, _, hint = remark["cause"].partition(" Call 5 read CL_DEVICE_MAX_COMPUTE_UNITS, ")
    assert ("17,592,186,044," in own, hint) == (True, "a cl_uint, into 8 bytes, and left 4 as they were.")


@pytest.mark.parametrize("choice", ["wide_told", "wide_unused"])
def test_a_wide_variable_is_not_told_where_it_explains_nothing(checked, choice):
    _, (remark,) = checked(choice)
    assert (remark["function"], "cl_uint" in remark["text"]) == ("clCreateBuffer", False)


def test_an_injected_failure_gets_no_hint(checked, tmp_path):
    injections = tmp_path / "injections.json"
    injections.write_text(json.dumps({"format": 1, "inject": [{"call": "clCreateBuffer", "status": -61}]}))
    _, (remark,) = checked("wide", "--inject", injections)
    assert remark["cause"] == "The failure was injected."
