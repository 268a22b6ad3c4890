"""`run --quick`: each wrapper runs its own list, and every report says that it is a part."""

import json
import re
import shlex

import pytest
from choose_quick import cheapest_cover
from cli_support import assert_refused, outcomes, write_manifest

from clcompat.running.quick import FILE_NAME

LISTS = {"toy": "\ufeff# A remark.\r\nAlpha.Forms/slice\r\n\r\nBeta.Case01 # Another.\r\n", "other": "Beta.Case02\n"}


@pytest.fixture
def quick_run(fake_run, tmp_path):
    options = ["--manifest", write_manifest(tmp_path, "other", ["other"]), "--wrapper", "other"]
    for name, text in LISTS.items():
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / FILE_NAME).write_bytes(text.encode())
    return lambda *words, **more: fake_run("--quick", *options, *words, **more)


def test_each_wrapper_runs_its_list_and_the_control_their_counterparts(quick_run, tmp_path):
    done = quick_run()

    assert done.returncode == 0, done.stdout + done.stderr
    assert list(outcomes(done.run, "toy")) == ["Alpha.Forms/slice", "Beta.Case01"]
    assert list(outcomes(done.run, "other")) == ["Beta.Case02"]
    assert outcomes(done.run, "c").keys() >= {"Alpha.Forms/default", "Beta.Case01", "Beta.Case02"}
    assert [part["selection"]["scenarios"] for part in done.run["parts"]] == [["quick"]] * 2
    reports = [(tmp_path / "out" / name).read_text() for name in ("results.json", "summary.md", "report.html")]
    assert all("partial selection" in text for text in [done.stdout, *reports])


def test_a_cases_name_stands_for_all_its_points(quick_run, tmp_path):
    (tmp_path / "other" / FILE_NAME).write_text("Alpha.Forms\n")

    assert outcomes(quick_run().run, "other").keys() == {"Alpha.Forms/default", "Alpha.Forms/slice"}


def test_a_failure_gates_and_a_lost_result_is_missed(clcompat, quick_run, tmp_path):
    assert quick_run(acts={"other Beta.Case02": "fail"}).returncode == 1

    run = quick_run().run
    run["results"] = [result for result in run["results"] if result["wrapper"] != "other"]
    (tmp_path / "cut.json").write_text(json.dumps(run))
    done = clcompat("report", "cut.json", "--out=cut", cwd=tmp_path)
    assert (done.returncode, "no result for 1 listed test" in done.stdout) == (1, True)


def test_the_line_for_a_missing_shard_is_quick_too(clcompat, quick_run, fake_environment, tmp_path):
    quick_run("--shard=1/2")
    [line] = re.findall("`(.*?)`", clcompat("report", "out", "--out=merged", cwd=tmp_path).stdout)

    assert clcompat(*shlex.split(line)[1:], cwd=tmp_path, env=fake_environment).returncode == 0
    assert clcompat("report", "out", "shard-2", "--out=merged", cwd=tmp_path).returncode == 0


def test_a_selection_that_leaves_a_wrapper_nothing_is_refused(quick_run):
    assert_refused(quick_run("--suite=alpha"), "none of the chosen tests for other")


def test_the_cover_is_whole_cheap_and_builds_on_what_is_given():
    shows = {"given": {1}, "again": {1}, "slow": {2, 3, 4}, "two": {2}, "rest": {3, 4}, "only": {2, 5}}
    seconds = dict.fromkeys(shows, 1.0) | {"slow": 9.0, "two": 0.1}

    assert cheapest_cover(shows, seconds, {"given"}) == {"rest", "only"}
