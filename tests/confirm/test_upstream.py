"""`clcompat upstream`: the reports, and their reproducers as a maintainer would run them."""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from clcompat.bug_report.document import Marked, report_files
from clcompat.home import adapters, cache
from clcompat.upstream.excerpt import FILE_NAME, Excerpt, read_recipe
from clcompat.wrappers import findings
from clcompat_reports.gate.baseline_file import read_findings
from clcompat_reports.results.policy import FindingRecord, Sighting
from clcompat_reports.results.triage import missing_fields, rank, worst

POCL = 'format = 1\nsystem_drivers = false\n[drivers.pocl]\nicd = "/etc/OpenCL/vendors/pocl.icd"\n'
SHARED = {"CARGO_BUILD_BUILD_DIR": str(cache() / "cargo"), "POCL_CACHE_DIR": str(cache() / "pocl")}
WRAPPERS = sorted(path.parents[1].name for path in adapters().glob(f"*/findings/{FILE_NAME}"))


def of_wrapper(name):
    return [one for one in read_findings(adapters() / name / findings.FILE_NAME) if one.blame == "wrapper"]


@pytest.fixture
def upstream(clcompat, tmp_path):
    (tmp_path / "clcompat.toml").write_text(POCL)
    return lambda *words, env=None: clcompat("upstream", "--out", "out", *words, cwd=tmp_path, env=SHARED | (env or {}))


def run_as_printed(report, folder, **variables):
    """Saves each named listing, and runs the commands."""
    folder.mkdir()
    tokens = MarkdownIt().parse(report.read_text())
    for index, token in enumerate(tokens):
        if token.type == "fence" and (name := re.fullmatch(r"\*\*(.*)\*\*", tokens[index - 2].content)):
            (folder / name[1]).write_text(token.content)
    [commands] = [token.content for token in tokens if token.info == "sh"]
    environment = os.environ | SHARED | {"OCL_ICD_VENDORS": "pocl.icd", "PATH": f"/usr/bin:{os.environ['PATH']}"}
    environment.pop("PYTHONPATH", None)
    return subprocess.run(
        ["sh", "-ec", commands], cwd=folder, env=environment | variables, capture_output=True, text=True, timeout=600
    )


def test_a_report_holds_what_a_maintainer_needs(upstream, tmp_path):
    done = upstream("pyopencl/svm-fill-count")

    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.splitlines() == [
        "out/pyopencl/svm-fill-count.md: shown with PyOpenCL 2022.3.1 on pocl",
        "1 report, 1 of them ready to send. Nothing was sent.",
    ]
    report = tmp_path / "out/pyopencl/svm-fill-count.md"
    text = report.read_text()
    assert text.startswith("# enqueue_svm_memfill ignores byte_count")
    assert "expected: [7, 7, 0, 0, 0, 0, 0, 0]\ngot: [7, 7, 7, 7, 7, 7, 7, 7]" in text
    assert "In PyOpenCL 2026.1.5, `src/wrap_cl.hpp:4042`" in text
    assert "set `size = user_size`" in text
    assert "**Seen in:** PyOpenCL 2022.3.1, 2026.1.5" in text
    assert "clcompat" not in text.partition("## Reproducer")[2].partition("## Expected")[0]
    assert run_as_printed(report, tmp_path / "printed").returncode == 10


def test_a_reproducer_in_cpp_runs_as_printed(upstream, tmp_path):
    assert upstream("clhpp/functor-drops-argument-status").returncode == 0
    done = run_as_printed(tmp_path / "out/clhpp/functor-drops-argument-status.md", tmp_path / "printed")
    assert (done.returncode, done.stdout) == (10, "expected: status -5\ngot: status 0\n")


def test_a_mended_fault_is_not_ready_and_its_reproducer_passes(upstream, working_copy, tmp_path):
    source = working_copy.read_text()
    working_copy.write_text(source.replace("def __ne__(self, other):", "def unused(self, other):"))
    mended = {"PYTHONPATH": str(working_copy.parents[1])}
    config = tmp_path / "mended.toml"
    config.write_text(POCL + f'[wrappers.pyopencl]\nenvironment.PYTHONPATH = "{mended["PYTHONPATH"]}"\n')

    done = upstream("pyopencl/program-inequality", "--config", config)

    report = tmp_path / "out/pyopencl/program-inequality.md"
    assert (done.returncode, "NOT READY, as it did not show the fault with PyOpenCL" in done.stdout) == (1, True)
    assert "Do not send this yet" in report.read_text()
    assert run_as_printed(report, tmp_path / "printed", **mended).returncode == 0


