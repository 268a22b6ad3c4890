"""Merge the results of shards and machines, judge them, and write the reports again."""

import argparse
from pathlib import Path

from clcompat import home
from clcompat_reports.errors import UserError
from clcompat_reports.options import add_gate_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", type=Path, nargs="+", metavar="RESULTS", help="results.json, its .gz, a journal, or a run's folder"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the reports")
    parser.add_argument("--since", type=Path, metavar="RESULTS", help="also show the changes since this earlier run")
    add_gate_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from clcompat_reports.merge import merge
    from clcompat_reports.policy_choice import policy_from
    from clcompat_reports.publish import publish
    from clcompat_reports.results_file import read_run

    sources = [(path, read_run(path)) for path in args.results]
    merged = merge(sources)
    policies = [policy_from(args, home.baselines(), source.policy) for _, source in sources]
    for (path, _), policy in zip(sources, policies, strict=True):
        if policy != policies[0]:
            raise UserError(
                f"{sources[0][0]} and {path} were judged differently; "
                "choose with --baseline FILE, --shipped-baseline or --no-baseline, and any --gate options"
            )
    merged.policy = policies[0]
    return publish(merged, args.out, whole=True, earlier=read_run(args.since) if args.since else None).status
