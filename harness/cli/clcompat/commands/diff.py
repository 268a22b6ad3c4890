"""Show regressions and fixes between two runs, or between two wrappers or devices."""

import argparse

from clcompat_reports.errors import UserError
from clcompat_reports.options import path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=path, metavar="OLD", help="results.json, its .gz, or a run's folder")
    parser.add_argument("new", type=path, metavar="NEW", nargs="?", help="the same as OLD if left out")
    parser.add_argument("--wrappers", nargs=2, metavar=("A", "B"), help="set wrapper A of OLD against wrapper B of NEW")
    parser.add_argument("--devices", nargs=2, metavar=("A", "B"), help="set device A of OLD against device B of NEW")
    parser.add_argument("--markdown", action="store_true", help="print Markdown")


def run(args: argparse.Namespace) -> int:
    from clcompat_reports.gate.changes import compare
    from clcompat_reports.gate.judgement import judge
    from clcompat_reports.names import unknown_name
    from clcompat_reports.render.markdown import render_comparison
    from clcompat_reports.render.terminal import print_comparison
    from clcompat_reports.results.results_file import read_run

    if not (args.new or args.wrappers or args.devices):
        raise UserError("name a second run, or two columns of this one with --wrappers or --devices")
    old = judge(read_run(args.old))
    new = judge(read_run(args.new)) if args.new else old
    for kind, names in ("wrapper", args.wrappers), ("device", args.devices):
        for name, side in zip(names or (), (old, new), strict=False):
            known = [column.id for column in getattr(side.run, f"{kind}s")]
            if name not in known:
                raise unknown_name(kind, name, known)
    comparison = compare(old, new, args.wrappers, args.devices)
    if not comparison.compared:
        raise UserError(
            "the two sides share no test on the same wrapper and device; pair them with --wrappers or --devices"
        )
    if args.markdown:
        print(render_comparison(comparison), end="")
    else:
        print_comparison(comparison)
    return 1 if comparison.got_worse else 2 if comparison.incomplete else 0
