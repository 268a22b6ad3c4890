"""Writes what `clcompat check --out` leaves: the reports and the replay."""

import argparse
import tempfile
from pathlib import Path

from clcompat.trace.examination import Examination
from clcompat.trace.replay.c_program import NoReplay, Replay, write_replay
from clcompat_reports.files import explained, write_whole
from clcompat_reports.text import count


def prepare(folder: Path) -> None:
    """Fails now, not after the program has run."""
    with explained(folder, "write to"):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def _replay(examination: Examination) -> Replay:
    at_fault = next((finding for finding in examination.problems if finding.call), None)
    if not (cut := at_fault.replay if at_fault else examination.whole):
        raise NoReplay("calls past the trace's limit (--trace-limit)")
    used = at_fault and at_fault.device
    device = used or next((each for each in [*examination.launches, *examination.devices] if each), None)
    return write_replay(cut, device.name if device else "")


def write(examination: Examination, command: list[str], args: argparse.Namespace) -> list[str]:
    """Returns what to tell the user about it."""
    folder: Path = args.out
    files: dict[str, bytes] = {}
    try:
        replay = _replay(examination)
        files = {"replay.c": replay.source.encode(), "replay.data": replay.data}
        notes = [
            f"replay.c repeats {replay.calls:,} of the {count(examination.calls, 'call')}. It holds the program's "
            f"kernels, and replay.data {count(len(replay.data), 'byte')} of its data: look before sharing them.",
            *(f"Not captured: {gap}" for gap in replay.gaps),
        ]
    except NoReplay as need:
        notes = [f"No replay was written. It would need {need}."]
        with explained(folder, "write to"):
            for earlier in ("replay.c", "replay.data"):
                (folder / earlier).unlink(missing_ok=True)
    write_whole({folder / name: content for name, content in files.items()})
    return [f"Wrote {', '.join(files)} in {folder}.", *notes]
