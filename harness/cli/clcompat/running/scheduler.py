"""Runs batches of tests on several jobs.

Starting an adapter is dear and the cost of a test is unknown, so a batch is never split in advance. Only when a job
falls idle does it take over the second half of the batch that looks to need longest.

The first batch of a wrapper builds its adapter. Meanwhile the other jobs take batches that need not wait for it.
"""

import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from clcompat import processes
from clcompat.devices.device import Device
from clcompat.suites import Event, SuitesError, SuitesProcess
from clcompat.wrappers.building import BuildError
from clcompat.wrappers.wrapper import Wrapper

SECONDS_WORTH_SHARING = 1.5
SECONDS_BETWEEN_LOOKS = 0.2


@dataclass(frozen=True, eq=False)
class Cell:
    wrapper: Wrapper
    device: Device

    def __str__(self) -> str:
        return f"{self.wrapper.name} on {self.device.id}"


class Listener(Protocol):
    """Hears what happens, from one thread at a time."""

    def greeted(self, cell: Cell, event: Event) -> None: ...
    def finished(self, cell: Cell, event: Event) -> None: ...
    def unavailable(self, cell: Cell, message: str) -> None: ...


@dataclass(eq=False)
class Batch:
    cell: Cell
    # The tests without a result. The first may be running.
    tests: deque[str]
    process: SuitesProcess | None = None
    running: str | None = None
    done: int = 0
    since: float = field(default_factory=time.monotonic)
    running_since: float = 0

    def seconds_left(self) -> float:
        """An estimate, for the tests after the running one. Slow tests come together, so a slow one sets the pace."""
        now = time.monotonic()
        pace = max((now - self.since) / (self.done + 1), now - self.running_since if self.running else 0)
        return (len(self.tests) - 1) * pace


class Scheduler:
    def __init__(self, jobs: int, timeout: float, build: Callable[[Wrapper], None] = lambda _: None) -> None:
        self._jobs = jobs
        self._build = build
        self._building: set[Path] = set()  # Variants share a folder, and build in it one at a time.
        self._build_errors: dict[str, str | None] = {}  # By wrapper, once its build has ended.
        self._timeout = timeout
        self._changed = threading.Condition()
        self._waiting: deque[tuple[Cell, Iterable[str]]] = deque()
        self._active: list[Batch] = []
        self._given_up: set[Cell] = set()
        self._stopping = False

    def run(self, batches: Iterable[tuple[Cell, list[str]]], listener: Listener) -> None:
        """Each batch starts in a fresh process. An exception in this thread, such as Ctrl-C, ends them all."""
        self._waiting.extend((cell, tests) for cell, tests in batches if tests)
        with ThreadPoolExecutor(self._jobs) as pool:
            try:
                for job in [pool.submit(self._work, listener) for _ in range(self._jobs)]:
                    job.result()
            except BaseException:
                self._stop()
                raise

    def _stop(self) -> None:
        with self._changed:
            self._stopping = True
            for batch in self._active:
                if batch.process:
                    batch.process.stop()
            if self._building:
                processes.signal_spawned(signal.SIGTERM)
            self._changed.notify_all()

    def _work(self, listener: Listener) -> None:
        try:
            while batch := self._take():
                if error := self._build_once(batch.cell.wrapper):
                    with self._changed:
                        self._hear(batch, {"event": "unavailable", "message": error}, listener)
                else:
                    self._run_batch(batch, listener)
                with self._changed:
                    self._active.remove(batch)
                    if batch.tests:
                        self._waiting.appendleft((batch.cell, batch.tests))
                    self._changed.notify_all()
        except BaseException:
            self._stop()
            raise

    def _take(self) -> Batch | None:
        with self._changed:
            while not self._stopping and (self._waiting or self._active):
                ready = next((waiting for waiting in self._waiting if self._can_start(waiting[0].wrapper)), None)
                if ready is None:
                    if not self._share():
                        self._changed.wait(SECONDS_BETWEEN_LOOKS)
                    continue
                self._waiting.remove(ready)
                cell, tests = ready
                if cell not in self._given_up:
                    if cell.wrapper.name not in self._build_errors:
                        self._building.add(cell.wrapper.build_folder)
                    self._active.append(Batch(cell, deque(tests)))
                    return self._active[-1]
            return None

    def _can_start(self, wrapper: Wrapper) -> bool:
        return wrapper.name in self._build_errors or wrapper.build_folder not in self._building

    def _build_once(self, wrapper: Wrapper) -> str | None:
        """Why the adapter did not build, if it did not."""
        if wrapper.name not in self._build_errors:
            error = None
            try:
                self._build(wrapper)
            except BuildError as failure:
                error = str(failure)
            with self._changed:
                self._build_errors[wrapper.name] = error
                self._building.remove(wrapper.build_folder)
                self._changed.notify_all()
        return self._build_errors[wrapper.name]

    def _share(self) -> bool:
        # An adapter that has not yet run a test may be about to prove unavailable.
        begun = [batch for batch in self._active if batch.done or batch.running]
        longest = max(begun, key=Batch.seconds_left, default=None)
        if longest is None or longest.seconds_left() < SECONDS_WORTH_SHARING:
            return False
        taken = [longest.tests.pop() for _ in range(len(longest.tests) // 2)]
        self._waiting.append((longest.cell, reversed(taken)))
        return True

    def _run_batch(self, batch: Batch, listener: Listener) -> None:
        batch.since = time.monotonic()
        try:
            with SuitesProcess(batch.cell.wrapper, batch.cell.device, list(batch.tests), self._timeout) as process:
                with self._changed:
                    if self._stopping:
                        return
                    batch.process = process
                for event in process.events():
                    with self._changed:
                        self._hear(batch, event, listener)
                        if not batch.tests:
                            return
        except SuitesError as error:
            with self._changed:
                self._hear(batch, _event_for(error, batch), listener)

    def _hear(self, batch: Batch, event: Event, listener: Listener) -> None:
        if self._stopping:
            return
        match event:
            # A late greeting from another batch must not undo the record that the cell was given up.
            case {"event": "cell"} if batch.cell not in self._given_up:
                listener.greeted(batch.cell, event)
            case {"event": "started", "test": test}:
                batch.running, batch.running_since = test, time.monotonic()
            case {"event": "result", "test": test} if test in batch.tests:
                batch.tests.remove(test)
                batch.running = None
                batch.done += 1
                listener.finished(batch.cell, event)
            case {"event": "unavailable", "message": message} if batch.cell not in self._given_up:
                self._given_up.add(batch.cell)
                listener.unavailable(batch.cell, message)


def _event_for(error: SuitesError, batch: Batch) -> Event:
    """A broken binary costs the running test. If it got nowhere, trying again is of no use."""
    message = f"the suites binary {error}"
    if batch.running in batch.tests:
        return {"event": "result", "test": batch.running, "outcome": "error", "message": message}
    return {} if batch.done else {"event": "unavailable", "message": message}
