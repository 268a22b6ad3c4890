"""Findings on record excuse their own symptoms, and nothing passes by accident."""

import json

import pytest
from made_runs import ALIAS, FLAGS, SORT, SWEEP, command, make_run, report, save
from msgspec.structs import replace

from clcompat_reports.gate.baseline_file import Baseline
from clcompat_reports.gate.baseline_writer.update import update_baseline
from clcompat_reports.gate.judgement import judge
from clcompat_reports.gate.policy_choice import own_policy
from clcompat_reports.gate.recognition import fits
from clcompat_reports.results.policy import Accepted, FindingRecord, Policy, Scope, Sighting
from clcompat_reports.results.symptom import Symptom

REFUSED = Symptom(
    "refused", "create_sub_buffer", "slice", expected="success", got="CL_INVALID_VALUE", call="clCreateSubBuffer"
)
WRONG = Symptom("wrong_data", "read_buffer", subject="the data after fill_buffer", expected="[1]", got="[2]")
CRASH = Symptom("crash", "release", when="clReleaseMemObject fails", expected="a reply", got="a crash (SIGABRT)")


def record_of(symptom, **fields):
    known = {name: [getattr(symptom, name)] for name in ("operation", "when", "subject", "expected", "got")}
    usual = {"id": "snake/slices", "says": "Slices lose flags", "adapters": ["snake 2.0"], "drivers": ["alpha 3.1"]}
    return FindingRecord(shows=[Sighting(kind=symptom.kind, tests=[ALIAS], **known)], **usual | fields)


def showing(*symptoms, test=ALIAS, wrapper="snake", **fields):
    outcome = "crash" if symptoms[-1].kind == "crash" else "fail"
    return {(test, wrapper, "alpha"): {"outcome": outcome, "symptoms": list(symptoms), **fields}}


def shipped(outcomes, record, **options):
    return replace(make_run(outcomes, **options), policy=Policy(baseline="shipped", shipped=[record]))


@pytest.mark.parametrize(
    ("symptom", "sentence"),
    [
        (REFUSED, "In create_sub_buffer (slice): expected success, got CL_INVALID_VALUE from clCreateSubBuffer"),
        (WRONG, "In read_buffer: for the data after fill_buffer, expected [1], got [2]"),
        (CRASH, "In release, when clReleaseMemObject fails: expected a reply, got a crash (SIGABRT)"),
    ],
)
def test_a_new_finding_is_titled_by_what_was_expected_and_got(symptom, sentence):
    assert [finding.reason for finding in judge(make_run(showing(symptom))).findings] == [sentence]


@pytest.mark.parametrize(
    ("outcomes", "record", "version", "status", "verdicts"),
    [
        (showing(REFUSED), record_of(REFUSED), "2.0", 0, ["known"]),
        (showing(WRONG), record_of(REFUSED), "2.0", 1, ["new"]),
        (showing(replace(REFUSED, got="CL_OUT_OF_RESOURCES")), record_of(REFUSED), "2.0", 1, ["new"]),
        (showing(REFUSED, WRONG), record_of(REFUSED), "2.0", 1, ["new", "known"]),
        (showing(REFUSED), record_of(CRASH), "2.0", 1, ["new"]),
        (showing(CRASH), record_of(REFUSED), "2.0", 1, ["new"]),
        (showing(CRASH), record_of(REFUSED, varies="It is a race."), "2.0", 1, ["new"]),
        (showing(replace(CRASH, got="a crash (SIGSEGV)")), record_of(CRASH), "2.0", 1, ["new"]),
        (showing(replace(CRASH, got="a crash (SIGSEGV)")), record_of(CRASH, varies="Undefined."), "2.0", 0, ["known"]),
        (showing(REFUSED, test=FLAGS), record_of(REFUSED), "2.0", 1, ["new"]),
        (showing(REFUSED), record_of(REFUSED, absent=[Scope(drivers=["alpha 3.1"])]), "2.0", 1, ["new"]),
        (showing(REFUSED), record_of(REFUSED, adapters=["crab 2.0"]), "2.0", 1, ["new"]),
        (showing(REFUSED), record_of(REFUSED, blame="driver", adapters=["c"]), "2.0", 1, ["new"]),
        (showing(REFUSED), record_of(REFUSED, fixed_in=["snake 2.10"]), "2.9", 0, ["known"]),
        (showing(REFUSED), record_of(REFUSED, fixed_in=["snake 2.10"]), "2.10", 1, ["regression"]),
        (showing(REFUSED), record_of(REFUSED, fixed_in=["snake 2.10"]), "3.0.dev1", 1, ["regression"]),
        *(
            (showing(REFUSED), record_of(REFUSED, fixed_in=["snake 2.10"]), commit, 1, ["regression"])
            for commit in ("9792abd", "a1f0c3e", "abcdefa", "0000001-dirty")
        ),
        (showing(WRONG, rerun="fail", rerun_symptoms=[REFUSED]), record_of(REFUSED), "2.0", 0, ["flaky"]),
    ],
)
def test_a_record_excuses_only_what_it_is_known_to_do(outcomes, record, version, status, verdicts):
    judgement = judge(shipped(outcomes, record, version=version))
    assert (judgement.status, [finding.verdict for finding in judgement.findings]) == (status, verdicts)


