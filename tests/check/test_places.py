"""A problem names the user's own line past the wrapper's frames, its test, and any recorded finding that it is."""

import json
import re
import subprocess
import sys

import pytest

from clcompat.trace.wrapper_signs import captures
from clcompat.wrappers import findings

PYTHON = "/usr/bin/python3"
START = "import numpy, pyopencl as cl, pyopencl.array\ncontext = cl.create_some_context(False)\n"


def test_python_past_the_wrapper_with_the_recorded_finding(command, tmp_path):
    script = "queue = cl.CommandQueue(context)\ndef clear(data):\n    cl.enqueue_fill_buffer(queue, data, b'0', 0, 8)\n"
    (tmp_path / "mine é.py").write_text(START + script + "clear(cl.Buffer(context, 0, 8))\n")
    said = command("check", "--profile", "opencl-1.1", "--", PYTHON, "mine é.py", cwd=tmp_path).said
    assert "At mine é.py:5: cl.enqueue_fill_buffer(queue, data, b'0', 0, 8) Called from mine é.py:6: clear(" in said
    assert "This matches pyopencl/fill-on-opencl-11, a recorded fault of PyOpenCL" in said
    assert "Way round: " in said


@pytest.mark.parametrize(("cut", "known"), [("data[:64]", True), ("data.get_sub_region(0, 64, 16)", False)])
def test_a_users_own_mistake_is_not_put_on_the_wrapper(command, tmp_path, cut, known):
    (tmp_path / "mine.py").write_text(f"{START}data = cl.Buffer(context, cl.mem_flags.ALLOC_HOST_PTR, 256)\n{cut}\n")
    said = command("check", "--", PYTHON, "mine.py", cwd=tmp_path).said
    assert "At mine.py:4" in said
    assert ("pyopencl/slice-of-host-memory" in said) == known


def test_a_repeated_failure_names_each_of_its_tests(command, tmp_path):
    body = "    try:\n        cl.Buffer(context, 0, 0)\n    except cl.Error:\n        pass\n"
    names = "".join(f"os.environ['PYTEST_CURRENT_TEST'] = 't.py::{name} (call)'\nempty()\n" for name in "ab")
    (tmp_path / "t.py").write_text(f"import os\n{START}def empty():\n{body}{names}")
    result = command("check", "--json", "outcome.json", "--", PYTHON, "t.py", cwd=tmp_path)
    (remark,) = json.loads((tmp_path / "outcome.json").read_text())["remarks"]
    assert (remark["where"], remark["tests"]) == ("t.py:6", ["t.py::a (call)", "t.py::b (call)"])
    assert (remark["handled"], remark["status"], result.stderr) == (True, "CL_INVALID_BUFFER_SIZE", "")


def test_a_thorough_check_follows_every_command_and_can_leave_caches_on(command):
    script = START + "queue = cl.CommandQueue(context)\nfor _ in range(20001): cl.enqueue_barrier(queue)\n"
    words = ["--", PYTHON, "-c", script + "import os; print(os.environ.get('PYOPENCL_NO_CACHE'))"]
    usual, thorough = command("check", *words), command("check", "--thorough", "--keep-caches", *words)
    assert (usual.stdout, "Not checked: The order and data of commands after" in usual.said) == ("1\n", True)
    assert (thorough.stdout, "Not checked" in thorough.said) == ("None\n", False)


@pytest.mark.parametrize("mode", [["--memory"], ["--out", "bug"]], ids=["memory", "out"])
def test_caches_are_off_unless_they_are_kept(command, mistakes, tmp_path, mode):
    words = [*mode, "--fail-on", "program", "--", "sh", "-c", f"echo ${{PYOPENCL_NO_CACHE-on}}; {mistakes} no_gpu"]
    said = [command("check", *flags, *words, cwd=tmp_path).stdout for flags in ([], ["--keep-caches"])]
    assert said == ["1\n", "on\n"]
    if "--out" in mode:
        assert "clcompat check --keep-caches -- sh" in (tmp_path / "bug" / "report.md").read_text()


CPP = """#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
int main() {
  cl::Program program("kernel void k() {}", true);
}
"""
RUST = """#[link(name = "OpenCL")]
extern "C" { fn clGetPlatformIDs(room: u32, found: *mut usize, n: *mut u32) -> i32; fn clFinish(queue: usize) -> i32; }
fn main() {
    let mut platform = 0;
    unsafe { clGetPlatformIDs(1, &mut platform, std::ptr::null_mut()) };
    Some(0).map(|queue| unsafe { clFinish(queue) });
}
"""
C = '#include "CL/cl.h"\nint main(void) {\n  cl_uint n;\n  clGetPlatformIDs(0, 0, &n);\n  return !clFinish(0);\n}\n'


@pytest.mark.parametrize(
    ("name", "source", "build", "expected"),
    [
        ("a.cpp", CPP, "c++ -g a.cpp -lOpenCL -o a", ["At a.cpp:4: cl::Program", "matches clhpp/default-language"]),
        ("a.rs", RUST, "rustc -g a.rs", ["At a.rs:6: Some(0)"]),
        ("a.c", C, "cc -g -O2 -no-pie a.c -lOpenCL -o a", ["At a.c:5: return"]),
        ("a.c", C, "cc a.c -lOpenCL -o a", ["No line of the program is known"]),
    ],
    ids=["c++", "rust", "optimised c", "no debug information"],
)
def test_compiled_languages(command, tmp_path, name, source, build, expected):
    (tmp_path / name).write_text(source)
    subprocess.run(build.split(), cwd=tmp_path, check=True, stderr=sys.stdout)
    said = command("check", "--profile", "opencl-1.2", "--", "./a", cwd=tmp_path).said
    assert [text for text in expected if text not in said] == [], said


def test_every_sign_is_of_a_recorded_finding():
    recorded = {record.id for record in findings.load()}
    signs = [sign for capture in captures() for sign in capture.sign]
    assert signs
    for sign in signs:
        assert sign.finding in recorded
        assert bool(sign.platform) == sign.finding.startswith("driver/")
        assert all(re.compile(pattern) for pattern in (sign.problem, sign.call, sign.through, sign.line))
