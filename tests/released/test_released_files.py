"""Files that commit 8f0c144 wrote open whole in today's commands. Nothing here may import clcompat."""

import gzip
import json
import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import jsonschema
import pytest
from junitparser import JUnitXml

ROOT = Path(__file__).resolve().parents[2]
ON_POCL = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd"}
SLICE = "SubBuffers.AnyParentCanBeCut/use_host_ptr/slice"
UNMAP = "ErrorMapping.FailureOfEachCallArrives/map_buffer/default"
LANGUAGE = "BuildOptions.DefaultLanguageIsTheHighest1x/default"
OWN_REASON = "Our slices keep the host-pointer flags"
OWN_COMMENT = "# Drop this entry once slices clear the flags."


@pytest.fixture
def stored(tmp_path):
    """A copy of the stored files. Those that were gzipped only for keeping are unpacked."""
    folder = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "stored")
    for path in set(folder.rglob("*.gz")) - set(folder.glob("*.json.gz")):
        path.with_suffix("").write_bytes(gzip.decompress(path.read_bytes()))
        path.unlink()
    return folder


@pytest.fixture
def command(clcompat, stored):
    """Runs clcompat among the stored files, checks its exit status, and returns all that it said, on one line."""

    def run(*words, status=0, env=None):
        done = clcompat(*words, cwd=stored, env=env)
        assert done.returncode == status, done.stdout + done.stderr
        return " ".join((done.stdout + done.stderr).split())

    return run


def load(path):
    data = path.read_bytes()
    return json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)


def facts(results, keys=("suite", "outcome", "blame", "message", "calls", "lack", "simulated", "seconds")):
    return {(one["test"], one["wrapper"], one["device"]): [one.get(key) or None for key in keys] for one in results}


def with_outcome(stored, test, outcome):
    """The whole run, had PyOpenCL on PoCL given this outcome."""
    run = load(stored / "whole.json.gz")
    (result,) = (
        one for one in run["results"] if (one["test"], one["wrapper"], one["device"]) == (test, "pyopencl", "pocl")
    )
    result["outcome"] = outcome
    (stored / "changed.json").write_text(json.dumps(run))
    return "changed.json"


@pytest.mark.parametrize("name", ["whole.json.gz", "own-baseline.json.gz"])
def test_results_keep_their_facts_and_their_verdict(command, stored, name):
    command("report", name, "--out", "out")
    old, new = load(stored / name), load(stored / "out" / "results.json")

    assert facts(new["results"]) == facts(old["results"])
    assert Counter(one["outcome"] for one in new["results"]) == {"pass": 53, "fail": 5, "crash": 4, "skip": 46}
    assert new["complete"]
    for key, fields in {
        "parts": ("date", "system", "clcompat", "wrappers", "devices", "seconds"),
        "devices": ("id", "name", "platform", "driver", "driver_version", "opencl_version", "capabilities"),
        "wrappers": ("id", "adapter", "version", "control"),
        "cells": ("wrapper", "device", "loader", "layer"),
        "tests": ("id", "suite", "rules", "counterpart"),
    }.items():
        before, after = ([[one.get(field) for field in fields] for one in run[key]] for run in (old, new))
        assert after == before
    # What today's clcompat makes of them opens again.
    command("report", "out", "--out", "again")
    assert facts(load(stored / "again" / "results.json")["results"]) == facts(old["results"])


def test_results_render_with_their_own_reasons(command, stored):
    command("report", "own-baseline.json.gz", "--out", "out")
    cases = [case for suite in JUnitXml.fromfile(str(stored / "out" / "junit.xml")) for case in suite]

    assert any(SLICE.partition(".")[2] in case.name for case in cases)
    assert all(case.is_passed or case.is_skipped for case in cases)
    for name in ("summary.md", "report.html"):
        text = (stored / "out" / name).read_text()
        assert OWN_REASON in text
        assert "2022.3.1" in text


