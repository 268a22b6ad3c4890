"""Writing, updating and reading baselines."""

import random
import tomllib

import pytest
from made_runs import ALIAS, FLAGS, SORT, SWEEP, TESTS, command, make_run, report, save, shard_of
from msgspec.structs import replace

from clcompat_reports.gate.baseline_file import read_baseline
from clcompat_reports.gate.judgement import judge
from clcompat_reports.gate.policy_choice import own_policy

BROKEN = {(ALIAS, "snake", "*"): "fail", (FLAGS, "snake", "*"): "fail"}
REVIEWED = f"""format = 1

# Goes with the next release.
[[known]]
reason = "Slices lose flags"  # Confirmed.
wrappers = ["snake"]
tests = ["{ALIAS}", "{FLAGS}"]

# About the other wrapper.
[[known]]
reason = "Not in this run"
wrappers = ["crab"]
tests = ["{ALIAS}"]
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "baseline.toml"


def update(file, run, *options):
    return command("baseline", save(file.with_name("run.json"), run), "--out", file, *options)


def status_by(file, run):
    run.policy = own_policy([file], [])
    return judge(run, whole=True).status


def test_a_maintainer_goes_from_green_to_red_and_back(tmp_path, file):
    assert update(file, make_run(BROKEN)).status == 0
    assert report(tmp_path, make_run(BROKEN, version="2.1.dev"), "--baseline", file).status == 0

    status, output = report(tmp_path, make_run(BROKEN | {(SWEEP[1], "snake", "beta"): "fail"}), "--baseline", file)
    assert (status, f"--wrapper snake --device beta --filter {SWEEP[1]}" in output) == (1, True)

    mended = make_run({(ALIAS, "snake", "*"): "fail"})
    status, output = report(tmp_path, mended, "--baseline", file)
    assert (status, "Update the baseline with `clcompat baseline" in output, FLAGS in output) == (1, True, True)
    assert (update(file, mended).status, status_by(file, mended)) == (0, 0)


def test_a_new_baseline_is_compact(file):
    run = make_run({(test, "snake", "*"): {"cause": "code lost"} for test in SWEEP} | {(ALIAS, "c", "beta"): "crash"})
    update(file, run)
    assert tomllib.loads(file.read_text()) == {
        "format": 2,
        "covers": [{"wrappers": ["c", "snake"], "drivers": ["alpha 3.*", "beta 3.*"]}],
        "accepted": {"driver/*": {}},
        "finding": [
            {
                "id": "local/alias",
                "says": "Not reviewed yet: In get_info: expected 1, got 2",
                "blame": "driver",
                "adapters": ["c"],
                "drivers": ["beta 3.1"],
                "shows": [{"kind": "crash", "operation": "get_info", "expected": "1", "got": "2", "tests": ALIAS}],
            },
            {
                "id": "local/codes",
                "says": "Not reviewed yet: In get_info: expected 1, got 2 (code lost)",
                "adapters": ["snake"],
                "drivers": ["alpha 3.1", "beta 3.1"],
                "shows": [
                    {
                        "kind": "wrong_value",
                        "operation": "get_info",
                        "expected": "1",
                        "got": "2",
                        "tests": "Errors.Codes/*",
                    }
                ],
            },
        ],
    }


def test_by_version_lists_only_failures_of_exact_versions(file):
    run = make_run({(ALIAS, "snake-dev", "beta"): "fail", (FLAGS, "c", "*"): "skip"}, wrappers=["c", "snake-dev"])
    update(file, run, "--by-version")
    baseline = read_baseline(file)
    assert [(one.adapters, one.drivers) for one in baseline.findings] == [(["snake 2.0"], ["beta 3.1"])]
    assert baseline.covers == []


def test_an_upgrade_keeps_reasons_comments_and_what_did_not_run(file):
    file.write_text(REVIEWED)
    run = make_run({(ALIAS, "snake", "*"): "fail", (FLAGS, "snake", "beta"): "crash"})
    assert update(file, run).status == 0
    upgraded = read_baseline(file)
    assert (upgraded.format, [one.reason for one in upgraded.known]) == (2, ["Not in this run"])
    [finding] = upgraded.findings
    assert (finding.says, [(one.kind, one.tests) for one in finding.shows]) == (
        "Slices lose flags",
        [("crash", [FLAGS]), ("wrong_value", [ALIAS])],
    )
    assert all(text in file.read_text() for text in ("# Goes with", "# Confirmed.", "other wrapper.\n[[known]]"))
    assert status_by(file, make_run({(ALIAS, "snake", "*"): {"got": "3"}, (FLAGS, "snake", "beta"): "crash"})) == 1


def test_results_of_format_1_give_entries_that_gate_them(file):
    run = make_run({(ALIAS, "snake", "*"): {"signature": "old"}})
    assert (update(file, run).status, [one.tests for one in read_baseline(file).known]) == (0, [[ALIAS]])
    assert status_by(file, make_run({(ALIAS, "snake", "*"): {"outcome": "crash", "signature": "old"}})) == 1


def test_an_update_from_one_device_leaves_the_others_until_pruned(file):
    update(file, make_run(BROKEN))
    status, output = update(file, make_run(devices=["alpha"]))
    assert (status, "--prune" in output) == (1, True)
    assert status_by(file, make_run({(ALIAS, "snake", "beta"): "fail", (FLAGS, "snake", "beta"): "fail"})) == 0
    assert update(file, make_run(devices=["alpha"]), "--prune").status == 0
    assert "beta" not in file.read_text()


def test_a_second_device_of_one_driver_is_missed_too(file):
    run = make_run()
    run.devices[1].driver = "alpha"
    update(file, run)
    assert status_by(file, make_run(devices=["alpha"])) == 1


def test_an_error_is_not_excused(file):
    status, output = update(file, make_run({(ALIAS, "snake", "*"): "error"}))
    assert (status, "no baseline excuses it" in output, read_baseline(file).findings) == (1, True, [])


def test_a_wrapper_that_cannot_see_a_device_can_be_accepted(file):
    run = make_run()
    run.cells[3].unavailable = "too old"
    run.results = [result for result in run.results if (result.wrapper, result.device) != ("snake", "beta")]
    assert (update(file, run).status, status_by(file, run)) == (0, 0)
    update(file, make_run())
    assert status_by(file, run) == 1


@pytest.mark.parametrize("seed", range(12))
def test_any_run_is_green_by_its_own_baseline_and_any_change_is_seen(file, seed):
    chance = random.Random(seed)
    wrappers, devices = ["c", "snake", "snake-dev"], ["alpha", "beta", "gamma"]
    kinds = ["fail", "crash", "skip", {"outcome": "skip", "lack": "wrapper"}, {"suspect": "driver", "got": "3"}]

    def draw():
        keys = [(test.id, wrapper, device) for test in TESTS for wrapper in wrappers for device in [*devices, "*"]]
        return {key: chance.choice(kinds) for key in chance.sample(keys, 25)}

    for outcomes in draw(), draw(), draw() | {(ALIAS, "snake", "beta"): {"rerun": "pass"}}, draw():
        run = make_run(outcomes, wrappers, devices)
        assert update(file, run).status == 0
    written = file.read_text()
    update(file, run)
    assert file.read_text() == written

    run.policy = own_policy([file], [])
    run.policy.gate_recommended = True
    for result in run.results:
        if result.outcome == "pass" and result.key != (ALIAS, "snake", "beta"):
            result.outcome, result.message = chance.choice(["skip", "timeout"]), "a reason never seen"
            assert judge(run).status == 1, result
            result.outcome = "pass"


def test_part_of_a_run_makes_no_baseline(file):
    stopped = make_run()
    stopped.complete = False
    assert [update(file, run).status for run in (stopped, shard_of(make_run(), 1, 2))] == [2, 2]
    assert not file.exists()


def test_a_baseline_saved_on_windows_reads_the_same(file):
    file.write_text(REVIEWED)
    clean = read_baseline(file).known
    file.write_bytes(b"\xef\xbb\xbf" + REVIEWED.replace("\n", "\r\n").encode())
    assert read_baseline(file).known == clean
    assert update(file, make_run()).status == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            REVIEWED.replace('wrappers = ["crab"]', "wraper = 1"),
            "line 10: unknown key `wraper`; did you mean `wrappers`",
        ),
        (REVIEWED.replace("[[known]]", "[[knwon]]"), "did you mean `known`"),
        (REVIEWED.replace('reason = "Not in this run"', ""), "line 10: Object missing required field `reason`"),
        (REVIEWED.replace("Not in this run", " "), "line 10: Expected some text - at `reason`"),
        (REVIEWED + 'outcome = "error"', "use fail, crash, timeout, skip or pass"),
        (REVIEWED + "drivers = [", "not valid TOML"),
        (REVIEWED.replace("format = 1", "format = 3"), "format 3 is newer"),
        ("format = 1\n[known]\n", "double brackets"),
        ("format = 1\n[accepted]\n", "needs `format = 2`"),
        ('format = 2\n[accepted]\n"a/b" = true\n', 'each line is "NAME" = {}'),
        ('format = 2\n[[finding]]\nid = "a"\nsays = "b"\nshows = [{ kind = "bad", tests = "*" }]\n', "use refused, "),
        ("[project]\n", "not a clcompat baseline"),
        ("#" * (4 << 20) + "#", "limit of 4 MiB"),
    ],
    ids=range(13),
)
def test_a_bad_baseline_is_named_and_left_whole(file, text, words):
    file.write_text(text)
    status, output = update(file, make_run())
    assert (status, file.read_text() == text) == (2, True)
    assert output.startswith(f"{file}: ")
    assert words in output


def test_the_control_needs_no_entry_for_what_only_wrappers_can_do(file):
    lacks = {"outcome": "skip", "lack": "wrapper", "message": "no slices"}
    update(file, make_run({(ALIAS, wrapper, "*"): lacks for wrapper in ("c", "snake")}))
    assert list(read_baseline(file).skips) == ["no slices"]
    update(file, make_run({(ALIAS, "c", "*"): lacks}))
    assert read_baseline(file).skips == {}


@pytest.mark.parametrize(
    ("selection", "globs"),
    [
        ({}, ["*/slice"]),
        ({"only_suites": ["buffers"]}, ["Buffers.*/slice"]),
        ({"only_filters": ["Buffers.*"]}, ["Buffers.A/slice", "Buffers.B/slice"]),
    ],
)
def test_a_glob_reaches_no_further_than_the_run_saw(file, selection, globs):
    run = make_run({(test, "snake", "*"): {"cause": "slices"} for test in SWEEP[:2]}, **selection)
    ids = ["Buffers.A/slice", "Buffers.B/slice", "Buffers.A/default", "Buffers.B/default"]
    names = dict(zip(SWEEP, ids, strict=True))
    run.tests = [replace(test, id=names.get(test.id, test.id)) for test in run.tests]
    run.results = [replace(result, test=names.get(result.test, result.test)) for result in run.results]
    update(file, run)
    assert [finding.tests for finding in read_baseline(file).findings] == [globs]


def run_of_codes(outcomes=(), **selection):
    run = make_run(outcomes, **selection)
    run.tests = [test for test in run.tests if test.id in SWEEP]
    run.results = [result for result in run.results if result.test in SWEEP]
    return run


@pytest.mark.parametrize(
    ("selection", "globs"),
    [
        ({"only_filters": ["Err*"]}, ["Errors.*"]),
        ({"only_filters": ["Errors.C*"]}, ["Errors.Codes/*"]),
        ({"only_filters": ["Errors.Codes"]}, ["Errors.Codes/*"]),
        ({"only_filters": ["*.Codes"]}, ["Errors.Codes/*"]),
        ({"only_filters": ["*/code_*"]}, ["Errors.Codes/code_*"]),
        ({"only_filters": ["Errors.Codes/code_?"]}, SWEEP),
        ({"only_filters": SWEEP}, SWEEP),
        ({"only_filters": ["Errors.*"], "only_scenarios": ["quick"]}, SWEEP),
    ],
)
def test_a_filtered_run_is_covered_by_the_widest_globs_within_its_filter(file, selection, globs):
    update(file, run_of_codes(**selection))
    assert [covers.tests for covers in read_baseline(file).covers] == [globs]


def test_a_baseline_of_a_filtered_run_gates_its_tests_alone_and_is_updated_by_the_same_filter(file):
    update(file, run_of_codes({(test, "snake", "*"): "fail" for test in SWEEP}, only_filters=["Errors.Codes"]))
    assert [finding.tests for finding in read_baseline(file).findings] == [["Errors.Codes/*"]]

    update(file, run_of_codes(only_filters=["Errors.Codes"]))
    assert read_baseline(file).findings == []
    assert [status_by(file, make_run({(test, "snake", "*"): "skip"})) for test in (SWEEP[0], SORT)] == [1, 0]
