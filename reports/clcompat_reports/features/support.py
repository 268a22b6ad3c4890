"""Says how well each feature works with each wrapper on each device. docs/features.md gives the rules."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Final, Literal

from clcompat_reports.features.catalogue import Catalogue, Feature, Ids
from clcompat_reports.gate.judgement import Finding, Judgement
from clcompat_reports.gate.releases import is_since
from clcompat_reports.ranking import gravity, ranked
from clcompat_reports.results.model import FAILURES, CellKey, Result, ResultKey
from clcompat_reports.text import one_line

Status = Literal["works", "caveat", "broken", "not_offered", "not_tested"]
Effect = Literal["breaks", "caveat", "note"]
_WORDING: Final = ("poor_message", "warning")
_EFFECTS: Final[tuple[Effect, ...]] = ("breaks", "caveat", "note")


@dataclass
class Cause:
    finding: Finding
    effect: Effect
    result: Result  # One that shows it. It is of another cell if the finding's tests did not run in this one.
    because: str = ""  # Why it is only a note.


@dataclass
class Support:
    status: Status = "not_tested"
    by: Literal["wrapper", "driver", "device"] | None = None
    why: str = ""  # For what is not offered or not tested.
    causes: list[Cause] = field(default_factory=list)
    outcomes: Counter[str] = field(default_factory=Counter)  # passed, failed, skipped, not_run


@dataclass
class FeatureMatrix:
    features: list[Feature]
    tests: dict[str, set[str]]
    support: dict[CellKey, dict[str, Support]]

    @property
    def tried(self) -> list[Feature]:
        """Those of which the run has some test."""
        return [feature for feature in self.features if self.tests[feature.id]]


def feature_matrix(judgement: Judgement, catalogue: Catalogue) -> FeatureMatrix:
    assessor = _Assessor(judgement, catalogue)
    support = {cell: assessor.assess(cell) for cell in judgement.run.versions()}
    assessor.carry_over(support)
    order = {finding: place for place, finding in enumerate(ranked(judgement.findings))}
    for of_cell in support.values():
        for one in of_cell.values():
            one.causes.sort(
                key=lambda cause: (_EFFECTS.index(cause.effect), gravity(cause.finding), order[cause.finding])
            )
            _sum_up(one)
    return FeatureMatrix(catalogue.features, assessor.tied, support)


def _sum_up(support: Support) -> None:
    counting = [cause for cause in support.causes if cause.effect != "note"]
    if support.status == "works" and counting:
        support.status = "caveat"
    if support.status in ("caveat", "broken") and counting:
        support.by = counting[0].finding.blame


def _spare_the_unreached(supports: list[Support]) -> None:
    """A fault that seems to break most features, such as one in finding the device, has only stopped their tests."""
    broken: dict[Finding, list[Support]] = defaultdict(list)
    for support in supports:
        if support.status == "broken" and len(support.causes) == 1:
            broken[support.causes[0].finding].append(support)
    for finding, (_, *later) in broken.items():
        for support in later if len(later) > len(supports) / 2 else ():
            support.status, support.why = "not_tested", f"another fault stops its tests first: {finding.reason}"
            support.causes[0].effect = "note"


class _Assessor:
    def __init__(self, judgement: Judgement, catalogue: Catalogue) -> None:
        run = self._run = judgement.run
        self._catalogue = catalogue
        self._ids = Ids(test.id for test in run.tests)
        self.tied = catalogue.tie(test.id for test in run.tests)
        self._place = {test.id: place for place, test in enumerate(run.tests)}
        self._of_errors = self._ids.matching(catalogue.tests_of_errors)
        self._posed = {test.id for test in run.tests if test.profile}
        self._posed_devices = run.posed_devices
        self._injecting = {one.test for one in run.results if one.simulated and one.device not in self._posed_devices}
        self._own = {test.id for test in run.tests if test.only}
        self._wrappers = {wrapper.id: wrapper for wrapper in run.wrappers}
        self._offered = {wrapper.id: {test.id for test in run.tests_for(wrapper)} for wrapper in run.wrappers}
        self._unavailable = {(cell.wrapper, cell.device): cell.unavailable for cell in run.cells}
        self._basics: dict[str, list[str]] = {}
        self._results: dict[CellKey, dict[str, Result]] = defaultdict(dict)
        for result in run.results:
            self._results[result.wrapper, result.device][result.test] = result
        self._findings: dict[ResultKey, list[Finding]] = defaultdict(list)
        for finding in judgement.findings:
            # A stale record names a fault that has gone.
            for result in finding.results + finding.echoes if finding.verdict != "stale" or finding.entry else ():
                self._findings[result.key].append(finding)

    def assess(self, cell: CellKey) -> dict[str, Support]:
        assessed = {feature.id: self._assess(feature, cell) for feature in self._catalogue.features}
        _spare_the_unreached(list(assessed.values()))
        breaking = {
            cause.finding: feature.title
            for feature in reversed(self._catalogue.features)
            for cause in assessed[feature.id].causes
            if cause.effect == "breaks"
        }
        # A sweep over all operations meets every broken one. That says nothing new about the sweep's own subject.
        for feature in self._catalogue.features:
            for cause in assessed[feature.id].causes:
                reach = cause.finding.record.reach if cause.finding.record else None
                at_home = feature.about == "other_devices" and reach != "ordinary_use"
                if cause.effect == "caveat" and cause.finding in breaking and not at_home:
                    cause.effect, cause.because = "note", f"It belongs to “{breaking[cause.finding]}”."
        return assessed

    def _assess(self, feature: Feature, cell: CellKey) -> Support:
        results, adapter = self._results[cell], self._wrappers[cell[0]].adapter
        tests = self.tied[feature.id] & self._offered[cell[0]]
        ran = [results[test] for test in sorted(tests & results.keys(), key=self._place.__getitem__)]
        outcomes = Counter({"pass": "passed", "skip": "skipped"}.get(one.outcome, "failed") for one in ran)
        support = Support(outcomes=outcomes + Counter(not_run=len(tests) - len(ran)))
        if not results:
            support.why = one_line(self._unavailable.get(cell) or "this wrapper was not run on this device", 400)
            return support
        if self._catalogue.lacks(adapter, feature):
            return Support("not_offered", "wrapper", "the wrapper has nothing of the kind")
        # Some points of own checks run only on request, so none of those is missed.
        uses = [
            [results.get(test) for test in self._tests_of(glob) if test in results or test not in self._own]
            for glob in self._catalogue.basics(adapter, feature)
        ]
        # Own checks may be left out, and the shared cases then speak alone.
        uses = [use for place, use in enumerate(uses) if use or not 0 < len(feature.basics) <= place]
        basics = [result for use in uses for result in use]
        if uses and all(uses) and all(result and result.outcome == "skip" for result in basics):
            # No plain use could be tried, so the other uses stand in for one.
            others = sorted(tests - self._of_errors - self._posed)
            broken = [use for use in [[results.get(test) for test in others]] if self._is_broken(feature, use)]
        else:
            broken = [use for use in uses if self._is_broken(feature, use)]
        self._judge_by_basics(feature, uses, support)
        if broken and support.status != "not_offered":
            support.status, support.why = "broken", ""
        elif any(result.outcome == "error" for result in ran):
            support.status, support.by, support.why = "not_tested", None, "clcompat itself failed in one of its tests"
        breaking = {result.key for use in broken for result in use if result and support.status == "broken"}
        self._weigh(feature, ran, breaking, support)
        return support

    def _tests_of(self, glob: str) -> list[str]:
        if glob not in self._basics:
            self._basics[glob] = sorted(self._ids.matching([glob]), key=self._place.__getitem__)
        return self._basics[glob]

    def _is_broken(self, feature: Feature, use: list[Result | None]) -> bool:
        tried = [result for result in use if result and result.outcome != "skip"]
        return bool(tried) and None not in use and all(self._stops_the_use(feature, result) for result in tried)

    def _stops_the_use(self, feature: Feature, result: Result) -> bool:
        if result.outcome not in FAILURES or self._is_injected(result):
            return False
        # With a leak or a poor message the job still gets done, and so does a failed build with the wrong code.
        harmless = {"leak", "poor_message", "warning"} | ({"wrong_status"} if feature.about == "errors" else set())
        return not result.symptoms or any(symptom.kind not in harmless for symptom in result.symptoms)

    def _judge_by_basics(self, feature: Feature, uses: list[list[Result | None]], support: Support) -> None:
        results = [result for use in uses for result in use if result]
        skips = [result for result in results if result.outcome == "skip"]
        if not uses:
            support.why = "clcompat has no test of its plain use with this wrapper"
        elif not all(use and None not in use for use in uses):
            support.why = "the tests of its plain use were not all run"
        elif len(skips) < len(results):
            support.status = "works"
        else:
            # A wrapper skips the forms that it lacks. What stopped the other forms is the answer.
            telling = min(skips, key=lambda result: (result.lack == "wrapper", not result.observed))
            support.why = one_line(telling.message, 400)
            if telling.lack == "wrapper" and not telling.observed:
                support.status, support.by = "not_offered", "wrapper"
            elif telling.lack == "device" and telling.test not in self._posed and not feature.needs_more_hardware:
                support.status, support.by = "not_offered", "device"

    def _weigh(self, feature: Feature, ran: list[Result], breaking: set[ResultKey], support: Support) -> None:
        causes: dict[Finding, Cause] = {}
        for result in ran:
            for finding in self._findings.get(result.key, ()) if result.outcome in FAILURES else ():
                because = "" if result.key in breaking else self._why_only_a_note(feature, finding, result)
                effect: Effect = "breaks" if result.key in breaking else "note" if because else "caveat"
                if finding not in causes or _EFFECTS.index(effect) < _EFFECTS.index(causes[finding].effect):
                    causes[finding] = Cause(finding, effect, result, because)
        support.causes = list(causes.values())

    def _why_only_a_note(self, feature: Feature, finding: Finding, result: Result) -> str:
        record = finding.record
        if result.test in self._posed and feature.about != "other_devices":
            return "It shows only on a simulated older or smaller device."
        if feature.about == "errors":
            return ""
        grave = record and record.reach == "ordinary_use" and record.harm in ("wrong_result", "crash_or_hang")
        if self._is_injected(result) and not grave:
            return "It shows only when a failure or an odd answer is injected."
        if result.test in self._of_errors and not (grave and finding.level == "required"):
            return "It concerns how a mistake or a failure is reported."
        symptom = finding.symptoms.get(result.key)
        if record.harm == "poor_message" if record and record.harm else symptom and symptom.kind in _WORDING:
            return "It concerns only the wording of a message."
        return ""

    def _is_injected(self, result: Result) -> bool:
        if result.test in self._posed:
            return False
        if result.device not in self._posed_devices:
            return result.simulated
        # There every result is simulated.
        return result.test in self._injecting or any(symptom.when for symptom in result.symptoms)

    def carry_over(self, support: dict[CellKey, dict[str, Support]]) -> None:
        """A wrapper's fault does not go away where its tests were left out, as own checks often are."""
        versions = self._run.versions()
        gpus = {device.id for device in self._run.devices if device.type == "GPU"}
        projects = {name: wrapper.homepage or wrapper.adapter for name, wrapper in self._wrappers.items()}
        seen: dict[tuple[str, str], dict[tuple[Finding, bool], Cause]] = defaultdict(dict)
        for (wrapper, device), of_cell in support.items():
            for feature, one in of_cell.items() if device not in self._posed_devices else ():
                for cause in one.causes:
                    if (cause.effect != "note" or _as_gpu(cause)) and cause.finding.blame == "wrapper":
                        seen[projects[wrapper], feature].setdefault((cause.finding, _as_gpu(cause)), cause)
        for cell, of_cell in support.items():
            for feature, one in of_cell.items():
                carried = {
                    finding: Cause(finding, "caveat", cause.result)
                    for (finding, as_gpu), cause in seen[projects[cell[0]], feature].items()
                    if one.status == "works" and (cell[1] in gpus or not as_gpu)
                    if self._results[cell].keys().isdisjoint(finding.tests) and not _is_fixed(finding, versions[cell])
                }
                one.causes += carried.values()


def _as_gpu(cause: Cause) -> bool:
    """Whether it is only a note because the device had to pose as a GPU. A real one takes the same path."""
    return cause.effect == "note" and cause.result.test.endswith("/gpu")


def _is_fixed(finding: Finding, version: str) -> bool:
    fixes = finding.record.fixed_in if finding.record else []
    return any(is_since(label, version) for label in fixes)
