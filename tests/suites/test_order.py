"""An idle job takes the end of another's list, so the suites binary must keep to the planned order."""

import itertools

import pytest

from clcompat import configuration, suites
from clcompat.devices import discovery
from clcompat.running import plan
from clcompat.wrappers import catalog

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
