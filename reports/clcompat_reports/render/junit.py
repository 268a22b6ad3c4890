"""JUnit XML that agrees with the exit status: only what fails the gate is red, and only a pass is green.

It is written from a template, because building a tree of 200,000 cases takes about as long as all other work together.
"""

import html
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Literal, NamedTuple

from clcompat_reports.gate.judgement import Judgement
from clcompat_reports.render import wording
from clcompat_reports.render.templates import template
from clcompat_reports.results.model import Lack, Result
from clcompat_reports.text import one_line, printable


class _Mark(NamedTuple):
    tag: Literal["failure", "error", "skipped"]
    message: str
    type: str = ""
    text: str = ""


_Case = tuple[str, str, _Mark | None]  # name, seconds, mark


@dataclass
class _Suite:
    name: str
    cases: list[_Case]
    seconds: float

    @cached_property
    def tags(self) -> Counter[str | None]:
        return Counter(mark.tag if mark else None for _, _, mark in self.cases)


def render_junit(judgement: Judgement) -> bytes:
    groups: dict[tuple[str, str, str], list[Result]] = defaultdict(list)
    for result in judgement.run.results:
        groups[result.wrapper, result.device, result.suite].append(result)
    suites = [
        _Suite(
            ".".join(name.replace(".", "_") for name in names),  # Jenkins reads the dots of a class name as its tree.
            [(result.test, f"{result.seconds:.4f}", _mark(result, judgement)) for result in results],
            sum(result.seconds for result in results),
        )
        for names, results in groups.items()
    ]
    if cases := _gate_cases(judgement):
        suites.append(_Suite("clcompat.gate", cases, 0))
    whole = _Suite("", [case for suite in suites for case in suite.cases], sum(suite.seconds for suite in suites))
    escaped = cache(lambda text: html.escape(printable(text)))
    return template("junit.xml", xml=escaped).render(suites=suites, all=whole).encode()


def _gate_cases(judgement: Judgement) -> list[_Case]:
    """What fails the gate, or went untested, without being any test's result."""
    cases: list[_Case] = []
    if judgement.status == 2:
        cases.append(("something ran", "0", _Mark("error", wording.headline(judgement), "gate")))
    for gap in judgement.gaps:
        text = one_line(f"{gap.message} {gap.advice}", 1000)
        cases.append((one_line(gap.message), "0", _Mark("failure" if gap.gates else "skipped", text, "gate", text)))
    return cases


@lru_cache(maxsize=4096)
def _skip(message: str, lack: Lack | None) -> _Mark:
    return _Mark("skipped", one_line(message) + (f" (the {lack}'s lack)" if lack else ""))


def _mark(result: Result, judgement: Judgement) -> _Mark | None:
    finding = judgement.finding_of.get(result.key)
    if finding is None:
        return None if result.outcome == "pass" else _skip(result.message, result.lack)
    # A new finding is titled by its first symptom, and each case is to tell its own.
    sentence = finding.sentence(result)
    titles = [finding.reason] * bool(finding.record or finding.entry or not sentence) + [sentence] * bool(sentence)
    facts = "; ".join(wording.facts(finding, judgement.run))
    summary = f"{wording.label(finding)}, {wording.whose(finding)}: {'. '.join(titles)}" + f" ({facts})" * bool(facts)
    if result.key in judgement.echoes:
        return _Mark("skipped", f"the control fails in the same way; {summary}")
    if not finding.gates:
        return _Mark("skipped", summary)
    lines = [result.message, wording.advice(finding, judgement), f"Rerun: {judgement.commands.rerun(result)}"]
    if result.simulated:
        lines.insert(1, "Simulated: under a profile or an injected error.")
    lines[:0] = [symptom.sentence for symptom in result.symptoms]
    if result.calls:
        lines += ["Last OpenCL calls:", *result.calls]
    return _Mark(
        "error" if finding.verdict == "error" else "failure", summary, result.outcome, "\n".join(lines).strip()
    )
