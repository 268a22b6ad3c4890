"""Write or update a baseline, so that the gate expects what a run found."""

import argparse

from clcompat_reports.options import path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", type=path, nargs="+", metavar="RESULTS", help="results.json, its .gz, or a run's folder"
    )
    parser.add_argument("--out", type=path, required=True, metavar="FILE", help="the baseline; its reasons are kept")
    parser.add_argument(
        "--prune", action="store_true", help="drop the wrappers, devices and tests that are not in RESULTS"
    )
    parser.add_argument(
        "--by-version", action="store_true", help="list failures only, by exact version, as the shipped findings do"
    )


def run(args: argparse.Namespace) -> int:
    from clcompat.wrappers import findings
    from clcompat_reports.files import explained, write_whole
    from clcompat_reports.gate.baseline_file import Baseline, read_baseline
    from clcompat_reports.gate.baseline_writer.update import UNREVIEWED, update_baseline
    from clcompat_reports.gate.commands import Commands
    from clcompat_reports.gate.judgement import judge
    from clcompat_reports.gate.policy_choice import own_policy, with_those_of
    from clcompat_reports.render import wording
    from clcompat_reports.results.merge import merge
    from clcompat_reports.results.results_file import read_run
    from clcompat_reports.text import count, one_line

    merged = merge([(file, read_run(file)) for file in args.results])
    with explained(args.out, "read"):
        old = read_baseline(args.out) if args.out.exists() and args.out.stat().st_size else Baseline()
    shipped = with_those_of(merged.policy, findings.load())
    text = update_baseline(args.out, old, merged, shipped, by_version=args.by_version, prune=args.prune)
    write_whole({args.out: text.text().encode()})

    new = text.baseline()
    added = sum(entry not in old.entries for entry in new.entries)
    removed = sum(entry not in new.entries for entry in old.entries)
    print(f"Wrote {args.out}. Entries: {len(new.entries)} ({added} added or changed, {removed} removed or changed).")
    reasons = {entry.reason for entry in new.known} | {record.says for record in new.findings}
    if unreviewed := sum(reason.startswith(UNREVIEWED) for reason in reasons):
        print(f'Replace "{UNREVIEWED}..." with your own reason for {count(unreviewed, "finding")}.')

    merged.policy = own_policy([args.out], shipped)
    judgement = judge(merged, commands=Commands(merged, args.results[0]))
    remaining = [f"{gap.message} {gap.advice}" for gap in judgement.gaps if gap.gates]
    remaining += [
        f"{one.tests[0]}: {one.reason}. {wording.advice(one, judgement)}" for one in judgement.findings if one.gates
    ]
    for line in remaining:
        print(f"Still fails the gate: {one_line(line, 600)}")
    return int(bool(remaining))
