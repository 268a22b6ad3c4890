"""What `check` and `compare` print."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from clcompat.opencl.calls import describe
from clcompat.trace.locations import locations
from clcompat.trace.remarks import Examination, Remark
from clcompat.trace.wording import conclusion, headline, known_fault, limits, summary, warnings
from clcompat_reports.text import count, printable, some

if TYPE_CHECKING:
    from clcompat.trace.comparison.differences import Difference
    from clcompat.trace.comparison.verdict import Verdict

WIDTH = 100
MOST_LOG_LINES = 30


def paragraph(text: str, first: str = "", indent: int | None = None) -> str:
    rest = " " * (len(first) if indent is None else indent)
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def remark_lines(remark: Remark, examination: Examination) -> Iterator[str]:
    yield paragraph(headline(remark, examination), indent=2)
    yield from (f"  {printable(line)}" for line in locations(remark))
    yield paragraph(remark.explanation.cause, "  ")
    log = remark.explanation.log.splitlines()
    yield from (f"  | {printable(line)}" for line in log[:MOST_LOG_LINES])
    if len(log) > MOST_LOG_LINES:
        yield f"  | ({count(len(log) - MOST_LOG_LINES, 'more line')}; --out keeps them)"
    yield paragraph(remark.explanation.remedy, "  Remedy: ", 2)
    if known := known_fault(remark):
        yield paragraph(known, "  Known: ", 2)
    if remark.call:
        yield paragraph(describe(remark.call), "  Call: ", 4)


def examination_lines(examination: Examination, simulated: str | None) -> Iterator[str]:
    yield ""
    yield paragraph(summary(examination), "clcompat: ", 0)
    if simulated:
        yield paragraph(simulated)
    yield from map(paragraph, warnings(examination))
    for remark in examination.shown:
        yield ""
        yield from remark_lines(remark, examination)
    yield ""
    yield from (paragraph(limit, "Not checked: ", 2) for limit in limits(examination))
    yield paragraph(conclusion(examination))


def _difference_lines(difference: "Difference", heading: str) -> Iterator[str]:
    yield paragraph(f"{difference.subject}.", heading, 2)
    yield paragraph(difference.ours, "  A: ")
    yield paragraph(difference.theirs, "  B: ")
    if difference.cause:
        yield paragraph(difference.cause.text, "  ")
        yield paragraph(difference.cause.remedy, "  Remedy: ", 2)


def verdict_lines(verdict: "Verdict") -> Iterator[str]:
    if verdict.difference:
        yield from _difference_lines(verdict.difference, "The first difference that matters is in ")
        if verdict.consequence:
            yield from _difference_lines(verdict.consequence, "It is followed by a difference in ")
        return
    launches = f"{verdict.launches:,} launch{'' if verdict.launches == 1 else 'es'}"
    yield paragraph(f"No difference that matters, in {launches} and {count(verdict.results, 'result')}.")
    if not verdict.results:
        yield paragraph("No output was read by both programs, so only what went into the kernels was compared.")
    if subjects := list(dict.fromkeys(each.subject.partition(", at launch")[0] for each in verdict.forgiven)):
        yield paragraph(f"Differences passed over: {some(subjects, 6)}.")
