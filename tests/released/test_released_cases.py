"""The cases in cases.cpp, which use the API of commit 8f0c144, keep their outcomes and their own words."""

import json

import pytest

# Each test's outcome, and words that its message must hold.
EXPECTED = {
    "Holds.Matchers": ["pass"],
    "Holds.Comparisons": ["pass"],
    "Holds.Balance": ["pass"],
    "Holds.Injection": ["pass"],
    "Breaks.OwnMatcher": ["fail", "CL_INVALID_BUFFER_SIZE"],
    "Breaks.Bytes": ["fail", "11", "22"],
    "Breaks.GoogleMatcher": ["fail", "apple", "pear"],
    "Breaks.Equality": ["fail", "4711", "the first remark", "the second remark"],
    "Breaks.Assertion": ["fail", "the end"],
    "Breaks.Fail": ["fail", "the case goes on", "the end"],
    "Breaks.Cause": ["fail"],
    "Breaks.Problems": ["fail", "no problem at all", "the first problem", "the second problem"],
    "Breaks.Balance": ["fail", "no buffer is kept", "clCreateBuffer"],
    "Breaks.Operation": ["fail", "CL_INVALID_BUFFER_SIZE"],
    "Other.Skip": ["skip", "our own reason"],
    "Other.Even/four": ["pass"],
    "Other.Even/five": ["fail"],
}


@pytest.fixture(scope="module")
def out(clcompat, home, tmp_path_factory):
    """The reports of a run in which these cases stand in for the suites."""
    folder = tmp_path_factory.mktemp("home")
    for name in ("clcompat-adapter-c", "clcompat-relay", "libclcompat-layer.so", "profiles"):
        (folder / name).symlink_to(home / name)
    (folder / "clcompat-suites").symlink_to(home / "clcompat-released-cases")
    words = ["run", "--wrapper=c", "--device=pocl", "--no-baseline", "--no-rerun", "--out=out"]
    done = clcompat(*words, cwd=folder, env={"CLCOMPAT_HOME": folder})
    assert done.returncode == 1, done.stdout + done.stderr
    return folder / "out"


@pytest.fixture(scope="module")
def results(out):
    return {result["test"]: result for result in json.loads((out / "results.json").read_text())["results"]}


def test_every_case_ran(results):
    assert results.keys() == EXPECTED.keys()


@pytest.mark.parametrize("test", EXPECTED)
def test_outcome_and_message(results, test):
    outcome, *phrases = EXPECTED[test]
    assert results[test]["outcome"] == outcome
    assert [phrase for phrase in phrases if phrase not in results[test]["message"]] == []
    assert "never reached" not in results[test]["message"]


def test_a_named_cause_reaches_the_report(out):
    assert "our own cause" in (out / "report.html").read_text()
