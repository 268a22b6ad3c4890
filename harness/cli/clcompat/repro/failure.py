"""Runs one test through a wrapper and the control, and says whose fault its failure is."""

from dataclasses import dataclass

from clcompat import suites
from clcompat.devices import capabilities
from clcompat.devices.device import Device
from clcompat.running.recording import as_result, described
from clcompat.steps.transcript import Transcript, read_transcript
from clcompat.suites import Event, SuitesError, SuitesProcess
from clcompat.wrappers import findings
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.errors import UserError
from clcompat_reports.gate.verdicts import Judge
from clcompat_reports.results import model
from clcompat_reports.results.blame import assign_blame
from clcompat_reports.results.policy import FindingRecord, Policy
from clcompat_reports.text import one_line


@dataclass(frozen=True)
class Failure:
    test: model.Test
    wrapper: Wrapper
    device: Device
    result: model.Result
    # None if the test has no counterpart in C.
    in_control: model.Result | None
    transcript: Transcript
    wrapper_version: str
    loader_path: str
    # What the shipped findings and the wrapper's documentation say of it, if anything.
    record: FindingRecord | None
    documented: str

    @property
    def control_passes(self) -> bool:
        return self.in_control is not None and self.in_control.outcome == "pass"

    @property
    def control_fails(self) -> bool:
        return self.in_control is not None and self.in_control.outcome in model.FAILURES


def find(test: model.Test, wrapper: Wrapper, control: Wrapper, device: Device, timeout: float) -> Failure:
    """Raises UserError unless the test fails."""
    cell, event = _run(test.id, wrapper, device, timeout, ["--transcript"])
    result = as_result(event, test.suite, wrapper, device)
    if result.outcome not in model.FAILURES:
        said = {"pass": "passes", "skip": "is skipped", "error": "hits an error of clcompat"}[result.outcome]
        why = f" ({one_line(result.message)})" * (result.outcome != "pass")
        raise UserError(f"nothing to reproduce: {test.id} {said} through {wrapper.name} on {device.id}{why}")
    in_control = None
    if test.counterpart and wrapper != control:
        in_control = as_result(_run(test.counterpart, control, device, timeout, [])[1], test.suite, control, device)
    version = str(cell["greeting"].get("version", ""))
    run = _as_run(test, [(control, ""), (wrapper, version)], device, [result, *filter(None, [in_control])])
    assign_blame(run)
    judge = Judge(run)
    record = next((ruling.record for ruling in judge.rule_on(result) if ruling.record), None)
    return Failure(
        test=test,
        wrapper=wrapper,
        device=device,
        result=result,
        in_control=in_control,
        transcript=read_transcript(event.get("steps", [])),
        wrapper_version=version,
        loader_path=cell.get("loader", ""),
        record=record,
        documented=judge.documented(result, record),
    )


def _as_run(
    test: model.Test, columns: list[tuple[Wrapper, str]], device: Device, results: list[model.Result]
) -> model.Run:
    """So that blame and the baseline work as they do in `clcompat run`."""
    wrappers = {wrapper.name: described(wrapper, version) for wrapper, version in columns}
    counterparts = [model.Test(each.test, test.suite) for each in results if each.test != test.id]
    return model.Run(
        parts=[],
        policy=Policy(baseline="shipped", shipped=findings.load(wrapper.folder for wrapper, _ in columns)),
        devices=[capabilities.describe(device)],
        wrappers=list(wrappers.values()),
        rules={},
        tests=[test, *counterparts],
        results=results,
    )


def _run(test: str, wrapper: Wrapper, device: Device, timeout: float, flags: list[str]) -> tuple[Event, Event]:
    try:
        with SuitesProcess(wrapper, device, [test], timeout, flags) as process:
            events = {event["event"]: event for event in process.events()}
    except SuitesError as error:
        raise UserError(f"{suites.BINARY} {error}") from None
    if "unavailable" in events:
        raise UserError(f"{wrapper.name} cannot run on {device.id}: {one_line(events['unavailable']['message'], 400)}")
    return events["cell"], events["result"]
