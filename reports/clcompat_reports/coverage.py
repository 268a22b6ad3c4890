"""Finds what should have run and did not: shards, devices, wrappers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from clcompat_reports.model import Run, Shard
from clcompat_reports.policy import Covers, Scope
from clcompat_reports.scopes import Scopes
from clcompat_reports.text import some


@dataclass(frozen=True)
class Gap:
    """Something that did not run, and what to do about it."""

    message: str
    advice: str = ""
    gates: bool = True


def find_gaps(run: Run, *, whole: bool) -> list[Gap]:
    """`whole` says that no further shard or machine is to come."""
    gaps = [Gap(f"{problem.subject}: {problem.message}", gates=problem.gates) for problem in run.problems]
    if not run.complete:
        gaps.append(Gap("The run is incomplete: it was stopped before the end.", "Run it again."))
    if whole:
        gaps += missing_shards(run)
    gaps += _unavailable_cells(run)
    if run.policy.baseline == "own":
        gaps += _missing_cells(run, whole)
    return sorted(dict.fromkeys(gaps), key=lambda gap: not gap.gates)


def missing_shards(run: Run) -> Iterator[Gap]:
    present: dict[tuple[str, str, int, str], set[int]] = defaultdict(set)
    for part in run.parts:
        if part.shard:
            tests = repr((part.selection.suites, part.selection.filters))
            for wrapper, device in part.cells:
                present[wrapper, device, part.shard.count, tests].add(part.shard.index)
    absent: dict[Shard, set[tuple[str, str]]] = defaultdict(set)
    for (wrapper, device, total, _), indexes in present.items():
        for index in set(range(1, total + 1)) - indexes:
            absent[Shard(index, total)].add((wrapper, device))
    for shard, cells in sorted(absent.items(), key=lambda item: (item[0].count, item[0].index)):
        wrappers, devices = (some(sorted(set(names))) for names in zip(*cells, strict=True))
        name = f"{shard.index}/{shard.count}"
        yield Gap(
            f"Shard {name} is missing for {wrappers} on {devices}.",
            f"Run `clcompat run --shard {name}` and give its results to `clcompat report` too.",
        )


def single_scopes(scope: Scope) -> tuple[list[Scope], list[Scope]]:
    """One scope for each wrapper pattern, and one for each device pattern."""
    tests = scope.tests
    wrappers = [Scope(wrappers=[name], tests=tests) for name in scope.wrappers]
    wrappers += [Scope(adapters=[name], tests=tests) for name in scope.adapters]
    devices = [Scope(drivers=[name], tests=tests) for name in scope.drivers]
    devices += [Scope(devices=[name], tests=tests) for name in scope.devices]
    return wrappers, devices


def _unavailable_cells(run: Run) -> Iterator[Gap]:
    scopes = Scopes(run)
    excused = {cell for covers in run.policy.covers if covers.unavailable for cell in scopes.cells(covers)}
    devices: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
    for cell in run.cells:
        if cell.unavailable:
            devices[cell.wrapper, cell.unavailable, (cell.wrapper, cell.device) not in excused].append(cell.device)
    for (wrapper, why, gates), names in devices.items():
        advice = "Repair it, or leave it out with --wrapper and --device." if gates else ""
        yield Gap(f"{wrapper} could not start on {some(sorted(names))}: {why.rstrip('.')}.", advice, gates)


def _missing_cells(run: Run, whole: bool) -> Iterator[Gap]:
    # A job that was told to run only some wrappers or devices leaves the others to the final merge.
    all_wrappers = whole or not any(part.selection.wrappers for part in run.parts)
    all_devices = whole or not any(part.selection.devices for part in run.parts)
    planned = {cell for part in run.parts for cell in part.cells}
    scopes = Scopes(run)
    advice = "Bring it back, or drop it from the baseline with `clcompat baseline --prune`."

    def name(scope: Scope) -> str:
        return "".join(scope.wrappers + scope.adapters + scope.drivers + scope.devices)

    def gaps_in(covers: Covers) -> Iterator[str]:
        wrappers, devices = single_scopes(covers)
        yield from (f"the wrapper {name(one)}" for one in wrappers if all_wrappers and not scopes.cells(one))
        yield from (f"a device of {name(one)}" for one in devices if all_devices and not scopes.devices(one))
        for wrapper, device in product(wrappers, devices):
            cells = scopes.cells(wrapper) & scopes.cells(device)
            if whole and cells and not cells & planned:
                yield f"{name(wrapper)} on {name(device)}"

    for covers in run.policy.covers:
        if not covers.unavailable:
            for what in gaps_in(covers):
                yield Gap(f"The baseline expects {what}, which is missing from this run.", advice)
