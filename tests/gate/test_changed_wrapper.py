"""A working copy of PyOpenCL is really changed, and the gate tells a known fault from a new one in the same test."""

import json
import re
import shlex
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest
from msgspec.structs import replace

from clcompat.wrappers import findings
from clcompat_reports.gate.judgement import judge
from clcompat_reports.gate.policy_choice import own_policy
from clcompat_reports.results.policy import Policy
from clcompat_reports.results.results_file import read_run

# For each finding that changed_pyopencl.py alters: one test, and the new symptom's kind.
CHANGED = {
    "slice-of-host-memory": ("SubBuffers.AnyParentCanBeCut/use_host_ptr/slice", "wrong_data"),
    "argument-names": ("Programs.WarmBuildKeepsArgumentNames/build_program", "wrong_value"),
    "svm-fill-count": ("Svm.FillStaysInsideItsSpan", "wrong_data"),
    "svm-migrate": ("Svm.MigrationReachesTheDriver", "wrong_call"),
    "copy-to-smaller-buffer": ("Transfers.CopyWithoutASizeFitsASmallerTarget", "wrong_data"),
    "context-properties": ("InfoQueries.ContextFromATypeTellsItsPlatform", "wrong_value"),
    "printf-buffer-size": ("InfoQueries.AnswerIsTheDrivers/CL_DEVICE_PRINTF_BUFFER_SIZE/default", "accepted"),
    "global-work-size": ("WorkGroupLimits.GlobalSizeQueryReachesTheDriver/default", "wrong_value"),
    "sub-device-references": ("ObjectLifetime.OperationBalancesItsReferences/create_sub_devices/default", "refused"),
    "program-inequality": ("ObjectLifetime.InequalityIsTheOppositeOfEquality/program", "refused"),
    "second-build": ("Programs.RebuildUsesTheNewOptions/default", "wrong_data"),
    "status-after-failed-build": ("Programs.StatusAfterAFailedBuildIsError/default", "wrong_value"),
    "bitonic-limit-12": ("WorkGroupLimits.OwnSortKeepsWithinLimits/group_limit_12/bitonic", "wrong_data"),
}
ALL = [f"--filter={test}" for test, _ in CHANGED.values()]
DROPS_WAIT_LIST = """
_fill = enqueue_fill_buffer
enqueue_fill_buffer = lambda *args, wait_for=None: _fill(*args)
"""


@pytest.fixture(scope="module")
def folder(working_copy):
    return working_copy.parents[2]


@pytest.fixture(scope="module")
def run_with(clcompat, working_copy, folder):
    original = working_copy.read_text()

    def run(addition, *options):
        working_copy.write_text(original + addition)
        return clcompat("run", "--wrapper=mine", "--no-rerun", *options, cwd=folder)

    return run


@pytest.fixture(scope="module")
def runs(clcompat, run_with, folder):
    """Before and after the changes. The first also gives baseline.toml."""
    before = run_with("", "--out=before", *ALL)
    assert before.returncode == 0, before.stdout + before.stderr
    assert clcompat("baseline", "before", "--out=baseline.toml", cwd=folder).returncode == 0
    assert run_with(Path(__file__).with_name("changed_pyopencl.py").read_text(), "--out=after", *ALL).returncode == 1
    return read_run(folder / "before"), read_run(folder / "after")


@pytest.mark.parametrize("baseline", ["shipped", "own"])
@pytest.mark.parametrize("name", CHANGED)
def test_another_symptom_in_the_same_test_fails_the_gate(runs, folder, name, baseline):
    (test, kind), device = CHANGED[name], "pocl"
    shipped = findings.load()
    policy = (
        own_policy([folder / "baseline.toml"], shipped)
        if baseline == "own"
        else Policy(baseline=baseline, shipped=shipped)
    )

    def alone(run):
        [counterpart] = (one.counterpart for one in run.tests if one.id == test)
        results = [one for one in run.results if one.key in ((test, "mine", device), (counterpart, "c", device))]
        return judge(
            replace(run, results=results, policy=policy, parts=[replace(run.parts[0], tests=[], counterparts=[])])
        )

    before, after = map(alone, runs)
    assert before.status == 0
    # PoCL's binaries keep the names, so here that test passes before the change.
    assert f"pyopencl/{name}" in [finding.id for finding in before.findings] or name == "argument-names"
    [new] = (finding for finding in after.findings if finding.gates)
    assert (after.status, new.verdict) == (1, "new")
    assert new.blame != "driver"
    assert new.symptoms[test, "mine", device].kind == kind


def test_diff_shows_each_as_a_change(clcompat, runs, folder):
    done = clcompat("diff", "before", "after", cwd=folder)
    assert (done.returncode, "Failed before, and fail otherwise now" in done.stdout) == (1, True)
    assert [test for test, _ in CHANGED.values() if test not in done.stdout] == []


@pytest.mark.parametrize("gate", [[], ["--baseline=baseline.toml"]], ids=["shipped", "own"])
def test_another_version_number_passes(runs, run_with, gate):
    done = run_with("\nVERSION_TEXT = __version__ = '2022.9'\n", *ALL[:3], *gate)
    assert (done.returncode, "wrapper mine 2022.9" in done.stdout) == (0, True), done.stdout
    assert "known from another version" in done.stdout


def test_a_dropped_wait_list_is_told_in_one_sentence_everywhere(clcompat, run_with, folder):
    done = run_with(DROPS_WAIT_LIST, "--device=pocl", "--filter=Events.CommandPassesOnItsWaitList/fill", "--out=fill")
    sentence = "In fill_buffer: for the wait list of clEnqueueFillBuffer, "
    sentence += "expected the 2 events that were given, got none of them"
    assert json.loads((folder / "fill/results.json").read_text())["gate"]["findings"][0]["reason"] == sentence
    assert sentence in done.stdout
    assert sentence in ElementTree.parse(folder / "fill/junit.xml").find(".//failure").get("message")
    assert sentence in (folder / "fill/summary.md").read_text().replace("\\", "")
    assert sentence in (folder / "fill/report.html").read_text()

    again = clcompat(*shlex.split(re.search("rerun: clcompat (.*)", done.stdout)[1]), cwd=folder)
    assert (again.returncode, sentence in again.stdout) == (1, True)
