"""An idle job takes the end of another's list, so the suites binary must keep to the planned order."""

import itertools

import pytest

from clcompat import configuration, suites
from clcompat.devices import discovery
from clcompat.running import plan
from clcompat.wrappers import catalog, findings
from clcompat_reports.gate import scopes

CASES = ["VersionGating.SubBufferOn*", "VersionGating.*HasItsShape", "SubBuffers.Write*", "WorkGroupLimits.*IsRefused"]


@pytest.mark.parametrize("seed", [None, 1])
def test_the_tests_run_in_the_planned_order(seed):
    configured = configuration.load(configuration.Sources())
    control, pocl = catalog.load(configured)["c"], discovery.choose(configured, ["pocl"])[0][0]
    chosen = plan.select(suites.list_tests(), plan.Choice(filter=CASES))
    planned = [test.id for test in plan.running_order(chosen, seed)]

    with suites.SuitesProcess(control, pocl, planned) as process:
        started = [event["test"] for event in process.events() if event["event"] == "started"]

    assert started == planned
    groups = [group for group, _ in itertools.groupby(test.partition(".")[0] for test in started)]
    assert len(groups) > len(set(groups)), "no group came twice"


def test_a_test_that_is_known_to_end_an_adapter_runs_after_the_others_of_its_profile():
    crash, plain, posed = "Transfers.MapPastTheEndIsRefused", "VersionGating.*HasItsShape", "*.SubBufferOnOpenCL11Works"
    tests = plan.select(suites.list_tests(), plan.Choice(filter=[crash, plain, posed]))
    ids = scopes.Tests(test.id for test in tests)

    def order_for(adapter):
        return [test.id for test in plan.running_order(tests, None, plan.fatal_to(adapter, ids, findings.load()))]

    assert order_for("boost-compute")[-2:] == [crash, "VersionGating.SubBufferOnOpenCL11Works"]
    assert order_for("clhpp")[0] == crash
