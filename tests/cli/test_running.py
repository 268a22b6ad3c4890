"""Choosing, ordering and spreading tests, with fake suites whose outcomes each test chooses."""

import json
import os
import pty
import random
import subprocess
import sys
from collections import Counter

import pytest
from cli_support import assert_refused, outcomes
from fakes.fake_suites import TESTS

from clcompat.configuration import Configuration
from clcompat.running import plan
from clcompat.wrappers import catalog, own_checks
from clcompat_reports.results import model

IDS = [test["test"] for test in TESTS]


def ran(done, adapter):
    return [entry.test for entry in done.ran if entry.adapter == adapter]


def test_one_job_starts_one_process_for_each_cell(fake_run):
    done = fake_run()
    assert done.returncode == 0
    assert done.run["complete"]
    assert outcomes(done.run, "c") == outcomes(done.run, "toy") == dict.fromkeys(IDS, "pass")
    assert len({entry.pid for entry in done.ran}) == 2
    assert [test for test in ran(done, "toy") if test.startswith("Alpha.")][-1] == "Alpha.Posing"
    assert "[100%] toy on libmock-so: 25 pass" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr
    assert done.stdout.splitlines()[-1].endswith("report.html")


@pytest.mark.parametrize(
    ("words", "toy", "control"),
    [
        (["--filter", "Alpha.Forms"], IDS[1:3], IDS[1:3]),
        (["--filter", "*/slice"], ["Alpha.Forms/slice"], IDS[1:3]),
        (["--suite", "beta", "--filter", "*.B*"], ["Beta.Borrows"], ["Alpha.Plain", "Beta.Borrows"]),
        (["--scenario", "story"], ["Alpha.Plain"], ["Alpha.Plain"]),
    ],
)
def test_the_control_also_runs_the_counterparts_of_a_selection(fake_run, words, toy, control):
    done = fake_run(*words)
    assert (done.returncode, ran(done, "toy"), ran(done, "c")) == (0, toy, control)


def test_a_seed_fixes_the_shuffled_order(fake_run):
    first, again, other = (ran(fake_run("--shuffle", seed), "toy") for seed in (0, 0, 1))
    assert first == again != other
    assert sorted(first) == sorted(IDS)


def test_an_idle_job_takes_over_half_of_a_slow_cell(clcompat, fake_environment, tmp_path):
    log = tmp_path / "log"
    slow = {"FAKE_PLAN": json.dumps({"log": str(log), "acts": {}, "pause": 0.1})}
    done = clcompat("run", "--wrapper", "c", "--jobs", 2, env=fake_environment | slow)
    tests_by_process = Counter(json.loads(line)[0] for line in log.read_text().splitlines())
    assert "25 passed" in done.stdout
    assert sorted(tests_by_process.values())[-2] >= 4


@pytest.mark.parametrize(("act", "says"), [("die", "killed by signal 9"), ("garbage", "broken event")])
def test_a_broken_suites_binary_costs_the_started_test(fake_run, act, says):
    done = fake_run(acts={"toy Beta.Case03": act})
    assert done.returncode == 1
    assert outcomes(done.run, "toy") == dict.fromkeys(IDS, "pass") | {"Beta.Case03": "error"}
    assert says in done.stdout


def test_a_suites_binary_that_gets_nowhere_is_not_tried_for_ever(fake_run):
    done = fake_run(acts={"toy": "die"})
    assert done.returncode == 1
    assert outcomes(done.run, "toy") == {}
    assert (done.stdout + done.stderr).count("no way to start") == 1


def test_each_surprise_is_rerun_in_a_fresh_process(fake_run):
    done = fake_run(acts={"toy Beta.Case01": "flaky", "toy Beta.Case02": "fail"})
    verdicts = {finding["results"][0][0]: finding["verdict"] for finding in done.run["gate"]["findings"]}
    assert verdicts == {"Beta.Case01": "flaky", "Beta.Case02": "new"}
    assert sorted(Counter(entry.pid for entry in done.ran).values()) == [1, 1, 25, 25]


