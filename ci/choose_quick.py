"""Chooses the tests of `run --quick`, and writes spec/quick.txt and each adapter's quick.txt.

The first holds the test that catches each seeded fault. An adapter's holds the cheapest further tests that show each
finding wherever the published results do: through each of its variants and versions, and on each device. Where
a full run is long, it also holds the cases that cost next to nothing, since a new fault is seldom a seeded one.
"""

import argparse
import statistics
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import published

from clcompat import home
from clcompat.configuration import Configuration
from clcompat.running.quick import FILE_NAME
from clcompat.wrappers import catalog, own_checks
from clcompat_reports.files import write_whole
from clcompat_reports.results.model import Run, case_of

CAUGHT_BY = Path(__file__).resolve().parents[1] / "tests" / "seeded" / "caught_by.toml"
# A published time is one measurement, so a very short one counts as this.
LEAST_SECONDS = 0.005
CHEAP_SECONDS = 0.01
MOST_FOR_CHEAP_CASES = 0.05  # Of the wrapper's full run.

Sighting = tuple[str, str, str]  # finding, wrapper, device


def cheapest_cover(shows: dict[str, set[Sighting]], seconds: dict[str, float], given: set[str]) -> set[str]:
    """Tests that show all that `given` does not. Takes the best value for its time, then drops what others cover."""
    needed = set().union(*shows.values()).difference(*(shows.get(test, ()) for test in given))
    chosen, left = [], set(needed)
    while left:
        best = max(sorted(shows), key=lambda test: len(shows[test] & left) / seconds[test])
        chosen.append(best)
        left -= shows[best]
    for test in sorted(chosen, key=lambda test: -seconds[test]):
        if needed <= set().union(*(shows[other] for other in chosen if other != test)):
            chosen.remove(test)
    return set(chosen)


def cheap_cases(run: Run, adapter: str) -> set[str]:
    """Those whose tests take under CHEAP_SECONDS on average, and need no process for a profile. All or none."""
    columns = {column.id for column in run.wrappers if column.adapter == adapter}
    measured = defaultdict(list)
    for result in run.results:
        if result.wrapper in columns and result.outcome != "skip":
            measured[result.test].append(result.seconds)
    cases = defaultdict(list)
    for test, seconds in measured.items():
        cases[case_of(test)].append(statistics.median(seconds))
    posing = {case_of(test.id) for test in run.tests if test.profile}
    cheap = {case for case, seconds in cases.items() if statistics.mean(seconds) < CHEAP_SECONDS} - posing
    is_small = sum(sum(cases[case]) for case in cheap) <= MOST_FOR_CHEAP_CASES * sum(map(sum, cases.values()))
    return cheap if is_small else set()


def lists() -> Iterator[tuple[Path, str, set[str]]]:
    """Each file, with what its tests are for."""
    seeded = set(tomllib.loads(CAUGHT_BY.read_text())["faults"].values())
    yield home.spec() / FILE_NAME, "catch the seeded faults", seeded

    wrappers, run = catalog.load(Configuration()), published.run()
    folders = {column.id: wrappers[column.adapter].folder for column in run.wrappers}
    usual = {test.id for test in own_checks.without_thorough(run.tests, wrappers.values())}
    seconds: dict[Path, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for result in run.results:
        seconds[folders[result.wrapper]][result.test] += max(result.seconds, LEAST_SECONDS)
    shows: dict[Path, dict[str, set[Sighting]]] = defaultdict(lambda: defaultdict(set))
    for finding in published.judged().findings:
        # A thorough point is taken only for a finding that nothing else shows.
        for result in [one for one in finding.results if one.test in usual] or finding.results:
            shows[folders[result.wrapper]][result.test].add((finding.id, result.wrapper, result.device))
    adapters = {wrapper.folder: wrapper.manifest.name for wrapper in wrappers.values()}
    for folder in sorted(shows):
        cheap = cheap_cases(run, adapters[folder])
        purpose = "show the findings" + ", and the cheapest cases" * bool(cheap)
        yield folder / FILE_NAME, purpose, cheapest_cover(shows[folder], seconds[folder], seeded) | cheap


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for path, purpose, tests in lists():
        heading = f"# For `run --quick`: the tests that {purpose}. ci/choose_quick.py writes this file."
        write_whole({path: "".join(f"{line}\n" for line in [heading, *sorted(tests)]).encode()})
        print(f"{path.relative_to(home.sources())}: {len(tests)} lines")


if __name__ == "__main__":
    main()
