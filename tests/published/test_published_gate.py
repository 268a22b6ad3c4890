"""The gate on the published results: each known finding excuses its own symptom and no other, in any version."""

from collections import defaultdict
from itertools import zip_longest

import pytest
from msgspec.structs import replace
from published import judged

from clcompat.wrappers import findings
from clcompat_reports.gate.baseline_file import Baseline
from clcompat_reports.gate.baseline_writer.update import update_baseline
from clcompat_reports.gate.judgement import judge
from clcompat_reports.gate.policy_choice import own_policy
from clcompat_reports.results.model import FAILURES, Selection
from clcompat_reports.results.policy import Policy
from clcompat_reports.results.symptom import Symptom

RECORDS = {record.id: record for record in findings.load()}
SHIPPED = Policy(baseline="shipped", shipped=list(RECORDS.values()))
FAMILIES = ("pyopencl", "clhpp", "boost-compute")


def part_of(run, policy, wrappers=None, devices=None, tests=None):
    """The control is always in it."""
    kept = [one for one in run.wrappers if one.control or wrappers is None or one.id in wrappers]
    cells = {(one.id, device.id) for one in kept for device in run.devices if devices is None or device.id in devices}
    chosen = [one for one in run.results if (one.wrapper, one.device) in cells and (not tests or one.test in tests)]
    present = {(one.wrapper, one.device) for one in chosen}
    part = replace(
        run.parts[0],
        selection=Selection(),
        wrappers=[one.id for one in kept],
        devices=sorted({one for _, one in present}),
        tests=[],
    )
    return replace(
        run,
        parts=[part],
        policy=policy,
        wrappers=kept,
        devices=[device for device in run.devices if device.id in part.devices],
        cells=[cell for cell in run.cells if (cell.wrapper, cell.device) in present],
        tests=[test for test in run.tests if not tests or test.id in tests],
        results=list(map(replace, chosen)),
    )


def own_baseline(path, run):
    path.write_text(update_baseline(path, Baseline(), run, SHIPPED.shipped).text())
    return own_policy([path], SHIPPED.shipped)


@pytest.fixture(scope="module")
def published():
    """Tests copy what they change."""
    return judged().run


@pytest.fixture(scope="module")
def known():
    return {finding.id: finding for finding in judged().findings}


def test_every_failure_is_a_finding_on_record_and_every_record_shows(published, known):
    assert (judged().status, published.complete) == (0, True)
    assert known.keys() == RECORDS.keys()
    assert {(finding.verdict, finding.other_version) for finding in known.values()} == {("known", False)}


def other_symptoms(symptom):
    yield replace(symptom, kind="wrong_data", expected="0x01 at byte 0", got="0x02, with 1 of 4 bytes wrong")
    yield replace(symptom, kind="refused", got="CL_INVALID_PIPE_SIZE")
    if symptom.kind not in ("crash", "timeout"):
        yield replace(symptom, got="something else")
        yield Symptom("crash", symptom.operation, expected="a reply", got="a crash (SIGBUS)")


@pytest.mark.parametrize("baseline", ["shipped", "own"])
@pytest.mark.parametrize("family", FAMILIES)
def test_each_required_finding_excuses_only_its_own_symptom(published, known, tmp_path, family, baseline):
    required = [one for one in known.values() if one.id.startswith(f"{family}/") and one.level == "required"]
    tests = {test.id: test for test in published.tests}
    levels = {test.id: published.rules[test.rules[0]].level for test in published.tests}
    examples = [next(one for one in finding.results if levels[one.test] == "required") for finding in required]
    needed = {name for one in examples for name in (one.test, tests[one.test].counterpart)}
    small = part_of(published, SHIPPED, {one.wrapper for one in examples}, tests=needed)
    policy = own_baseline(tmp_path / "own.toml", small) if baseline == "own" else SHIPPED
    assert len(required) >= 10
    assert judge(replace(small, policy=policy)).status == 0

    changes = defaultdict(list)
    for finding, example in zip(required, examples, strict=True):
        for symptom in other_symptoms(finding.symptoms[example.key]):
            # Undefined behaviour, which such a record says that it is, has any value and any signal.
            if not finding.record.varies or symptom.kind not in {sighting.kind for sighting in finding.record.shows}:
                outcome = "crash" if symptom.kind == "crash" else "fail"
                changes[example.key].append(replace(example, outcome=outcome, symptoms=[symptom]))

    for together in zip_longest(*changes.values()):
        changed = {result.key: result for result in together if result}
        results = [changed.get(result.key, result) for result in small.results]
        judgement = judge(replace(small, policy=policy, results=results))
        caught = {key for key, one in judgement.finding_of.items() if one.gates and one.verdict == "new"}
        assert [changed[key] for key in changed.keys() - caught] == []
        assert judgement.status == 1


