"""Narrows each record in adapters/*/findings.toml to what the published results show of it.

A new record needs its id, what it says, its check, the name of its adapter or driver, and a rough `shows`.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import published
import tomlkit
from msgspec.structs import replace

from clcompat.wrappers import findings
from clcompat_reports.gate.baseline_file import read_findings
from clcompat_reports.gate.baseline_writer.evidence import Evidence, telling_results
from clcompat_reports.gate.baseline_writer.globs import Globs
from clcompat_reports.gate.recognition import Recogniser, describes, fits
from clcompat_reports.gate.releases import release_key
from clcompat_reports.gate.scopes import Scopes
from clcompat_reports.results.blame import Controls, assign_blame
from clcompat_reports.results.model import Result, Run
from clcompat_reports.results.policy import FindingRecord
from clcompat_reports.results.symptom import MATCHED, Symptom

HEAD = "ci/record_findings.py rewrites this file. docs/findings.md says how to add a finding."
WIDTH = 110
MOST_ROUNDS = 5


@dataclass
class Seen:
    shown: list[tuple[Result, Symptom]] = field(default_factory=list)
    expected: list[Result] = field(default_factory=list)
    ceded: list[Result] = field(default_factory=list)  # Its `absent` leaves these to a finding with the same symptom.


class Recorder:
    def __init__(self, run: Run, records: list[FindingRecord]) -> None:
        run = replace(run, results=list(map(replace, run.results)))  # Their blame is assigned anew, without records.
        self.problems: list[str] = []
        self._seen: dict[str, Seen] = defaultdict(Seen)
        self._gpus = {device.id for device in run.devices if device.type == "GPU"}
        self._evidence = Evidence(run, Globs(run), by_version=True)
        echoes, controls = assign_blame(run), Controls(run)
        scopes, absent = Scopes(run), {record.id: record.absent for record in records}
        recogniser = Recogniser(run, [replace(record, absent=[], fixed_in=[]) for record in records], scopes)
        for result in run.results:
            for symptom in controls.own_symptoms(result) if result.key not in echoes else ():
                ids = sorted({match.record.id for match in recogniser.matches(result, symptom)})
                for ceding in [one for one in ids if len(ids) > 1 and scopes.holds(absent[one], result)]:
                    self._seen[ceding].ceded.append(result)
                    ids.remove(ceding)
                if len(ids) == 1:
                    self._seen[ids[0]].shown.append((result, symptom))
                else:
                    self.problems.append(f"{' and '.join(ids) or 'No finding'} for {result.key}: {symptom.sentence}")
        for result in telling_results(run, echoes):
            for record in recogniser.expected_in(result):
                self._seen[record.id].expected.append(result)

    def narrowed(self, record: FindingRecord) -> FindingRecord:
        seen = self._seen[record.id]
        if not seen.shown:
            self.problems.append(f"No result shows {record.id}")
            return record
        shown = list({result.key: result for result, _ in seen.shown}.values())
        sightings = self._sightings(record)
        keys, tests = {result.key for result in shown}, {test for test, _ in sightings}
        silent = [] if record.varies else [one for one in seen.expected if one.key not in keys and one.test in tests]
        clean = self._clean_releases(record, shown, silent)
        absent = [one for one in silent if self._sides(record, one)[0] not in clean] + seen.ceded
        return replace(
            record,
            adapters=self._evidence.adapters(shown),
            drivers=self._evidence.drivers(shown),
            fixed_in=sorted({_name(label): label for label in sorted(clean, key=release_key, reverse=True)}.values()),
            shows=self._evidence.sightings(sightings),
            absent=self._evidence.absences(shown, absent),
        )

    def _sightings(self, record: FindingRecord) -> list[tuple[str, Symptom]]:
        """What a real GPU shares with the simulated one is known by that. Its own test would excuse a CPU too."""
        seen = [(result, _loosened(record, one)) for result, one in self._seen[record.id].shown]
        every = [(result.test, one) for result, one in seen]
        return [
            (result.test, one)
            for result, one in seen
            if result.device not in self._gpus or (f"{result.test}/gpu", one) not in every
        ]

    def _clean_releases(self, record: FindingRecord, shown: list[Result], silent: list[Result]) -> set[str]:
        """Releases after the last that shows it, which do not where all else is the same."""
        faulty = {self._sides(record, result)[0] for result in shown}
        shares_source = record.blame == "wrapper"  # Its variants do, unlike drivers.
        places = {(_name(label), other, one.test) for one in shown for label, other in [self._sides(record, one)]}
        return {
            label
            for result in silent
            for label, other in [self._sides(record, result)]
            if (_name(label), other, result.test) in places
            and all(
                release_key(label) > release_key(one) for one in faulty if shares_source or _name(one) == _name(label)
            )
        }

    def _sides(self, record: FindingRecord, result: Result) -> tuple[str, str]:
        """The release that holds the fault, and the one that it ran with."""
        [adapter], [driver] = self._evidence.adapters([result]), self._evidence.drivers([result])
        return (driver, adapter) if record.blame == "driver" else (adapter, driver)


def _name(label: str) -> str:
    return label.partition(" ")[0]


def _loosened(record: FindingRecord, symptom: Symptom) -> Symptom:
    """With each `*` that the record's author gave it."""
    for sighting in (sighting for sighting in record.shows if describes(sighting, symptom)):
        loose: dict[str, Any] = {
            name: pattern
            for name in MATCHED
            for pattern in getattr(sighting, name)
            if fits(pattern, getattr(symptom, name))
        }
        return replace(symptom, **loose)
    return symptom


