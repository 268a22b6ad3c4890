"""Write or update a baseline, so that the gate expects what a run found."""

import argparse
from pathlib import Path

from clcompat import home


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", type=Path, nargs="+", metavar="RESULTS", help="results.json, its .gz, or a run's folder"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the baseline; its reasons are kept")
    parser.add_argument(
        "--prune", action="store_true", help="drop the wrappers, devices and tests that are not in RESULTS"
    )
    parser.add_argument(
        "--by-version", action="store_true", help="list failures only, by exact version, as the shipped baseline does"
    )


def run(args: argparse.Namespace) -> int:
    from clcompat_reports.baseline_file import Baseline, read_baseline
    from clcompat_reports.baseline_writer.update import UNREVIEWED, update_baseline
    from clcompat_reports.files import explained, write_whole
    from clcompat_reports.gate import judge
    from clcompat_reports.merge import merge
    from clcompat_reports.policy_choice import read_policy
    from clcompat_reports.render import wording
    from clcompat_reports.results_file import read_run
    from clcompat_reports.text import count, one_line

    merged = merge([(path, read_run(path)) for path in args.results])
    with explained(args.out, "read"):
        old = read_baseline(args.out) if args.out.exists() and args.out.stat().st_size else Baseline()
    shipped = read_policy("shipped", home.baselines())
    new = update_baseline(args.out, old, merged, shipped, by_version=args.by_version, prune=args.prune)
    write_whole({args.out: new.text().encode()})

    added = sum(entry not in old.known for entry in new.known)
    removed = sum(entry not in new.known for entry in old.known)
    print(f"Wrote {args.out}. Entries: {len(new.known)} ({added} added or changed, {removed} removed or changed).")
    if unreviewed := {entry.reason for entry in new.known if entry.reason.startswith(UNREVIEWED)}:
        print(f'Replace "{UNREVIEWED}..." with your own reason for {count(len(unreviewed), "finding")}.')

    merged.policy = read_policy("own", [args.out])
    judgement = judge(merged)
    remaining = [f"{gap.message} {gap.advice}" for gap in judgement.gaps if gap.gates]
    remaining += [
        f"{one.tests[0]}: {one.reason}. {wording.advice(one, merged)}" for one in judgement.findings if one.gates
    ]
    for line in remaining:
        print(f"Still fails the gate: {one_line(line, 600)}")
    return int(bool(remaining))
