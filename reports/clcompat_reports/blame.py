"""Decides whose fault each failure is, from the results alone, so that merged shards equal a whole run."""

from clcompat_reports.model import FAILURES, Result, ResultKey, Run


def assign_blame(run: Run) -> dict[ResultKey, Result]:
    """Sets every result's blame. Returns the echoes: each failure that only repeats the control's, with that one."""
    controls = {wrapper.id for wrapper in run.wrappers if wrapper.control}
    counterparts = {test.id: test.counterpart for test in run.tests}
    by_control: dict[tuple[str | None, str], Result] = {
        (result.test, result.device): result for result in run.results if result.wrapper in controls
    }
    echoes = {}
    for result in run.results:
        if result.outcome not in FAILURES:
            result.blame = None
        elif result.wrapper in controls:
            result.blame = "driver"
        elif (control := by_control.get((counterparts[result.test], result.device))) is None:
            result.blame = result.suspect
        elif control.outcome == "pass":
            result.blame = "wrapper"
        elif (control.outcome, control.signature) == (result.outcome, result.signature):
            result.blame = "driver"
            echoes[result.key] = control
        else:
            result.blame = result.suspect
    return echoes
