"""findings.toml: the findings on record, beside each adapter's manifest."""

from collections.abc import Iterable
from pathlib import Path

from clcompat import home
from clcompat_reports.gate.baseline_file import read_findings
from clcompat_reports.results.policy import FindingRecord

FILE_NAME = "findings.toml"


def files(other_folders: Iterable[Path] = ()) -> list[Path]:
    """Those of clcompat's own adapters, and of any that are kept elsewhere."""
    folders = dict.fromkeys(folder.resolve() for folder in [*sorted(home.adapters().iterdir()), *other_folders])
    return [folder / FILE_NAME for folder in folders if (folder / FILE_NAME).exists()]


def load(other_folders: Iterable[Path] = ()) -> list[FindingRecord]:
    return [record for path in files(other_folders) for record in read_findings(path)]
