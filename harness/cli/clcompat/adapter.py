"""Talks to one adapter without the suites. The relay starts it, as the suites would, and keeps the time limits."""

import contextlib
import json
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any

from clcompat import home, processes

Message = dict[str, Any]


class AdapterError(Exception):
    """The adapter could not start, died, hung, or broke the protocol. The text follows "the adapter"."""


def starting(
    command: Sequence[str], own: Mapping[str, str], environment: Mapping[str, str], timeout: float
) -> list[str]:
    """The flags with which the suites and the relay start an adapter that needs the variables `own`."""
    whole = processes.extended(environment, own)
    variables = (f"--adapter-env={name}={whole[name]}" for name in own)
    return [*(f"--adapter={word}" for word in command), *variables, f"--timeout={timeout:g}"]


class Adapter:
    """A context manager. `seen` is the relay's last line, which holds the OpenCL calls since the one before."""

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        own: Mapping[str, str] | None = None,
        timeout: float = 60,
        profile: str | None = None,
    ) -> None:
        flags = starting(command, own or {}, environment, timeout) + [f"--pose={profile}"] * bool(profile)
        self._command = [str(home.built("clcompat-relay")), *flags]
        self._environment = {**environment, "CLCOMPAT_CACHE": str(home.cache())}

    def __enter__(self) -> "Adapter":
        with contextlib.ExitStack() as stack:
            # The relay's scratch folders lie in ours, so they go however it ends.
            scratch = stack.enter_context(processes.scratch())
            environment = self._environment | {"TMPDIR": scratch}
            self._relay = stack.enter_context(processes.spawn(self._command, environment, subprocess.PIPE))
            stack.callback(self._relay.terminate)
            self.greeting: Message = self.tell(None, "before its greeting")["greeting"]
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def request(self, message: Mapping[str, object]) -> Message:
        """Sends one request as it stands, and returns the whole reply."""
        return dict(self.tell({"request": message}, f"in {message.get('op')}")["reply"])

    def call(self, op: str, form: str = "default", **arguments: object) -> Message:
        return self.request({"op": op, "form": form, **arguments})

    def finish(self) -> None:
        self.tell({"exit": True}, "when its requests ended")

    def tell(self, message: Message | None, when: str) -> Message:
        assert self._relay.stdin and self._relay.stdout
        if message:
            self._relay.stdin.write(json.dumps(message).encode() + b"\n")
            self._relay.stdin.flush()
        line = self._relay.stdout.readline()
        self.seen: Message = json.loads(line) if line.startswith(b"{") else {"lost": "the relay ended", "output": line}
        if "lost" in self.seen:
            raise AdapterError(
                ": ".join([f"was lost {when}", self.seen["lost"], *str(self.seen["output"]).strip().splitlines()[-1:]])
            )
        return self.seen
