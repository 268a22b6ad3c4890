"""Which missing operations to implement first, by the number of tests that they let run."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from clcompat.adapter import Message
from clcompat.steps.operations import OPERATIONS
from clcompat.suites import Event


@dataclass(frozen=True)
class Milestone:
    operations: list[str]
    unlocks: int


def gaps(greeting: Message) -> list[str]:
    """The operations and forms that are neither offered nor lacked. A default form goes by its operation's name."""
    offered, lacks = greeting["operations"], greeting.get("lacks", [])
    missing = []
    for name, operation in OPERATIONS.items():
        if name in offered and greeting.get("partial"):
            missing += [f"{name}/{form}" for form in operation.all_forms if form not in offered[name]]
        elif name not in offered and name != "describe_loader":
            missing.append(name)
    return [gap for gap in missing if gap not in lacks]


def milestones(greeting: Message, in_control: Iterable[Event]) -> list[Milestone]:
    """`in_control` holds the control's results for the tests that the adapter skipped, which show what each needs."""
    offered = {f"{name}/{form}" for name, forms in greeting["operations"].items() for form in forms}
    open_gaps = set(gaps(greeting))
    waiting: Counter[frozenset[str]] = Counter()
    for event in in_control:
        needs = frozenset(used.removesuffix("/default") for used in event.get("operations", []) if used not in offered)
        if event["outcome"] != "skip" and needs and needs <= open_gaps:
            waiting[needs] += 1
    return _best_first(waiting)


def _best_first(waiting: Counter[frozenset[str]]) -> list[Milestone]:
    """Some operations are of no use alone, so the group comes first that unlocks most tests for each of its own."""
    planned = []
    while waiting:
        unlocks = {group: sum(tests for needs, tests in waiting.items() if needs <= group) for group in waiting}
        best = min(unlocks, key=lambda group: (-unlocks[group] / len(group), sorted(group)))
        planned.append(Milestone(sorted(best), unlocks[best]))
        still: Counter[frozenset[str]] = Counter()
        for needs, tests in waiting.items():
            if needs - best:
                still[needs - best] += tests
        waiting = still
    return planned
