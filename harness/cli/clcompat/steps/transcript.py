"""Reads the steps that the suites recorded of a test."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from clcompat.opencl.calls import Call
from clcompat.steps.step import RESTART, WRITE_FILE, Json, Step, matches
from clcompat_reports.results.symptom import Symptom


@dataclass(frozen=True)
class FailedCheck:
    symptom: Symptom
    facts: Json  # What a program needs to repeat the check.
    before: list[Step]
    step: Step | None  # In which it was seen.


@dataclass(frozen=True)
class Transcript:
    steps: list[Step]
    failed_checks: list[FailedCheck]


def read_transcript(entries: list[Json]) -> Transcript:
    """`entries` are the `steps` of a result of the suites binary."""
    steps: list[Step] = []
    checks = []
    armed: list[Json] = []
    by_entry: dict[int, Step] = {}
    for index, entry in enumerate(_with_relative_paths(entries)):
        if "inject" in entry:
            armed = entry["inject"]
        elif "failed" in entry:
            failed = entry["failed"]
            symptom = msgspec.convert(failed["symptom"], Symptom)
            checks.append(FailedCheck(symptom, failed["facts"], list(steps), by_entry.get(failed["step"])))
        elif "file" in entry:
            steps.append(Step(len(steps), {"op": WRITE_FILE, **entry["file"]}))
        elif "restart" in entry:
            steps.append(Step(len(steps), {"op": RESTART}))
        elif "request" in entry:
            steps.append(Step(len(steps), entry["request"], tuple(armed)).answered(entry))
            by_entry[index] = steps[-1]
            armed = list(_still_armed(armed, steps[-1].calls))
    return Transcript(steps, checks)


def _still_armed(injections: list[Json], calls: tuple[Call, ...]) -> Iterator[Json]:
    for injection in injections:
        past_skip = sum(matches(injection, call) for call in calls) - injection.get("skip", 0)
        rest = injection | {"skip": max(0, -past_skip)}
        if "times" in injection:
            rest["times"] = injection["times"] - max(0, past_skip)
        if rest.get("times", 1) > 0:
            yield rest


def _with_relative_paths(entries: list[Json]) -> list[Json]:
    """A case keeps its headers in a numbered folder of the cache. A program keeps them below its working folder."""
    paths = [entry["file"]["path"] for entry in entries if "file" in entry]
    if not paths:
        return entries
    common = os.path.commonpath(map(os.path.dirname, paths))
    numbered = re.match(r".*/\d+(?=/|$)", common)
    folder = json.dumps(numbered[0] if numbered else common)[1:-1]
    return list(json.loads(json.dumps(entries).replace(folder, "headers")))
