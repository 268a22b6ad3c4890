"""What every diagnosis comes to."""

from typing import NamedTuple


class Explanation(NamedTuple):
    cause: str
    remedy: str
    log: str = ""
    knock_on: bool = False  # it follows from an earlier failure


class Fault(NamedTuple):
    """A rule that a call breaks, and the errors with which drivers answer that."""

    statuses: str  # names, separated by spaces
    explanation: Explanation
    certain: bool = False  # wrong even where the driver lets it pass
