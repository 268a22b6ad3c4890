"""The append-only record of a run in progress, which survives the death of its writer."""

import functools
import re
import threading
import time
from pathlib import Path
from typing import Any, Final

import msgspec

from clcompat_reports.errors import UserError
from clcompat_reports.files import explained
from clcompat_reports.results.model import Cell, Problem, Result, ResultKey, Run, Wrapper
from clcompat_reports.text import shorten

JOURNAL: Final = "journal.jsonl"
TEXT_LIMIT: Final = 16_000

Record = Result | Cell | Wrapper | Problem


class _Line(msgspec.Struct, omit_defaults=True):
    """Any line but the first, which holds the run as it was planned."""

    result: Result | None = None
    cell: Cell | None = None
    wrapper: Wrapper | None = None
    problem: Problem | None = None


class _Replay:
    """Applies lines to a run. A later record replaces an earlier one of the same thing."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._results: dict[ResultKey, Result] = {result.key: result for result in run.results}
        self._cells = {(cell.wrapper, cell.device): cell for cell in run.cells}
        self._wrappers = {wrapper.id: wrapper for wrapper in run.wrappers}
        self._problems = dict.fromkeys(run.problems)

    def apply(self, line: _Line) -> None:
        if line.result:
            self._results[line.result.key] = line.result
        if line.cell:
            self._cells[line.cell.wrapper, line.cell.device] = line.cell
        if line.wrapper:
            self._wrappers[line.wrapper.id] = line.wrapper
        if line.problem:
            self._problems[line.problem] = None

    def run(self) -> Run:
        return msgspec.structs.replace(
            self._run,
            results=list(self._results.values()),
            cells=list(self._cells.values()),
            wrappers=list(self._wrappers.values()),
            problems=list(self._problems),
        )


class Journal:
    """Collects a run's records, from any thread, and puts each on the disk at once."""

    def __init__(self, folder: Path, run: Run) -> None:
        self._path = folder / JOURNAL
        self._lock = threading.Lock()
        self._started = time.monotonic()
        self._home = re.compile(rf"(?<![\w.]){re.escape(str(Path.home()))}(?![\w.-])" if Path.home().name else "(?!)")
        planned = self._publishable(msgspec.to_builtins(run))
        self._replay = _Replay(msgspec.convert(planned, Run))
        with explained(folder, "write to"):
            folder.mkdir(parents=True, exist_ok=True)
            self._file = self._path.open("wb")
        self._write(planned)

    def add(self, record: Record) -> None:
        line = self._publishable({type(record).__name__.lower(): msgspec.to_builtins(record)})
        with self._lock:
            self._replay.apply(msgspec.convert(line, _Line))
            self._write(line)

    def add_rerun(self, result: Result, again: Result) -> None:
        self.add(msgspec.structs.replace(result, rerun=again.outcome, rerun_symptoms=again.symptoms))

    def so_far(self) -> Run:
        with self._lock:
            return self._replay.run()

    def finish(self, *, complete: bool) -> Run:
        """Closes the journal. Publishing the run into the same folder removes it."""
        run = self.so_far()
        with explained(self._path, "write"):
            self._file.close()
        run.complete = complete
        run.parts[0].seconds = round(time.monotonic() - self._started, 1)
        return run

    def _write(self, line: object) -> None:
        with explained(self._path, "write"):
            self._file.write(msgspec.json.encode(line) + b"\n")
            self._file.flush()

    def _publishable(self, value: Any) -> Any:
        """The value with all its text valid, bounded and free of the user's home path."""
        if isinstance(value, str):
            return _publishable_text(value, self._home)
        if isinstance(value, dict):
            return {key: self._publishable(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._publishable(item) for item in value]
        return value


@functools.lru_cache(maxsize=4096)  # Most texts are names that every record repeats.
def _publishable_text(text: str, home: re.Pattern[str]) -> str:
    return shorten(home.sub("~", text), TEXT_LIMIT).encode(errors="replace").decode()


def replay(path: Path, planned: Run, lines: str) -> Run:
    """The run after the lines that follow the journal's first."""
    state = _Replay(planned)
    decoder = msgspec.json.Decoder(_Line)
    # What follows the last newline was cut short by the writer's death.
    for number, line in enumerate(lines.split("\n")[:-1], start=2):
        try:
            state.apply(decoder.decode(line))
        except (msgspec.DecodeError, RecursionError) as error:
            raise UserError(f"{path}: line {number}: {error}") from error
    return state.run()
