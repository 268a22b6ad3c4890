"""Child processes that cannot outlive clcompat, and reading their lines against a deadline."""

import contextlib
import ctypes
import os
import select
import signal
import subprocess
import tempfile
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, TypeVar

PR_SET_PDEATHSIG = 1
LONGEST_LINE = 64 << 20
SEARCH_PATHS = frozenset({"CLASSPATH", "LD_LIBRARY_PATH", "OPENCL_LAYERS", "PATH", "PYTHONPATH"})

T = TypeVar("T")
R = TypeVar("R")

_prctl = ctypes.CDLL(None).prctl
_spawned: weakref.WeakValueDictionary[int, subprocess.Popen[bytes]] = weakref.WeakValueDictionary()


def extended(environment: Mapping[str, str], additions: Mapping[str, str]) -> dict[str, str]:
    """`environment` with `additions` set. A search path is put before the inherited one, not in its place."""
    result = dict(environment)
    for name, value in additions.items():
        inherited = result.get(name) if name in SEARCH_PATHS else None
        result[name] = f"{value}:{inherited}" if inherited else value
    return result


def scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="clcompat-", ignore_cleanup_errors=True)


@contextlib.contextmanager
def apart(environment: Mapping[str, str], own: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """For a program that uses a wrapper and is no adapter. TMPDIR, its caches and `{scratch}` are a fresh folder."""
    with scratch() as fresh:
        private = dict.fromkeys(("TMPDIR", "XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"), fresh)
        yield extended(environment, {name: value.replace("{scratch}", fresh) for name, value in own.items()}) | private


def complaint(subject: str, command: Sequence[str], environment: Mapping[str, str], seconds: float) -> str | None:
    """Why a command that only tries something failed, if it did."""
    with tempfile.TemporaryFile() as output:
        status = end(spawn(command, environment, output), seconds)
        return (last_line(output) or f"{subject} {describe_exit(status)}") if status else None


def run(
    command: Sequence[str], environment: Mapping[str, str], seconds: float, folder: Path | str = "."
) -> tuple[int, str]:
    """The exit status, which is that of SIGKILL at the time limit, and the beginning of all output."""
    with tempfile.TemporaryFile() as output:
        status = end(spawn(["env", f"--chdir={folder}", *command], environment, output), seconds)
        return status, os.pread(output.fileno(), 1 << 16, 0).decode(errors="replace")


def spawn(
    command: Sequence[str], environment: Mapping[str, str], output: IO[bytes] | int, pass_fds: Sequence[int] = ()
) -> subprocess.Popen[bytes]:
    """Starts a process in a group of its own, out of reach of the terminal's Ctrl-C. It ends with this thread."""
    process = subprocess.Popen(
        command,
        env=environment,
        stdin=output if output == subprocess.PIPE else subprocess.DEVNULL,
        stdout=output,
        stderr=subprocess.STDOUT,
        pass_fds=pass_fds,
        start_new_session=True,
        preexec_fn=lambda: _prctl(PR_SET_PDEATHSIG, signal.SIGTERM),
    )
    _spawned[process.pid] = process
    return process


def end(process: subprocess.Popen[bytes], patience: float = 0) -> int:
    """Gives a process `patience` seconds to exit, kills its whole group, and returns its status."""
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(patience)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    return process.wait()


def in_parallel(function: Callable[[T], R], items: Iterable[T], jobs: int | None = None) -> list[R]:
    """Maps on threads. Ctrl-C does not wait for the processes that those threads wait for."""
    with ThreadPoolExecutor(jobs) as pool:
        try:
            return list(pool.map(function, items))
        except KeyboardInterrupt:
            signal_spawned(signal.SIGKILL)
            raise


def signal_spawned(number: int) -> None:
    """Frees every thread that waits for a process."""
    for reference in _spawned.valuerefs():
        if process := reference():
            process.send_signal(number)


def describe_exit(status: int) -> str:
    return f"was killed by signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"exited with {status}"


def last_line(output: IO[bytes]) -> str:
    """The last thing that a process printed to `output`, which usually says why it failed."""
    size = os.fstat(output.fileno()).st_size
    lines = os.pread(output.fileno(), 2000, max(0, size - 2000)).decode(errors="replace").strip().splitlines()
    return lines[-1].strip() if lines else ""


class LineReader:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._pending = bytearray()
        self._poll = select.poll()
        self._poll.register(descriptor, select.POLLIN)

    def read(self, seconds: float) -> bytes | None:
        """The next line, or None at the end. Raises TimeoutError, or ValueError for a line without end."""
        deadline = time.monotonic() + seconds
        searched = 0
        while (newline := self._pending.find(b"\n", searched)) < 0:
            searched = len(self._pending)
            if searched > LONGEST_LINE:
                raise ValueError(f"a line of over {LONGEST_LINE >> 20} MiB")
            remaining = deadline - time.monotonic()
            if remaining <= 0 or not self._poll.poll(remaining * 1000):
                raise TimeoutError
            if not (piece := os.read(self._descriptor, 1 << 16)):
                return None
            self._pending += piece
        line = bytes(self._pending[:newline])
        del self._pending[: newline + 1]
        return line

    def close(self) -> None:
        os.close(self._descriptor)
