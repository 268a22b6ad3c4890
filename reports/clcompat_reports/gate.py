"""Judges a run: groups its results into findings, one for each cause, and decides the exit status."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, get_args

from clcompat_reports.blame import assign_blame
from clcompat_reports.coverage import Gap, find_gaps
from clcompat_reports.model import FAILURES, Blame, Level, Result, ResultKey, Run, case_of
from clcompat_reports.policy import Known
from clcompat_reports.text import one_line
from clcompat_reports.verdicts import Judge, Ruling, Verdict

_ORDER: Final = get_args(Verdict)


@dataclass(eq=False)
class Finding:
    verdict: Verdict
    gates: bool
    reason: str
    entry: Known | None
    level: Level = "recommended"
    blame: Blame | None = None
    culprits: list[str] = field(default_factory=list)
    documented: str = ""
    results: list[Result] = field(default_factory=list)
    echoes: list[Result] = field(default_factory=list)  # The same driver fault, seen again through wrappers.

    @cached_property
    def tests(self) -> list[str]:
        return list(dict.fromkeys(result.test for result in self.results))


@dataclass
class Judgement:
    run: Run
    findings: list[Finding]
    gaps: list[Gap]
    outcomes: Counter[str]

    @cached_property
    def finding_of(self) -> dict[ResultKey, Finding]:
        return {result.key: finding for finding in self.findings for result in finding.results + finding.echoes}

    @cached_property
    def echoes(self) -> set[ResultKey]:
        return {result.key for finding in self.findings for result in finding.echoes}

    @property
    def status(self) -> int:
        """0: nothing unexpected. 1: something unexpected. 2: nothing ran."""
        unexpected = any(finding.gates for finding in self.findings) or any(gap.gates for gap in self.gaps)
        # A small selection may leave one shard with nothing to do.
        idle_shard = len(self.run.parts) == 1 and self.run.parts[0].shard and not unexpected
        return 2 if self.outcomes.total() == self.outcomes["skip"] and not idle_shard else int(unexpected)


def judge(run: Run, *, whole: bool = False) -> Judgement:
    """Puts the results in order, assigns blame and applies the run's policy. `whole`: no shard is still to come."""
    _put_in_order(run)
    echoes = assign_blame(run)
    rulings = Judge(run)
    rule_of = {test.id: test.rules[:1] for test in run.tests}
    drivers = {device.id: device.driver_label for device in run.devices}
    versions = run.versions()

    def culprit(result: Result) -> str:
        if result.blame == "driver":
            return drivers[result.device]
        return f"{result.wrapper} {versions[result.wrapper, result.device]}".strip()

    findings: dict[object, Finding] = {}
    finding_of: dict[ResultKey, Finding] = {}
    for result in run.results:
        ruling = rulings.rule_on(result)
        if ruling is None or result.key in echoes:
            continue
        level = rulings.level(result)
        if ruling.entry and ruling.verdict == "known" and result.outcome in FAILURES:
            result.blame = ruling.entry.blame or result.blame
        if ruling.entry:
            # One cause may need several entries, for different wrappers or outcomes. They share a reason.
            expected = ruling.verdict == "known" or tuple(ruling.entry.outcome)
            cause: object = (ruling.entry.reason, ruling.entry.accuses_wrappers, expected)
        elif ruling.verdict == "skipped":
            cause = (culprit(result), result.message)
        else:
            cause = (result.blame, culprit(result), level, *rule_of[result.test], result.cause or case_of(result.test))
        key = (ruling.verdict, ruling.gates, cause)
        if key not in findings:
            findings[key] = Finding(ruling.verdict, ruling.gates, _reason(result, ruling), ruling.entry)
        finding = finding_of[result.key] = findings[key]
        finding.results.append(result)
        finding.documented = finding.documented or rulings.documented(result)
        if level == "required":
            finding.level = level
    for result in run.results:
        if result.blame == "driver" and result.key in echoes:
            finding_of[echoes[result.key].key].echoes.append(result)
    for finding in findings.values():
        # An entry's results may differ in blame; the firmest evidence speaks for the cause.
        finding.results.sort(key=lambda result: ("wrapper", "driver", None).index(result.blame))
        finding.blame = finding.results[0].blame
        finding.culprits = list(dict.fromkeys(culprit(one) for one in finding.results if one.blame == finding.blame))
    ordered = sorted(findings.values(), key=_importance)
    return Judgement(run, ordered, find_gaps(run, whole=whole), Counter(result.outcome for result in run.results))


def surprises(run: Run) -> list[Result]:
    """The results that fail the gate and have not been rerun, with one from each finding first."""
    findings = [finding for finding in judge(run).findings if finding.gates and finding.verdict != "error"]
    ranked = [(rank, result) for finding in findings for rank, result in enumerate(finding.results)]
    return [result for _, result in sorted(ranked, key=lambda pair: pair[0]) if result.rerun is None]


def _put_in_order(run: Run) -> None:
    run.wrappers.sort(key=lambda wrapper: (not wrapper.control, wrapper.id))
    run.devices.sort(key=lambda device: device.id)
    run.cells.sort(key=lambda cell: (cell.wrapper, cell.device))
    tests = {test.id: index for index, test in enumerate(run.tests)}
    wrappers = {wrapper.id: index for index, wrapper in enumerate(run.wrappers)}
    run.results.sort(key=lambda result: (wrappers[result.wrapper], result.device, tests[result.test]))


def _reason(result: Result, ruling: Ruling) -> str:
    if ruling.entry:
        return one_line(ruling.entry.reason, 400)
    text = result.message if ruling.verdict == "skipped" else result.cause or result.message
    return one_line(text) or f"{result.outcome} in {case_of(result.test)}"


def _importance(finding: Finding) -> tuple[object, ...]:
    return (
        not finding.gates,
        _ORDER.index(finding.verdict),
        finding.level != "required",
        ("wrapper", None, "driver").index(finding.blame),
        finding.culprits,
    )