def test_results_fail_the_gate_without_a_baseline(command):
    said = command("report", "whole.json.gz", "--no-baseline", "--out", "out", status=1)
    for case in ("SubBuffers.AnyParentCanBeCut", UNMAP, LANGUAGE, "KernelArguments.BadArgumentIsRefused"):
        assert case in said


def test_shards_merge_into_the_whole_run(command, stored):
    command("report", "shard-2.json.gz", "shard-1.json.gz", "--out", "out")
    merged, whole = load(stored / "out" / "results.json"), load(stored / "whole.json.gz")

    assert facts(merged["results"], ["outcome", "blame"]) == facts(whole["results"], ["outcome", "blame"])
    assert "2/2" in command("report", "shard-1.json.gz", "--out", "half", status=1)


def test_a_journal_gives_what_had_finished(command, stored):
    lines = map(json.loads, (stored / "killed" / "journal.jsonl").read_text().splitlines())
    finished = facts([line["result"] for line in lines if "result" in line], ["outcome", "message", "calls"])

    assert "incomplete" in command("report", "killed", "--out", "killed", status=1).lower()
    run = load(stored / "killed" / "results.json")
    assert (len(finished), run["complete"]) == (78, False)
    assert facts(run["results"], ["outcome", "message", "calls"]) == finished


def test_results_compare(command, stored):
    command("diff", "whole.json.gz", "own-baseline.json.gz")
    assert LANGUAGE in command("diff", "whole.json.gz", "--devices", "oclgrind", "pocl", status=1)
    assert SLICE in command("diff", with_outcome(stored, SLICE, "pass"), "whole.json.gz", status=1)


def test_the_baseline_accepts_its_run(command, stored):
    command("report", "whole.json.gz", "--baseline", "baseline.toml", "--out", "out")
    assert OWN_REASON in (stored / "out" / "summary.md").read_text()


@pytest.mark.parametrize(
    ("test", "outcome"),
    [
        ("SubBuffers.WriteShowsThroughParent/slice", "fail"),
        ("SubBuffers.WriteShowsThroughParent/slice", "skip"),
        (SLICE, "crash"),
        (SLICE, "pass"),
    ],
    ids=["new failure", "new skip", "worse outcome", "stale entry"],
)
def test_the_baseline_refuses_a_change(command, stored, test, outcome):
    changed = with_outcome(stored, test, outcome)
    assert test in command("report", changed, "--baseline", "baseline.toml", "--out", "out", status=1)


def test_the_baseline_and_the_configuration_serve_a_run_of_today(command, stored):
    run = ["run", "--config=drivers.toml", "--wrapper=pyopencl", "--baseline=baseline.toml", "--out=out"]
    command(*run, *(f"--filter={test}" for test in (SLICE, UNMAP, LANGUAGE)))
    today = facts(load(stored / "out" / "results.json")["results"], ["outcome"])

    assert {device for _, _, device in today} == {"pocl", "oclgrind"}
    assert [today[test, "pyopencl", "pocl"] for test in (SLICE, UNMAP, LANGUAGE)] == [["fail"], ["crash"], ["fail"]]
    assert OWN_REASON in (stored / "out" / "summary.md").read_text()


def test_the_baseline_misses_a_driver_that_it_covers(command):
    run = ["run", "--wrapper=pyopencl", "--baseline=baseline.toml", "--out=out", f"--filter={SLICE}"]
    assert "oclgrind" in command(*run, status=1, env=ON_POCL)


def test_an_update_of_the_baseline_keeps_the_users_words(command, stored):
    mended = with_outcome(stored, UNMAP, "pass")
    command("report", mended, "--baseline", "baseline.toml", "--out", "out", status=1)
    command("baseline", mended, "--out", "baseline.toml")
    text = (stored / "baseline.toml").read_text()

    assert OWN_COMMENT in text
    assert OWN_REASON in text
    command("report", mended, "--baseline", "baseline.toml", "--out", "out")


