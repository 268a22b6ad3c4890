"""The sweeps and the manual follow the operation record, so no operation or form can be forgotten."""

import tomllib

import pytest

from clcompat import home, suites
from clcompat.steps.operations import OPERATIONS, SECTIONS

RECORD = tomllib.loads((home.spec() / "operations.toml").read_text())
ENTRIES = {name: entry for section in SECTIONS for name, entry in RECORD[section].items()}
FOLLOWING = {then["op"] for entry in ENTRIES.values() for use in entry.get("uses", []) for then in use.get("then", [])}
SWEPT = {
    (name, form)
    for name, operation in OPERATIONS.items()
    for form in operation.all_forms
    if form not in ENTRIES[name].get("unswept", {}) and ("uses" in ENTRIES[name] or name not in FOLLOWING)
}


@pytest.fixture(scope="module")
def points_of():
    """The operations and forms in a sweep's ids."""
    ids = [test.id.split("/") for test in suites.list_tests()]
    return lambda case: {(parts[1].partition(".")[0], [*parts, "default"][2]) for parts in ids if parts[0] == case}


def test_every_form_is_in_the_lifetime_sweep_or_says_why_not(points_of):
    assert points_of("ObjectLifetime.OperationBalancesItsReferences") == SWEPT


def test_every_form_whose_calls_can_fail_is_in_the_error_sweep(points_of):
    left_out = SWEPT - points_of("ErrorMapping.FailureOfEachCallArrives")
    assert {name for name, _ in left_out} == {"duplicate", "svm_alloc"}


def test_every_command_is_in_the_wait_list_sweeps(points_of):
    released = {short: f"{short}_buffer" for short in ("write", "read", "copy", "fill", "map")} | {"svm_unmap": "unmap"}
    swept = {(released.get(label, label), form) for label, form in points_of("Events.CommandBalancesItsEvents")}
    assert swept == {(name, form) for name, form in SWEPT if OPERATIONS[name].command}


def test_the_manual_has_every_section():
    manual = (home.sources() / "docs" / "protocol.md").read_text()
    assert [name for name in OPERATIONS if f"\n| `{name}`" not in manual] == []
