"""Reads results.json, its gzipped copy, or the journal of a run that was killed."""

from pathlib import Path
from typing import Final

import msgspec

from clcompat_reports.errors import UserError
from clcompat_reports.files import explained, read_text
from clcompat_reports.formats import check_format
from clcompat_reports.results.blame import assign_blame
from clcompat_reports.results.journal import JOURNAL, replay
from clcompat_reports.results.model import ResultKey, Run
from clcompat_reports.text import one_line

RESULTS: Final = "results.json"
LIMIT_MIB: Final = 256


class _Versioned(msgspec.Struct):
    format: object = None


def read_run(path: Path) -> Run:
    """The run in a file or an output folder, with blame assigned."""
    with explained(path, "read"):
        if path.is_dir():
            # A journal is only left behind by a run that died, so it is newer than any results beside it.
            path = path / JOURNAL if (path / JOURNAL).exists() else path / RESULTS
    text = read_text(path, LIMIT_MIB)
    if path.suffix == ".jsonl":
        planned, _, lines = text.partition("\n")
        run = replay(path, _decode(path, planned), lines)
    else:
        run = _decode(path, text)
    _check_references(path, run)
    assign_blame(run)
    return run


def _decode(path: Path, text: str) -> Run:
    try:
        check_format(path, msgspec.json.decode(text, type=_Versioned).format, "results file")
        return msgspec.json.decode(text, type=Run)
    except (msgspec.ValidationError, RecursionError) as error:
        raise UserError(f"{path}: not a clcompat results file: {one_line(str(error))}") from error
    except msgspec.DecodeError as error:
        place = f" at byte {len(text.encode())}" if "truncated" in str(error) else ""
        raise UserError(f"{path}: damaged, or not a results file: {error}{place}") from error


def _check_references(path: Path, run: Run) -> None:
    def refuse(place: str, what: str) -> UserError:
        return UserError(f"{path}: {one_line(what)} - at `$.{place}`")

    tests = {test.id for test in run.tests}
    wrappers = {wrapper.id for wrapper in run.wrappers}
    devices = {device.id for device in run.devices}
    for place, ids in ("tests", tests), ("wrappers", wrappers), ("devices", devices):
        if len(ids) < len(getattr(run, place)):
            raise refuse(place, "an id is listed twice")
    if not run.parts:
        raise refuse("parts", "the list is empty")
    for index, cell in enumerate(run.cells):
        if cell.wrapper not in wrappers or cell.device not in devices:
            raise refuse(f"cells[{index}]", f"{cell.wrapper} on {cell.device} is not among the wrappers and devices")
    seen: set[ResultKey] = set()
    for index, result in enumerate(run.results):
        test, wrapper, device = key = result.key
        if test not in tests or wrapper not in wrappers or device not in devices:
            raise refuse(f"results[{index}]", f"{test}, {wrapper} or {device} is not listed in the file")
        if key in seen:
            raise refuse(f"results[{index}]", f"a second result for {test} with {wrapper} on {device}")
        seen.add(key)
