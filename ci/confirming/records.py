"""What confirming needs of the finding records."""

from dataclasses import dataclass
from pathlib import Path

from clcompat_reports.gate.baseline_file import read_findings
from clcompat_reports.results.policy import FindingRecord


@dataclass(frozen=True)
class Confirmable:
    record: FindingRecord
    owner: str  # The adapter in whose folder the record lies.

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def checks(self) -> list[tuple[str, str]]:
        """Each with the adapter whose program has it."""
        split = (check.rpartition(":") for check in self.record.confirmed_by)
        return [(adapter or self.owner, name) for adapter, _, name in split]


def read(path: Path, owner: str) -> list[Confirmable]:
    return [Confirmable(record, owner) for record in read_findings(path)]
