"""Shows how far a run has come: a bar on a terminal, and plain lines elsewhere."""

import contextlib
import os
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator

from rich import progress
from rich.console import Console

from clcompat.running.scheduler import Cell
from clcompat_reports.text import printable

# CI systems end a job that is silent for too long.
SECONDS_BETWEEN_LINES = 30


class Progress:
    """It writes to standard error, which leaves standard output to the summary."""

    def __init__(self, totals: dict[Cell, int]) -> None:
        self._totals = totals
        self._outcomes: dict[Cell, Counter[str]] = defaultdict(Counter)
        self._last_line = time.monotonic()
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
        self._plain = not sys.stderr.isatty() or self._console.is_dumb_terminal or bool(os.environ.get("CI"))
        self._bar = progress.Progress(
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            console=self._console,
            transient=True,
            refresh_per_second=4,
        )
        self._task = self._bar.add_task("", total=sum(totals.values()))

    @contextlib.contextmanager
    def shown(self) -> Iterator[None]:
        with contextlib.nullcontext() if self._plain else self._bar:
            yield

    def say(self, line: str) -> None:
        self._last_line = time.monotonic()
        self._console.print(printable(line))

    def finished(self, cell: Cell, outcome: str) -> None:
        outcomes = self._outcomes[cell]
        outcomes[outcome] += 1
        self._bar.update(self._task, advance=1, description=str(cell))
        if outcomes.total() == self._totals[cell]:
            tally = ", ".join(f"{number} {name}" for name, number in outcomes.most_common())
            self.say(f"{self._fraction()} {cell}: {tally}")
        elif self._plain and time.monotonic() - self._last_line > SECONDS_BETWEEN_LINES:
            self.say(f"{self._fraction()} running {cell}")

    def abandoned(self, cell: Cell) -> None:
        self._bar.advance(self._task, self._totals[cell] - self._outcomes[cell].total())

    def _fraction(self) -> str:
        return f"[{self._bar.tasks[0].percentage:3.0f}%]"
