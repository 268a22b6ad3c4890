"""The results in docs/results, from which the records of findings and the docs' tables are made."""

from functools import cache
from pathlib import Path

from clcompat.wrappers import findings
from clcompat_reports.gate.judgement import Judgement, judge
from clcompat_reports.results.merge import merge
from clcompat_reports.results.model import Run
from clcompat_reports.results.policy import Policy
from clcompat_reports.results.results_file import read_run

DOCS = Path(__file__).resolve().parents[1] / "docs"


@cache
def run() -> Run:
    return merge([(path, read_run(path)) for path in sorted((DOCS / "results").glob("*.json.gz"))])


@cache
def judged() -> Judgement:
    """Under today's records."""
    run().policy = Policy(baseline="shipped", shipped=findings.load())
    return judge(run())
