"""Run two programs that should do the same OpenCL work, and name the first difference that matters."""

import argparse
import sys

from clcompat import options
from clcompat_reports.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The programs keep their input and output; the verdict follows theirs on standard output. Exit status: 0 no "
        "difference that matters, 1 a difference, 2 there was nothing to compare."
    )
    parser.add_argument("first", metavar="'COMMAND A'", help="a shell command, usually the original")
    parser.add_argument("second", metavar="'COMMAND B'", help="a shell command, usually the port")
    options.add_watching(parser)


def run(args: argparse.Namespace) -> int:
    from clcompat.trace import settings, terminal, wording
    from clcompat.trace.comparison.verdict import judge
    from clcompat.trace.comparison.work import read_work
    from clcompat.trace.examination import examine
    from clcompat.trace.guardian import guarded_scratch
    from clcompat.trace.watching import NO_CALLS, watch

    asked = options.typed(settings.WatchSettings, args)
    environment = settings.environment(asked, with_data=True, caches_off=True)
    with guarded_scratch() as traces:
        examinations, works = [], []
        for side, command in (("A", args.first), ("B", args.second)):
            print(terminal.paragraph(command, f"clcompat: running {side}: "), file=sys.stderr)
            (trace := traces / side).mkdir()
            watched = watch(["/bin/sh", "-c", command], environment, trace, args.timeout)
            if watched.stopped:
                raise UserError(f"{side} {watched.ending}; 'clcompat check' tells where it hangs")
            works.append(read_work(watched.processes))
            examinations.append(examine(watched))
            if not examinations[-1].calls:
                raise UserError(f"{side} {watched.ending}, and {NO_CALLS}")
        verdict = judge(works, examinations)
    if not (verdict.difference or verdict.launches):
        raise UserError("neither program launched a kernel, so there is nothing to compare; try 'clcompat check'")

    print()
    for side, examination, work in zip("AB", examinations, works, strict=True):
        print(terminal.paragraph(wording.summary(examination), f"{side}: "))
        for gap in work.gaps:
            print(terminal.paragraph(gap, "   Not compared: ", 3))
    if simulated := settings.simulation(asked):
        print(*map(terminal.paragraph, [simulated, *wording.warnings(*examinations)]), sep="\n")
    print("", *terminal.verdict_lines(verdict), sep="\n")
    return 1 if verdict.difference else 0
