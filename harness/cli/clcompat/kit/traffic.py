"""Runs tests through an adapter, and checks what it says in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from clcompat import suites
from clcompat.adapter import AdapterError, Message
from clcompat.devices.device import Device
from clcompat.kit import protocol
from clcompat.suites import Event
from clcompat.wrappers.wrapper import Wrapper

# Most of this suite's replies are failures, whose shape needs checking as much as that of values.
FAILING_SUITE = "ErrorMapping."
MOST_ERRORS_TRACED = 20


@dataclass(frozen=True)
class Exchange:
    test: str
    request: Message
    reply: Message

    def problems(self) -> list[str]:
        return protocol.reply_problems(self.request, self.reply)


def results(
    wrapper: Wrapper, device: Device, tests: Sequence[str], timeout: float, flags: Sequence[str] = ()
) -> Iterator[Event]:
    if not tests:
        return
    with suites.SuitesProcess(wrapper, device, tests, timeout, flags) as process:
        for event in process.events():
            if event["event"] == "unavailable":
                raise AdapterError(f"cannot be used: {event['message']}")
            if event["event"] == "result":
                yield event


def sample(finished: list[Event]) -> list[str]:
    """A few of these tests that between them use every operation and form, and some that ended in an error."""
    errors = {event["message"][:80]: event["test"] for event in reversed(finished) if event["outcome"] == "error"}
    chosen = list(errors.values())[-MOST_ERRORS_TRACED:]
    uses = {
        event["test"]: {(used, event["test"].startswith(FAILING_SUITE)) for used in event.get("operations", [])}
        for event in finished
        if event["outcome"] in ("pass", "fail")
    }
    unseen = set().union(*uses.values())
    while unseen:
        chosen.append(max(uses, key=lambda test: len(uses[test] & unseen)))
        unseen -= uses[chosen[-1]]
    return chosen


def exchanges(wrapper: Wrapper, device: Device, tests: Sequence[str], timeout: float) -> Iterator[Exchange]:
    """Every request that was answered. Each test gets a process of its own, so this is for a sample."""
    for event in results(wrapper, device, tests, timeout, ["--transcript"]):
        for step in event["steps"]:
            if step.get("reply") is not None:
                yield Exchange(event["test"], step["request"], step["reply"])
