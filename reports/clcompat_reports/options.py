"""The gate's command-line options. Only the standard library is imported, so that --help needs nothing else."""

import argparse
import os
from pathlib import Path
from typing import Final

SWITCHES: Final = {
    "drivers": "let failures that are the driver's fault fail the gate (default: yes)",
    "recommended": "let failures of recommended rules fail the gate (default: no)",
    "flaky": "let surprises that go away when rerun fail the gate (default: no)",
}


def path(text: str) -> Path:
    """Commands that reports print name the home folder as `~`, in quotes if the path needs them."""
    return Path(os.path.expanduser(text))


def add_gate_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("gate")
    source = group.add_mutually_exclusive_group()
    source.add_argument(
        "--baseline", type=path, action="append", metavar="FILE", help="judge by your own baseline (repeatable)"
    )
    source.add_argument("--shipped-baseline", action="store_true", help="judge by the findings that clcompat ships")
    source.add_argument("--no-baseline", action="store_true", help="treat every failure as new")
    for name, description in SWITCHES.items():
        group.add_argument(f"--gate-{name}", action=argparse.BooleanOptionalAction, help=description)
