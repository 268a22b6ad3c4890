"""Finds the record that knows a symptom."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from clcompat_reports.gate.releases import is_since, lasting_absences, may_be_since
from clcompat_reports.gate.scopes import Scopes, Tests
from clcompat_reports.results.across import unforeseen_devices
from clcompat_reports.results.blame import Controls
from clcompat_reports.results.model import GENERATED, Result, Run, case_of
from clcompat_reports.results.policy import FindingRecord, Sighting
from clcompat_reports.results.symptom import ENDINGS, MATCHED, Symptom


class Match(NamedTuple):
    record: FindingRecord
    same_versions: bool  # It was seen with these very versions.
    fixed_in: str  # The release, this one or an earlier, that is recorded as free of it.
    absent: bool  # This test is recorded as not showing it here, in this release or the last before it.
    maybe_fixed_in: str  # A release that is free of it here, and that this version may be later than.


def fits(pattern: str, text: str) -> bool:
    """Only `*` is special, since symptoms are full of brackets."""
    first, *rest = pattern.split("*")
    if not rest or not text.startswith(first):
        return pattern == text
    at = len(first)
    for part in rest[:-1]:
        if (at := text.find(part, at)) < 0:
            return False
        at += len(part)
    return text[at:].endswith(rest[-1])


def describes(sighting: Sighting, symptom: Symptom, fields: tuple[str, ...] = MATCHED) -> bool:
    return sighting.kind == symptom.kind and all(
        any(fits(pattern, getattr(symptom, name)) for pattern in getattr(sighting, name) or [""]) for name in fields
    )


def _beyond_sizes(symptom: Symptom) -> tuple[str, ...]:
    """The fields that stay the same when a generated sequence meets a fault with other sizes and data than its case."""
    match symptom.kind:
        case "wrong_data" if symptom.subject:
            return "when", "subject"
        case "wrong_call" | "wrong_value" if symptom.subject:
            return "operation", "when", "subject"
        case "leak" | "over_release" | "use_after_release":
            return ("operation", "when", "subject") if symptom.when else ("when", "subject")
        case "crash" if symptom.when:  # A case ends at its first crash, so no record lists every operation.
            return "when", "got"
        case "crash" if symptom.call:  # A runtime may turn the signal of a crash in the driver into another.
            return "operation", "when"
        case "newer_call":
            return ("got",)
    return MATCHED


def _has_met(record: FindingRecord, sequence: Result, ending: Symptom) -> bool:
    """A fault that can end a process anywhere excuses only a sequence that has come upon it."""
    earlier = [one for one in sequence.symptoms if one.kind not in ENDINGS]
    return any(
        ending.operation in sighting.operation or any(describes(sighting, one, _beyond_sizes(one)) for one in earlier)
        for sighting in record.shows
    )


def _has(labels: list[str], name: str) -> bool:
    return any(label.partition(" ")[0].lower() == name.lower() for label in labels)


def _seen_with(labels: list[str], name: str, version: str) -> bool:
    return any(label.lower() in (name.lower(), f"{name} {version}".lower()) for label in labels)


class Recogniser:
    def __init__(self, run: Run, records: Sequence[FindingRecord], scopes: Scopes) -> None:
        self._scopes = scopes
        self._adapters = {wrapper.id: wrapper.adapter for wrapper in run.wrappers}
        self._versions = run.versions()
        self._devices = {device.id: device for device in run.devices}
        self._unforeseen = unforeseen_devices(run)
        self._counterparts = {test.id: test.counterpart for test in run.tests}
        self._controls = Controls(run)
        self._sightings: dict[str, list[tuple[FindingRecord, Sighting]]] = defaultdict(list)
        self._every_sighting = [(record, sighting) for record in records for sighting in record.shows]
        # A baseline's own records say what they mean of every version.
        own = {record.id for record in run.policy.own}
        self._lasting = {record.id: [*lasting_absences(record)] for record in records if record.id not in own}
        # A narrowed run may lack the twin of an own check, by which a real GPU's fault is known.
        twins = Tests(f"{test.id}/gpu" for test in run.tests if test.only and not test.profile)
        for record, sighting in self._every_sighting:
            for test in scopes.tests(sighting.tests) | twins.matching(sighting.tests):
                self._sightings[test].append((record, sighting))

    def matches(self, result: Result, symptom: Symptom | None) -> Iterator[Match]:
        """`symptom` is None for a failure of format 1, of which only the outcome is known."""
        if result.suite == GENERATED and symptom:
            yield from self._in_any_test(result, symptom)
            return
        candidates = self._sightings.get(result.test, [])
        if self._devices[result.device].type == "GPU":
            # A real GPU takes the paths that were seen on a simulated one.
            candidates = candidates + self._sightings.get(f"{result.test}/gpu", [])
        if (counterpart := self._counterparts[result.test]) not in (None, result.test):
            # What a driver does by chance need not be the same through a wrapper as through the control.
            in_c_too = (control := self._controls.of(result)) and control.symptoms
            candidates = candidates + [
                (record, sighting)
                for record, sighting in self._sightings.get(counterpart or "", [])
                if record.blame == "driver" and (result.blame == "driver" or (record.varies and in_c_too))
            ]
        for record, sighting in candidates:
            if record.ends_anyhow and (symptom.kind if symptom else result.outcome) in ENDINGS:
                shows = True
            elif symptom:
                shows = describes(sighting, symptom)
            else:
                shows = result.outcome == (sighting.kind if sighting.kind in ENDINGS else "fail")
            if shows and self._concerns(record, result):
                yield self._match(record, result)
        if result.device in self._unforeseen and symptom:
            yield from self._under_a_profile(result, symptom)
            if symptom.kind == "wrong_status":  # A known refusal may come before the failure that the test wants.
                yield from self._under_a_profile(result, replace(symptom, kind="refused", expected="success"))

    def _under_a_profile(self, result: Result, symptom: Symptom) -> Iterator[Match]:
        """A profile leads other tests to a fault than those on record, and gives the same case other sizes."""
        for record, sighting in self._every_sighting:
            if sighting.kind != symptom.kind or not self._concerns(record, result):
                continue
            same_case = any(fits(case_of(glob), case_of(result.test)) for glob in sighting.tests)
            if sighting.operation == ["*"] and not same_case:
                continue
            if describes(sighting, symptom) or (same_case and describes(sighting, symptom, _beyond_sizes(symptom))):
                yield self._match(record, result)

    def _in_any_test(self, result: Result, symptom: Symptom) -> Iterator[Match]:
        """The exact ones first."""
        ways = [(symptom, MATCHED), (symptom, _beyond_sizes(symptom))]
        if symptom.kind == "wrong_call" and not symptom.subject.startswith("the wait list"):
            # A sequence sees a wrong argument before the wrong data by which a case may know it.
            ways.append((Symptom("wrong_data", subject=f"the data after {symptom.operation}"), ("when", "subject")))
        if symptom.kind == "leak" and symptom.when:
            # A wrapper that is known to crash after this failure may, by luck, only lose count.
            ways.append((Symptom("crash", when=symptom.when), ("when",)))
        for seen, fields in ways:
            for record, sighting in self._every_sighting:
                if sighting.kind in ENDINGS and sighting.operation == ["*"]:
                    shows = symptom.kind in ENDINGS and _has_met(record, result, symptom)
                else:
                    shows = describes(sighting, seen, fields)
                if not (shows and self._concerns(record, result)):
                    continue
                match = self._match(record, result)
                # Plain C ran on the same driver, so a difference from it is the driver's only where that was seen.
                if record.blame == "wrapper" or match.same_versions or symptom.kind in ENDINGS:
                    yield match

    def expected_in(self, result: Result, *, even_if_fixed: bool = False) -> list[FindingRecord]:
        """The findings that this result should show, going by their records."""
        records = {record.id: record for record, _ in self._sightings.get(result.test, ())}
        adapter = self._adapters[result.wrapper]
        return [
            record
            for record in records.values()
            if _has(record.adapters, adapter) and self._concerns(record, result)
            if not (match := self._match(record, result)).absent and (even_if_fixed or not match.fixed_in)
        ]

    def _concerns(self, record: FindingRecord, result: Result) -> bool:
        through_it = _has(record.adapters, self._adapters[result.wrapper])
        if record.blame == "wrapper":
            return through_it
        # A driver's finding must not hide a wrapper's fault that looks like it.
        return _has(record.drivers, self._devices[result.device].driver) and (through_it or result.blame == "driver")

    def _match(self, record: FindingRecord, result: Result) -> Match:
        device = self._devices[result.device]
        driver = device.driver, device.driver_version
        same_driver = not record.drivers or _seen_with(record.drivers, *driver)
        if record.blame == "driver":
            (name, version), same_holder = driver, same_driver
        else:
            name, version = self._adapters[result.wrapper], self._versions[result.wrapper, result.device]
            same_holder = _seen_with(record.adapters, name, version)
        fixes = [] if same_holder else [label for label in record.fixed_in if _has([label], name)]
        fixed_in = next((label for label in fixes if is_since(label, version)), "")
        foreseen = device.id not in self._unforeseen
        free_here = [
            label
            for label, scope in self._lasting.get(record.id, ())
            if foreseen and _has([label], name) and self._scopes.holds([scope], result)
        ]
        absent = foreseen and self._scopes.holds(record.absent, result)
        # Where the whole finding is fixed, that says more.
        absent |= not fixed_in and any(is_since(label, version) for label in free_here)
        maybe_fixed_in = next((label for label in fixes + free_here if may_be_since(label, version)), "")
        return Match(record, same_holder and same_driver, fixed_in, absent, maybe_fixed_in)