def test_a_finding_excuses_nothing_where_it_is_not_known_to_show(published, known):
    """Its symptom is put into a result of one of its tests, or of a sibling in the sweep, that passes."""
    passing = defaultdict(list)
    for result in published.results:
        if result.outcome == "pass":
            passing[result.wrapper, result.test.partition("/")[0]].append(result)
    planted = {}
    for finding in (one for one in known.values() if one.blame == "wrapper" and not one.record.varies):
        example = finding.results[0]
        siblings = passing[example.wrapper, example.test.partition("/")[0]]
        for result in sorted(siblings, key=lambda one: one.test != example.test)[:3]:
            planted[result.key] = replace(result, outcome=example.outcome, symptoms=[finding.symptoms[example.key]])
    run = part_of(published, SHIPPED, tests={test for test, _, _ in planted})
    run.results = [planted.get(result.key, result) for result in run.results]

    judgement = judge(run)
    excused = [key for key in planted if key not in judgement.echoes and judgement.finding_of[key].verdict == "known"]
    assert (len(planted) > 100, excused) == (True, [])


@pytest.mark.parametrize("renumbered", ["wrappers", "drivers"])
def test_other_version_numbers_pass_as_known_from_another_version(published, known, renumbered):
    failing = {result.test for result in published.results if result.outcome in FAILURES}
    run = part_of(
        published, SHIPPED, tests=failing | {test.counterpart for test in published.tests if test.id in failing}
    )
    if renumbered == "wrappers":
        run.wrappers = [replace(one, version=f"{one.version}.1") for one in run.wrappers]
        run.cells = [replace(one, version=one.version and f"{one.version}.1") for one in run.cells]
    else:
        run.devices = [replace(one, driver_version=f"{one.driver_version}.1") for one in run.devices]

    judgement = judge(run)
    assert (judgement.status, {finding.id for finding in judgement.findings}) == (0, known.keys())
    assert all(one.other_version for one in judgement.findings if one.blame == "wrapper" or renumbered == "drivers")


def test_a_fault_that_comes_back_after_its_fix_is_a_regression(published):
    run = part_of(published, SHIPPED, {"pyopencl"}, {"pocl"})
    run.wrappers = [replace(one, version="2027.1") for one in run.wrappers]

    judgement = judge(run)
    regressions = {finding.id for finding in judgement.findings if finding.verdict == "regression"}
    assert (judgement.status, "pyopencl/svm-migrate" in regressions) == (1, True)
    assert "pyopencl/svm-fill-count" not in regressions


def test_pyopencls_own_baseline_for_three_drivers_is_short(published, tmp_path):
    run = part_of(published, SHIPPED, {"pyopencl"}, {"pocl", "rusticl", "oclgrind"})
    run.policy = own_baseline(tmp_path / "own.toml", run)

    assert judge(run).status == 0
    assert len((tmp_path / "own.toml").read_text().splitlines()) < 150


