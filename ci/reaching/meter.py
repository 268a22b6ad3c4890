"""What every language's measurement provides."""

import os
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

import msgspec

from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.errors import UserError

TOOL_SECONDS = 600


@dataclass(frozen=True, order=True)
class Overload:
    name: str
    detail: str  # What tells it from the others of its name.
    called: bool


class Meter(msgspec.Struct, tag_field="language", forbid_unknown_fields=True, kw_only=True):
    """An adapter's reach.toml."""

    format: Literal[1]
    left_out: list[str] = []  # Globs of names

    def counts(self, name: str) -> bool:
        return not any(fnmatchcase(name, glob) for glob in self.left_out)

    def build_environment(self) -> dict[str, str]:
        return {}

    def start(self, wrapper: Wrapper, log: Path) -> dict[str, str]:
        """Variables with which an adapter notes each first call in `log`, at once, since it may crash or be killed."""
        raise NotImplementedError

    def overloads(self, wrapper: Wrapper, log: Path) -> Iterator[Overload]:
        """The public API, after the run."""
        raise NotImplementedError


def output_of(*command: str | Path, text: str = "", variables: Mapping[str, str] | None = None) -> str:
    environment = {**os.environ, **(variables or {})}
    try:
        done = subprocess.run(
            command, input=text, env=environment, capture_output=True, text=True, timeout=TOOL_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UserError(f"cannot run {command[0]}: {error}") from None
    if done.returncode:
        raise UserError(f"{command[0]} failed: {done.stderr.strip()[-1000:]}")
    return done.stdout


def lines_of(log: Path, pattern: str) -> set[str]:
    return {line for file in log.glob(pattern) for line in file.read_text().splitlines()}
