"""What the scheduler tells its listener when two batches of one cell race."""

import threading
from unittest.mock import Mock

from clcompat.running import scheduler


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
