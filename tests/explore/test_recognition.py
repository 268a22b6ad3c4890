"""Which symptoms of a generated sequence a record excuses."""

import pytest
from msgspec.structs import replace

from clcompat.steps.sequences import sequence
from clcompat_reports.gate.judgement import judge
from clcompat_reports.results import model
from clcompat_reports.results.policy import FindingRecord, Policy, Sighting
from clcompat_reports.results.symptom import ENDINGS, MATCHED, Symptom

WRONG_SIZE = Symptom("wrong_call", "svm_map", subject="size of clEnqueueSVMMap", expected="64", got="256")
WRONG_DATA = Symptom("wrong_data", "svm_read", subject="the data after svm_fill", expected="0x01", got="0x02")
KERNEL_DATA = Symptom("wrong_data", "read_buffer", expected="0x01", got="0x02")
REFUSAL = Symptom("refused", "marker", expected="success", got="CL_INVALID_VALUE")
CRASH = Symptom("crash", "marker", expected="a reply", got="a crash (SIGSEGV)")
INJECTED_CRASH = replace(CRASH, when="clFlush fails")
INJECTED_LEAK = Symptom("leak", "marker", when="clFlush fails", expected="one release", got="1 too few")


def verdicts(recorded, seen, adapter="w", **more):
    shows = [
        Sighting(kind=one.kind, tests=["A.Case"], **{name: [getattr(one, name)] for name in MATCHED})
        for one in recorded
    ]
    record = FindingRecord(id="w/one", says="One", adapters=["w 1"], varies="It is undefined", shows=shows, **more)
    test = sequence(1, 1, None)
    outcome = seen[-1].kind if seen[-1].kind in ENDINGS else "fail"
    result = model.Result(test=test.id, suite=test.suite, wrapper="w", device="d", outcome=outcome, symptoms=seen)
    device = model.DeviceEntry(id="d", name="d", platform="p", driver="d", driver_version="1", opencl_version="3.0")
    run = model.Run(
        complete=True,
        parts=[],
        policy=Policy(baseline="shipped", shipped=[record]),
        devices=[device],
        wrappers=[model.Wrapper(id="w", adapter=adapter, title="W", version="1")],
        rules={},
        tests=[test],
        results=[result],
    )
    return [finding.verdict for finding in judge(run).findings]


@pytest.mark.parametrize(
    ("recorded", "seen"),
    [
        (WRONG_SIZE, replace(WRONG_SIZE, expected="1", got="16")),
        (WRONG_DATA, replace(WRONG_DATA, expected="what plain C gives", got="other bytes")),
        (WRONG_DATA, replace(WRONG_SIZE, operation="svm_fill")),
        (REFUSAL, REFUSAL),
        (INJECTED_CRASH, replace(INJECTED_CRASH, operation="barrier")),
        (INJECTED_CRASH, INJECTED_LEAK),
    ],
)
def test_a_known_fault_with_other_sizes_is_known(recorded, seen):
    assert verdicts([recorded], [seen]) + verdicts([recorded], [seen], adapter="another") == ["known", "new"]


@pytest.mark.parametrize(
    ("recorded", "seen"),
    [
        (WRONG_SIZE, replace(WRONG_SIZE, subject="map_flags of clEnqueueSVMMap")),
        (WRONG_DATA, replace(WRONG_DATA, subject="the data after svm_copy")),
        (WRONG_DATA, replace(WRONG_SIZE, operation="svm_fill", subject="the wait list of clEnqueueSVMMemFill")),
        (KERNEL_DATA, replace(KERNEL_DATA, got="other bytes")),
        (REFUSAL, replace(REFUSAL, got="CL_INVALID_EVENT")),
        (REFUSAL, replace(REFUSAL, operation="barrier")),
        (CRASH, replace(CRASH, operation="barrier")),
        (INJECTED_CRASH, CRASH),
        (INJECTED_CRASH, replace(INJECTED_LEAK, when="clFinish fails")),
        (replace(CRASH, operation="*", when="*"), INJECTED_LEAK),
    ],
)
def test_any_other_is_new(recorded, seen):
    assert verdicts([recorded], [seen]) == ["new"]


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ([CRASH], "known"),
        ([replace(CRASH, kind="timeout", got="a hang")], "known"),
        ([REFUSAL, replace(CRASH, operation="barrier")], "known"),
        ([replace(CRASH, operation="barrier")], "new"),
    ],
)
def test_a_fault_that_may_crash_anywhere_excuses_only_a_sequence_that_met_it(seen, expected):
    assert verdicts([REFUSAL, replace(CRASH, operation="*")], seen) == [expected]


@pytest.mark.parametrize(("driver", "expected"), [("d 1", "known"), ("d 2", "new")])
def test_a_drivers_wrong_data_excuses_a_difference_from_c_only_in_its_own_version(driver, expected):
    assert verdicts([KERNEL_DATA], [KERNEL_DATA], blame="driver", drivers=[driver]) == [expected]
