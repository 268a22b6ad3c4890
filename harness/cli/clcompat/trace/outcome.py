"""What `check --json` writes."""

import msgspec

from clcompat.opencl.constants import status_name
from clcompat.trace import terminal, wording
from clcompat.trace.remarks import Examination, Remark

FORMAT = 1


class RemarkEntry(msgspec.Struct):
    title: str
    text: str  # as printed
    cause: str
    remedy: str
    where: str  # FILE:LINE, or empty
    serious: bool
    handled: bool  # only a failed call, which the program may have expected
    ending: bool  # the crash or hang
    diagnosed: bool  # a rule or limit was found that the call breaks
    function: str
    status: str
    finding: str  # the id of a recorded one
    times: int
    tests: list[str]  # the values of PYTEST_CURRENT_TEST
    functions: list[str]  # on its stacks
    command: list[str]  # of its process


class Outcome(msgspec.Struct):
    format: int
    status: int  # the program's; negative for a signal
    ending: str
    stopped: bool
    calls_unseen: bool  # through a second loader, or past a full disk
    calls: int
    devices: list[str]  # those that queues were made on
    last_test: str
    limits: list[str]
    remarks: list[RemarkEntry]
    warnings: list[str] = []


def _entry(remark: Remark, examination: Examination) -> RemarkEntry:
    call, sites = remark.call, remark.sites
    return RemarkEntry(
        title=remark.title,
        text="\n".join(terminal.remark_lines(remark, examination)),
        cause=remark.explanation.cause,
        remedy=remark.explanation.remedy,
        where=next((frame.place for site in sites for frame in site.own_frames), ""),
        serious=remark.serious,
        handled=remark.is_failed_call,
        ending=remark.is_ending,
        diagnosed=not remark.explanation.generic,
        function=call.name if call else "",
        status=status_name(call.status) if call and call.status else "",
        finding=remark.known.id if remark.known else "",
        times=remark.times,
        tests=list(dict.fromkeys(site.test for site in sites if site.test)),
        functions=list(dict.fromkeys(frame.function for site in sites for frame in site.frames if frame.function)),
        command=remark.process.header.command,
    )


def encoded(examination: Examination) -> bytes:
    run = examination.run
    outcome = Outcome(
        format=FORMAT,
        status=run.status,
        ending=run.ending,
        stopped=bool(run.stopped),
        calls_unseen=examination.calls_unseen,
        calls=examination.calls,
        devices=list(examination.queued_on),
        last_test=examination.last_test,
        limits=wording.limits(examination),
        remarks=[_entry(remark, examination) for remark in examination.remarks],
        warnings=wording.warnings(examination),
    )
    return msgspec.json.format(msgspec.json.encode(outcome)) + b"\n"
