"""The suites binary: listing its tests, and running some of them on one wrapper and device."""

import contextlib
import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from clcompat import home, processes, rules
from clcompat.adapter import starting
from clcompat.devices.device import Device
from clcompat.options import DEFAULT_TIMEOUT
from clcompat.wrappers import case_libraries, own_checks
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.errors import UserError
from clcompat_reports.names import unknown_name
from clcompat_reports.results.model import Test

Event = dict[str, Any]

BINARY = "clcompat-suites"
# The binary times each operation itself. This many time limits in silence mean that it is stuck too.
SILENT_TIMEOUTS = 10
SECONDS_TO_EXIT = 5


class SuitesError(Exception):
    """The binary itself failed. The text follows "the suites binary"."""


def list_tests(wrappers: Iterable[Wrapper] = ()) -> list[Test]:
    """The common tests with the user's cases, then the own checks of these wrappers."""
    wrappers = list(wrappers)
    libraries = _library_flags(wrappers)
    listing = subprocess.run([home.built(BINARY), "--list", *libraries], capture_output=True, check=False)
    if listing.returncode != 0:
        said = " ".join(listing.stderr.decode(errors="replace").split())
        raise UserError(f"{BINARY} --list {processes.describe_exit(listing.returncode)}: {said}")
    lines = msgspec.json.Decoder(dict[str, Any]).decode_lines(listing.stdout)
    tests = msgspec.convert([line | {"id": line["test"]} for line in lines], list[Test]) + own_checks.tests(wrappers)
    if any(wrapper.cases for wrapper in wrappers):
        check_users_tests(tests)
    return tests


def _library_flags(wrappers: Iterable[Wrapper]) -> list[str]:
    return [f"--library={library}" for library in case_libraries.of(wrappers)]


def check_users_tests(tests: list[Test]) -> None:
    """What clcompat's own tests see to in the shipped cases."""
    known_rules, profiles = rules.load(), home.profiles()
    for name, times in Counter(test.id for test in tests).items():
        if times > 1:
            raise UserError(f"a case and a check have the id {name}")
    for test in tests:
        if not test.rules:
            raise UserError(f'{test.id} cites no rule; give it one, such as rule("wrapper.as-documented")')
        if unknown := [name for name in test.rules if name not in known_rules]:
            raise UserError(f"{test.id}: {unknown_name('rule', unknown[0], known_rules)}")
        if test.profile and test.profile not in profiles:
            raise UserError(f"{test.id}: {unknown_name('profile', test.profile, profiles)}")


class SuitesProcess:
    """A context manager that runs `tests` in order. Leaving it early ends the binary and its adapters."""

    def __init__(
        self,
        wrapper: Wrapper,
        device: Device,
        tests: Sequence[str],
        timeout: float = DEFAULT_TIMEOUT,
        flags: Sequence[str] = (),
    ) -> None:
        self._wrapper = wrapper
        self._tests = tests
        self._longest_silence = SILENT_TIMEOUTS * max(timeout, 1)
        self._environment = device.environment() | {"CLCOMPAT_CACHE": str(home.cache())}
        self._command = [
            str(home.built(BINARY)),
            *starting(wrapper.command, wrapper.environment, self._environment, timeout),
            *(f"--twin-env={name}={value}" for name, value in device.twin_variables().items()),
            *(f"--uncached-env={name}={value}" for name, value in wrapper.manifest.uncached_environment.items()),
            f"--platform={device.platform}",
            f"--device={device.name}",
            f"--device-index={device.index}",
            *_library_flags([wrapper]),
            *flags,
        ]

    def __enter__(self) -> "SuitesProcess":
        with contextlib.ExitStack() as stack:
            # The binary's scratch folders lie in ours, so they go however it ends.
            scratch = stack.enter_context(processes.scratch())
            cases = Path(scratch, "cases")
            cases.write_text("".join(f"{test}\n" for test in self._tests))
            self._output = stack.enter_context(tempfile.TemporaryFile())
            ours, theirs = os.pipe()
            self._lines = stack.enter_context(contextlib.closing(processes.LineReader(ours)))
            command = [*self._command, f"--cases={cases}", f"--results=/dev/fd/{theirs}"]
            for index, checks in enumerate(own_checks.for_suites(self._wrapper, self._tests)):
                listing = Path(scratch, f"checks-{index}.json")
                listing.write_bytes(checks)
                command.append(f"--checks={listing}")
            # GTEST_FILTER, GTEST_REPEAT and the like would change what runs.
            environment = {name: value for name, value in self._environment.items() if not name.startswith("GTEST_")}
            try:
                self._process = processes.spawn(command, environment | {"TMPDIR": scratch}, self._output, [theirs])
            finally:
                os.close(theirs)
            stack.callback(processes.end, self._process, SECONDS_TO_EXIT)
            stack.callback(self.stop)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def stop(self) -> None:
        """Any thread may call this. `events` then ends soon, perhaps with a SuitesError."""
        self._process.terminate()

    def events(self) -> Iterator[Event]:
        """Yields each event as it happens, up to the last test's result or an `unavailable`."""
        awaited = set(self._tests)
        while awaited:
            event = self._next_event()
            if event.get("event") == "result":
                awaited.discard(event.get("test", ""))
            yield event
            if event.get("event") == "unavailable":
                return

    def _next_event(self) -> Event:
        try:
            line = self._lines.read(self._longest_silence)
            if line is not None:
                return msgspec.json.decode(line.decode(errors="replace"), type=Event)
        except TimeoutError:
            raise SuitesError(f"was silent for {self._longest_silence:g} s") from None
        except (ValueError, msgspec.DecodeError) as error:
            raise SuitesError(f"wrote a broken event: {error}") from None
        ending = processes.describe_exit(processes.end(self._process, SECONDS_TO_EXIT))
        said = processes.last_line(self._output)
        raise SuitesError(ending + (f": {said}" if said else ""))