@pytest.mark.parametrize(
    "wrapper", [FAMILIES[0], *(pytest.param(one, marks=pytest.mark.thorough) for one in FAMILIES[1:])]
)
@pytest.mark.parametrize(("made_on", "gated_on"), [("pocl", "pocl-7"), ("pocl-7", "pocl")])
def test_a_baseline_serves_another_version_of_its_driver(published, tmp_path, wrapper, made_on, gated_on):
    policy = own_baseline(tmp_path / "own.toml", part_of(published, SHIPPED, {wrapper}, {made_on}))
    judgement = judge(part_of(published, policy, {wrapper}, {gated_on}))

    assert [finding.reason for finding in judgement.findings if finding.gates] == []
    assert judgement.status == 0


def test_failed_builds_of_opencl_hpp_are_filed_under_their_own_cause(known):
    assert {one.outcome for one in known["clhpp/version-query-unchecked"].results} == {"crash"}
    assert any("FailureOfEachCallArrives" in test for test in known["clhpp/default-language"].tests)


def test_the_svm_allocator_that_returns_null_is_not_said_to_leak():
    assert "clhpp-noexcept 2023.12.14" not in RECORDS["clhpp/svm-allocator-leak"].adapters


@pytest.mark.parametrize(
    "name",
    ["ocl/build-error-lacks-code", "ocl/refuses-on-1-1", "opencl3/needs-1-2-calls", "clhpp/default-language"],
)
def test_documented_behaviour_is_not_required(known, name):
    assert (known[name].level, bool(known[name].documented)) == ("recommended", True)


def test_one_refusal_of_a_driver_is_the_drivers_through_every_wrapper(known):
    assert {"boost-compute", "ocl"} <= {one.wrapper for one in known["driver/released-owner"].results}


@pytest.mark.parametrize(("kind", "status"), [("CPU", 1), ("GPU", 0)])
def test_a_fault_on_the_simulated_gpu_is_known_on_a_real_one(published, known, kind, status):
    simulated = next(one for one in known["boost-compute/scan-swaps-operands"].results if one.test.endswith("/gpu"))
    plain = simulated.test.removesuffix("/gpu")
    run = part_of(published, SHIPPED, {"boost-compute"}, {simulated.device}, {plain})
    run.devices = [replace(device, type=kind) for device in run.devices]
    run.results = [replace(simulated, test=plain, simulated=False)]

    assert judge(run).status == status


def test_one_cause_has_one_record(known):
    assert {one.outcome for one in known["boost-compute/wait-list-only-asserts"].results} == {"fail", "crash"}
    assert len(known["boost-compute/cache-for-one-device"].tests) > 1
    assert {"svm_write", "svm_fill"} <= {
        one.operation for one in known["jocl/svm-host-pointer-is-null"].symptoms.values()
    }
    assert len({record.says for record in RECORDS.values() if record.blame == "driver"}) == sum(
        record.blame == "driver" for record in RECORDS.values()
    )


def test_a_finding_names_the_project_with_the_faulty_code():
    assert {RECORDS[f"opencl3/two-{what}-crash"].project for what in ("sources", "headers")} == {"cl3"}


@pytest.mark.parametrize(
    "name",
    ["opencl3/list-of-one", "ocl/parsed-version", "ocl/set-arg-refuses-images", "ocl/image-fill-panics",
     "jocl/device-type-all", "clhpp/migrate-svm-does-not-compile"],
)  # fmt: skip
def test_no_adapter_hides_what_its_wrapper_does(known, name):
    assert known[name].blame == "wrapper"


def test_a_finding_says_whether_it_needs_simulation(known):
    assert known["pyopencl/failing-unmap"].needs == ["an injected answer"]
    assert known["boost-compute/sort-group-size"].needs == ["a simulated device"]
    assert known["pyopencl/svm-fill-count"].needs == []


def test_a_buffer_above_the_limit_is_no_fault_before_opencl_3(known):
    assert "oclgrind" not in {result.device for result in known["driver/buffer-above-the-limit"].results}
