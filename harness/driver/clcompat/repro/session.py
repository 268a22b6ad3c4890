"""The steps of `clcompat repro`: run the test, cut it down, write the programs, run them, report."""

import argparse
import json
import math
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from clcompat import configuration, home, suites
from clcompat.adapter import AdapterError
from clcompat.devices import capabilities, discovery
from clcompat.devices.device import Device
from clcompat.repro import report
from clcompat.repro.candidates import candidates
from clcompat.repro.document import report_files
from clcompat.repro.finding import Finding, find
from clcompat.repro.literals import WIDTH
from clcompat.repro.programs import Program
from clcompat.repro.reduction import Reduced, reduce
from clcompat.repro.replay import Setting, replay
from clcompat.repro.report import Reproduction
from clcompat.repro.writing import Inexpressible, Plan, writer_for
from clcompat.running.recording import options_to_repeat
from clcompat.wrappers import building, catalog
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.errors import UserError
from clcompat_reports.files import explained, write_whole
from clcompat_reports.model import Test, case_of
from clcompat_reports.names import unknown_name
from clcompat_reports.text import count, printable, some

LONGEST_HANG_SECONDS = 30


def run(args: argparse.Namespace) -> int:
    configured = configuration.load(args)
    test = _test_named(args.test)
    wrappers = catalog.load(configured)
    wrapper = catalog.find(wrappers, args.wrapper)
    control = next(each for each in wrappers.values() if each.manifest.control)
    devices, _ = discovery.choose(configured, [args.device] if args.device else [], args.timeout)
    _refuse_unwritable(args.out)
    for each in (control, wrapper):
        building.prepare(each)

    finding = _first_failure(test, wrapper, control, devices, args.timeout)
    reproduction = reproduce(finding, control, args.out, args.timeout, options_to_repeat(args))
    print(*map(printable, _summary(reproduction, args.out)), sep="\n")
    return 0 if reproduction.agrees_with_test else 1


def reproduce(
    finding: Finding, control: Wrapper, folder: Path, timeout: float, options: Sequence[str] = ()
) -> Reproduction:
    reproduction = Reproduction(finding, _reduced(finding, control, timeout), options)
    _add_programs(reproduction, control)
    for program in reproduction.programs:
        write_whole({folder / name: text for name, text in program.files(reproduction.title).items()})
        reproduction.outcomes.append(program.build_and_run(folder))
    reports = report_files(reproduction.title, report.blocks(reproduction))
    write_whole({folder / name: text for name, text in reports.items()})
    return reproduction


def _test_named(name: str) -> Test:
    tests = {test.id: test for test in suites.list_tests()}
    points = [each for each in tests if each.startswith(f"{name}/")]
    if name in tests or len(points) == 1:
        return tests.get(name) or tests[points[0]]
    if points:
        raise UserError(f"{name} is {len(points):,} tests; name one of them: {some(points)}")
    siblings = [each for each in tests if case_of(each) == case_of(name)]
    raise unknown_name("test", name, siblings or dict.fromkeys(map(case_of, tests)))


def _refuse_unwritable(folder: Path) -> None:
    """Fails now, not after the work, and leaves no empty folder behind."""
    with explained(folder, "write to"):
        nearest = next(path for path in [folder.absolute(), *folder.absolute().parents] if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()


def _first_failure(test: Test, wrapper: Wrapper, control: Wrapper, devices: list[Device], timeout: float) -> Finding:
    refusals = []
    for device in devices:
        try:
            return find(test, wrapper, control, device, timeout)
        except UserError as refusal:
            refusals.append(refusal)
    others = f", and does not fail on {some([device.id for device in devices[1:]])} either" if devices[1:] else ""
    raise UserError(f"{refusals[0]}{others}")


def _reduced(finding: Finding, control: Wrapper, timeout: float) -> Reduced | None:
    steps = finding.transcript.steps
    if not steps:
        return None
    twinned = len({step["index"] for step in steps if step.op == "open_device"}) > 1
    setting = Setting(finding.device, finding.test.profile, twinned, timeout)
    oracle = control if finding.control_passes else None
    in_c = partial(replay, oracle, setting) if oracle else None
    try:
        return reduce(candidates(finding.transcript, finding.result.outcome, in_c), finding.wrapper, oracle, setting)
    except AdapterError as error:
        raise UserError(f"an adapter {error}") from None


def _add_programs(reproduction: Reproduction, control: Wrapper) -> None:
    finding, reduced, notes = reproduction.finding, reproduction.reduced, reproduction.notes
    if reduced is None:
        notes.append("No program was written: the fault did not show again in a form that a program can check.")
        return
    hang_seconds = math.ceil(min(reduced.setting.timeout, LONGEST_HANG_SECONDS))
    plan = Plan(reduced.steps, reduced.claim, _opencl_version(reduced.setting), hang_seconds)
    for wrapper in [finding.wrapper] + [control] * (finding.wrapper != control):
        if wrapper != finding.wrapper and not finding.test.counterpart:
            notes.append(
                "There is no C program: the plain C API has no counterpart of what this test asks of a wrapper."
            )
        elif (writer := writer_for(wrapper)) is None:
            notes.append(f"There is no program for {wrapper.title}: its adapter has no writer of reproducers.")
        else:
            try:
                reproduction.programs.append(
                    Program(writer(plan, wrapper).write(), wrapper, reduced.setting, plan.steps)
                )
            except Inexpressible as gap:
                notes.append(f"There is no program for {wrapper.title}: clcompat cannot write {gap}.")


def _opencl_version(setting: Setting) -> tuple[int, int]:
    versions = [capabilities.opencl_version(setting.device.info)]
    if setting.profile:
        posed = json.loads(home.built(f"profiles/{setting.profile}.json").read_bytes())
        texts = (posed[key] for key in ("platform_version", "device_version") if key in posed)
        versions += [capabilities.opencl_version({"CL_DEVICE_VERSION": text}) for text in texts]
    return min(versions)


def _summary(reproduction: Reproduction, folder: Path) -> Iterator[str]:
    finding, reduced = reproduction.finding, reproduction.reduced
    yield f"{reproduction.title} on {finding.device.id}."
    if reduced:
        yield f"The test's {count(len(finding.transcript.steps), 'step')} come down to {len(reduced.steps)}."
        yield from filter(None, [report.simulation(reduced)])
    yield from reproduction.notes
    for program, outcome in zip(reproduction.programs, reproduction.outcomes, strict=True):
        yield f"\n{program.source.file} {outcome.summary}"
        yield textwrap.indent(program.commands, "  $ ")
        yield from filter(None, [textwrap.indent(outcome.output, "  ")])
    yield "\n" + textwrap.fill(f"Whose fault: {report.whose_fault(reproduction)}", WIDTH)
    yield f"Reports: {folder / 'report.txt'} for a mailing list, {folder / 'report.md'} for a tracker"
