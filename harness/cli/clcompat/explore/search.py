"""Runs sequence after sequence, and keeps the results that tell something new."""

import itertools
import time
from collections import Counter
from collections.abc import Iterable, Iterator

from clcompat.devices.device import Device
from clcompat.running.recording import as_result
from clcompat.steps.sequences import sequence
from clcompat.suites import BINARY, Event, SuitesError, SuitesProcess
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.errors import UserError
from clcompat_reports.results.model import Result, Test
from clcompat_reports.text import one_line

# Each profile costs the start of an adapter, so it gets several sequences in a row.
POSED = ("opencl-1.2", "opencl-1.1", "older-device", "opencl-2.0", "older-device-1.1", "low-kernel-limit", "small-gpu")
ROTATION = [profile for posed in POSED for profile in (None, posed)]
IN_A_ROW = 50
# New processes take over after so many, since a driver's memory grows with all that it has built.
IN_ONE_PROCESS = 2000
FIRST_KEPT = 100
KEPT_OF_A_KIND = 2


def sequences(seed: int, profile: str | None) -> Iterator[Test]:
    """Without end. `profile` may be "none", and None rotates."""
    for number in itertools.count():
        posed = ROTATION[number // IN_A_ROW % len(ROTATION)] if profile is None else profile
        yield sequence(seed, number, None if posed == "none" else posed)


class Search:
    def __init__(self, wrapper: Wrapper, device: Device, timeout: float) -> None:
        self._wrapper, self._device, self._timeout = wrapper, device, timeout
        self._kinds: Counter[object] = Counter()
        self.cell: Event = {}
        self.outcomes: Counter[str] = Counter()
        self.kept: list[tuple[Test, Result]] = []

    def run(self, tests: Iterable[Test], seconds: float | None = None) -> Iterator[Result | None]:
        """Yields after each sequence: its result, if that was kept."""
        deadline, remaining = time.monotonic() + (seconds or float("inf")), iter(tests)
        while batch := {test.id: test for test in itertools.islice(remaining, IN_ONE_PROCESS)}:
            for event in self._results_of(list(batch)):
                test = batch[event["test"]]
                result = as_result(event, test.suite, self._wrapper, self._device)
                self.outcomes[result.outcome] += 1
                if keeps := self._tells_more(result) or self.outcomes.total() <= FIRST_KEPT:
                    self.kept.append((test, result))
                yield result if keeps else None
                if time.monotonic() > deadline:
                    return

    def _results_of(self, tests: list[str]) -> Iterator[Event]:
        try:
            with SuitesProcess(self._wrapper, self._device, tests, self._timeout) as process:
                for event in process.events():
                    if event["event"] == "unavailable":
                        why = one_line(event["message"], 400)
                        raise UserError(f"{self._wrapper.name} cannot run on {self._device.id}: {why}")
                    if event["event"] == "cell":
                        self.cell = event
                    if event["event"] == "result":
                        yield event
        except SuitesError as error:
            raise UserError(f"{BINARY} {error}") from None

    def _tells_more(self, result: Result) -> bool:
        kinds: set[object] = {
            # The numbers in a wrong call differ from sequence to sequence.
            (one.kind, one.operation, one.form, one.when, one.subject, one.kind != "wrong_call" and one.got)
            for one in result.symptoms
        }
        kinds.add((result.outcome, result.message[:40] if result.outcome in ("error", "skip") else ""))
        self._kinds.update(kinds)
        return any(self._kinds[kind] <= KEPT_OF_A_KIND for kind in kinds)
