"""Runs a program under the layer, with its input, output and terminal left as they are."""

import contextlib
import ctypes
import os
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from clcompat.processes import describe_exit
from clcompat.trace.records import Process, read_processes
from clcompat_reports.errors import UserError

PR_SET_CHILD_SUBREAPER = 36
NO_CALLS = (
    "no OpenCL call was seen, so nothing was checked. Either the program made none, no OpenCL driver is installed, or "
    "its loader ignores layers (as CUDA's libOpenCL.so.1 and ocl-icd before 2.3 do: put the distribution's first "
    "in LD_LIBRARY_PATH)"
)


@dataclass
class Run:
    status: int  # negative for a signal
    stopped: str | None  # why we ended it
    processes: list[Process]
    still_running: set[int]

    @property
    def ending(self) -> str:
        return f"was stopped {self.stopped}" if self.stopped else describe_exit(self.status)

    @property
    def went_well(self) -> bool:
        return self.status == 0 and not self.stopped


def _descendants() -> set[int]:
    """The live processes that we started, or that they did."""
    parents = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, parent = path.read_bytes().rpartition(b")")[2].split()[:2]
            if state != b"Z":
                parents[int(path.parent.name)] = int(parent)
    family = {os.getpid()}
    while children := {pid for pid, parent in parents.items() if parent in family} - family:
        family |= children
    return family - {os.getpid()}


def _kill_descendants() -> None:
    killed: set[int] = set()
    while pids := _descendants() - killed:
        killed |= pids
        for pid in pids:
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGKILL)


@contextlib.contextmanager
def _stopping(timeout: float | None) -> Iterator[list[str]]:
    """Ends the program at the time limit or on a signal, and yields the list that will say which it was."""
    reasons: list[str] = []
    timers: list[threading.Timer] = []

    def stop_after(seconds: float) -> None:
        timers.append(threading.Timer(seconds, _kill_descendants))
        timers[-1].start()

    def on_signal(number: int, _frame: object) -> None:
        interrupted = number == signal.SIGINT
        other = f"after {timeout:g} s" if number == signal.SIGALRM and timeout else f"by {signal.Signals(number).name}"
        reasons.append("by Ctrl-C" if interrupted else other)
        # The terminal gives Ctrl-C to the program too, which may have something to save.
        stop_after(2 if interrupted and len(reasons) == 1 else 0)

    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGALRM)
    handlers = {number: signal.signal(number, on_signal) for number in numbers}
    signal.setitimer(signal.ITIMER_REAL, timeout or 0)
    try:
        yield reasons
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        for timer in timers:
            timer.cancel()
        if reasons:
            _kill_descendants()
        for number, handler in handlers.items():
            signal.signal(number, handler)


def watch(command: Sequence[str], environment: Mapping[str, str], folder: Path, timeout: float | None) -> Run:
    # Orphans become our children, so that they too can be found and stopped.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with _stopping(timeout) as reasons:
        try:
            status = subprocess.call(command, env={**environment, "CLCOMPAT_TRACE": str(folder)}, close_fds=False)
        except OSError as error:
            raise UserError(f"cannot run {command[0]!r}: {error.strerror}") from error
    return Run(status, reasons[0] if reasons else None, read_processes(folder), set() if reasons else _descendants())
