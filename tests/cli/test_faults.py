"""Faulty adapters and signals, with the real suites on PoCL."""

import signal
import subprocess
import sys

import pytest
from cli_support import FAKES, eventually, outcomes, processes_marked, read_results, write_manifest
from junitparser import JUnitXml

RUN = ["run", "--wrapper", "faulty", "--device", "pocl", "--jobs", "1", "--no-baseline", "--out", "out"]
RUN += [
    f"--filter=SubBuffers.{case}/default"
    for case in ("WriteShowsThroughParent", "ParentsLaterWriteShowsThrough", "MayCoverTheWholeParent")
]


@pytest.fixture
def faulty(home, tmp_path):
    def options(fault):
        script = [sys.executable, "-IS", FAKES / "faulty_adapter.py"]
        manifest = write_manifest(tmp_path, "faulty", [*script, home / "clcompat-adapter-c", tmp_path, fault])
        return [*RUN, f"--manifest={manifest}"]

    return options


@pytest.mark.parametrize(
    ("fault", "outcome"),
    [
        ("segfault", "crash"),
        ("abort", "crash"),
        ("exit", "crash"),
        ("hang", "timeout"),
        ("flood-output", "crash"),
        # A broken protocol is the fault of the adapter, which is ours, and not of the wrapper.
        ("flood-replies", "error"),
        ("garbage", "error"),
    ],
)
def test_a_faulty_adapter_costs_one_case(clcompat, faulty, tmp_path, fault, outcome):
    timeout = 2 if outcome == "timeout" else 60
    done = clcompat(*faulty(fault), "--no-rerun", "--timeout", timeout, cwd=tmp_path, env={"TEST_MARK": tmp_path})

    assert done.returncode == 1
    assert list(outcomes(read_results(tmp_path / "out"), "faulty").values()) == [outcome, "pass", "pass"]
    assert len(str(read_results(tmp_path / "out")["results"])) < 20_000
    assert eventually(lambda: processes_marked(tmp_path) == [], 5), processes_marked(tmp_path)


@pytest.mark.parametrize(
    ("command", "says"),
    [(["/no/such/adapter"], "No such file"), (["sh", "-c", "echo lacks a library >&2; exit 1"], "lacks a library")],
)
def test_an_adapter_that_cannot_start_gives_one_message(clcompat, tmp_path, command, says):
    manifest = write_manifest(tmp_path, "faulty", command)
    done = clcompat(*RUN, "--jobs", 2, "--manifest", manifest, cwd=tmp_path)

    run = read_results(tmp_path / "out")
    assert done.returncode == 1
    assert (done.stdout + done.stderr).count(says) == 1
    assert (len(outcomes(run, "c")), outcomes(run, "faulty")) == (3, {})


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_a_signal_leaves_what_finished(clcompat, clcompat_environment, faulty, tmp_path, number):
    (scratch := tmp_path / "scratch").mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "clcompat", *faulty("hang")],
        cwd=tmp_path,
        env=clcompat_environment | {"TEST_MARK": str(tmp_path), "TMPDIR": str(scratch)},
        stdout=subprocess.PIPE,
        text=True,
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert eventually((tmp_path / "struck").exists)
        process.send_signal(number)
        summary, _ = process.communicate(timeout=30)

    if number == signal.SIGKILL:
        summary = clcompat("report", "out", "--out", "out", cwd=tmp_path).stdout
    else:
        assert (process.returncode, list(scratch.iterdir())) == (1, [])
    run = read_results(tmp_path / "out")
    assert not run["complete"]
    assert (list(outcomes(run, "c").values()), outcomes(run, "faulty")) == (["pass"] * 3, {})
    assert "incomplete" in summary
    assert "incomplete" in (tmp_path / "out" / "report.html").read_text().lower()
    assert JUnitXml.fromfile(str(tmp_path / "out" / "junit.xml")).tests >= 3
    assert eventually(lambda: processes_marked(tmp_path) == [], 5), processes_marked(tmp_path)
