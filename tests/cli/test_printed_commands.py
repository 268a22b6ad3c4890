"""Every command that a report prints runs as printed."""

import json
import re
import shlex
import xml.etree.ElementTree as ElementTree

import pytest
from cli_support import read_results, write_manifest


@pytest.fixture
def shell(clcompat, fake_environment, tmp_path):
    """Runs a line in a folder whose wrapper needs two configurations, a setting, and a space in a path."""
    (tmp_path / "my files").mkdir()
    manifest = write_manifest(
        tmp_path / "my files", "toy", ["toy"], 'programs = ["{tool}"]\nsettings.tool = "absent"\n'
    )
    (tmp_path / "my files" / "a.toml").write_text(f'format = 1\nmanifests = ["{manifest}"]\n')
    (tmp_path / "b.toml").write_text('format = 1\n[wrappers.mine]\nadapter = "toy"\n')
    plan = json.dumps({"log": str(tmp_path / "log"), "acts": {"toy Alpha.Forms/slice": "fail"}, "pause": 0})

    def run(line):
        program, *words = shlex.split(line)
        assert program == "clcompat"
        return clcompat(*words, cwd=tmp_path, env=fake_environment | {"FAKE_PLAN": plan})

    return run


RUN = "clcompat run --config 'my files/a.toml' --config b.toml --set mine.tool=sh --wrapper mine"


def test_the_rerun_line_of_each_report_shows_the_failure_again(shell, tmp_path):
    printed = shell(f"{RUN} --out 'first run'").stdout
    line = re.search("rerun: (.*)", printed)[1]
    assert f"Rerun: {line}" in ElementTree.parse(tmp_path / "first run/junit.xml").find(".//failure").text
    assert line in (tmp_path / "first run/summary.md").read_text()

    assert shell(line).returncode == 1
    failures = [one["test"] for one in read_results(tmp_path / "clcompat-out")["results"] if one["outcome"] == "fail"]
    assert failures == ["Alpha.Forms/slice"]


def test_the_advice_accepts_the_failure(shell):
    update, option = re.findall("`(.*?)`", shell(f"{RUN} --out 'first run'").stdout)
    assert shell(update).returncode == 0
    assert shell(f"{RUN} {option}").returncode == 0


def test_the_line_for_a_missing_shard_completes_the_run(shell):
    shell(f"{RUN} --suite beta --shard 1/2 --out one")
    [line] = re.findall("`(.*?)`", shell("clcompat report one --out merged").stdout)
    assert shell(line).returncode == 0
    assert shell("clcompat report one shard-2 --out merged").returncode == 0


def test_the_line_for_a_missing_wrapper_drops_it_from_the_baseline(shell, tmp_path):
    (tmp_path / "own.toml").write_text('format = 2\n[[covers]]\nwrappers = ["c", "gone"]\n')
    shell(f"{RUN} --suite beta --baseline own.toml")
    [line] = re.findall("`(.*?)`", shell("clcompat report clcompat-out --out merged").stdout)
    assert shell(line).returncode == 0
    assert shell("clcompat report merged --baseline own.toml --out again").returncode == 0


def test_a_mistyped_pattern_is_named_in_a_run_of_other_tests_too(shell, tmp_path):
    (tmp_path / "own.toml").write_text(
        'format = 1\n[[known]]\nreason = "Old"\ntests = ["Alpha.Plian", "Alpha.Forms/*"]\n'
    )
    printed = shell(f"{RUN} --suite beta --baseline own.toml").stdout
    assert "'Alpha.Plian' matches no test. Did you mean 'Alpha.Plain'?" in printed
    assert "Alpha.Forms" not in printed
