"""The results in docs/results open, and bear out what the docs say of them."""

import json
from collections import defaultdict
from pathlib import Path

import pytest

RESULTS = Path(__file__).resolve().parents[2] / "docs" / "results"


@pytest.fixture(scope="module")
def merged(clcompat, tmp_path_factory):
    out = tmp_path_factory.mktemp("matrix")
    done = clcompat("report", *sorted(RESULTS.glob("*.json.gz")), "--shipped-baseline", "--out", out)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads((out / "results.json").read_bytes())


def test_the_shipped_baseline_explains_every_failure(merged):
    assert merged["complete"]
    assert {finding["verdict"] for finding in merged["gate"]["findings"]} == {"known"}


def test_no_case_fails_in_the_control_on_every_driver(merged):
    outcomes = defaultdict(list)
    for result in merged["results"]:
        if result["wrapper"] == "c" and result["outcome"] != "skip":
            outcomes[result["test"]].append(result["outcome"])

    assert len(outcomes) > 1000
    assert [test for test, seen in outcomes.items() if len(seen) > 2 and "pass" not in seen] == []
