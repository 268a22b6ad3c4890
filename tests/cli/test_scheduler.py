"""How the scheduler interleaves builds with tests, and what it tells its listener when batches race."""

import contextlib
import os
import signal
import subprocess
import threading
from collections import deque
from types import SimpleNamespace
from unittest.mock import Mock, call

import pytest

from clcompat import processes
from clcompat.running import scheduler
from clcompat.wrappers.building import BuildError


def cell_of(name, folder=None):
    return scheduler.Cell(SimpleNamespace(name=name, build_folder=folder or name), Mock())


@pytest.fixture
def passing(monkeypatch):
    @contextlib.contextmanager
    def process(wrapper, device, tests, timeout):
        yield Mock(events=lambda: ({"event": "result", "test": test} for test in tests))

    monkeypatch.setattr(scheduler, "SuitesProcess", process)


def test_tests_run_while_an_adapter_builds_and_its_variant_waits(passing):
    other_ran, steps = threading.Event(), []

    def build(wrapper):
        steps.append(f"begin {wrapper.name}")
        assert wrapper.name != "slow" or other_ran.wait(10)
        steps.append(f"end {wrapper.name}")

    cells = [cell_of("slow"), cell_of("variant", folder="slow"), cell_of("slow"), cell_of("other")]
    listener = Mock()
    listener.finished.side_effect = lambda cell, _: cell is cells[-1] and other_ran.set()

    scheduler.Scheduler(2, 1, build).run([(cell, ["test"]) for cell in cells], listener)

    assert [step for step in steps if "other" not in step] == ["begin slow", "end slow", "begin variant", "end variant"]
    assert listener.finished.call_count == len(cells)


def test_a_failed_build_is_tried_once_and_costs_only_its_own_cells(passing):
    def build(wrapper):
        if wrapper.name == "broken":
            raise BuildError("no compiler")

    broken, sound, builder, listener = (
        [cell_of("broken"), cell_of("broken")],
        cell_of("sound"),
        Mock(wraps=build),
        Mock(),
    )

    scheduler.Scheduler(1, 1, builder).run([(cell, ["test"]) for cell in [*broken, sound]], listener)

    assert listener.unavailable.call_args_list == [call(cell, "no compiler") for cell in broken]
    listener.finished.assert_called_once_with(sound, {"event": "result", "test": "test"})
    assert builder.call_count == 2


def test_an_interruption_ends_a_build(passing):
    spawned, statuses = threading.Event(), []

    def build(wrapper):
        if wrapper.name == "slow":
            compiler = processes.spawn(["sleep", "20"], os.environ, subprocess.DEVNULL)
            spawned.set()
            statuses.append(processes.end(compiler, 20))
            raise BuildError("ended")
        assert spawned.wait(10)
        raise KeyboardInterrupt

    listener = Mock()
    with pytest.raises(KeyboardInterrupt):
        scheduler.Scheduler(2, 1, build).run([(cell_of(name), ["test"]) for name in ("slow", "other")], listener)

    assert statuses == [-signal.SIGTERM]
    listener.unavailable.assert_not_called()


def test_a_late_greeting_does_not_revive_a_cell_that_was_given_up(monkeypatch):
    both_started, given_up = threading.Barrier(2, timeout=10), threading.Event()

    class Process:
        def __init__(self, wrapper, device, tests, timeout):
            (self.test,) = tests

        def __enter__(self):
            both_started.wait()
            return self

        def __exit__(self, *_):
            pass

        def events(self):
            if self.test == "first":
                yield {"event": "unavailable", "message": "it broke"}
            else:
                assert given_up.wait(10)
                yield {"event": "cell"}

    monkeypatch.setattr(scheduler, "SuitesProcess", Process)
    cell, listener = scheduler.Cell(Mock(), Mock()), Mock()
    listener.unavailable.side_effect = lambda *_: given_up.set()

    scheduler.Scheduler(2, 1).run([(cell, ["first"]), (cell, ["second"])], listener)

    listener.unavailable.assert_called_once_with(cell, "it broke")
    listener.greeted.assert_not_called()


def test_a_slow_test_after_many_quick_ones_makes_the_rest_worth_sharing(monkeypatch):
    monkeypatch.setattr(scheduler.time, "monotonic", lambda: 10.0)
    batch = scheduler.Batch(cell_of("toy"), deque("abcde"), running="a", done=999, since=0, running_since=8)

    assert batch.seconds_left() == 4 * 2