def test_a_missing_wrapper_gets_reports_that_say_so(upstream, tmp_path):
    manifest = tmp_path / "elsewhere" / "adapter.toml"
    (manifest.parent / "findings").mkdir(parents=True)
    manifest.write_text('format = 1\nname = "toy"\ncommand = ["absent-tool"]\nprograms = ["absent-tool"]\n')
    (manifest.parent / "findings" / "checks.py").write_text("def a():\n    pass\n\n\ndef b():\n    pass\n")
    recipe = "format = 1\nfile = 'r.py'\nsources = ['*.py']\ndefinitions = ['def (\\w+)']\ntail = '{check}()'\n"
    (manifest.parent / "findings" / FILE_NAME).write_text(recipe)
    records = [("a", "leak"), ("b", "wrong_result")]
    common = 'says = "<b>@all"\nadapters = "toy 1"\nshows = [{ kind = "crash", tests = "*" }]\n'
    tables = (
        f'[[finding]]\nid = "toy/{name}"\nconfirmed_by = "{name}"\nharm = "{harm}"\n{common}' for name, harm in records
    )
    (manifest.parent / findings.FILE_NAME).write_text("format = 1\n" + "".join(tables))

    done = upstream("--manifest", manifest, "--wrapper", "toy", "--most", "1")

    assert (done.returncode, [path.name for path in (tmp_path / "out/toy").iterdir()]) == (1, ["b.md"])
    text = (tmp_path / "out/toy/b.md").read_text()
    assert text.startswith("# \\<b\\>@&#8203;all\n\nDo not send this yet")
    assert "def b():\n    pass\n\nb()\n" in text
    assert "def a" not in text


@pytest.mark.parametrize(
    ("words", "says"),
    [(["pyopencl/svm-fill-cuont"], "did you mean 'pyopencl/svm-fill-count'"), (["--wrapper", "c"], "unknown wrapper")],
)
def test_a_wrong_name_is_one_line(upstream, words, says):
    done = upstream(*words)
    assert (done.returncode, done.stderr.count("\n"), says in done.stderr) == (2, 1, True)


@pytest.mark.thorough
def test_a_reproducer_on_a_stand_in_claims_no_driver(upstream, tmp_path):
    assert upstream("lwjgl/capabilities-need-1-2").returncode == 0
    report = (tmp_path / "out/lwjgl/capabilities-need-1-2.md").read_text()
    assert "```\nexpected no newer call\ngot a call of OpenCL 1.2\n```" in report
    assert ("on a stand-in for a driver" in report, "first device" in report) == (True, False)


@pytest.mark.parametrize(
    "name", ["opencl3", *(pytest.param(one, marks=pytest.mark.thorough) for one in ("boost-compute", "ocl", "jocl"))]
)
def test_a_sample_of_the_worst_shows_its_fault(upstream, name):
    here = [one for one in worst(of_wrapper(name), 10) if one.reach == "ordinary_use" and "pocl 3.1" in one.drivers]
    done = upstream(random.Random(1).choice(here).id)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.thorough
def test_all_the_worst_show_their_faults(clcompat, tmp_path):
    ci = Path(__file__).resolve().parents[2] / "ci"
    for script, out in ("setup-drivers", "drivers.toml"), ("setup-wrappers", "wrappers.toml"):
        subprocess.run([ci / script, "--out", tmp_path / out], check=True)
    done = clcompat(
        "upstream", "--config=drivers.toml", "--config=wrappers.toml", cwd=tmp_path, env=SHARED, timeout=3600
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("name", WRAPPERS)
def test_an_excerpt_holds_its_check_and_no_other(name):
    folder, records = adapters() / name / "findings", of_wrapper(name)
    for record in worst(records, 10):
        check = record.confirmed_by[0]
        shortest, _ = Excerpt(read_recipe(folder / FILE_NAME), folder, check).texts()
        assert check in shortest
        assert "way_round" not in shortest.lower()
        assert shortest.count("\n") < 200


def test_code_in_a_sentence_stays_code_and_the_rest_stays_text():
    markdown = report_files("t", [Marked("Use `a[0] * <b>`, not *this* <i> or ``x`.")])["report.md"].decode()
    assert "<p>Use <code>a[0] * &lt;b&gt;</code>, not *this* &lt;i&gt; or ``x`.</p>" in MarkdownIt().render(markdown)


def record(name, harm=None, reach=None, **more):
    return FindingRecord(id=name, says="x", harm=harm, reach=reach, shows=[Sighting(kind="crash", tests=["*"])], **more)


def test_the_worst_come_first():
    ranked = [
        record("everyday", "wrong_result", "ordinary_use", everyday=True),
        record("a corner", "wrong_result", "ordinary_use"),
        record("fixed", "wrong_result", "ordinary_use", everyday=True, fixed_in=["toy 2"]),
        record("crash", "crash_or_hang", "ordinary_use"),
        record("wrong on old", "wrong_result", "old_or_small_devices"),
        record("refusal", "refusal", "ordinary_use"),
        record("crash after error", "crash_or_hang", "after_driver_error"),
        record("not triaged"),
        record("documented", "wrong_result", "ordinary_use", documented="It says so."),
    ]
    assert sorted(random.Random(1).sample(ranked, len(ranked)), key=rank) == ranked
    assert [one.id for one in worst(ranked, 3)] == ["everyday", "a corner", "crash"]


def test_each_missing_field_is_named():
    missing = missing_fields(record("x", "leak", fix="Do.", adapters=["toy 1", "toy-fast 1", "toy 2"]))
    assert missing == ["reach", "way_round", "seen_as", "at, for 1", "at, for 2"]
