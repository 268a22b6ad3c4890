"""What a buffer holds, as far as the host's calls tell: pieces that it wrote, and pieces that a kernel did."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from clcompat.opencl.calls import Span
from clcompat.trace.records import Process

LONGEST_FILL = 64 << 20


@dataclass(frozen=True)
class Captured:
    process: Process
    span: Span | None


@dataclass(eq=False)
class Output:
    """A buffer argument after its launch, and what the host has read of it."""

    read: "Contents" = field(default_factory=lambda: Contents())


class Piece(NamedTuple):
    start: int
    end: int
    source: Captured | Output | bytes  # bytes are a pattern that repeats
    at: int = 0  # where in the source it starts

    def clipped(self, start: int, end: int) -> "Piece":
        start, end = max(start, self.start), min(end, self.end)
        return Piece(start, end, self.source, self.at + start - self.start)

    def moved(self, distance: int) -> "Piece":
        return self._replace(start=self.start + distance, end=self.end + distance)

    def data(self) -> memoryview | None:
        size = self.end - self.start
        if isinstance(self.source, bytes):
            size, at = min(size, LONGEST_FILL), self.at % len(self.source)
            return memoryview(self.source * (size // len(self.source) + 2))[at : at + size]
        whole = self.source.process.data(self.source.span) if isinstance(self.source, Captured) else None
        return whole and whole[self.at : self.at + size]


Pieces = tuple[Piece, ...]


class Contents:
    """Pieces in order. Between them nothing was written."""

    def __init__(self) -> None:
        self._pieces: list[Piece] = []

    def _range(self, start: int, end: int) -> slice:
        first = bisect_right(self._pieces, start, key=lambda piece: piece.end)
        return slice(first, bisect_left(self._pieces, end, first, key=lambda piece: piece.start))

    def get(self, start: int, end: int) -> Pieces:
        """Counted from `start`."""
        return tuple(piece.clipped(start, end).moved(-start) for piece in self._pieces[self._range(start, end)])

    def put(self, start: int, end: int, pieces: Pieces) -> None:
        """`pieces` are counted from `start`."""
        where = self._range(start, end)
        old = self._pieces[where]
        before = [piece.clipped(piece.start, start) for piece in old[:1] if piece.start < start]
        after = [piece.clipped(end, piece.end) for piece in old[-1:] if piece.end > end]
        self._pieces[where] = [*before, *(piece.moved(start) for piece in pieces), *after]


def extent(pieces: Pieces) -> int:
    return pieces[-1].end if pieces else 0


def overlaps(ours: Pieces, theirs: Pieces) -> Iterator[tuple[Piece, Piece]]:
    """The pairs of pieces that cover the same bytes."""
    here = there = 0
    while here < len(ours) and there < len(theirs):
        one, other = ours[here], theirs[there]
        start, end = max(one.start, other.start), min(one.end, other.end)
        if start < end:
            yield one.clipped(start, end), other.clipped(start, end)
        here, there = here + (one.end == end), there + (other.end == end)


def leading_data(pieces: Pieces) -> bytes:
    """The known bytes from the start, up to the first that is not."""
    known = bytearray()
    for piece in pieces:
        if piece.start != len(known) or (data := piece.data()) is None:
            break
        known += data
    return bytes(known)
