"""`--cases DIR`: a wrapper's repository keeps cases and checks, which get the same blame, gate and reports."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from clcompat import suites
from clcompat_reports.errors import UserError
from clcompat_reports.results import model
from clcompat_reports.results.results_file import read_run

CASES = Path(__file__).resolve().parent / "cases"
PAGE = "\npage = lambda context: Buffer(context, mem_flags.READ_WRITE, {})\n"
SLICES_FROM_THE_START = "\nBuffer.__getitem__ = lambda self, part: self.get_sub_region(0, part.stop - part.start)\n"
SHIPPED = "BuildOptions.OneListServesThreePrograms/default"
SHIPPED_CHECK = "PyopenclMemory.WriteAtAnOffset/dst_offset"
OWN = {
    "Mine.SliceStartsAtItsOrigin/default",
    "Mine.SliceStartsAtItsOrigin/slice",
    "Mine.KernelComesFromBesideTheCase",
    "MyPython.PageHasItsSize",
}
LIST = 'format = 1\nsuite = "{}"\n[checks]\n{} = {{}}\n'
IN_CPP = """#include "fixtures.hpp"
namespace checks {
CHECK(BufferHasItsSize) {
  const cl::Buffer buffer(context(), CL_MEM_READ_WRITE, 64);
  expect("the size of the buffer", buffer.getInfo<CL_MEM_SIZE>(), 64);
}
}  // namespace checks
"""
PROGRAM = """exec <"$CLCOMPAT_REQUESTS" >"$CLCOMPAT_REPLIES"
echo '{"protocol": 1, "wrapper": "mine", "operations": {"run_check": ["default"]}}'
while read -r request; do echo '{"value": {"compared": 1, "observations": []}}'; done
"""


@pytest.fixture(scope="module")
def repository(working_copy):
    shutil.copytree(CASES, working_copy.parents[2] / "my cases")
    return working_copy.parents[2]


@pytest.fixture(scope="module")
def run_with(clcompat, working_copy, repository):
    original = working_copy.read_text()

    def run(addition, *options):
        working_copy.write_text(original + addition)
        done = clcompat("run", "--wrapper=mine", "--cases=my cases", "--no-rerun", *options, cwd=repository)
        assert done.returncode in (0, 1), done.stderr
        done.results = {one.test: one for one in read_run(repository / "clcompat-out").results if one.wrapper == "mine"}
        return done

    return run


def test_they_run_beside_the_shipped_ones_and_leave_the_folder_alone(run_with, repository):
    before = sorted((repository / "my cases").rglob("*"))

    done = run_with(PAGE.format(4096), "--filter=M*", f"--filter={SHIPPED}", f"--filter={SHIPPED_CHECK}")

    assert done.returncode == 0, done.stdout
    assert {done.results[test].outcome for test in [*OWN, SHIPPED, SHIPPED_CHECK]} == {"pass"}
    assert sorted((repository / "my cases").rglob("*")) == before


def test_a_quick_run_keeps_them_and_compiles_nothing_again(run_with):
    run_with("", "--filter=Mine.K*")
    done = run_with(PAGE.format(4096), "--quick", "--filter=M*")

    assert (done.results.keys(), "Building" in done.stderr) == (OWN, False)


def test_a_fault_is_blamed_rerun_reproduced_and_accepted(clcompat, run_with, repository):
    faulty = PAGE.format(2048) + SLICES_FROM_THE_START

    done = run_with(faulty, "--filter=M*")

    failed = {test: one for test, one in done.results.items() if one.outcome != "pass"}
    assert (done.returncode, failed.keys()) == (1, {"Mine.SliceStartsAtItsOrigin/slice", "MyPython.PageHasItsSize"})
    assert failed["Mine.SliceStartsAtItsOrigin/slice"].blame == "wrapper"
    for name in "junit.xml", "report.html", "summary.md":
        assert "SliceStartsAtItsOrigin" in (repository / "clcompat-out" / name).read_text()

    again = shlex.split(re.search("rerun: clcompat (.*)", done.stdout)[1])
    assert clcompat(*again, "--out=again", "--no-rerun", cwd=repository).returncode == 1
    for test in failed:
        made = clcompat("repro", test, "--wrapper=mine", "--cases=my cases", cwd=repository)
        assert (made.returncode, "shows the fault" in made.stdout) == (0, True), made.stdout + made.stderr
    assert clcompat("baseline", "clcompat-out", "--out=own.toml", cwd=repository).returncode == 0
    assert run_with(faulty, "--filter=M*", "--baseline=own.toml").returncode == 0


def test_a_configuration_names_the_folder_and_an_edited_check_counts(clcompat, tmp_path):
    check = shutil.copytree(CASES / "pyopencl", tmp_path / "own" / "pyopencl") / "novelty.py"
    (tmp_path / "clcompat.toml").write_text('format = 1\ncases = ["own"]\n')

    def status(expected):
        check.write_text(f"from kit import expect\ndef page_has_its_size(): expect('a sum', 1 + 1, {expected})\n")
        options = ["--wrapper=pyopencl", "--device=pocl", "--suite=my_python", "--no-rerun"]
        return clcompat("run", f"--config={tmp_path / 'clcompat.toml'}", *options).returncode

    assert [status(2), status(3)] == [0, 1]


@pytest.mark.parametrize(
    ("wrapper", "files"),
    [
        pytest.param("clhpp", {"first.cpp": IN_CPP}, marks=pytest.mark.thorough),
        (
            "pyopencl",
            {"run.sh": PROGRAM, "program.toml": 'format = 1\nname = "a"\ncommand = ["sh", "{folder}/run.sh"]'},
        ),
    ],
    ids=["with the kit for C++", "with a program of its own"],
)
def test_checks_in_other_languages(clcompat, tmp_path, wrapper, files):
    (folder := tmp_path / "own" / wrapper).mkdir(parents=True)
    for name, text in (files | {"first.toml": LIST.format("Mine", "BufferHasItsSize")}).items():
        (folder / name).write_text(text)

    done = clcompat("run", f"--wrapper={wrapper}", "--device=pocl", "--cases=own", "--suite=mine", cwd=tmp_path)

    assert done.returncode == 0, done.stdout + done.stderr
    assert [one.outcome for one in read_run(tmp_path / "clcompat-out").results] == ["pass"]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "no such folder"),
        ({"notes.txt": ""}, "holds no .cpp file"),
        ({"first.cc": ""}, "ends in .cpp"),
        ({"PyOpenCL/a.py": "", "PyOpenCL/a.toml": ""}, "did you mean 'pyopencl'"),
        ({"a.py": "", "a.toml": ""}, "named after their wrapper"),
        ({"pyopencl/a.py": ""}, "no .toml file lists"),
        ({"pyopencl/a.toml": "format = 1\nsuite = 3"}, "own/pyopencl/a.toml: suite"),
        ({"pyopencl/a.toml": LIST.format("A", "B"), "pyopencl/kit.py": ""}, "that name is taken"),
        ({"pyopencl/a.toml": LIST.format("Svm", "FillStaysInsideItsSpan")}, "have the id Svm.FillStays"),
        ({"c/a.toml": LIST.format("A", "B")}, "needs a program.toml"),
        ({"LWJGL/A.java": "", "LWJGL/A.toml": ""}, "did you mean 'lwjgl'"),
        ({"deep/a.cpp": "int broken() { return nothing; }"}, "deep/a.cpp:1:"),
        ({"a.cpp": "int absent(); int made = absent();"}, "undefined symbol"),
    ],
)
def test_a_mistake_gets_one_line(clcompat, tmp_path, files, said):
    for name, text in files.items():
        (tmp_path / "own" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "own" / name).write_text(text)

    done = clcompat("run", "--cases=own", cwd=tmp_path)

    *progress, line = done.stderr.splitlines()
    assert (done.returncode, said in line) == (2, True), done.stderr
    assert all(each.startswith("Building") for each in progress)


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ({"rules": []}, "cites no rule"),
        ({"rules": ["subbuf.alais"]}, "did you mean 'subbuf.alias'"),
        ({"rules": ["subbuf.alias"], "profile": "small_gpu"}, "did you mean 'small-gpu'"),
    ],
)
def test_a_case_must_cite_what_exists(test, said):
    with pytest.raises(UserError, match=said):
        suites.check_users_tests([model.Test("Mine.Case", "mine", **test)])
