"""Writes what is published from data: the protocol's schema, and the tables in docs/."""

import argparse
import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import published
from published import judged

from clcompat import home, rules
from clcompat.kit import protocol
from clcompat.steps.operations import SECTIONS, Operation
from clcompat_reports.gate.judgement import Finding
from clcompat_reports.render import wording
from clcompat_reports.results.model import Blame, Result

GENERATED = re.compile(r"(<!-- ci/write_docs.py: ([\w ]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(heading: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    for row in (heading, ["---"] * len(heading), *rows):
        yield "| " + " | ".join(row) + " |"


def plain(text: str) -> str:
    return re.sub(r"([|*<\\\[]|(?<!\w)_)", r"\\\1", text)


def operations(section: str) -> Iterator[str]:
    def row(name: str, operation: Operation) -> list[str]:
        keys = [argument.partition(":")[0] for argument in operation.arguments]
        arguments = (f"`{key}{'?' * operation.types[key].optional}` {operation.notes.get(key, '')}" for key in keys)
        forms = "; ".join(f"`{form}`: {says}" for form, says in operation.forms.items())
        return [
            f"`{name}`" + " *cmd*" * bool(operation.command),
            ", ".join(map(str.strip, arguments)),
            operation.gives,
            forms,
        ]

    yield from table(
        ["Operation", "Arguments", "Value", "Other forms"], (row(*each) for each in SECTIONS[section].items())
    )


def contract() -> Iterator[str]:
    own = {name: rule for name, rule in rules.load().items() if name.startswith("wrapper.")}
    rows = ([f"`{name}`", rule.level, plain(rule.says), plain(rule.why)] for name, rule in own.items())
    yield from table(["Id", "Level", "Rule", "Reason"], rows)


def unreachable() -> Iterator[str]:
    rows = ([f"`{name}`", plain(rule.unreachable)] for name, rule in rules.load().items() if rule.unreachable)
    yield from table(["Id", "Why it has no case"], rows)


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


def of_family(name: str) -> list[Finding]:
    listed = (finding for finding in judged().findings if finding.id.partition("/")[0] == name)
    return sorted(listed, key=lambda finding: (finding.level != "required", bool(finding.needs), finding.id))


def by_wrapper() -> Iterator[tuple[str, list[Finding]]]:
    for wrapper in judged().run.wrappers:
        if listed := of_family(wrapper.id):
            yield wrapper.title, listed


def findings_table(listed: list[Finding]) -> Iterator[str]:
    def row(finding: Finding) -> list[str]:
        record = finding.record
        assert record
        facts = "; ".join(wording.facts(finding, judged().run)[1:]) or "required"
        seen = record.drivers if record.blame == "driver" else [label.partition(" ")[2] for label in record.adapters]
        fixed = record.fixed_in if record.blame == "driver" else [label.partition(" ")[2] for label in record.fixed_in]
        versions = ", ".join(dict.fromkeys(seen)) + f"; fixed in {', '.join(dict.fromkeys(fixed))}" * bool(fixed)
        says = plain(record.says) + (f". {plain(record.documented)}" if record.documented else "")
        return [f"`{record.id.partition('/')[2]}`", says, plain(facts), versions, f"`{finding.results[0].test}`"]

    yield from table(["Id", "Cause", "Notes", "Seen in", "One test"], map(row, listed))


def wrapper_findings() -> Iterator[str]:
    for title, listed in by_wrapper():
        yield f"### {title}\n"
        yield from findings_table(listed)
        yield ""


def driver_findings() -> Iterator[str]:
    yield from findings_table(of_family("driver"))


def matrix() -> Iterator[str]:
    run = judged().run
    by_cell = defaultdict(list)
    for result in run.results:
        by_cell[result.wrapper, result.device].append(result)
    causes = defaultdict(set)
    for finding in judged().findings:
        for result in finding.results + finding.echoes:
            causes[result.wrapper, result.device, finding.blame].add(finding.id)

    def cell(results: list[Result], culprit: Blame) -> str:
        if not results:
            return "not run"
        own = [result for result in results if result.blame == culprit]
        ids = causes[results[0].wrapper, results[0].device, culprit]
        return f"{sum(result.outcome == 'pass' for result in results):,} / {len(own)} ({len(ids)})"

    rows = (
        [f"`{wrapper.id}` {wrapper.version}"]
        + [cell(by_cell[wrapper.id, device.id], "driver" if wrapper.control else "wrapper") for device in run.devices]
        for wrapper in run.wrappers
    )
    yield from table(["Wrapper", *(device.driver_label for device in run.devices)], rows)


TABLES: dict[str, Callable[..., Iterator[str]]] = {
    write.__name__: write
    for write in (operations, contract, unreachable, counts, wrapper_findings, driver_findings, matrix)
}


def filled(marked: re.Match[str]) -> str:
    name, *arguments = marked[2].split()
    return f"{marked[1]}\n" + "\n".join(TABLES[name](*arguments)) + f"\n\n{marked[3]}"


def texts() -> dict[Path, str]:
    pages = {page: GENERATED.sub(filled, page.read_text()) for page in sorted(published.DOCS.glob("*.md"))}
    return pages | {home.harness() / "protocol" / "schema.json": json.dumps(protocol.schema(), indent=1) + "\n"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a page is out of date")
    check = parser.parse_args().check
    stale = {path: text for path, text in texts().items() if text != path.read_text()}
    for path, text in stale.items():
        if check:
            print(f"{path.relative_to(home.sources())} is out of date; run ci/write_docs.py")
        else:
            path.write_text(text)
    return int(check and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
