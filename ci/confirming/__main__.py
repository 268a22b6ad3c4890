"""Build and run the stand-alone programs that confirm the known findings."""

import argparse
import fnmatch
import sys
import textwrap
import zlib
from collections import Counter

from clcompat import configuration, options, processes
from clcompat.devices import capabilities, discovery
from clcompat.devices.device import Device
from clcompat.exit_status import status_of
from clcompat.wrappers import catalog
from clcompat.wrappers.findings import FILE_NAME
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.errors import UserError
from clcompat_reports.names import unknown_name
from clcompat_reports.text import count, printable, shorten
from confirming import records
from confirming.program import Program
from confirming.records import Confirmable
from confirming.verdicts import State, confirm

JOBS = 2
# By the control's time for the tests that all of them pass. Other drivers come last.
CHEAPEST_FIRST = ("oclgrind", "pocl", "intel", "rusticl", "clover")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="ci/confirm",
        description=__doc__,
        epilog="Exit status: 0 all that could run was confirmed; 1 a finding did not show, a way round fails, a check "
        "is broken or missing, or no finding names a check; 2 nothing ran.",
    )
    parser.add_argument("globs", nargs="*", metavar="GLOB", help="only the findings with these ids")
    parser.add_argument(
        "--timeout",
        type=options.seconds,
        default=120,
        metavar="SECONDS",
        help="how long one check may take (default: %(default)s)",
    )
    parser.add_argument(
        "--one-in",
        type=options.count,
        default=1,
        metavar="N",
        help="run a fixed sample of one finding in N, and for the others only see that their checks exist",
    )
    options.add_configuration(parser)
    return parser.parse_intermixed_args()


def read_findings(wrappers: dict[str, Wrapper]) -> list[Confirmable]:
    files = {wrapper.manifest.name: wrapper.folder / FILE_NAME for wrapper in wrappers.values()}
    findings = [finding for owner, path in files.items() if path.exists() for finding in records.read(path, owner)]
    for finding in findings:
        for adapter, _ in finding.checks:
            if adapter not in files:
                raise UserError(f"{finding.id}: {unknown_name('adapter', adapter, files)}")
    return findings


def select(findings: list[Confirmable], globs: list[str]) -> list[Confirmable]:
    ids = [finding.id for finding in findings]
    for glob in globs:
        if not fnmatch.filter(ids, glob):
            raise unknown_name("finding", glob, ids)
    return [finding for finding in findings if any(fnmatch.fnmatchcase(finding.id, glob) for glob in globs or ["*"])]


def find_devices(configured: configuration.Configuration) -> list[Device]:
    """The first of each driver, which is the one that a program uses."""
    devices, problems = discovery.choose(configured, [])
    if missing := [problem for problem in problems if problem.gates]:
        raise discovery.no_device(missing)

    def cost(device: Device) -> tuple[int, str]:
        family = capabilities.describe(device).driver
        return (*CHEAPEST_FIRST, family).index(family), device.id

    return sorted({device.driver.name: device for device in reversed(devices)}.values(), key=cost)


def run(args: argparse.Namespace) -> int:
    configured = configuration.load(options.typed(configuration.Sources, args))
    wrappers = catalog.load(configured)
    findings = read_findings(wrappers)
    chosen = select(findings, args.globs)
    devices = find_devices(configured)

    needed = {adapter for finding in chosen for adapter, _ in finding.checks}
    if not args.globs:
        needed |= {wrapper.manifest.name for wrapper in wrappers.values() if (wrapper.folder / "findings").exists()}
    wanted = {name: wrapper for name, wrapper in wrappers.items() if wrapper.manifest.name in needed}
    programs = [Program(column, args.timeout) for column in (catalog.choose(wanted, ["*"])[0] if wanted else [])]
    processes.in_parallel(lambda program: program.prepare(devices[0]), programs, JOBS)

    def report(finding: Confirmable) -> State:
        sampled = zlib.crc32(finding.id.encode()) % args.one_in == 0
        verdict = confirm(finding, programs, devices if sampled else None)
        lines = [f"{finding.id}: {verdict.state.value} ({verdict.note})"]
        lines += filter(None, [textwrap.indent(shorten(verdict.output, 4000), "    ")])
        sys.stdout.write(printable("\n".join(lines)) + "\n")
        return verdict.state

    states = Counter(processes.in_parallel(report, chosen, JOBS))
    listed = {(program.column.manifest.name, check) for program in programs for check in program.checks}
    unnamed = sorted(listed - {check for finding in findings for check in finding.named})
    for adapter, check in unnamed:
        print(f"{adapter}:{check}: NO FINDING names this check")
    totals = ", ".join(f"{states[state]} {state.value.lower()}" for state in State)
    print(f"{count(len(chosen), 'finding')}: {totals}. {count(len(unnamed), 'check')} without a finding.")
    if unnamed or states[State.NOT_SHOWN] or states[State.BROKEN]:
        return 1
    return 0 if states[State.CONFIRMED] else 2


if __name__ == "__main__":
    sys.exit(status_of("ci/confirm", lambda _: run(parse_arguments())))
