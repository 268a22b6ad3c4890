"""What confirming needs of the finding records."""

from dataclasses import dataclass
from pathlib import Path

from clcompat_reports import toml_file
from clcompat_reports.files import read_text


@dataclass(frozen=True)
class Finding:
    id: str
    owner: str  # The adapter in whose folder the record lies.
    confirmed_by: list[str]
    # Where it was seen, each as "NAME VERSION".
    adapters: list[str]
    drivers: list[str]

    @property
    def checks(self) -> list[tuple[str, str]]:
        """Each with the adapter whose program has it."""
        split = (check.rpartition(":") for check in self.confirmed_by)
        return [(adapter or self.owner, name) for adapter, _, name in split]


def read(path: Path, owner: str) -> list[Finding]:
    findings = []
    for table in toml_file.parse(path, read_text(path, toml_file.LIMIT_MIB), "list of findings").get("finding", []):
        places = table.get("claims", [table])
        adapters = [name for place in places for name in place.get("adapters", [])]
        drivers = [name for place in places for name in place.get("drivers", ["*"])]
        findings.append(Finding(table["id"], owner, table.get("confirmed_by", []), adapters, drivers))
    return findings
