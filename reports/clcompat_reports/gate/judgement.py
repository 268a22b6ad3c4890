"""Judges a run: groups its results into findings, one for each cause, and decides the exit status."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, get_args

from clcompat_reports.gate.commands import Commands
from clcompat_reports.gate.coverage import Gap, find_gaps
from clcompat_reports.gate.expectations import skip_reason
from clcompat_reports.gate.notes import Doubt, find_notes
from clcompat_reports.gate.recognition import Match
from clcompat_reports.gate.verdicts import Judge, Ruling, Verdict
from clcompat_reports.results.blame import assign_blame
from clcompat_reports.results.model import FAILURES, GENERATED, Blame, Level, Result, ResultKey, Run, case_of
from clcompat_reports.results.policy import FindingRecord, Known
from clcompat_reports.results.symptom import Symptom
from clcompat_reports.text import one_line

_ORDER: Final = get_args(Verdict)


@dataclass(eq=False)
class Finding:
    verdict: Verdict
    gates: bool
    reason: str
    record: FindingRecord | None
    entry: Known | None
    level: Level = "recommended"
    blame: Blame | None = None
    culprits: list[str] = field(default_factory=list)
    documented: str = ""
    link: str = ""
    remark: str = ""  # The baseline's own reason for accepting it.
    fixed_in: str = ""
    other_version: bool = True  # No result is from the versions on record.
    needs: list[str] = field(default_factory=list)  # Empty if it shows on a real device left alone.
    results: list[Result] = field(default_factory=list)
    symptoms: dict[ResultKey, Symptom] = field(default_factory=dict)
    echoes: list[Result] = field(default_factory=list)  # The same driver fault, seen again through wrappers.

    @cached_property
    def tests(self) -> list[str]:
        return list(dict.fromkeys(result.test for result in self.results))

    @property
    def id(self) -> str:
        return self.record.id if self.record else ""

    def sentence(self, result: Result | None = None) -> str:
        """What was expected and what was got, in this result or the first. Empty if no symptom is known."""
        symptom = self.symptoms.get((result or self.results[0]).key)
        return one_line(symptom.sentence, 600) if symptom else ""


@dataclass
class Judgement:
    run: Run
    findings: list[Finding]
    gaps: list[Gap]
    notes: list[str]
    outcomes: Counter[str]
    commands: Commands

    @cached_property
    def finding_of(self) -> dict[ResultKey, Finding]:
        """Of several findings in one result, the most important."""
        return {one.key: finding for finding in reversed(self.findings) for one in finding.results + finding.echoes}

    @cached_property
    def echoes(self) -> set[ResultKey]:
        return {result.key for finding in self.findings for result in finding.echoes}

    @property
    def status(self) -> int:
        """0: nothing unexpected. 1: something unexpected. 2: nothing ran."""
        if self.outcomes.total() == self.outcomes["skip"]:
            return 2
        return int(any(finding.gates for finding in self.findings) or any(gap.gates for gap in self.gaps))


def judge(run: Run, *, whole: bool = False, commands: Commands | None = None) -> Judgement:
    """Puts the results in order, assigns blame and applies the run's policy. `whole`: no shard is still to come."""
    _put_in_order(run)
    commands = commands or Commands(run)
    echoes = assign_blame(run)
    grouping = _Grouping(run)
    for result in run.results:
        if result.key not in echoes:
            grouping.add(result)
    findings = grouping.findings()
    gaps = find_gaps(run, commands, whole=whole)
    outcomes: Counter[str] = Counter(result.outcome for result in run.results)
    failing = [finding for finding in reversed(findings) if finding.verdict != "stale" or finding.entry]
    of_control = {one.key: finding for finding in failing for one in finding.results}
    for result in run.results:
        if control := echoes.get(result.key):
            of_control[control.key].echoes.append(result)
    return Judgement(run, findings, gaps, find_notes(run, commands, grouping.doubts), outcomes, commands)


