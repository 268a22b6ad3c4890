"""Which steps a step cannot do without."""

import itertools
from collections.abc import Iterable, Iterator

from clcompat.steps.replay import AFTER_THE_TEST
from clcompat.steps.step import RESTART, WRITE_FILE, Step

_SYNCHRONISING = ("finish", "wait", "barrier")
_MEMORY_MAKERS = ("create_buffer", "create_sub_buffer", "create_image", "svm_alloc", "map_buffer", "svm_map")
_AMBIENT_MAKERS = ("open_platform", "open_device", "create_context", "create_queue")


def only_observes(step: Step) -> bool:
    return step.operation.observes and not step.makes


class Slicer:
    """Cuts the steps of a test down to those up to `last` that are asked for, and what they need."""

    def __init__(self, steps: list[Step], last: int) -> None:
        self.steps = [step for step in steps if step.number <= last]
        self._later = [step for step in steps if step.number > last]
        self._several_queues = len({step["queue"] for step in self.steps if step.is_command}) > 1
        self._needed: dict[Step, list[Step]] = {}
        self._makers = {made: step for step in self.steps for made in step.makes}

    def closure(self, roots: Iterable[Step]) -> list[Step]:
        kept, pending = set(), list(roots)
        while pending:
            if (step := pending.pop()) not in kept:
                kept.add(step)
                if step not in self._needed:
                    self._needed[step] = list(self._needs(step))
                pending += self._needed[step]
        return [step for step in self.steps if step in kept]

    def related(self, roots: list[Step]) -> list[Step]:
        """Also the files, and every step that may change an object of the closure."""
        kept = self.closure([*roots, *(step for step in self.steps if step.op == WRITE_FILE)])
        while True:
            objects = {made for step in kept if step.op not in _AMBIENT_MAKERS for made in step.makes}
            touching = [step for step in self.steps if objects & set(step.uses) and not only_observes(step)]
            grown = self.closure([*kept, *(step for step in touching if step.op != "release")])
            if grown == kept:
                return kept
            kept = grown

    def loose(self, kept: list[Step]) -> list[Step]:
        """Those that no other one needs."""
        needed = {each for step in kept for each in self.closure([step]) if each is not step}
        return [step for step in kept if step not in needed]

    def ending(self, kept: list[Step]) -> list[Step]:
        """What must follow `kept`, so that the process does not exit with commands still waiting or running."""
        made = {each for step in kept[:-1] for each in step.makes}
        ending = [step for step in self._later if step.op == "set_event_status" and step["event"] in made]
        busy: dict[int, bool] = {}
        for step in kept:
            if step.op == "release":
                busy.pop(step["object"], None)
            elif "queue" in step and step.op != "flush":
                blocks = step.operation.blocks or step.get("blocking") or step.value is not None
                busy[step["queue"]] = not blocks or step.op == "launch"
        finishes = ({"op": "finish", "form": "default", "queue": queue} for queue in busy if busy[queue])
        return ending + [Step(AFTER_THE_TEST - 1 - index, request) for index, request in enumerate(finishes)]

    def _needs(self, step: Step) -> Iterator[Step]:
        used = set(step.uses)
        yield from (self._makers[each] for each in used if each in self._makers)
        among_queues = self._several_queues and step.is_command
        if among_queues:
            # A finish matters only to the commands before it on its queue.
            later = (other for other in self.steps if other.number > step.number and other.op == "finish")
            yield from itertools.islice((other for other in later if other["queue"] == step["queue"]), 1)
        # A kernel that finds other data in its buffers may use it to index beyond them.
        inputs = {each for each in used if step.op == "launch" and self._made_by(each, _MEMORY_MAKERS)}
        for other in self.steps:
            if other.op in ("set_event_status", "unmap") and other.get("mapping", other.get("event")) in step.makes:
                yield other
            if other.number >= step.number or not other.succeeded:
                continue
            prepares_program = other.operation.builds and other.get("program") in used
            sets_arguments = step.op == "launch" and not step["args"] and other.get("kernel") == step["kernel"]
            writes_input = other.is_command and inputs & set(other.uses) and not only_observes(other)
            orders = other.op in _SYNCHRONISING and (step.op == "host_data" or (among_queues and other.op != "finish"))
            restarts = other.op == RESTART and step.op == "open_platform"
            assigns = other.form == "assign" and other["id"] in used
            if any([prepares_program and other.op != step.op, sets_arguments, writes_input, orders, restarts, assigns]):
                yield other

    def _made_by(self, number: int, operations: tuple[str, ...]) -> bool:
        return number in self._makers and self._makers[number].op in operations
