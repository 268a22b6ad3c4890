"""What every diagnosis comes to."""

from collections.abc import Hashable
from typing import NamedTuple

from clcompat.opencl.calls import Call
from clcompat.opencl.objects import Program


class Explanation(NamedTuple):
    cause: str
    remedy: str
    log: str = ""
    knock_on: bool = False  # it follows from an earlier failure
    generic: bool = False  # it says only what the status means
    program: Program | None = None
    lines: tuple[int, ...] = ()  # of its source
    related: tuple[tuple[str, int], ...] = ()  # other sites, each after words such as "Made"


class Fault(NamedTuple):
    """A rule that a call breaks, and the errors with which drivers answer that."""

    statuses: str  # names, separated by spaces
    explanation: Explanation
    certain: bool = False  # wrong even where the driver lets it pass
    is_hint: bool = False  # it may be what led to the call's own fault, and is told after that


class Hazard(NamedTuple):
    """Something wrong that no call's status tells."""

    title: str
    explanation: Explanation
    call: Call
    key: Hashable = None  # Hazards with the same one are one mistake, however it was found.
