"""Comparing runs and columns, and the Markdown summary."""

import pytest
from made_runs import ALIAS, FLAGS, LOG, SWEEP, command, make_run, report, save
from markdown_it import MarkdownIt

from clcompat_reports.results.policy import Known, Policy


def diff(folder, old, new, *options):
    return command("diff", save(folder / "old.json", old), save(folder / "new.json", new), *options)


@pytest.mark.parametrize(
    ("old", "new", "status", "title"),
    [
        ("pass", "fail", 1, "Regressions (1)"),
        ("fail", "crash", 1, "Regressions (1)"),
        ("skip", "fail", 1, "Regressions (1)"),
        ("pass", "skip", 1, "Passed before, skipped now (1)"),
        ("crash", "pass", 0, "Fixes (1)"),
        ("fail", "skip", 0, "Other changes (1)"),
        ("crash", "fail", 1, "Failed before, and fail otherwise now (1)"),
        ("fail", {"got": "3"}, 1, "Failed before, and fail otherwise now (1)"),
        ("fail", "fail", 0, "Compared 32 results. No outcome changed."),
    ],
)
def test_changes_are_classed_and_grouped_by_cause(tmp_path, old, new, status, title):
    old_run, new_run = (make_run({(test, "snake", "*"): outcome for test in SWEEP}) for outcome in (old, new))
    finished = diff(tmp_path, old_run, new_run)
    assert (finished.status, finished.output.splitlines()[0]) == (status, title)


def test_two_columns_show_what_upstream_fixed(tmp_path):
    outcomes = {(ALIAS, "snake", "*"): "fail", (FLAGS, "snake", "*"): "fail", (FLAGS, "snake-new", "*"): "fail"}
    run = make_run(outcomes, wrappers=["c", "snake", "snake-new"])
    run.policy = Policy(baseline="shipped", known=[Known(reason="Slices lose flags", wrappers=["*"], tests=[ALIAS])])
    one_file = command("diff", save(tmp_path / "both.json", run), "--wrappers", "snake", "snake-new")
    assert one_file.status == 0
    assert f"snake-new: Slices lose flags\n    fail to pass: {ALIAS} on alpha, beta" in one_file.output
    assert FLAGS not in one_file.output
    newer = make_run(outcomes, wrappers=["c", "snake-new"])
    assert diff(tmp_path, run, newer, "--wrappers", "snake", "snake-new") == one_file
    assert "did you mean 'snake-new'" in diff(tmp_path, run, newer, "--wrappers", "snake", "snake-nwe").output


def test_devices_that_are_on_one_side_only_are_said(tmp_path):
    alpha, beta = make_run(devices=["alpha"]), make_run({(LOG, "c", "*"): "fail"}, devices=["beta"])
    assert "Only on the old side: 16 results" in diff(tmp_path, make_run(), alpha).output
    assert diff(tmp_path, alpha, beta).status == 2
    assert "#### Regressions" in diff(tmp_path, alpha, beta, "--devices", "alpha", "beta", "--markdown").output


def test_text_stays_text_in_markdown_and_the_terminal(tmp_path):
    nasty = "<img src=x> [a](http://b) **c** | `d` @e #1 \x1b[31m [bold]f"
    _, output = report(tmp_path, make_run({(ALIAS, "snake", "*"): {"message": nasty, "got": nasty}}, version=nasty))
    assert ("\x1b" in output, "[bold]f" in output) == (False, True)
    html = MarkdownIt().enable("table").render((tmp_path / "out/summary.md").read_text())
    assert not any(markup in html for markup in ("<img", "<a ", "<strong>c", "<code>d", "@e", "#1", "http://"))
    assert html.count("<td>") == 6


def test_the_summary_fits_a_pull_request(tmp_path):
    run = make_run(wrappers=[f"snake-{number}" for number in range(60)])
    for number, result in enumerate(run.results):
        result.outcome, result.cause = "fail", f"{number} " + "*" * 500
    report(tmp_path, run)
    summary = (tmp_path / "out/summary.md").read_text()
    assert len(summary) < 65_536
    assert "more are in the HTML report" in summary