class _Grouping:
    def __init__(self, run: Run) -> None:
        self._judge = Judge(run)
        self._profiled = {test.id for test in run.tests if test.profile}
        self._posed = run.posed_devices
        self._drivers = {device.id: device.driver_label for device in run.devices}
        self._versions = run.versions()
        # Variants and installations of one wrapper share their faults.
        self._projects = {wrapper.id: wrapper.homepage or wrapper.id for wrapper in run.wrappers}
        self._findings: dict[object, Finding] = {}
        self.doubts: dict[Doubt, dict[str, None]] = defaultdict(dict)  # The ids of findings.

    def add(self, result: Result) -> None:
        rulings = self._judge.rule_on(result)
        # A record, like an entry, rests on a confirming program, and so knows better than the control.
        if result.outcome in FAILURES and (blames := {_recorded_blame(one) for one in rulings}):
            result.blame = "wrapper" if "wrapper" in blames else result.blame if None in blames else "driver"
        for ruling in rulings:
            level = self._judge.level(result, ruling.record)
            key = ruling.verdict, ruling.gates, self._cause(result, ruling, level)
            if key not in self._findings:
                self._findings[key] = self._begin(result, ruling)
            finding = self._findings[key]
            finding.results.append(result)
            if ruling.symptom:
                finding.symptoms[result.key] = ruling.symptom
            finding.documented = finding.documented or self._judge.documented(result, ruling.record)
            finding.other_version &= bool(ruling.match and not ruling.match.same_versions)
            if level == "required":
                finding.level = level
            if ruling.verdict == "known" and ruling.match:
                self._doubt(result, ruling.match)

    def _doubt(self, result: Result, match: Match) -> None:
        # Of a vague version, a baseline that names the finding knows better than the record.
        if match.fixed_in or (match.maybe_fixed_in and not self._judge.expectations.listing(match.record)):
            doubt = Doubt(self._culprit(result, match.record.blame), match.maybe_fixed_in, bool(match.fixed_in))
            self.doubts[doubt][match.record.id] = None

    def findings(self) -> list[Finding]:
        for finding in self._findings.values():
            self._sum_up(finding)
        return sorted(self._findings.values(), key=_importance)

    def _cause(self, result: Result, ruling: Ruling, level: Level) -> object:
        if ruling.entry:
            # One cause may need several entries, for different wrappers or outcomes. They share a reason.
            expected = ruling.verdict == "known" or tuple(ruling.entry.outcome)
            return ruling.entry.reason, ruling.entry.accuses_wrappers, expected
        if ruling.record:
            return ruling.record.id
        culprit = self._culprit(result, "driver") if result.blame == "driver" else self._projects[result.wrapper]
        if ruling.verdict == "skipped":
            return culprit, skip_reason(result)
        case = case_of(result.test)
        return (
            result.blame,
            culprit,
            level,
            ruling.symptom.likely_cause(case) if ruling.symptom else result.cause or case,
        )

    def _begin(self, result: Result, ruling: Ruling) -> Finding:
        record, entry = None if ruling.entry else ruling.record, ruling.entry
        listing = self._judge.expectations.listing(record) if record else None
        return Finding(
            ruling.verdict,
            ruling.gates,
            _reason(result, ruling),
            record,
            entry,
            link=next((source.link for source in (listing, record, entry) if source and source.link), ""),
            remark=listing.reason if listing else "",
            fixed_in=ruling.match.fixed_in if ruling.match else "",
        )

    def _sum_up(self, finding: Finding) -> None:
        # An entry's results may differ in blame; the firmest evidence speaks for the cause, and then a real device.
        finding.results.sort(key=lambda result: (("wrapper", "driver", None).index(result.blame), result.simulated))
        first = finding.results[0]
        finding.blame = finding.record.blame if finding.record and finding.verdict != "stale" else first.blame
        same = (one for one in finding.results if finding.record or one.blame == finding.blame)
        finding.culprits = list(dict.fromkeys(self._culprit(one, finding.blame) for one in same))
        if not finding.record and not finding.entry:
            finding.reason = finding.sentence() or finding.reason
        if all(self._was_simulated(finding, result) for result in finding.results):
            needs = {"a simulated device" if self._is_posed(one) else "an injected answer" for one in finding.results}
            finding.needs = sorted(needs)

    def _is_posed(self, result: Result) -> bool:
        return result.test in self._profiled or result.device in self._posed

    def _was_simulated(self, finding: Finding, result: Result) -> bool:
        """A sequence may have had an injection in some other step than the one that shows the finding."""
        symptom = finding.symptoms.get(result.key)
        if symptom and result.suite == GENERATED and not self._is_posed(result):
            return bool(symptom.when)
        return result.simulated

    def _culprit(self, result: Result, blame: Blame | None) -> str:
        if blame == "driver":
            return self._drivers[result.device]
        return f"{result.wrapper} {self._versions[result.wrapper, result.device]}".strip()


def surprises(run: Run) -> list[Result]:
    """The results that fail the gate and have not been rerun, with one from each finding first."""
    findings = [finding for finding in judge(run).findings if finding.gates and finding.verdict != "error"]
    ranked = [(rank, result) for finding in findings for rank, result in enumerate(finding.results)]
    ordered = {result.key: result for _, result in sorted(ranked, key=lambda pair: pair[0]) if result.rerun is None}
    return list(ordered.values())


def _put_in_order(run: Run) -> None:
    run.wrappers.sort(key=lambda wrapper: (not wrapper.control, wrapper.id))
    run.devices.sort(key=lambda device: device.id)
    run.cells.sort(key=lambda cell: (cell.wrapper, cell.device))
    tests = {test.id: index for index, test in enumerate(run.tests)}
    wrappers = {wrapper.id: index for index, wrapper in enumerate(run.wrappers)}
    run.results.sort(key=lambda result: (wrappers[result.wrapper], result.device, tests[result.test]))


def _recorded_blame(ruling: Ruling) -> Blame | None:
    if ruling.entry:
        return ruling.entry.blame if ruling.verdict == "known" else None
    return ruling.match.record.blame if ruling.match else None


def _reason(result: Result, ruling: Ruling) -> str:
    if ruling.entry:
        return one_line(ruling.entry.reason, 400)
    if ruling.record:
        return one_line(ruling.record.says, 600)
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
