"""Decides whose fault each failure is, from the results alone, so that merged shards equal a whole run."""

from clcompat_reports.results.model import FAILURES, Result, ResultKey, Run
from clcompat_reports.results.symptom import Symptom


class Controls:
    """The control's result for each result of a wrapper."""

    def __init__(self, run: Run) -> None:
        self.columns = {wrapper.id for wrapper in run.wrappers if wrapper.control}
        self._counterparts = {test.id: test.counterpart for test in run.tests}
        self._results: dict[tuple[str | None, str], Result] = {
            (result.test, result.device): result for result in run.results if result.wrapper in self.columns
        }

    def of(self, result: Result) -> Result | None:
        if result.wrapper in self.columns:
            return None
        return self._results.get((self._counterparts[result.test], result.device))

    def own_symptoms(self, result: Result) -> list[Symptom]:
        """Those that the control does not show too."""
        shared = control.symptoms if (control := self.of(result)) else []
        return [symptom for symptom in result.symptoms if not any(map(symptom.is_like, shared))]

    def is_echo(self, result: Result) -> bool:
        """Whether the failure only repeats the control's."""
        if (control := self.of(result)) is None or control.outcome not in FAILURES:
            return False
        if result.symptoms or control.symptoms:
            return bool(result.symptoms) and not self.own_symptoms(result)
        return (control.outcome, control.signature) == (result.outcome, result.signature)


def assign_blame(run: Run) -> dict[ResultKey, Result]:
    """Sets every result's blame. Returns the echoes, each with the control's result."""
    controls = Controls(run)
    echoes = {}
    for result in run.results:
        if result.outcome not in FAILURES:
            result.blame = None
        elif result.wrapper in controls.columns:
            result.blame = "driver"
        elif (control := controls.of(result)) is None:
            result.blame = result.suspect
        elif control.outcome == "pass":
            result.blame = "wrapper"
        elif controls.is_echo(result):
            result.blame = "driver"
            echoes[result.key] = control
        else:
            result.blame = result.suspect
    return echoes
