"""Own checks in a toy adapter: how each ending is judged, and how they are chosen, gated and reproduced."""

import shutil
from pathlib import Path

import pytest

from clcompat_reports.results.results_file import read_run

HERE = Path(__file__).resolve().parent
ADAPTER = HERE.parents[1] / "adapters" / "pyopencl"
CONFIGURATION = """format = 1
system_drivers = false
manifests = ["toy"]
[drivers.oclgrind]
icd = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
"""


def write_toy(folder):
    toy = shutil.copytree(ADAPTER, folder / "toy", ignore=shutil.ignore_patterns("checks", "findings*"))
    shutil.copytree(HERE / "toy", toy / "checks")
    for name in "kit.py", "main.py", "program.toml":
        shutil.copy(ADAPTER / "checks" / name, toy / "checks")
    manifest = toy / "adapter.toml"
    manifest.write_text(manifest.read_text().replace('name = "pyopencl"', 'name = "toy"'))
    (folder / "clcompat.toml").write_text(CONFIGURATION)
    return folder


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return write_toy(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="module")
def results(clcompat, project):
    done = clcompat("run", "--wrapper=toy", "--suite=toy_checks", "--no-rerun", "--out=all", cwd=project)
    assert done.returncode == 1, done.stdout + done.stderr
    assert "no result for" not in done.stdout
    run = read_run(project / "all")
    assert {result.wrapper for result in run.results} == {"toy"}
    return {result.test.removeprefix("ToyChecks."): result for result in run.results}


@pytest.mark.parametrize(
    ("check", "outcome", "blame", "kind", "got"),
    [
        ("WrongData", "fail", None, "wrong_data", "9, with 1 of 3 elements wrong"),
        ("Leaks", "fail", "wrapper", "leak", "1 too few"),
        ("Warns", "fail", "wrapper", "warning", "a warning"),
        ("Raises", "fail", None, "refused", "CL_INVALID_BUFFER_SIZE"),
        ("Crashes", "crash", None, "crash", "a crash (SIGSEGV)"),
        ("SendsAnotherSize", "fail", "wrapper", "wrong_call", "64"),
        ("ReadsAstray", "fail", "wrapper", "other", "a read out of bounds"),
        ("Races", "fail", "wrapper", "other", "a data race"),
    ],
)
def test_a_fault_gives_its_symptom(results, check, outcome, blame, kind, got):
    result = results[check]

    assert (result.outcome, result.blame) == (outcome, blame)
    assert [(one.kind, one.operation, one.got) for one in result.symptoms] == [(kind, check, got)]


def test_sound_checks_pass_with_their_points_injections_and_profiles(results):
    passed = {name for name, result in results.items() if result.outcome == "pass"}

    assert passed == {"Holds/4", "Holds/64", "MeetsTheInjection", "SeesAGpu/gpu", "StaysInBounds"}
    assert (results["SeesAGpu"].lack, results["SeesAGpu/gpu"].simulated) == ("device", True)


@pytest.mark.parametrize("check", ["ComparesNothing", "IsNotWritten"])
def test_a_check_that_judges_nothing_is_no_pass(results, check):
    assert results[check].outcome == "error"


def test_thorough_adds_points_and_shards_of_it_merge(clcompat, project):
    for shard in "12":
        options = ["--filter=ToyChecks.Holds", "--filter=Transfers.ReadGivesItsSpan", f"--shard={shard}/2"]
        assert clcompat("run", "--wrapper=toy", "--thorough", *options, f"--out={shard}", cwd=project).returncode == 0

    assert clcompat("report", "1", "2", "--out=merged", cwd=project).returncode == 0
    assert "ToyChecks.Holds/4096" in {result.test for result in read_run(project / "merged").results}


def test_a_baseline_excuses_a_checks_own_symptom_alone(clcompat, project):
    run = ["run", "--wrapper=toy", "--filter=ToyChecks.WrongData", "--no-rerun", "--out=one"]
    assert clcompat(*run, cwd=project).returncode == 1
    assert clcompat("baseline", "one", "--out=own.toml", cwd=project).returncode == 0

    statuses = [clcompat(*run, "--baseline=own.toml", cwd=project, env={"THIRD": each}).returncode for each in "98"]

    assert statuses == [0, 1]


@pytest.mark.parametrize("check", ["WrongData", "Leaks", "Warns", "Raises", "Crashes", "Races"])
def test_the_reproducer_holds_one_check_and_shows_its_fault(clcompat, project, check):
    done = clcompat("repro", f"ToyChecks.{check}", "--wrapper=toy", "--out", check, cwd=project)

    assert done.returncode == 0, done.stdout + done.stderr
    source = (project / check / "examples.py").read_text()
    assert ("def _buffer" in source, "def holds" in source) == (True, False)


@pytest.mark.parametrize(("line", "outcome"), [("uncached = true", "pass"), ("", "fail")])
def test_a_list_may_ask_for_the_wrappers_caches_to_be_off(clcompat, tmp_path, line, outcome):
    listing = write_toy(tmp_path) / "toy" / "checks" / "examples.toml"
    listing.write_text(f'format = 1\nsuite = "ToyChecks"\n{line}\n[checks]\nFindsTheCacheOff = {{}}\n')

    clcompat("run", "--wrapper=toy", "--suite=toy_checks", "--no-rerun", "--out=out", cwd=tmp_path)

    assert [result.outcome for result in read_run(tmp_path / "out").results] == [outcome]


def test_checks_of_another_wrapper_are_refused(clcompat, project):
    for command in ["run", "--suite=toy_checks"], ["repro", "ToyChecks.Leaks"]:
        done = clcompat(*command, "--wrapper=pyopencl", cwd=project)

        assert (done.returncode, "only for toy" in done.stderr) == (2, True)


def test_checks_that_do_not_build_are_errors_and_the_cases_still_run(clcompat, tmp_path):
    program = write_toy(tmp_path) / "toy" / "checks" / "program.toml"
    program.write_text(program.read_text() + 'build = [["sh", "-c", "echo error: no such template; exit 1"]]\n')

    done = clcompat("run", "--wrapper=toy", "--filter=*.Holds/4", "--filter=*.ReadGivesItsSpan", cwd=tmp_path)

    ran = read_run(tmp_path / "clcompat-out").results
    assert (done.returncode, "no such template" in done.stdout) == (1, True)
    assert {(one.suite, one.outcome) for one in ran if one.outcome != "skip"} == {
        ("toy_checks", "error"),
        ("transfers", "pass"),
    }


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ('New = { rule = "wrapper.as-documnted" }', "wrapper.as-documented"),
        ('New = { profiles = ["GPU"] }', "'gpu'"),
        ('New = { needs = ["double"] }', "checks.New.needs[0]"),
        ('New = { points = ["a b"] }', "checks.New.points[0]"),
        ('New = { points = ["1"], thorough = ["1"] }', "two checks have the id ToyChecks.New/1"),
        ('New = { point = ["1"] }', "'points'"),
        ('New = { inject = [{ call = "clNothing", status = -5 }] }', "clNothing"),
    ],
)
def test_a_mistake_in_a_list_is_named(clcompat, tmp_path, entry, complaint):
    listing = write_toy(tmp_path) / "toy" / "checks" / "examples.toml"
    listing.write_text(f"{listing.read_text()}{entry}\n")

    done = clcompat("list", cwd=tmp_path)

    assert (done.returncode, "examples.toml" in done.stderr, complaint in done.stderr) == (2, True, True), done.stderr
