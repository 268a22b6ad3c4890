from pathlib import Path

import pytest

from clcompat_reports.results.merge import merge
from clcompat_reports.results.results_file import read_run

RESULTS = Path(__file__).resolve().parents[2] / "docs" / "results"


@pytest.fixture(scope="session")
def published():
    """Tests copy what they change."""
    return merge([(path, read_run(path)) for path in sorted(RESULTS.glob("*.json.gz"))])
