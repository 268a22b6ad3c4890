"""Writes the tables in docs/ that come from data: the contract, the findings and the matrix."""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from clcompat import home, rules
from clcompat_reports.baseline_file import read_baseline
from clcompat_reports.gate import judge
from clcompat_reports.merge import merge
from clcompat_reports.model import FAILURES, Result, Run
from clcompat_reports.policy_choice import read_policy
from clcompat_reports.results_file import read_run
from clcompat_reports.verdicts import Judge

DOCS = Path(__file__).resolve().parents[1] / "docs"
GENERATED = re.compile(r"(<!-- ci/write_docs.py: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(heading: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    for row in (heading, ["---"] * len(heading), *rows):
        yield "| " + " | ".join(row) + " |"


def plain(text: str) -> str:
    return re.sub(r"([|*<\\\[]|(?<!\w)_)", r"\\\1", text)


@cache
def published() -> Run:
    """The results in docs/results, under today's baseline."""
    run = merge([(path, read_run(path)) for path in sorted((DOCS / "results").glob("*.json.gz"))])
    run.policy = read_policy("shipped", home.baselines())
    return judge(run).run


@cache
def explained() -> dict[str, list[Result]]:
    """The published failures, by the reason that the baseline gives for them."""
    rulings = Judge(published())
    by_reason = defaultdict(list)
    for result in published().results:
        if result.outcome in FAILURES and (ruling := rulings.rule_on(result)) and ruling.entry:
            by_reason[ruling.entry.reason].append(result)
    return by_reason


def contract() -> Iterator[str]:
    own = {name: rule for name, rule in rules.load().items() if name.startswith("wrapper.")}
    rows = ([f"`{name}`", rule.level, plain(rule.says), plain(rule.why)] for name, rule in own.items())
    yield from table(["Id", "Level", "Rule", "Reason"], rows)


def unreachable() -> Iterator[str]:
    rows = ([f"`{name}`", plain(rule.unreachable)] for name, rule in rules.load().items() if rule.unreachable)
    yield from table(["Id", "Why it has no case"], rows)


def wrapper_findings() -> Iterator[str]:
    run, rulings = published(), Judge(published())
    wrappers, versions = {wrapper.id: wrapper for wrapper in run.wrappers}, run.versions()
    for path in home.baselines():
        rows = []
        for reason in dict.fromkeys(entry.reason for entry in read_baseline(path).known if entry.accuses_wrappers):
            if results := [each for each in explained()[reason] if (each.wrapper + "-").startswith(path.stem + "-")]:
                first = min(results, key=lambda result: (rulings.level(result) != "required", result.device != "pocl"))
                seen = {versions[each.wrapper, each.device] for each in results}
                rows.append([plain(reason), rulings.level(first), ", ".join(sorted(seen)), f"`{first.test}`"])
        if rows:
            yield f"### {wrappers[path.stem].title}\n"
            rows.sort(key=lambda row: row[1] != "required")
            yield from table(["Cause", "Level", "Versions", "One test"], rows)
            yield ""


def driver_findings() -> Iterator[str]:
    rows = []
    for reason in dict.fromkeys(entry.reason for entry in published().policy.known if not entry.accuses_wrappers):
        if results := explained()[reason]:
            devices = sorted({result.device for result in results})
            rows.append([plain(reason), ", ".join(devices), f"`{results[0].test}`"])
    yield from table(["Cause", "Seen on", "One test"], rows)


def matrix() -> Iterator[str]:
    run = published()
    by_cell = defaultdict(list)
    for result in run.results:
        by_cell[result.wrapper, result.device].append(result)
    reasons = {result.key: reason for reason, results in explained().items() for result in results}

    def cell(results: list[Result], culprit: str) -> str:
        if not results:
            return "not run"
        own = [result for result in results if result.blame == culprit]
        causes = {reasons.get(result.key, result.cause) for result in own}
        return f"{sum(result.outcome == 'pass' for result in results):,} / {len(own)} ({len(causes)})"

    rows = (
        [f"`{wrapper.id}` {wrapper.version}"]
        + [cell(by_cell[wrapper.id, device.id], "driver" if wrapper.control else "wrapper") for device in run.devices]
        for wrapper in run.wrappers
    )
    yield from table([f"Of {len(run.tests):,} tests", *(device.driver_label for device in run.devices)], rows)


TABLES: dict[str, Callable[[], Iterator[str]]] = {
    write.__name__: write for write in (contract, unreachable, wrapper_findings, driver_findings, matrix)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a page is out of date")
    check = parser.parse_args().check
    stale = False
    for page in sorted(DOCS.glob("*.md")):
        old = page.read_text()
        new = GENERATED.sub(lambda found: f"{found[1]}\n" + "\n".join(TABLES[found[2]]()) + f"\n\n{found[3]}", old)
        if new != old and check:
            print(f"docs/{page.name} is out of date; run ci/write_docs.py")
            stale = True
        elif new != old:
            page.write_text(new)
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())
