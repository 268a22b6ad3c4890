"""The sentences in which every report explains a judgement."""

from typing import Final

from clcompat_reports.features.support import Status
from clcompat_reports.gate.coverage import missing_shards
from clcompat_reports.gate.judgement import Finding, Judgement
from clcompat_reports.gate.verdicts import Verdict
from clcompat_reports.ranking import SYMPTOMS, gravest_symptom
from clcompat_reports.render.names import Names
from clcompat_reports.results.model import FAILURES, DeviceEntry, Run
from clcompat_reports.results.policy import FindingRecord, Harm, Reach
from clcompat_reports.text import count, one_line, some

LABELS: Final[dict[Verdict, str]] = {
    "error": "clcompat error",
    "regression": "regression",
    "new": "new failure",
    "worse": "worse outcome",
    "skipped": "new skip",
    "stale": "stale baseline entry",
    "flaky": "flaky",
    "known": "known",
}
STATUSES: Final[dict[Status, str]] = {
    "works": "Works",
    "caveat": "Caveat",
    "broken": "Broken",
    "not_offered": "Not offered",
    "not_tested": "Not tested",
}
HARMS: Final[dict[Harm, str]] = {
    "wrong_result": "silent wrong result",
    "crash_or_hang": "crash or hang",
    "leak": "leak",
    "refusal": "refusal",
    "poor_message": "poor message",
}
REACHES: Final[dict[Reach, str]] = {
    "ordinary_use": "in ordinary use",
    "old_or_small_devices": "on old or small devices",
    "after_driver_error": "only after a driver's error",
}


def headline(judgement: Judgement) -> str:
    if judgement.status == 2:
        return "Nothing ran" + (": every test was skipped." if judgement.run.results else ".")
    gating = sum(finding.gates for finding in judgement.findings)
    gaps = sum(gap.gates for gap in judgement.gaps)
    if judgement.status == 1:
        parts = [count(gating, "unexpected finding")] * bool(gating) + [f"{count(gaps, 'gap')} in the run"] * bool(gaps)
        return f"{'Failed' if judgement.run.complete else 'Incomplete'}: {' and '.join(parts)}."
    known = sum(finding.verdict == "known" for finding in judgement.findings)
    others = len(judgement.findings) - known
    parts = [count(known, "known finding")] * bool(known) + [f"{others:,} not set to gate"] * bool(others)
    return "Passed: nothing unexpected" + (f" ({', '.join(parts)})." if parts else ".")


def totals(judgement: Judgement) -> str:
    words = {
        "pass": "passed",
        "fail": "failed",
        "crash": "crashed",
        "timeout": "timed out",
        "skip": "skipped",
        "error": "hit a clcompat error",
    }
    run, outcomes = judgement.run, judgement.outcomes
    tests = count(len(run.tests_for(*run.wrappers)), "test")
    scope = f"{tests}, {count(len(run.wrappers), 'wrapper')}, {count(len(run.devices), 'device')}"
    if len({part.shard for part in run.parts}) == 1 and (shard := run.parts[0].shard):
        scope += f", shard {shard.index}/{shard.count}"
    tally = ", ".join(f"{outcomes[outcome]:,} {word}" for outcome, word in words.items() if outcomes[outcome])
    return f"{scope}: {tally or 'no results'}."


def judged_by(run: Run) -> str:
    names = {"shipped": "the shipped baseline", "own": one_line(some(run.policy.files)), "none": "no baseline"}
    return f"Judged with {names[run.policy.baseline]}."


def label(finding: Finding) -> str:
    return LABELS[finding.verdict] + " from another version" * (finding.verdict == "known" and finding.other_version)


def harm(subject: Finding | FindingRecord) -> str:
    """The harm on record, or else the gravest symptom. Empty for a finding that is no failure."""
    if isinstance(subject, Finding) and subject.results[0].outcome not in FAILURES:
        return ""
    record = subject.record if isinstance(subject, Finding) else subject
    return HARMS[record.harm] if record and record.harm else SYMPTOMS[gravest_symptom(subject)][0]


