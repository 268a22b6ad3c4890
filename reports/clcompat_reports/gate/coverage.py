"""Finds what should have run and did not: shards, devices, wrappers."""

import glob
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from msgspec.structs import replace

from clcompat_reports.gate.commands import Commands
from clcompat_reports.gate.expectations import Expectations
from clcompat_reports.gate.scopes import Scopes
from clcompat_reports.results.model import CellKey, Part, Run, Shard
from clcompat_reports.results.policy import Covers, Scope
from clcompat_reports.text import count, some


@dataclass(frozen=True)
class Gap:
    """Something that did not run, and what to do about it."""

    message: str
    advice: str = ""
    gates: bool = True


def find_gaps(run: Run, commands: Commands, *, whole: bool) -> list[Gap]:
    """`whole` says that no further shard or machine is to come."""
    gaps = [Gap(f"{problem.subject}: {problem.message}", gates=problem.gates) for problem in run.problems]
    if not run.complete:
        gaps.append(Gap("The run is incomplete: it was stopped before the end.", "Run it again."))
    else:
        gaps += lost_results(run)
    if whole:
        gaps += missing_shards(run, commands)
    gaps += _unavailable_cells(run)
    if run.policy.baseline == "own":
        gaps += _missing_cells(run, commands, whole)
    return sorted(dict.fromkeys(gaps), key=lambda gap: not gap.gates)


def missing_shards(run: Run, commands: Commands) -> Iterator[Gap]:
    present: dict[tuple[str, str, int, str], set[int]] = defaultdict(set)
    for part in run.parts:
        if part.shard:
            tests = repr(part.selection.of_tests)
            for wrapper, device in part.cells:
                present[wrapper, device, part.shard.count, tests].add(part.shard.index)
    absent: dict[Shard, set[tuple[str, str]]] = defaultdict(set)
    for (wrapper, device, total, _), indexes in present.items():
        for index in set(range(1, total + 1)) - indexes:
            absent[Shard(index, total)].add((wrapper, device))
    for shard, cells in sorted(absent.items(), key=lambda item: (item[0].count, item[0].index)):
        wrappers, devices = (some(sorted(set(names))) for names in zip(*cells, strict=True))
        name = f"{shard.index}/{shard.count}"
        sibling = next(
            part for part in run.parts if part.shard and part.shard.count == shard.count and part.cells & cells
        )
        yield Gap(
            f"Shard {name} is missing for {wrappers} on {devices}.",
            f"Run `{commands.shard(sibling, shard)}` and merge its results too.",
        )


def lost_results(run: Run) -> Iterator[Gap]:
    """Tests that a finished run lists and has no result for."""
    ran: dict[CellKey, set[str]] = defaultdict(set)
    for result in run.results:
        ran[result.wrapper, result.device].add(result.test)
    controls = {wrapper.id for wrapper in run.wrappers if wrapper.control}
    unavailable = {(cell.wrapper, cell.device) for cell in run.cells if cell.unavailable}
    lost: dict[CellKey, set[str]] = defaultdict(set)
    offered = {wrapper.id: {test.id for test in run.tests_for(wrapper)} for wrapper in run.wrappers}
    own = {test.id for test in run.tests if test.only}
    for part in run.parts:
        for_all, for_control = _planned(run, part)
        for cell in part.cells - unavailable:
            foreign = own - offered.get(cell[0], set())
            lost[cell] |= (for_all | for_control if cell[0] in controls else for_all) - foreign - ran[cell]
    for (wrapper, device), tests in sorted(lost.items()):
        if tests:
            what = f"{count(len(tests), 'listed test')} ({some(sorted(tests), 2)})"
            yield Gap(f"{wrapper} on {device} has no result for {what}.", "The results are damaged; run it again.")


def _planned(run: Run, part: Part) -> tuple[set[str], set[str]]:
    """What every wrapper was to run, and what the control was besides. Of format 1, as much as can be told."""
    if part.tests is not None:
        return set(part.tests), set(part.counterparts)
    if any(other.selection.of_tests != part.selection.of_tests for other in run.parts) and any(part.selection.of_tests):
        return set(), set()
    if part.shard:
        siblings = {other.shard for other in run.parts if other.cells == part.cells}
        if part.shard.index > 1 or len(siblings) < part.shard.count:
            return set(), set()
    listed = {test.id for test in run.tests}
    needed = {test.counterpart for test in run.tests if test.counterpart and test.counterpart != test.id}
    by_scenario = all(test.scenario or test.id in needed for test in run.tests)
    return listed - needed if part.selection.filters or by_scenario else listed, listed


def _with_stand_ins(run: Run, scopes: Scopes) -> list[Covers]:
    """What the baseline was made on, with each missing version of a driver replaced by another that is in the run."""
    spare = Expectations(run, scopes).stand_ins
    swapped: dict[str, str] = {}
    for pattern in dict.fromkeys(pattern for covers in run.policy.made_on for pattern in covers.drivers):
        others = [device for device, kin in spare.items() if pattern in kin and device not in swapped.values()]
        if others and not scopes.devices(Scope(drivers=[pattern])):
            swapped[pattern] = others[0]
    return [
        replace(
            covers,
            drivers=[pattern for pattern in covers.drivers if pattern not in swapped],
            devices=covers.devices + [glob.escape(swapped[one]) for one in covers.drivers if one in swapped],
        )
        for covers in run.policy.made_on
    ]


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
    excused = {
        cell for covers in run.policy.covers + run.policy.made_on if covers.unavailable for cell in scopes.cells(covers)
    }
    devices: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
    for cell in run.cells:
        if cell.unavailable:
            devices[cell.wrapper, cell.unavailable, (cell.wrapper, cell.device) not in excused].append(cell.device)
    for (wrapper, why, gates), names in devices.items():
        advice = "Repair it, or leave it out with --wrapper and --device." if gates else ""
        yield Gap(f"{wrapper} could not start on {some(sorted(names))}: {why.rstrip('.')}.", advice, gates)


def _missing_cells(run: Run, commands: Commands, whole: bool) -> Iterator[Gap]:
    # A job that was told to run only some wrappers or devices leaves the others to the final merge.
    all_wrappers = whole or not any(part.selection.wrappers for part in run.parts)
    all_devices = whole or not any(part.selection.devices for part in run.parts)
    planned = {cell for part in run.parts for cell in part.cells}
    scopes = Scopes(run)
    advice = f"Bring it back, or drop it from the baseline with `{commands.update_baseline('--prune')}`."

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

    for covers in run.policy.covers + _with_stand_ins(run, scopes):
        if not covers.unavailable:
            for what in gaps_in(covers):
                yield Gap(f"The baseline expects {what}, which is missing from this run.", advice)
