"""A block of data as numbers, and the patterns in them."""

import itertools
import struct
from dataclasses import dataclass

MOST_RUNS = 5
# Up to this many elements, a plain list is the clearest.
SHORT = 4


@dataclass(frozen=True)
class Elements:
    values: list[int]
    size: int = 4  # of one, in bytes

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_constant(self) -> bool:
        return len(set(self.values)) <= 1

    @property
    def stride(self) -> int | None:
        """What each element adds to the one before, if that is always the same."""
        strides = {second - first for first, second in itertools.pairwise(self.values)}
        return strides.pop() if len(strides) == 1 and len(self) > SHORT else None

    @property
    def runs(self) -> list[tuple[int, int]]:
        """Value and length, if the runs are few."""
        runs = [(value, len(list(run))) for value, run in itertools.groupby(self.values)]
        return runs if len(runs) <= MOST_RUNS and len(self) > SHORT else []


def elements(data: bytes) -> Elements:
    """32-bit integers where the size allows, and bytes otherwise."""
    if len(data) % 4:
        return Elements(list(data), 1)
    return Elements([value for (value,) in struct.iter_unpack("i", data)])
