"""JUnit XML that agrees with the exit status: only what fails the gate is red, and only a pass is green."""

from collections import Counter, defaultdict
from functools import cache
from xml.etree import ElementTree

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from clcompat_reports.gate import Finding, Judgement
from clcompat_reports.model import Result, Run
from clcompat_reports.render import wording
from clcompat_reports.text import one_line, printable, rerun_command

_Mark = Error | Failure | Skipped


def render_junit(judgement: Judgement) -> bytes:
    run = judgement.run
    findings, echoes = judgement.finding_of, judgement.echoes
    groups: dict[tuple[str, str, str], list[Result]] = defaultdict(list)
    for result in run.results:
        groups[result.wrapper, result.device, result.suite].append(result)

    name_of = cache(printable)
    suites = []
    for names, results in groups.items():
        # Jenkins reads the dots of a class name as its tree.
        suite = _Suite(".".join(printable(name).replace(".", "_") for name in names))
        for result in results:
            key = result.key
            suite.add(name_of(result.test), result.seconds, _mark(result, findings.get(key), key in echoes, run))
        suites.append(suite)
    suites.append(_gate_suite(judgement))

    document = JUnitXml("clcompat")
    for suite in suites:
        if suite.tally:
            _set_totals(suite.element, suite.tally, suite.seconds)
            document.append(suite.element)  # type: ignore[no-untyped-call]
    _set_totals(document, sum((suite.tally for suite in suites), Counter()), sum(suite.seconds for suite in suites))
    # The library's own writer would count every case again, which takes seconds on a large run.
    xml: bytes = ElementTree.tostring(document._elem, encoding="utf-8", xml_declaration=True)
    return xml


class _Suite:
    def __init__(self, name: str) -> None:
        self._name = name
        self.element = TestSuite(name)
        self.tally: Counter[type] = Counter()
        self.seconds = 0.0

    def add(self, name: str, seconds: float, mark: _Mark | None) -> None:
        case = TestCase(name, self._name, round(seconds, 4))
        if mark is not None:
            case.append(mark)  # type: ignore[no-untyped-call]
        self.element.append(case)  # type: ignore[no-untyped-call]
        self.tally[type(mark)] += 1
        self.seconds += seconds


def _set_totals(element: JUnitXml | TestSuite, tally: Counter[type], seconds: float) -> None:
    element.tests, element.time = tally.total(), round(seconds, 3)
    element.failures, element.errors, element.skipped = tally[Failure], tally[Error], tally[Skipped]


def _gate_suite(judgement: Judgement) -> _Suite:
    suite = _Suite("clcompat.gate")
    if judgement.status == 2:
        suite.add("something ran", 0, Error(wording.headline(judgement)))
    for gap in judgement.gaps:
        mark = (Failure if gap.gates else Skipped)(one_line(f"{gap.message} {gap.advice}", 1000))
        suite.add(one_line(gap.message), 0, mark)
    return suite


def _mark(result: Result, finding: Finding | None, is_echo: bool, run: Run) -> _Mark | None:
    if finding is None:
        if result.outcome == "pass":
            return None
        return Skipped(one_line(result.message) + (f" (the {result.lack}'s lack)" if result.lack else ""))
    summary = f"{wording.LABELS[finding.verdict]}, {wording.whose(finding)}: {finding.reason}"
    if is_echo:
        return Skipped(f"the control fails in the same way; {summary}")
    if not finding.gates:
        return Skipped(summary)
    mark = (Error if finding.verdict == "error" else Failure)(summary, result.outcome)
    lines = [result.message, wording.advice(finding, run), f"Rerun: {rerun_command(result)}"]
    if result.simulated:
        lines.insert(1, "Simulated: under a profile or an injected error.")
    if result.calls:
        lines += ["Last OpenCL calls:", *result.calls]
    mark.text = printable("\n".join(lines).strip())
    return mark
