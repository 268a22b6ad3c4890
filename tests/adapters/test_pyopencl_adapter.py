"""The PyOpenCL adapter keeps the wrapper's failures apart from its own errors."""

import json
import os
import subprocess
from pathlib import Path

import pytest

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
