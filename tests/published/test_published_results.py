"""The published results bear out the records and the docs, and hold nothing of the machines that made them.

They take seconds to read and judge, so all their tests are in this folder, which does that once.
"""

import gzip
import re
from collections import defaultdict

import published
import pytest
import record_findings
import write_docs

from clcompat import suites
from clcompat.configuration import Configuration
from clcompat.running import quick
from clcompat.wrappers import catalog, findings
from clcompat_reports.gate.releases import version_key
from clcompat_reports.results.triage import missing_fields

SET_UP = (published.DOCS.parent / "ci" / "setup-wrappers").read_text()


def versions(labels):
    return {label.partition(" ")[2] for label in labels}


def newest(adapter):
    return max((one.version for one in published.run().wrappers if one.adapter == adapter), key=version_key)


@pytest.mark.parametrize(("adapter", "variable"), [("pyopencl",) * 2, ("clhpp",) * 2, ("boost-compute", "boost")])
def test_the_script_fetches_the_newest_published_release(adapter, variable):
    assert f"{variable}={newest(adapter)}" in SET_UP.splitlines()


def test_each_finding_of_a_wrapper_is_in_its_newest_release_or_fixed():
    records = [record for record in findings.load() if record.blame == "wrapper"]
    unknown = [
        record.id
        for record in records
        if not record.fixed_in and newest(record.id.partition("/")[0]) not in versions(record.adapters)
    ]
    assert records
    assert unknown == []


@pytest.mark.parametrize("path", sorted((published.DOCS / "results").iterdir()), ids=lambda path: path.name)
def test_no_local_path_is_published(path):
    assert re.findall(rb"/(?:home|root|tmp|work)/[\w./-]*", gzip.decompress(path.read_bytes())) == []


def test_each_required_finding_of_a_wrapper_has_its_triage():
    required = {finding.id for finding in published.judged().findings if finding.level == "required"}
    wanted = [record for record in findings.load() if record.id in required and record.blame == "wrapper"]
    assert len(wanted) > 200
    assert {record.id: missing for record in wanted if (missing := missing_fields(record))} == {}


def test_their_test_ids_still_exist():
    today = suites.list_tests(catalog.load(Configuration()).values())
    assert {test.id for test in published.run().tests} - {test.id for test in today} == set()


def test_a_quick_run_shows_every_finding_through_each_wrapper_that_has_it():
    wrappers = catalog.load(Configuration())
    listed = {column.id: quick.listed_for(wrappers[column.adapter]) for column in published.run().wrappers}
    shown = [
        ((finding.id, result.wrapper), result.test in listed[result.wrapper])
        for finding in published.judged().findings
        for result in finding.results
    ]

    assert {key for key, _ in shown} == {key for key, kept in shown if kept}, "run ci/choose_quick.py"


def test_no_case_fails_in_the_control_on_every_driver():
    """Versions of one driver count once."""
    drivers = {device.id: device.driver for device in published.run().devices}
    tried, passed = defaultdict(set), set()
    for result in published.run().results:
        if result.wrapper == "c" and result.outcome != "skip":
            tried[result.test].add(drivers[result.device])
            passed.update([result.test] * (result.outcome == "pass"))

    assert len(tried) > 1000
    assert [test for test, seen in tried.items() if len(seen) > 2 and test not in passed] == []


def test_the_records_follow_from_them():
    changed, problems = record_findings.outdated()
    assert (list(changed), problems) == ([], []), "run ci/record_findings.py"


def test_the_tables_and_the_page_follow_from_them():
    assert [path for path, text in write_docs.texts().items() if write_docs.is_stale(path, text)] == [], (
        "run ci/write-docs"
    )


@pytest.mark.thorough
def test_the_command_merges_them_and_passes(clcompat, tmp_path):
    done = clcompat("report", *sorted((published.DOCS / "results").iterdir()), "--shipped-baseline", "--out", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