def test_the_rerun_can_be_left_out(fake_run):
    done = fake_run("--no-rerun", acts={"toy Beta.Case01": "flaky"})
    assert (done.returncode, ran(done, "toy").count("Beta.Case01")) == (1, 1)


def test_a_configured_driver_without_a_device_fails_the_gate(fake_run, tmp_path):
    (tmp_path / "clcompat.toml").write_text('format = 1\n[drivers.gone]\nicd = "libgone.so"\n')
    done = fake_run()
    assert done.returncode == 1
    assert "gone: its library does not load" in done.stdout


def test_shards_partition_the_tests_and_keep_counterparts_together():
    for seed in range(50):
        draw = random.Random(seed)
        tests = [
            model.Test(f"S.C{case}/{point}", "s", counterpart=draw.choice([None, f"S.Base{case % 7}"]))
            for case in range(draw.randint(1, 30))
            for point in range(draw.randint(1, 5))
        ] + [model.Test(f"S.Base{base}", "s", counterpart=f"S.Base{base}") for base in range(7)]
        total = draw.randint(1, 12)
        shards = [plan.shard(tests, index, total) for index in range(1, total + 1)]
        assert sorted(test.id for shard in shards for test in shard) == sorted(test.id for test in tests)
        for shard in shards:
            assert {test.counterpart for test in shard} - {None} <= {test.id for test in shard}
        assert plan.shard(tests[::-1], 1, total) == shards[0][::-1]


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["--wrapper", "tyo"], "did you mean 'toy'?"),
        (["--suite", "Alpah"], "did you mean 'alpha'?"),
        (["--scenario", "stroy"], "did you mean 'story'?"),
        (["--device", "libmokc-so"], "did you mean 'libmock-so'?"),
        (["--filter", "Alpha.Forms/slise"], "did you mean 'Alpha.Forms/slice'?"),
        (["--filter", "Gamma*"], "matches nothing"),
        (["--suite", "beta", "--scenario", "story"], "no test matches"),
        (["--shard", "0/3"], "from 1 to N"),
        (["--jobs", "0"], "from 1"),
        (["--timeout", "nan"], "above 0"),
        (["--bogus"], "unrecognized arguments"),
        (["--out", "toy/adapter.toml/out"], "cannot write"),
    ],
)
def test_a_mistake_on_the_command_line_is_one_line(fake_run, words, says):
    done = fake_run(*words)
    assert_refused(done, says)
    assert done.ran == []


def test_an_unknown_command_gets_a_suggestion(clcompat):
    assert_refused(clcompat("devcies"), "did you mean 'devices'?")


def test_an_unwritable_cache_is_one_line(fake_run, tmp_path):
    assert_refused(fake_run(env={"CLCOMPAT_CACHE": tmp_path / "log" / "cache"}), "cannot write", "CLCOMPAT_CACHE")


def test_list_shows_a_sweep_as_one_line(clcompat, fake_environment):
    assert clcompat("list", "--suite", "alpha", env=fake_environment).stdout.splitlines() == [
        "alpha (4 tests)",
        "  Alpha.Plain (scenario story)",
        "  Alpha.Forms (2 points)",
        "  Alpha.Posing",
    ]
    assert clcompat("list", "--ids", "--suite=alpha", "--suite=beta", env=fake_environment).stdout.split() == IDS
    own = [test.id for test in own_checks.tests(catalog.load(Configuration()).values())]
    assert clcompat("list", "--ids", env=fake_environment).stdout.split() == IDS + own


def test_a_terminal_gets_a_bar(clcompat_environment, fake_environment, tmp_path):
    ours, theirs = pty.openpty()
    environment = clcompat_environment | fake_environment | {"TERM": "xterm", "CI": ""}
    command = [sys.executable, "-m", "clcompat", "run", "--wrapper", "c"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        with pytest.raises(OSError):
            while True:
                shown += os.read(ours, 4096)
    os.close(ours)
    assert b"25/25" in shown
