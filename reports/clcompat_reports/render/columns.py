"""Which device and which wrappers a matrix of features shows before its reader has chosen."""

from collections import Counter, defaultdict

from clcompat_reports.gate.releases import version_key
from clcompat_reports.render.names import Names
from clcompat_reports.results.model import CellKey, Run


def usual_device(run: Run) -> str:
    """The real one on which most is known."""
    known = Counter(result.device for result in run.results if result.outcome != "skip")
    posed = run.posed_devices
    return max((one.id for one in run.devices), key=lambda device: (device not in posed, known[device]), default="")


def leading_cells(run: Run) -> set[CellKey]:
    """For each project on each device: the newest plain version, among those that ran a good part of the tests."""
    titles, versions = Names(run).titles, run.versions()
    ran = Counter((result.wrapper, result.device) for result in run.results)
    kin: dict[tuple[str, str], list[CellKey]] = defaultdict(list)
    for wrapper, device in versions:
        kin[titles[wrapper].partition(",")[0], device].append((wrapper, device))

    def leader(cells: list[CellKey]) -> CellKey:
        most = max(ran[cell] for cell in cells)
        well_tested = (cell for cell in cells if 2 * ran[cell] >= most)
        return max(well_tested, key=lambda cell: ("," not in titles[cell[0]], version_key(versions[cell])))

    return set(map(leader, kin.values()))
