"""Which tests a run holds, and in which order."""

import fnmatch
import random
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass

from clcompat_reports.errors import UserError
from clcompat_reports.gate.scopes import Tests
from clcompat_reports.names import unknown_name
from clcompat_reports.results.model import Test, case_of
from clcompat_reports.results.policy import FindingRecord
from clcompat_reports.results.symptom import ENDINGS
from clcompat_reports.text import count


@dataclass(frozen=True)
class Choice:
    """The options of `options.add_test_selection`."""

    suite: Sequence[str] = ()
    filter: Sequence[str] = ()
    scenario: Sequence[str] = ()


def select(tests: list[Test], choice: Choice) -> list[Test]:
    for kind, names, known in (
        ("suite", choice.suite, dict.fromkeys(test.suite for test in tests)),
        ("scenario", choice.scenario, dict.fromkeys(test.scenario for test in tests if test.scenario)),
    ):
        for name in names:
            if name not in known:
                raise unknown_name(kind, name, known)
    cases = defaultdict(list)
    for test in tests:
        cases[case_of(test.id)].append(test.id)
    filtered = {name for pattern in choice.filter for name in _matching(cases, pattern)}
    chosen = [
        test
        for test in tests
        if (not choice.suite or test.suite in choice.suite)
        and (not choice.scenario or test.scenario in choice.scenario)
        and (not choice.filter or test.id in filtered)
    ]
    if not chosen:
        raise UserError("no test matches all of --suite, --filter and --scenario together")
    return chosen


def _matching(cases: dict[str, list[str]], pattern: str) -> list[str]:
    """`cases` holds the ids of each case's tests."""
    if pattern in cases:
        return cases[pattern]
    siblings = cases.get(case_of(pattern), [])
    if pattern in siblings:
        return [pattern]
    found = [
        name
        for case, names in ({case_of(pattern): siblings} if siblings else cases).items()
        for name in (names if fnmatch.fnmatchcase(case, pattern) else fnmatch.filter(names, pattern))
    ]
    if not found:
        raise UserError(f"the filter matches nothing: {unknown_name('test', pattern, siblings or cases)}")
    return found


def with_counterparts(chosen: list[Test], tests: list[Test]) -> list[Test]:
    """What the control must run so that every failure among `chosen` can be blamed."""
    needed = {test.id for test in chosen} | {test.counterpart for test in chosen}
    return [test for test in tests if test.id in needed]


def _group(test: Test) -> str:
    """Tests of one group share a shard."""
    return case_of(test.counterpart or test.id)


def filled_shard(tests: list[Test], adapters: list[str], index: int, total: int) -> tuple[int, int]:
    """The same shard, counted among those that `tests` can fill, so that a merge misses no empty one."""
    most = max(len({_group(test) for test in tests if test.is_for(adapter)}) for adapter in adapters)
    if index > most:
        raise UserError(f"shard {index}/{total} would be empty: the chosen tests fill only {count(most, 'shard')}")
    return index, min(total, most)


def shard(tests: list[Test], index: int, total: int) -> list[Test]:
    """Shard `index` (from 1). Shards are of like size for each wrapper, and a test stays with its counterpart."""
    loads = [0] * total
    places = _dealt([test for test in tests if not test.only], loads)
    for owners in {tuple(test.only) for test in tests if test.only}:
        places |= _dealt([test for test in tests if tuple(test.only) == owners], loads.copy())
    return [test for test in tests if places[_group(test)] == index - 1]


def _dealt(tests: list[Test], loads: list[int]) -> dict[str, int]:
    """Adds each group, the largest first, to the lightest load, and says to which."""
    places = {}
    for name, size in sorted(Counter(map(_group, tests)).items(), key=lambda item: (-item[1], item[0])):
        places[name] = loads.index(min(loads))
        loads[places[name]] += size
    return places


def running_order(tests: list[Test], seed: int | None, fatal: Container[str] = ()) -> list[Test]:
    """Unless shuffled, the order spares processes, each of which must build its programs anew.

    Each profile needs its own, so its tests stay together, and those that are `fatal` to it come last.
    """
    if seed is None:
        return sorted(tests, key=lambda test: (test.profile or "", test.id in fatal))
    return random.Random(seed).sample(tests, len(tests))


def fatal_to(adapter: str, tests: Tests, records: list[FindingRecord]) -> set[str]:
    """The tests that are on record as ending the adapter's process, or as leaving it unfit for more."""
    return tests.matching(
        glob
        for record in records
        if record.blame == "driver" or any(label.partition(" ")[0] == adapter for label in record.adapters)
        for sighting in record.shows
        if sighting.kind in (*ENDINGS, "over_release")
        for glob in sighting.tests
    )
