"""Names a set of tests in few globs that take in no other."""

import glob
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from clcompat_reports.gate.baseline_writer.seen import is_within_a_filter
from clcompat_reports.results.model import Run


def _globs_for(test: str) -> Iterator[str]:
    """Globs that take a test in: by its fixture, case or the start of its sweep point, then by parts of that point."""
    point = test.find("/")
    for match in re.finditer(r"[./_]", test):
        if match[0] != "_" or 0 <= point < match.start():
            yield glob.escape(test[: match.end()]) + "*"
    fixture = glob.escape(test.partition(".")[0])
    words = glob.escape(test).split("/")[1:]
    for start in "*", f"{fixture}.*":
        yield from (f"{start}/{word}/*" for word in dict.fromkeys(words[:-1]))
        yield from (f"{start}/{'/'.join(words[index:])}" for index in range(len(words)))


class Globs:
    def __init__(self, run: Run) -> None:
        self._order = {test.id: index for index, test in enumerate(run.tests)}

        @cache
        def is_safe(pattern: str) -> bool:
            """A glob must not reach tests that a filter, or a choice of suites, has hidden."""
            in_a_suite = run.lists_whole_suites and not pattern.startswith("*")
            return run.lists_all_tests or in_a_suite or is_within_a_filter(pattern, run)

        self._candidates = {test.id: list(filter(is_safe, _globs_for(test.id))) for test in run.tests}
        self._sizes = Counter(pattern for patterns in self._candidates.values() for pattern in patterns)

    def of(self, tests: Iterable[str], harmless: Iterable[str] = ()) -> list[str]:
        """Globs for `tests`, which may also take in the `harmless` ones."""
        wanted = set(tests)
        needed = Counter(pattern for test in wanted for pattern in self._candidates[test])
        allowed = needed + Counter(pattern for test in set(harmless) - wanted for pattern in self._candidates[test])

        def widest(test: str) -> str:
            exact = (one for one in self._candidates[test] if needed[one] > 1 and allowed[one] == self._sizes[one])
            return max(exact, key=needed.__getitem__, default=glob.escape(test))

        return list(dict.fromkeys(map(widest, sorted(wanted, key=self._order.__getitem__))))