def as_toml(records: list[FindingRecord]) -> str:
    """The project or blame that most of the records have stands at the head."""
    key = "blame" if records[0].blame == "driver" else "project"
    values = [getattr(record, key) for record in records]
    usual = max(values, key=values.count)
    document = tomlkit.document().add(tomlkit.comment(HEAD)).add("format", 1).add(key, usual)
    tables = [
        {name: value for name, value in msgspec.to_builtins(one).items() if (name, value) != (key, usual)}
        for one in records
    ]
    text = tomlkit.dumps(document.add("finding", _laid_out(tables)))
    return text.replace("\n\n[[finding.", "\n[[finding.")


def _laid_out(tables: list[dict[str, Any]]) -> tomlkit.items.AoT:
    laid_out = tomlkit.aot()
    for fields in tables:
        table = tomlkit.table()
        for key, value in fields.items():
            if key == "at":
                table[key] = array = tomlkit.array().multiline(len(value) > 1)
                array.extend(map(_inline, value))
            elif isinstance(value, list) and isinstance(value[0], dict):
                table[key] = _laid_out(value)
            elif isinstance(value, list) and len(value) > 1:
                table[key] = array = tomlkit.array().multiline(len(str(value)) > WIDTH)
                array.extend(value)
            else:
                table[key] = value[0] if isinstance(value, list) else value
        laid_out.append(table)
    return laid_out


def _inline(fields: dict[str, Any]) -> tomlkit.items.InlineTable:
    table = tomlkit.inline_table()
    table.update(fields)
    return table


def outdated() -> tuple[dict[Path, str], list[str]]:
    """The new text of each file that would change, and the problems."""
    records = {path: read_findings(path) for path in findings.files()}
    recorder = Recorder(published.run(), [record for listed in records.values() for record in listed])
    texts = {path: as_toml(list(map(recorder.narrowed, listed))) for path, listed in records.items()}
    return {path: text for path, text in texts.items() if text != path.read_text()}, recorder.problems


def rewrite() -> list[str]:
    """Returns the problems."""
    # Only once a record has gained a test does it learn where that test passes.
    for _ in range(MOST_ROUNDS):
        changed, problems = outdated()
        if problems or not changed:
            return problems
        for path, text in changed.items():
            path.write_text(text)
    return [f"{path} still changed in round {MOST_ROUNDS}; its records may undo each other" for path in changed]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    if parser.parse_args().check:
        changed, problems = outdated()
        problems += [f"{path} is out of date; run ci/record_findings.py" for path in changed]
    else:
        problems = rewrite()
    sys.stdout.writelines(f"{problem}\n" for problem in problems)
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
