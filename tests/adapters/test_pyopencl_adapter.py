"""The PyOpenCL adapter keeps the wrapper's failures apart from its own errors."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from clcompat import configuration, suites
from clcompat.devices import discovery
from clcompat.wrappers import catalog

MAIN = Path(__file__).resolve().parents[2] / "adapters" / "pyopencl" / "pyopencl_main.py"
SET_UP = [
    {"op": "open_platform", "id": 1, "index": 0},
    {"op": "open_device", "id": 2, "platform": 1, "index": 0},
    {"op": "create_context", "id": 3, "platform": 1, "devices": [2]},
]


@pytest.fixture
def replies_to(tmp_path):
    def run(*requests):
        lines = [json.dumps({"form": "default", **request}) for request in [*SET_UP, *requests]]
        (tmp_path / "requests").write_text("\n".join(lines))
        environment = {
            "OCL_ICD_VENDORS": "pocl.icd",
            "CLCOMPAT_REQUESTS": "requests",
            "CLCOMPAT_REPLIES": "replies",
            "XDG_CACHE_HOME": str(tmp_path),
            "TMPDIR": str(tmp_path),
        }
        command = ["/usr/bin/python3", "-B", MAIN]
        subprocess.run(command, cwd=tmp_path, env=os.environ | environment, check=True, timeout=120)
        return [json.loads(line) for line in (tmp_path / "replies").read_text().splitlines()[-len(requests) :]]

    return run


def test_any_exception_of_the_wrapper_is_a_failure(replies_to):
    refused, _, mistyped = replies_to(
        {"op": "create_buffer", "id": 4, "context": 3, "flags": 1, "size": 0},
        {"op": "create_program", "id": 5, "context": 3, "source": "kernel void k() {}"},
        {"op": "build_program", "form": "wrong_type", "program": 5, "options": []},
    )
    assert (refused["failure"]["type"], refused["failure"]["code"]) == ("LogicError", -61)
    assert "code" not in mistyped["failure"]


def test_a_senseless_request_is_an_error(replies_to):
    replies = replies_to({"op": "finish", "queue": 99}, {"op": "create_buffer", "context": 3}, {"op": "dance"})
    assert [list(reply) for reply in replies] == [["error"]] * 3


def test_a_traceback_keeps_no_object_alive(replies_to):
    count = {
        "op": "get_info",
        "object": 3,
        "function": "clGetContextInfo",
        "name": "CL_CONTEXT_REFERENCE_COUNT",
        "code": 0x1080,
        "type": "uint",
    }
    before, failed, after = replies_to(
        count, {"op": "create_built_program", "id": 4, "context": 3, "source": "nonsense", "options": []}, count
    )
    assert failed["failure"]["code"] == -11
    assert after == before


def test_the_kernels_of_arrays_go_through_the_cache(replies_to, tmp_path):
    _, _, filled = replies_to(
        {"op": "create_queue", "id": 4, "context": 3, "device": 2, "properties": 0},
        {"op": "create_buffer", "id": 5, "context": 3, "flags": 1, "size": 16},
        {"op": "fill_buffer", "form": "range", "queue": 4, "buffer": 5, "pattern": "07000000", "offset": 0, "size": 16},
    )
    assert "value" in filled
    assert list(tmp_path.glob("pyopencl/*/*/binary"))


def test_a_mapping_is_reported_as_long_as_the_wrapper_made_it(replies_to):
    *_, mapped = replies_to(
        {"op": "create_queue", "id": 4, "context": 3, "device": 2, "properties": 0},
        {"op": "svm_alloc", "id": 5, "context": 3, "flags": 1, "size": 256, "alignment": 0},
        {"op": "svm_map", "id": 6, "queue": 4, "svm": 5, "flags": 1, "offset": 0, "size": 64},
    )
    # PyOpenCL 2022.3 ignores the size.
    assert len(bytes.fromhex(mapped["value"])) == 256


def test_the_host_pointer_is_asked_for(replies_to):
    use_host_ptr = 8
    query = {"function": "clGetMemObjectInfo", "name": "CL_MEM_HOST_PTR", "code": 0x1103, "type": "pointer"}
    _, _, whole, part = replies_to(
        {"op": "create_buffer", "id": 4, "context": 3, "flags": use_host_ptr, "size": 256, "data": "00" * 256},
        {"op": "create_sub_buffer", "id": 5, "buffer": 4, "origin": 128, "size": 128},
        {"op": "get_info", "object": 4, **query},
        {"op": "get_info", "form": "named", "object": 5, **query},
    )
    assert part["value"] - whole["value"] == 128


def test_its_cache_is_off_only_for_the_cases_about_its_own_kernels():
    configured = configuration.load(configuration.Sources())
    pyopencl, pocl = catalog.load(configured)["pyopencl"], discovery.choose(configured, ["pocl"])[0][0]
    tests = ["DemoCorrectness.OwnReduce/100", "Programs.RebuildUsesTheNewOptions/default"]

    with suites.SuitesProcess(pyopencl, pocl, tests, flags=["--steps"]) as process:
        steps = [json.dumps(event["steps"]) for event in process.events() if event["event"] == "result"]

    assert all("clBuildProgram" in each for each in steps)
    assert ["pyopencl_defeat_cache" in each for each in steps] == [False, True]
