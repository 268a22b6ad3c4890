"""Markdown that fits a pull request's comment."""

import re
from collections.abc import Iterable, Iterator
from typing import Final

from clcompat_reports.gate.changes import TITLES, Comparison
from clcompat_reports.gate.judgement import Finding, Judgement
from clcompat_reports.render import wording
from clcompat_reports.render.matrix import tally_cells
from clcompat_reports.text import one_line

# Characters for each list or table. All of them together stay under the 65,536 that GitHub allows a comment.
_SECTION_LIMIT: Final = 6000


def render_markdown(judgement: Judgement, comparison: Comparison | None) -> bytes:
    run = judgement.run
    blocks = [
        f"## clcompat: {wording.headline(judgement)}",
        f"{wording.totals(judgement)} {_text(wording.judged_by(run))}",
    ]
    if gating := [finding for finding in judgement.findings if finding.gates]:
        blocks += ["### Unexpected findings", _bounded(_in_full(finding, judgement) for finding in gating)]
    if judgement.gaps:
        blocks += [
            "### Not tested",
            _bounded(f"- {_text(gap.message, 600)} {_prose(gap.advice)}" for gap in judgement.gaps),
        ]
    if judgement.notes:
        blocks.append(_bounded(f"- {_prose(note)}" for note in judgement.notes))
    blocks.append(_bounded(_matrix(judgement)))
    if comparison:
        blocks += ["### Since the earlier run", render_comparison(comparison).rstrip()]
    quiet = [finding for finding in judgement.findings if not finding.gates]
    for title, known in ("New findings that do not gate", False), ("Known findings", True):
        if lines := [_in_one_line(finding, judgement) for finding in quiet if (finding.verdict == "known") == known]:
            blocks += [f"<details><summary>{title} ({len(lines):,})</summary>", _bounded(lines), "</details>"]
    return ("\n\n".join(blocks) + "\n").encode()


def render_comparison(comparison: Comparison) -> str:
    blocks = [_text(line, 600) for line in comparison.summary]
    for kind, title in TITLES.items():
        lines = [
            f"- **{_text(change.who)}**: {_text(change.reason, 1000)} ({change.transitions}: {_text(change.where)})"
            for change in comparison.of_kind(kind)
        ]
        blocks += [f"#### {title}", _bounded(lines)] if lines else []
    return "\n\n".join(blocks) + "\n"


def _text(text: str, limit: int = 400) -> str:
    """Text that cannot become markup, a link, a mention or a reference to an issue."""
    escaped = re.sub(r"[\\`*_\[\]<>|~&$!]", r"\\\g<0>", one_line(text, limit))
    return re.sub(r"[@#]|:(?=//)|www(?=\.)", r"\g<0>&#8203;", escaped)


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {one_line(text, 2000)} {fence}"


def _prose(text: str) -> str:
    """A sentence of ours, in which backticks mark commands."""
    pieces = text.split("`")
    joined = " ".join(_code(piece) if index % 2 else _text(piece, 1000) for index, piece in enumerate(pieces))
    return joined.replace("` .", "`.")


def _bounded(lines: Iterable[str]) -> str:
    kept, size, left_out = [], 0, 0
    for line in lines:
        size += len(line) + 1
        if size <= _SECTION_LIMIT:
            kept.append(line.rstrip())
        else:
            left_out += 1
    return "\n".join(kept) + (f"\n\n{left_out:,} more are in the HTML report." if left_out else "")


def _in_one_line(finding: Finding, judgement: Judgement) -> str:
    label = "" if wording.label(finding) == "known" else f"{wording.label(finding)}, "
    tests = _code(finding.tests[0]) + (f" and {len(finding.tests) - 1:,} more" if len(finding.tests) > 1 else "")
    notes = "; ".join([tests, *map(_text, wording.facts(finding, judgement.run))])
    sentence = wording.symptom_beside(finding) if finding.verdict != "known" else ""
    title = f"- **{label}{_text(wording.whose(finding))}**: {_text(finding.reason, 600)} ({notes})"
    return title + (f"\n  - {_text(sentence, 600)}" if sentence else "")


def _in_full(finding: Finding, judgement: Judgement) -> str:
    advice, rerun = wording.advice(finding, judgement), judgement.commands.rerun(finding.results[0])
    return f"{_in_one_line(finding, judgement)}\n  - {_prose(advice)}\n  - {_code(rerun)}"


def _matrix(judgement: Judgement) -> Iterator[str]:
    run, tallies = judgement.run, tally_cells(judgement)
    yield "| Passed | " + " | ".join(_text(device.id) for device in run.devices) + " |"
    yield "|---" * (1 + len(run.devices)) + "|"
    for wrapper in run.wrappers:
        cells = [
            f"{tally.shares['pass']:,} of {tally.total:,}, {tally.verdict[1]}"
            + (f", **{tally.unexpected} unexpected**" * bool(tally.unexpected))
            for tally in (tallies[wrapper.id, device.id] for device in run.devices)
        ]
        yield f"| {_text(f'{wrapper.id} {wrapper.version}')} | " + " | ".join(cells) + " |"
