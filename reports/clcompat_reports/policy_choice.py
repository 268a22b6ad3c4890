"""Turns the gate's options into a policy."""

import argparse
from pathlib import Path
from typing import Literal

import msgspec

from clcompat_reports.baseline_file import read_baseline
from clcompat_reports.options import SWITCHES
from clcompat_reports.policy import Policy


def policy_from(args: argparse.Namespace, shipped: list[Path], recorded: Policy | None = None) -> Policy:
    """What the options ask for. Where they are silent, the recorded policy holds, or else the shipped baseline."""
    if args.baseline:
        policy = read_policy("own", args.baseline)
    elif args.no_baseline:
        policy = Policy()
    elif args.shipped_baseline or recorded is None:
        policy = read_policy("shipped", shipped)
    else:
        policy = recorded
    switches = {}
    for name in (f"gate_{switch}" for switch in SWITCHES):
        chosen = getattr(args, name)
        switches[name] = getattr(recorded or policy, name) if chosen is None else chosen
    return msgspec.structs.replace(policy, **switches)


def read_policy(kind: Literal["shipped", "own"], paths: list[Path]) -> Policy:
    baselines = [read_baseline(path) for path in paths]
    return Policy(
        baseline=kind,
        files=[path.name if path.is_absolute() else str(path) for path in paths],
        covers=[covers for baseline in baselines for covers in baseline.covers],
        known=[known for baseline in baselines for known in baseline.known],
    )
