"""The records are rewritten until they settle, and no longer."""

from itertools import cycle

import record_findings


def test_rewriting_goes_on_until_nothing_changes(monkeypatch, tmp_path):
    file = tmp_path / "findings.toml"
    rounds = iter([({file: "first"}, []), ({file: "second"}, []), ({}, [])])
    monkeypatch.setattr(record_findings, "outdated", rounds.__next__)

    assert (record_findings.rewrite(), file.read_text()) == ([], "second")


def test_records_that_never_settle_are_a_problem(monkeypatch, tmp_path):
    file = tmp_path / "findings.toml"
    monkeypatch.setattr(record_findings, "outdated", cycle([({file: "one"}, []), ({file: "other"}, [])]).__next__)

    assert record_findings.rewrite() == [f"{file} still changed in round 5; its records may undo each other"]