MENDED_ON_ALPHA = record_of(
    REFUSED, adapters=["snake 1.0", "snake 2.0"], absent=[Scope(adapters=["snake 2.0"], drivers=["alpha 3.1"])]
)
FIXED = record_of(REFUSED, adapters=["snake 1.0"], fixed_in=["snake 2.0"])
DOUBT = "The gate cannot tell whether snake/slices came back in snake"


@pytest.mark.parametrize("record", [MENDED_ON_ALPHA, FIXED])
@pytest.mark.parametrize(
    ("version", "status", "doubted"),
    [
        *((later, 1, False) for later in ("2.0", "2.1", "2.0-dirty", "2.0-3-g9792abd", "9792abd", "a1f0c3e-dirty")),
        *((earlier, 0, False) for earlier in ("1.0", "1.5", "1.0-dirty")),
        *((vague, 0, True) for vague in ("sha256-0123456789ab", "1.0-300-g9792abd", "nightly", "")),
    ],
)
def test_a_fault_that_comes_back_fails_the_gate_unless_it_says_that_it_cannot_tell(record, version, status, doubted):
    judgement = judge(shipped(showing(REFUSED), record, version=version))
    assert judgement.status == status
    assert [note.startswith(DOUBT) for note in judgement.notes] == [True] * doubted


@pytest.mark.parametrize(
    "absent",
    [Scope(adapters=["snake 1.0"], drivers=["alpha 3.1"]), Scope(adapters=["snake 2.0"], drivers=["beta 3.1"])],
)
def test_an_absence_before_the_fault_or_on_another_driver_binds_no_working_copy(absent):
    judgement = judge(shipped(showing(REFUSED), record_of(REFUSED, absent=[absent]), version="9792abd"))
    assert (judgement.status, judgement.notes) == (0, [])


@pytest.mark.parametrize(("outcomes", "verdicts"), [({}, ["known"]), (showing(REFUSED), ["new", "known"])])
def test_a_baseline_made_on_a_release_judges_the_next_commit_alike(outcomes, verdicts):
    on_beta = {(ALIAS, "snake", "beta"): {"symptoms": [REFUSED]}}
    run = make_run(on_beta | outcomes, version="2.0-1-g9792abd")
    run.policy = Policy(baseline="own", shipped=[MENDED_ON_ALPHA], accepted={"snake/slices": [Accepted()]})
    assert [finding.verdict for finding in judge(run).findings] == verdicts


def test_a_fixed_finding_that_the_baseline_names_passes_with_a_note():
    run = make_run(showing(REFUSED), version="9792abd")
    run.policy = Policy(baseline="own", shipped=[FIXED], accepted={"snake/slices": [Accepted()]})
    judgement = judge(run)
    said = f"{DOUBT} 9792abd. The baseline accepts by name what is recorded as fixed in snake 2.0."
    assert (judgement.status, judgement.notes) == (0, [said])


def test_a_baseline_for_an_old_and_a_new_release_accepts_a_fixed_finding_only_in_the_old(tmp_path):
    def run_of(*faulty):
        outcomes = {(ALIAS, name, "*"): {"symptoms": [REFUSED]} for name in faulty}
        run = make_run(outcomes, wrappers=["c", "snake", "snake-new"])
        run.wrappers[1].version = "1.0"
        return run

    file = tmp_path / "own.toml"
    file.write_text(update_baseline(file, Baseline(), run_of("snake"), [FIXED]).text())
    policy = own_policy([file], [FIXED])

    assert judge(replace(run_of("snake"), policy=policy)).status == 0
    assert judge(replace(run_of("snake", "snake-new"), policy=policy)).findings[0].verdict == "regression"


