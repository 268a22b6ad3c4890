"""Merges the results of shards and machines into one run."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from clcompat_reports.errors import UserError
from clcompat_reports.results.model import FAILURES, Cell, CellKey, DeviceEntry, Result, ResultKey, Run, Test, Wrapper
from clcompat_reports.text import one_line

_Source = tuple[Path, Run]


def merge(sources: Sequence[_Source]) -> Run:
    """One run, with the first source's policy. Sources that contradict each other are refused."""
    _check_shards(sources)
    runs = [run for _, run in sources]
    wrappers = _wrappers(sources)
    parts = {repr(part): part for run in runs for part in run.parts}
    return Run(
        complete=all(run.complete for run in runs),
        parts=sorted(parts.values(), key=lambda part: (part.devices, part.shard.index if part.shard else 0, part.date)),
        policy=runs[0].policy,
        devices=_devices(sources),
        wrappers=list(wrappers.values()),
        cells=_cells(sources, wrappers),
        problems=list(dict.fromkeys(problem for run in runs for problem in run.problems)),
        rules={name: rule for run in reversed(runs) for name, rule in run.rules.items()},
        tests=_tests(sources),
        results=_results(sources),
    )


def _conflict(first: Path, second: Path, what: str) -> UserError:
    return UserError(f"{first} and {second} conflict: {one_line(what, 400)}")


def _check_shards(sources: Sequence[_Source]) -> None:
    """Shards of one selection on one cell must have split the same list in the same way."""
    seen: dict[tuple[CellKey, str], tuple[Path, int, Run]] = {}
    for path, run in sources:
        for part in run.parts:
            if not part.shard:
                continue
            selection = repr(part.selection.of_tests)
            firsts = [seen.setdefault((cell, selection), (path, part.shard.count, run)) for cell in part.cells]
            for first, total, other in {id(entry[2]): entry for entry in firsts}.values():
                if total != part.shard.count:
                    raise _conflict(first, path, f"one is a shard of {total}, the other of {part.shard.count}")
                unshared = {test.id for test in run.tests} ^ {test.id for test in other.tests}
                if unshared and len(run.parts) == len(other.parts) == 1:
                    raise _conflict(first, path, f"they are shards of different lists: only one has {min(unshared)}")


def _devices(sources: Sequence[_Source]) -> list[DeviceEntry]:
    seen: dict[str, tuple[Path, DeviceEntry]] = {}
    for path, run in sources:
        for device in run.devices:
            first, other = seen.setdefault(device.id, (path, device))
            if other.driver_label != device.driver_label:
                what = f"device {device.id} has {other.driver_label} in one and {device.driver_label} in the other"
                raise _conflict(first, path, what)
    return [device for _, device in seen.values()]


def _wrappers(sources: Sequence[_Source]) -> dict[str, Wrapper]:
    seen: dict[str, tuple[Path, Wrapper]] = {}
    for path, run in sources:
        for wrapper in run.wrappers:
            first, other = seen.setdefault(wrapper.id, (path, wrapper))
            if other.adapter != wrapper.adapter:
                what = f"wrapper {wrapper.id} is {other.adapter} in one and {wrapper.adapter} in the other"
                raise _conflict(first, path, what)
            if not other.version:
                seen[wrapper.id] = path, wrapper
    return {name: wrapper for name, (_, wrapper) in seen.items()}


def _cells(sources: Sequence[_Source], wrappers: dict[str, Wrapper]) -> list[Cell]:
    versions: dict[CellKey, tuple[Path, str]] = {}
    cells: dict[CellKey, Cell] = {}
    for path, run in sources:
        listed = {(cell.wrapper, cell.device): cell for cell in run.cells}
        planned = {key for part in run.parts for key in part.cells}
        for key, version in run.versions().items():
            if key in listed and (key not in cells or listed[key].unavailable):
                cells[key] = listed[key]
            if version and key in planned:
                first, other = versions.setdefault(key, (path, version))
                if other != version:
                    raise _conflict(first, path, f"{key[0]} on {key[1]} is {other} in one and {version} in the other")
    for (wrapper, device), (_, version) in versions.items():
        own_version = "" if version == wrappers[wrapper].version else version
        if own_version or (wrapper, device) in cells:
            cell = cells.get((wrapper, device), Cell(wrapper=wrapper, device=device))
            cells[wrapper, device] = replace(cell, version=own_version)
    return list(cells.values())


def _tests(sources: Sequence[_Source]) -> list[Test]:
    seen: dict[str, tuple[Path, Test]] = {}
    for path, run in sorted(sources, key=lambda source: -len(source[1].tests)):
        for test in run.tests:
            first, other = seen.setdefault(test.id, (path, test))
            if other != test:
                raise _conflict(first, path, f"they define {test.id} differently; use one version of clcompat")
    return [test for _, test in seen.values()]


def _results(sources: Sequence[_Source]) -> list[Result]:
    results: dict[ResultKey, Result] = {}
    for path, run in sources:
        for result in run.results:
            other = results.setdefault(result.key, result)
            if other.outcome != result.outcome:
                results[result.key] = _reconcile(sources, other, result, path, run)
            elif more := [symptom for symptom in result.symptoms if symptom not in other.symptoms]:
                # Whichever file is named first, a symptom that only one of them has must reach the gate.
                results[result.key] = replace(other, symptoms=other.symptoms + more)
    return list(results.values())


def _reconcile(sources: Sequence[_Source], earlier: Result, later: Result, path: Path, run: Run) -> Result:
    """Jobs for different wrappers each run the control. If it varies between them it is flaky, not a conflict."""
    first, other = next(source for source in sources if any(one.key == later.key for one in source[1].results))
    is_control = any(wrapper.control and wrapper.id == later.wrapper for wrapper in run.wrappers)
    same_job = {wrapper.id for wrapper in run.wrappers} == {wrapper.id for wrapper in other.wrappers}
    if same_job or not is_control:
        where = f"{later.test} with {later.wrapper} on {later.device}"
        raise _conflict(first, path, f"{where} is {earlier.outcome} in one and {later.outcome} in the other")
    worst, best = sorted((earlier, later), key=lambda one: (one.outcome != "error", one.outcome not in FAILURES))
    return replace(worst, rerun=best.outcome, rerun_symptoms=best.symptoms)
