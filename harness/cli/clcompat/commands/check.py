"""Run any OpenCL program under the layer, and explain what goes wrong in it."""

import argparse
import sys
from typing import TYPE_CHECKING

from clcompat import options
from clcompat_reports.errors import UserError
from clcompat_reports.options import path

if TYPE_CHECKING:
    from clcompat.trace.remarks import Examination


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] -- PROGRAM [ARGUMENTS...]"
    parser.epilog = (
        "The program keeps its input and output; the explanation goes to standard error. Exit status: 0 no problem, "
        "1 a problem was found or the program failed, 2 it could not be run, or too little was seen."
    )
    parser.add_argument(
        "--out", type=path, metavar="DIR", help="write a report, and a C program that replays the calls with their data"
    )
    parser.add_argument(
        "--memory",
        action="store_true",
        help="run it on Oclgrind, to find out-of-bounds accesses, races and uninitialised values in its kernels",
    )
    parser.add_argument("--json", type=path, metavar="FILE", help="write the explanation there, and do not print it")
    parser.add_argument(
        "--thorough", action="store_true", help="read every kernel and follow every command, however long that takes"
    )
    parser.add_argument(
        "--keep-caches", action="store_true", help="leave the wrapper's cache on, though it hides the kernels' source"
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
    from clcompat.trace import on_oclgrind, outcome, settings, terminal
    from clcompat.trace.examination import examine
    from clcompat.trace.guardian import guarded_scratch
    from clcompat.trace.watching import NO_CALLS, watch
    from clcompat_reports.files import write_whole

    command = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not command:
        raise UserError("name the program to check: clcompat check -- PROGRAM [ARGUMENTS...]")
    asked = options.typed(settings.WatchSettings, args)
    caches_off = not args.keep_caches and bool(args.fail_on == "problem" or args.out or args.memory)
    environment = settings.environment(asked, with_data=bool(args.out), caches_off=caches_off, injections=args.inject)
    if args.memory:
        environment = on_oclgrind.environment(environment)
    if args.json:
        write_whole({args.json: b""})  # To fail now, and to leave no earlier outcome.
    with guarded_scratch() as trace:
        watched = watch(command, environment, trace, args.timeout)
        examination = examine(
            watched,
            for_replay=bool(args.out),
            strict_references=args.fail_on == "references",
            thorough=args.thorough or args.memory,
        )
        if args.inject and not (examination.injected or examination.run.status < 0 or examination.run.stopped):
            examination.limits.append("The injections: no call matched them.")
        if args.strict:
            examination.count_notes_as_problems()
        if args.json:
            write_whole({args.json: outcome.encoded(examination)})
        if not examination.calls:
            raise UserError(f"the program {examination.run.ending}, and {NO_CALLS}")
        if not args.json:
            simulated = settings.simulation(asked, args.inject, memory=args.memory)
            print(*terminal.examination_lines(examination, simulated), sep="\n", file=sys.stderr)
        if args.out:
            from clcompat.trace import folder

            told = folder.write(
                examination, command, args.out, asked, args.inject, memory=args.memory, keep_caches=args.keep_caches
            )
            print("", *map(terminal.paragraph, told), sep="\n", file=sys.stderr)
    return exit_status(examination, args.fail_on)


def exit_status(examination: "Examination", fail_on: str) -> int:
    status, went_well = examination.run.status, examination.run.went_well
    if fail_on == "program":
        return status if status >= 0 else 128 - status
    if fail_on == "problem":
        return 1 if examination.problems else 2 if examination.undecided else int(not went_well)
    if examination.too_new if fail_on == "newer-call" else examination.wrong_references:
        return 1
    judged = examination.leaks_judged or fail_on == "newer-call"
    return 0 if went_well and judged and not examination.undecided else 2