def test_the_starter_adapter_keeps_to_the_protocol_and_passes_tests(command, stored):
    chosen = ["--config=drivers.toml", "--device=pocl", "--filter=ErrorMapping.BadBufferIsReported/size_zero"]
    assert "starter keeps to the protocol" in command("check-adapter", "starter", *chosen)
    command("run", "--manifest=starter/adapter.toml", "--wrapper=starter", "--no-baseline", "--out=out", *chosen)
    results = load(stored / "out" / "results.json")["results"]
    assert [one["outcome"] for one in results if one["wrapper"] == "starter"] == ["pass"]


@pytest.fixture
def transcript(stored):
    greeting, *messages = map(json.loads, (stored / "protocol.jsonl").read_text().splitlines())
    return greeting, messages[::2], messages[1::2]


def test_the_transcript_fits_the_schema(transcript):
    definitions = load(ROOT / "harness" / "protocol" / "schema.json")["$defs"]
    greeting, requests, replies = transcript
    for kind, messages in ("greeting", [greeting]), ("request", requests), ("reply", replies):
        validator = jsonschema.Draft202012Validator({"$ref": f"#/$defs/{kind}", "$defs": definitions})
        assert [error.message for message in messages for error in validator.iter_errors(message)] == []


def test_the_control_gives_the_transcripts_replies(home, transcript, tmp_path):
    old_greeting, requests, old_replies = transcript
    (tmp_path / "requests").write_text("".join(json.dumps(request) + "\n" for request in requests))
    pipes = {"CLCOMPAT_REQUESTS": "requests", "CLCOMPAT_REPLIES": "replies", "XDG_CACHE_HOME": str(tmp_path)}
    subprocess.run(
        [home / "clcompat-adapter-c"], cwd=tmp_path, env=os.environ | ON_POCL | pipes, timeout=120, check=True
    )
    greeting, *replies = map(json.loads, (tmp_path / "replies").read_text().splitlines())

    for operation, forms in old_greeting["operations"].items():
        assert set(forms) <= set(greeting["operations"][operation])
    for request, old, new in zip(requests, old_replies, replies, strict=True):
        if request["op"] != "list_devices":  # The device is named after the processor.
            assert {key: new.get(key) for key in old} == old


def test_the_profile_poses(command):
    script = "import pyopencl as cl; d = cl.get_platforms()[0].get_devices()[0]; "
    script += "print(d.type, d.max_work_group_size, d.max_work_item_sizes, d.local_mem_size, d.max_mem_alloc_size)"
    said = command("check", "--profile=profile.json", "--", "/usr/bin/python3", "-c", script, env=ON_POCL)
    assert "4 64 [64, 64, 16] 32768 67108864" in said


def test_the_injections_apply(command, stored):
    subprocess.run(["cc", "-w", "repro.c", "-o", "repro", "-lOpenCL"], cwd=stored, check=True)
    said = command("check", "--inject=inject.json", "--fail-on=program", "--", "./repro", env=ON_POCL)
    assert "got: CL_OUT_OF_HOST_MEMORY (-6)" in said


def leaving(trace):
    """A shell command that leaves a stored trace where the layer would have written it."""
    return f'cp {trace}/* "$CLCOMPAT_TRACE"'


def test_a_trace_is_diagnosed(command):
    said = command("check", "--", "sh", "-c", leaving("trace-wrong"), status=1)
    for words in ("21 OpenCL calls", "CL_INVALID_ARG_SIZE", "int factor", "CL_INVALID_KERNEL_ARGS"):
        assert words in said


def test_a_trace_keeps_its_data(command, stored):
    command("check", "--out=out", "--", "sh", "-c", leaving("trace-right"))
    subprocess.run(["cc", "-w", "replay.c", "-o", "replay", "-lOpenCL"], cwd=stored / "out", check=True)
    assert (stored / "out" / "replay.data").read_bytes().count(bytes([7, 0, 0, 0])) == 125
    command("compare", leaving("trace-right"), "cd out && ./replay", env=ON_POCL)
