"""Writes what `clcompat check --out` leaves: the reports and the replay."""

import shlex
from pathlib import Path

from clcompat.bug_report.document import Verbatim
from clcompat.profiles.files import own_profile
from clcompat.trace import settings
from clcompat.trace.remarks import Examination
from clcompat.trace.replay.c_program import NoReplay, Replay, write_replay
from clcompat.trace.report import write_report
from clcompat_reports.files import explained, write_whole
from clcompat_reports.text import count


def _replay(examination: Examination) -> Replay:
    at_fault = next((remark for remark in examination.problems if remark.call), None)
    if not (cut := at_fault.replay if at_fault else examination.whole):
        raise NoReplay("calls past the trace's limit (--trace-limit)")
    used = at_fault and at_fault.device
    device = used or next((each for each in [*examination.launches, *examination.devices] if each), None)
    return write_replay(cut, device.name if device else "")


def _simulating_files(asked: settings.WatchSettings, inject: Path | None) -> tuple[list[str], dict[str, bytes]]:
    """The options that simulate the same again from inside the folder, and the user's own files that they name."""
    options: list[str] = []
    files: dict[str, bytes] = {}
    given = [("profile", name, own_profile(name)) for name in asked.profile] + [("inject", "", inject)] * bool(inject)
    for option, name, path in given:
        if path:
            earlier = sum(file.startswith(f"replay.{option}") for file in files)
            name = f"replay.{option}{earlier + 1 if earlier else ''}.json"
            with explained(path, "read"):
                files[name] = path.read_bytes()
        options += [f"--{option}", name]
    return options, files


def write(
    examination: Examination,
    command: list[str],
    folder: Path,
    asked: settings.WatchSettings,
    inject: Path | None,
    *,
    memory: bool,
    keep_caches: bool,
) -> list[str]:
    """Returns what to tell the user about it."""
    options, files = _simulating_files(asked, inject)
    options += ["--memory"] * memory
    check = ["clcompat", "check", *options, *["--keep-caches"] * keep_caches, "--"]
    commands: list[Verbatim] = []
    try:
        replay = _replay(examination)
        files = {"replay.c": replay.source.encode(), "replay.data": replay.data, **files}
        notes = [
            f"replay.c repeats {replay.calls:,} of the {count(examination.calls, 'call')}. It holds the program's "
            f"kernels, and replay.data {count(len(replay.data), 'byte')} of its data: look before sharing them.",
            *(f"Not captured: {gap}" for gap in replay.gaps),
        ]
        if inject:
            notes.append("The replay makes fewer calls, so an injection's `skip` may need lowering for it.")
        # A replay cannot tell by itself of a mistake that no call reports.
        silent = any(remark.call and remark.call.succeeded for remark in examination.problems[:1])
        if silent:
            notes.append("The replay ends at that call and waits for each command, so only a kernel's own fault shows.")
        run = shlex.join([*(check if options or silent else []), "./replay"])
        commands.append(Verbatim(f"cc replay.c -lOpenCL -o replay\n{run}", "sh"))
    except NoReplay as need:
        notes = [f"No replay was written. It would need {need}."]
    if examination.data_limit_reached:
        notes.append(f"The capture reached its limit of {asked.data_limit} MiB (--data-limit); some data was left out.")
    simulated = settings.simulation(asked, inject, memory=memory)
    files = write_report(examination, [*check, *command], simulated, [*notes, *commands]) | files
    write_whole({folder / name: content for name, content in files.items()})
    with explained(folder, "write to"):
        for earlier in {"replay.c", "replay.data"} - files.keys():
            (folder / earlier).unlink(missing_ok=True)
    return [f"Wrote {', '.join(files)} in {folder}.", *notes]
