"""What `clcompat check` found, as a report to post."""

import shlex
from collections.abc import Iterator, Sequence

from clcompat.bug_report.document import Block, Heading, Table, Verbatim, report_files
from clcompat.bug_report.machine import system_rows
from clcompat.opencl.calls import describe
from clcompat.trace import wording
from clcompat.trace.locations import locations
from clcompat.trace.remarks import Examination, Remark


def _remark_blocks(remark: Remark, examination: Examination) -> Iterator[Block]:
    yield Heading(wording.headline(remark, examination))
    if where := "\n".join(locations(remark)):
        yield Verbatim(where)
    yield remark.explanation.cause
    if remark.explanation.log:
        yield Verbatim(remark.explanation.log)
    yield f"Remedy: {remark.explanation.remedy}"
    if known := wording.known_fault(remark):
        yield known
    if remark.call:
        yield Verbatim(describe(remark.call))


def _versions(examination: Examination) -> Iterator[Block]:
    yield Heading("Versions")
    rows: list[tuple[str, str]] = []
    for device in examination.devices:
        rows += [
            ("Device", f"{device.name}, {device.version}"),
            ("Platform", f"{device.platform}, {device.platform_version}"),
            ("Driver", device.driver),
        ]
    loaders = {device.loader for device in examination.devices if device.loader}
    loaders = loaders or {process.header.loader for process in examination.run.processes}
    # Each process has its own handle for the same device.
    yield Table([*dict.fromkeys(rows), ("Loader", ", ".join(sorted(loaders))), *system_rows()])
    yield "A wrapper's name and version do not show in its calls. If the program uses one, add them here."


def write_report(
    examination: Examination, command: Sequence[str], simulated: str | None, about_replay: Sequence[Block]
) -> dict[str, bytes]:
    """By file name. `command` is the whole of what was run."""
    blocks: list[Block] = [Verbatim(shlex.join(command), "sh"), wording.summary(examination)]
    blocks += filter(None, [simulated, *wording.warnings(examination), wording.conclusion(examination)])
    blocks += (f"Not checked: {limit}" for limit in wording.limits(examination))
    for remark in examination.shown:
        blocks += _remark_blocks(remark, examination)
    blocks += [Heading("Replay"), *about_replay, *_versions(examination)]
    title = examination.problems[0].title if examination.problems else "A check of an OpenCL program"
    return report_files(title, blocks)
