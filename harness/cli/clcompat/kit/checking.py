"""The stages of `clcompat check-adapter`. Each prints what it finds, and later ones need the earlier to pass."""

import json
import textwrap
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from clcompat.adapter import Adapter, AdapterError, Message
from clcompat.devices.device import Device
from clcompat.kit import protocol, roadmap, traffic
from clcompat.suites import Event
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.results.model import FAILURES
from clcompat_reports.text import count, one_line

UNUSED_ID = 999_999
MOST_ERRORS_SHOWN = 5
# How the suites binary words a skip that the greeting caused, as against one that the adapter asked for.
NOT_OFFERED = "the adapter does not implement "


@dataclass
class Check:
    wrapper: Wrapper
    control: Wrapper
    device: Device
    tests: list[str]
    timeout: float
    problems: list[str] = field(default_factory=list)

    def run(self) -> None:
        try:
            greeting = self._converse()
            if self.problems:
                return
            finished = self._run_tests()
            self._check_replies(finished)
            self._advise(greeting, finished)
        except AdapterError as error:
            self._report(f"the adapter {error}")

    def _report(self, problem: str, *details: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)
            print(f"PROBLEM: {one_line(problem, 600)}", *(f"  {one_line(line)}" for line in details), sep="\n")

    def _converse(self) -> Message:
        """The parts of the protocol that no test reaches: the greeting, a senseless request, and the end."""
        with Adapter(
            self.wrapper.command, self.device.environment(), self.wrapper.environment, self.timeout
        ) as adapter:
            greeting = adapter.greeting
            for problem in protocol.greeting_problems(greeting):
                self._report(f"the greeting: {problem}")
            if self.problems:
                return greeting
            offered = greeting["operations"]
            print(
                one_line(f"Greeting: {greeting['wrapper']} {greeting['version']}, {count(len(offered), 'operation')}")
            )
            if missing := [name for name in protocol.ESSENTIAL if "default" not in offered.get(name, [])]:
                self._report(f"no test can run yet; implement first: {', '.join(missing)}")
            elif "error" not in (reply := adapter.call("release", object=UNUSED_ID)):
                self._report('an unknown id must get the reply {"error": "..."}', f"reply: {json.dumps(reply)}")
            adapter.finish()
        return greeting

    def _run_tests(self) -> list[Event]:
        print(f"Running {count(len(self.tests), 'test')} on {self.device.id}", flush=True)
        finished = list(traffic.results(self.wrapper, self.device, self.tests, self.timeout))
        tally = Counter(event.get("lack") or event["outcome"] for event in finished)
        rows = [
            (tally["pass"], "pass"),
            (sum(tally[outcome] for outcome in FAILURES), "fail; `clcompat run` says whose fault that is"),
            (tally["adapter"], "wait for the adapter"),
            (tally["wrapper"], "need what the wrapper lacks"),
            (tally["device"] + tally["loader"], "need another device or loader"),
            (tally["error"], "end in an error"),
        ]
        _print_counts(rows)
        return finished

    def _check_replies(self, finished: list[Event]) -> None:
        checked, explained = 0, set()
        for exchange in traffic.exchanges(self.wrapper, self.device, traffic.sample(finished), self.timeout):
            checked += 1
            request = exchange.request
            # One line for each operation, since the same mistake recurs with other values.
            name = f"{request['op']}/{request['form']}"
            if name not in explained and (problems := exchange.problems()):
                explained.add(name)
                details = f"request: {json.dumps(request)}", f"reply: {json.dumps(exchange.reply)}"
                self._report(f"{name}: {'; '.join(problems)}", *details, f"test: {exchange.test}")
        print(f"Replies checked against the schema: {checked:,}")
        errors = {event["message"][:120]: event for event in finished if event["outcome"] == "error"}
        for event in list(errors.values())[:MOST_ERRORS_SHOWN]:
            self._report(event["message"].removeprefix("Expected: a reply\n  Actual: "), f"test: {event['test']}")

    def _advise(self, greeting: Message, finished: list[Event]) -> None:
        skipped = {event["test"]: event["message"] for event in finished if event.get("lack") == "adapter"}
        waiting = [test for test, reason in skipped.items() if reason.startswith(NOT_OFFERED)]
        declined = Counter(reason for reason in skipped.values() if not reason.startswith(NOT_OFFERED))
        in_control = traffic.results(self.control, self.device, waiting, self.timeout)
        if steps := roadmap.milestones(greeting, in_control):
            print("\nImplement next, in this order, with the number of tests that each line unlocks:")
            _print_counts((step.unlocks, ", ".join(step.operations)) for step in steps)
        if declined:
            print("\nRequests that the adapter declined, with the number of tests that stopped there:")
            _print_counts((tests, reason) for reason, tests in declined.most_common())
        planned = {name for step in steps for name in step.operations}
        if others := [gap for gap in roadmap.gaps(greeting) if gap not in planned]:
            print('\nAlso missing. Implement these, or name them in "lacks" if the wrapper has no such thing:')
            print(textwrap.indent(textwrap.fill(", ".join(others), 100), "  "))


def _print_counts(rows: Iterable[tuple[int, str]]) -> None:
    for number, text in rows:
        if number:
            print(f"{number:>7,}  {one_line(text)}")
