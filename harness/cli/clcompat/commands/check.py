"""Run any OpenCL program under the layer, and explain what goes wrong in it."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from clcompat import options, processes
from clcompat_reports.errors import UserError
from clcompat_reports.options import path

if TYPE_CHECKING:
    from clcompat.trace.examination import Examination


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] -- PROGRAM [ARGUMENTS...]"
    parser.epilog = (
        "The program keeps its input and output; the explanation goes to standard error. Exit status: 0 no problem, "
        "1 a problem was found or the program failed, 2 it could not be run or no OpenCL call was seen."
    )
    parser.add_argument(
        "--out", type=path, metavar="DIR", help="write a report, and a C program that replays the calls with their data"
    )
    options.add_watching(parser)
    parser.add_argument("--inject", type=path, metavar="FILE", help="make the calls that this JSON file names fail")
    parser.add_argument(
        "--strict", action="store_true", help="count notes, such as a few unreleased objects, as problems"
    )
    parser.add_argument(
        "--fail-on",
        choices=["problem", "program", "newer-call", "references"],
        default="problem",
        help="what the exit status tells: any problem (the default), the program's own status, a call newer than the "
        "platform, or an object that is leaked or used after its release",
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> int:
    from clcompat.trace import settings, terminal
    from clcompat.trace.examination import examine
    from clcompat.trace.watching import NO_CALLS, watch

    command = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not command:
        raise UserError("name the program to check: clcompat check -- PROGRAM [ARGUMENTS...]")
    asked = options.typed(settings.WatchSettings, args)
    environment = settings.environment(asked, with_data=bool(args.out), injections=args.inject)
    simulated = settings.simulation(asked, args.inject)
    with processes.scratch() as trace:
        watched = watch(command, environment, Path(trace), args.timeout)
        examination = examine(watched, for_replay=bool(args.out), strict_references=args.fail_on == "references")
        if not examination.calls:
            raise UserError(f"the program {examination.run.ending}, and {NO_CALLS}")
        if args.inject and not (examination.injected or examination.run.status < 0 or examination.run.stopped):
            examination.limits.append("The injections: no call matched them.")
        for remark in examination.remarks:
            remark.serious |= args.strict
        print(*terminal.examination_lines(examination, simulated), sep="\n", file=sys.stderr)
        if args.out:
            from clcompat.trace import folder

            told = folder.write(examination, command, args.out, asked, args.inject)
            print("", *map(terminal.paragraph, told), sep="\n", file=sys.stderr)
    return exit_status(examination, args.fail_on)


def exit_status(examination: "Examination", fail_on: str) -> int:
    status, went_well = examination.run.status, examination.run.went_well
    if fail_on == "problem":
        return 0 if went_well and not examination.problems else 1
    if fail_on == "program":
        return status if status >= 0 else 128 - status
    if examination.too_new if fail_on == "newer-call" else examination.wrong_references:
        return 1
    return 0 if went_well else 2