@pytest.mark.parametrize(
    ("in_c", "varies", "expected"),
    [(True, "By chance.", ["known", "known"]), (True, "", ["new", "known"]), (False, "By chance.", ["new"])],
)
def test_a_driver_that_varies_is_not_blamed_on_a_form_of_the_wrapper(in_c, varies, expected):
    record = record_of(replace(WRONG, got="*"), blame="driver", adapters=["c", "snake 2.0"], varies=varies)
    outcomes = showing(replace(WRONG, got="[3]"), test=FLAGS, suspect="wrapper")
    run = shipped(outcomes | (showing(WRONG, wrapper="c") if in_c else {}), record)
    run.tests = [replace(test, counterpart=ALIAS) if test.id == FLAGS else test for test in run.tests]

    verdicts = [finding.verdict for finding in judge(run).findings for _ in finding.results]

    assert verdicts == expected


def test_variants_of_one_wrapper_share_a_new_finding():
    columns = ["snake", "snake-fast", "crab"]
    run = make_run({(ALIAS, name, "*"): "fail" for name in columns}, wrappers=["c", *columns])
    for wrapper in run.wrappers:
        wrapper.homepage = f"https://example.org/{wrapper.adapter}"
    assert [finding.culprits for finding in judge(run).findings] == [["crab 2.0"], ["snake 2.0", "snake-fast 2.0"]]


def test_a_wrapper_that_fails_otherwise_than_the_control_is_no_echo():
    judgement = judge(make_run(showing(REFUSED, wrapper="c") | showing(WRONG, suspect="wrapper")))
    assert [finding.blame for finding in judgement.findings] == ["wrapper", "driver"]


@pytest.mark.parametrize(
    ("pattern", "text", "fit"),
    [("[1]", "[1]", True), ("[12]", "1", False), ("a?", "ab", False), ("* fails", "clFinish fails", True),
     ("ab*ba", "aba", False), ("a*b*c", "a-b-c", True), ("", "a", False)],
)  # fmt: skip
def test_only_a_star_is_special_in_a_symptom(pattern, text, fit):
    assert fits(pattern, text) == fit


def test_every_report_says_what_a_finding_needs_and_whose_code_it_is(tmp_path):
    record = record_of(REFUSED, project="scales")
    record.shows[0].tests = [SORT]
    _, output = report(tmp_path, shipped(showing(REFUSED, test=SORT, simulated=True), record, version="2.1"))
    for text in output, *((tmp_path / "out" / name).read_text() for name in ("summary.md", "junit.xml", "report.html")):
        for words in (
            "snake/slices",
            "only with a simulated device",
            "the code is in scales",
            "known from another version",
        ):
            assert words in text


def test_deleted_rows_are_a_gap(tmp_path):
    run = make_run({(test, "snake", "alpha"): "fail" for test in SWEEP[:3]})
    run.results = [result for result in run.results if result.outcome == "pass"]
    status, output = report(tmp_path, run)
    assert (status, "snake on alpha has no result for 3 listed tests" in output) == (1, True)
    assert command("baseline", tmp_path / "run.json", "--out", tmp_path / "own.toml").status == 2


def test_diff_says_that_a_run_is_incomplete(tmp_path):
    stopped = replace(make_run(), complete=False, results=make_run().results[:5])
    status, output = command("diff", save(tmp_path / "old.json", make_run()), save(tmp_path / "new.json", stopped))
    assert (status, "The new run is incomplete" in output) == (2, True)


def test_a_mistyped_pattern_or_id_is_named_with_a_suggestion(tmp_path):
    (tmp_path / "own.toml").write_text(
        'format = 2\n[accepted]\n"pyopencl/svm-migarte" = { absent = [{ tests = "Buffers.Alais" }] }\n'
    )
    _, output = report(tmp_path, make_run(), "--baseline", tmp_path / "own.toml")
    assert "'Buffers.Alais' matches no test. Did you mean 'Buffers.Alias'?" in output
    assert "Did you mean 'pyopencl/svm-migrate'?" in output


def test_a_baseline_of_format_1_keeps_its_meaning_with_one_line_of_advice(tmp_path):
    old = f'[[known]]\nreason = "Slices"\nwrappers = ["snake"]\ndrivers = ["alpha"]\ntests = ["{ALIAS}"]\n'
    assert report(tmp_path, make_run(showing(WRONG)), baseline=old).status == 0
    [note] = json.loads((tmp_path / "out/results.json").read_text())["gate"]["notes"]
    assert "Upgrade it with `clcompat baseline" in note
