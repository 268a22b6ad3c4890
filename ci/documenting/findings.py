"""The tables of findings."""

import shlex
from collections import Counter
from collections.abc import Iterator

from published import judged

from clcompat_reports.gate.judgement import Finding
from clcompat_reports.ranking import ranked
from clcompat_reports.render import wording
from clcompat_reports.render.names import Names
from clcompat_reports.results import triage
from clcompat_reports.results.model import Result
from clcompat_reports.results.policy import FindingRecord
from documenting.markdown import plain, prose, table


def counts() -> Iterator[str]:
    def row(name: str, listed: list[Finding]) -> list[str]:
        required = [finding for finding in listed if finding.level == "required"]
        documented = sum(bool(finding.documented) for finding in listed)
        numbers = len(listed), len(required), sum(bool(finding.needs) for finding in required), documented
        return [name, *map(str, numbers)]

    rows = [row(title, listed) for title, listed in by_wrapper()]
    rows.append(row("**All wrappers**", [finding for _, listed in by_wrapper() for finding in listed]))
    rows.append(row("**Drivers**", of_family("driver")))
    yield from table(["", "Findings", "Required", "Of those, only under simulation", "Documented"], rows)


def figures() -> Iterator[str]:
    of_wrappers = [finding for _, listed in by_wrapper() for finding in listed]
    required = sum(finding.level == "required" for finding in of_wrappers)
    run = judged().run
    shared = [test for test in run.tests if not test.only]
    yield (
        f"- {len({test.id.partition('/')[0] for test in shared}):,} cases sweep into {len(shared):,} tests, and the "
        f"wrappers' own checks add {len(run.tests) - len(shared):,}. They are [published](docs/matrix.md) for "
        f"{len(list(by_wrapper()))} wrappers on {len({one.driver_label for one in run.devices})} drivers."
    )
    yield (
        f"- They show [{len(judged().findings)} findings](docs/findings.md): {len(of_wrappers)} in the wrappers, "
        f"{required} of them against required rules, and {len(of_family('driver'))} in the drivers. "
        "Each has a program that confirms it without clcompat."
    )


def of_family(name: str) -> list[Finding]:
    return ranked(finding for finding in judged().findings if finding.id.partition("/")[0] == name)


def by_wrapper() -> Iterator[tuple[str, list[Finding]]]:
    for wrapper in judged().run.wrappers:
        if listed := of_family(wrapper.id):
            yield wrapper.title, listed


def plainest(finding: Finding) -> Result:
    """The result that is easiest to repeat: of the wrapper as Debian has it, on a real device, in a short test."""
    family = finding.id.partition("/")[0]
    return min(
        finding.results,
        key=lambda one: (one.wrapper != family, one.simulated, one.device != "pocl", "/" in one.test, len(one.test)),
    )


def findings_table(listed: list[Finding]) -> Iterator[str]:
    names = Names(judged().run)

    def row(finding: Finding) -> list[str]:
        record = finding.record
        assert record

        def versions(labels: list[str]) -> str:
            releases = names.releases(record, labels)
            return ", ".join(releases if record.blame == "driver" else (one.rpartition(" ")[2] for one in releases))

        facts = "; ".join([wording.harm_and_reach(record), *wording.facts(finding, judged().run)[1:]])
        seen = versions(record.drivers if record.blame == "driver" else record.adapters)
        seen += f"; fixed in {versions(record.fixed_in)}" * bool(record.fixed_in)
        says = plain(record.says) + (f". {plain(record.documented)}" if record.documented else "")
        name = f"`{record.id.partition('/')[2]}`"
        return [name, says, plain(facts), prose(record.way_round), seen, f"`{plainest(finding).test}`"]

    yield from table(["Id", "Cause", "Harm", "Way round", "Seen in", "One test"], map(row, listed))


def wrapper_findings() -> Iterator[str]:
    for title, listed in by_wrapper():
        yield f"### {title}\n"
        yield from findings_table(listed)
        yield ""


def driver_findings() -> Iterator[str]:
    yield from findings_table(of_family("driver"))


def worst() -> Iterator[str]:
    """Of those that rank alike, each wrapper's first comes before any wrapper's second."""
    findings = {one.id: one for one in judged().findings if one.blame == "wrapper" and one.level == "required"}
    records = triage.worst((one.record for one in findings.values() if one.record), len(findings))
    listed: Counter[str] = Counter()

    def place(record: FindingRecord) -> tuple[object, ...]:
        listed[record.id.partition("/")[0]] += 1
        return triage.rank(record)[:5], listed[record.id.partition("/")[0]]

    names = Names(judged().run)
    for number, record in enumerate(sorted(records, key=place)[:5], 1):
        result = plainest(findings[record.id])
        command = shlex.join(["./clcompat", "repro", result.test, "--wrapper", result.wrapper])
        title = names.titles[result.wrapper]
        yield f"{number}. **{title}**, {wording.harm(record)}: {plain(record.says)}.<br>`{command}`"