def harm_and_reach(record: FindingRecord) -> str:
    if not record.harm:
        return f"{harm(record)}, not triaged"
    return f"{HARMS[record.harm]} {REACHES[record.reach] if record.reach else ''}".strip()


def triage(finding: Finding) -> list[str]:
    """Its harm and reach, if they are on record."""
    return [harm_and_reach(finding.record)] if finding.record and finding.record.harm else []


def device_detail(device: DeviceEntry) -> str:
    kind = "simulated" if device.profile else {"GPU": device.name, "CPU": "CPU"}.get(device.type, "")
    return ", ".join(filter(None, [f"OpenCL {device.opencl_version}", one_line(kind, 40)]))


def is_partial(judgement: Judgement) -> bool:
    """Whether shared cases were left out of some feature, so that a caveat may have gone unseen."""
    run = judgement.run
    return not (run.complete and run.lists_all_tests) or any(missing_shards(run, judgement.commands))


def whose(finding: Finding, names: Names | None = None) -> str:
    """Who is at fault, or where it happened when nobody is. Without `names`, by the ids that commands take."""
    driver = finding.blame == "driver"
    culprits = one_line(some(names.culprits(finding.culprits, driver=driver) if names else finding.culprits))
    if finding.blame:
        return f"{finding.blame} {culprits}"
    return f"blame undetermined, with {culprits}" if finding.verdict in ("new", "worse", "known") else culprits


def facts(finding: Finding, run: Run) -> list[str]:
    """What must be said wherever the finding is shown, in a few words each."""
    record = finding.record
    titles = {wrapper.title.partition(",")[0] for wrapper in run.wrappers if wrapper.id == finding.results[0].wrapper}
    words = [
        finding.id,
        "documented" if finding.documented else "recommended" if finding.level == "recommended" else "",
        f"only with {' or '.join(finding.needs)}" if finding.needs else "",
        "its outcome varies" if record and record.varies else "",
        f"the code is in {record.project}" if record and record.project and record.project not in titles else "",
    ]
    return [one_line(word) for word in words if word]


def advice(finding: Finding, judgement: Judgement) -> str:
    policy, commands = judgement.run.policy, judgement.commands
    update = f"`{commands.update_baseline()}`"
    if policy.baseline != "own":
        update += f" and run with `--baseline {commands.baseline_file}`"
    result = finding.results[0]
    expected = " or ".join(finding.entry.outcome) if finding.entry else "this finding"
    got = result.outcome if finding.entry or result.outcome == "pass" else "only others"
    if not finding.gates and finding.verdict in ("regression", "new", "worse"):
        by_level = finding.level == "recommended" and not policy.gate_recommended
        return f"It gates only with `--gate-{'recommended' if by_level else 'drivers'}`."
    mend = "Report it to the driver's makers" if finding.blame == "driver" else "Fix it"
    return {
        "error": "This is a fault of clcompat, its adapter or a test of your own, and no baseline excuses it.",
        "regression": f"It is recorded as fixed in {one_line(finding.fixed_in)}. {mend}, or accept it with {update}.",
        "new": f"{mend}, or accept it with {update}.",
        "worse": f"The baseline expects {expected}, but got {got}. {mend}, or accept it with {update}.",
        "skipped": f"The baseline expects this to run. Restore what it lacks, or accept the skip with {update}.",
        "stale": f"The baseline expects {expected}, but got {got}. Update the baseline with {update}.",
        "flaky": f"The outcome was {result.outcome}, then {result.rerun} in a fresh process"
        + (", with another symptom." if result.rerun == result.outcome else "."),
        "known": "",
    }[finding.verdict]


def symptom_beside(finding: Finding) -> str:
    """The sentence with expected and got, unless it is the finding's title already."""
    return "" if finding.sentence() == finding.reason else finding.sentence()
