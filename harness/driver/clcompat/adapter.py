"""A client of the adapter protocol, for talking to one adapter without the suites."""

import contextlib
import json
import os
import select
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from clcompat import home, processes

Message = dict[str, Any]


class AdapterError(Exception):
    """The adapter could not start, died, hung, or broke the protocol. The text follows "the adapter"."""


class Adapter:
    """One adapter process, as a context manager. `{scratch}` in its environment becomes a fresh folder."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str], timeout: float = 60) -> None:
        self._command = command
        self._environment = environment
        self._timeout = timeout

    def __enter__(self) -> "Adapter":
        with contextlib.ExitStack() as stack:
            self._start(stack)
            self.greeting = self._receive("before its greeting")
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def request(self, message: Mapping[str, object]) -> Message:
        """Sends one request as it stands, and returns the whole reply."""
        when = f"in {message.get('op')}"
        with self._explained(when):
            self._send(json.dumps(message).encode() + b"\n")
        return self._receive(when)

    def call(self, op: str, form: str = "default", **arguments: object) -> Message:
        return self.request({"op": op, "form": form, **arguments})

    def finish(self) -> int:
        """Ends the requests and returns the exit status, which is that of SIGKILL if the adapter lingers."""
        self._requests.close()
        return processes.end(self._process, self._timeout)

    def loaded_files(self) -> set[Path]:
        mappings = os.fsdecode(Path(f"/proc/{self._process.pid}/maps").read_bytes()).splitlines()
        return {Path(line[line.index("/") :]) for line in mappings if "/" in line}

    def _start(self, stack: contextlib.ExitStack) -> None:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="clcompat-", ignore_cleanup_errors=True))
        self._output = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        os.set_blocking(requests, False)
        self._requests = stack.enter_context(os.fdopen(requests, "wb", buffering=0))
        self._replies = stack.enter_context(contextlib.closing(processes.LineReader(replies)))
        environment = {
            **{name: value.replace("{scratch}", scratch) for name, value in self._environment.items()},
            **processes.private_caches(Path(scratch)),
            "CLCOMPAT_CACHE": str(home.cache()),
            "CLCOMPAT_REQUESTS": f"/dev/fd/{their_requests}",
            "CLCOMPAT_REPLIES": f"/dev/fd/{their_replies}",
        }
        try:
            self._process = processes.spawn(self._command, environment, self._output, (their_requests, their_replies))
        except OSError as error:
            raise AdapterError(f"could not start: {self._command[0]}: {error.strerror}") from error
        finally:
            os.close(their_requests)
            os.close(their_replies)
        stack.callback(processes.end, self._process)

    def _send(self, data: bytes) -> None:
        deadline = time.monotonic() + self._timeout
        while data:
            if not select.select([], [self._requests], [], max(0, deadline - time.monotonic()))[1]:
                raise TimeoutError
            data = data[self._requests.write(data) or 0 :]

    def _receive(self, when: str) -> Message:
        with self._explained(when):
            if (line := self._replies.read(self._timeout)) is None:
                raise BrokenPipeError
            with contextlib.suppress(ValueError):
                if isinstance(message := json.loads(line), dict):
                    return message
            raise ValueError(f"a line that is not a JSON object, {line[:60]!r},")

    @contextlib.contextmanager
    def _explained(self, when: str) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            raise AdapterError(f"hung for {self._timeout:g} s {when}") from None
        except BrokenPipeError:
            ending = processes.describe_exit(processes.end(self._process, patience=2))
            said = processes.last_line(self._output)
            raise AdapterError(f"{ending} {when}" + (f": {said}" if said else "")) from None
        except ValueError as error:
            raise AdapterError(f"sent {error} {when}") from None
