"""The steps of `clcompat upstream`: choose the findings, try each one's reproducer, write its report."""

from dataclasses import dataclass
from pathlib import Path

from clcompat import configuration
from clcompat.adapter import Adapter, AdapterError
from clcompat.bug_report.document import report_files
from clcompat.devices import discovery
from clcompat.devices.device import Device
from clcompat.upstream import excerpt, report
from clcompat.upstream.reproducer import FOLDER, Release, Reproducer, candidates, reproduce
from clcompat.wrappers import building, catalog, findings
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.errors import UserError
from clcompat_reports.files import write_whole
from clcompat_reports.gate.baseline_file import read_findings
from clcompat_reports.gate.releases import version_key
from clcompat_reports.names import unknown_name
from clcompat_reports.results.policy import FindingRecord
from clcompat_reports.results.triage import worst
from clcompat_reports.text import count, printable


@dataclass(frozen=True)
class UpstreamSettings:
    findings: list[str]
    wrapper: list[str]
    device: list[str]
    most: int
    out: Path
    timeout: float
    sources: configuration.Sources


def run(asked: UpstreamSettings) -> int:
    configured = configuration.load(asked.sources)
    wrappers = catalog.load(configured)
    chosen = _chosen(asked, wrappers)
    devices, _ = discovery.choose(configured, asked.device, asked.timeout)
    # A maintainer is likeliest to have PoCL.
    firsts = {device.driver.name: device for device in reversed(devices)}.values()
    machine = _Machine(sorted(firsts, key=lambda one: (not one.id.startswith("pocl"), one.id)), asked.timeout)
    ready = 0
    for adapter, record in chosen:
        reproducer = machine.reproducer(record, [one for one in wrappers.values() if one.manifest.name == adapter])
        path = asked.out / adapter / f"{record.id.rpartition('/')[2]}.md"
        write_whole({path: report_files(record.says, report.blocks(record, reproducer))["report.md"]})
        ready += not reproducer.doubt
        print(printable(f"{path}: {_state(reproducer)}"), flush=True)
    print(f"{count(len(chosen), 'report')}, {ready} of them ready to send. Nothing was sent.")
    return int(ready < len(chosen))


def _chosen(asked: UpstreamSettings, wrappers: dict[str, Wrapper]) -> list[tuple[str, FindingRecord]]:
    """Each with its adapter's name."""
    folders = {one.manifest.name: one.folder for one in wrappers.values()}
    records = {
        adapter: [
            one for one in read_findings(folder / findings.FILE_NAME) if one.blame == "wrapper" and one.confirmed_by
        ]
        for adapter, folder in folders.items()
        if (folder / findings.FILE_NAME).exists() and (folder / FOLDER / excerpt.FILE_NAME).exists()
    }
    known = {name: wrapper.manifest.name for name, wrapper in wrappers.items() if wrapper.manifest.name in records}
    by_id = {record.id: (adapter, record) for adapter in records for record in records[adapter]}
    for kind, names, valid in ("wrapper with findings", asked.wrapper, known), ("finding", asked.findings, by_id):
        for name in names:
            if name not in valid:
                raise unknown_name(kind, name, valid)
    adapters = [known[name] for name in asked.wrapper] if asked.wrapper or asked.findings else records
    ids = [*asked.findings, *(one.id for adapter in adapters for one in worst(records[adapter], asked.most))]
    return [by_id[name] for name in dict.fromkeys(ids)]


class _Machine:
    def __init__(self, devices: list[Device], timeout: float) -> None:
        self._devices, self._timeout = devices, timeout
        self._releases: dict[str, Release | None] = {}

    def reproducer(self, record: FindingRecord, columns: list[Wrapper]) -> Reproducer:
        labels = [label.partition(" ") for label in record.adapters]
        fitting = [column for column in columns if column.adapter in {name for name, _, _ in labels}] or columns
        # Each installation has the same variants, and one of them is enough.
        fitting = [column for column in fitting if column.adapter == fitting[0].adapter]
        if releases := list(filter(None, map(self._release, fitting))):
            return reproduce(record, releases, self._devices, self._timeout)
        newest = max((version for _, _, version in labels), key=version_key)
        return candidates(record, Release(fitting[0], newest))[-1]

    def _release(self, column: Wrapper) -> Release | None:
        if column.name not in self._releases:
            self._releases[column.name] = None if column.why_missing() else Release(column, self._version(column))
        return self._releases[column.name]

    def _version(self, column: Wrapper) -> str:
        building.prepare(column)
        try:
            with Adapter(column.command, self._devices[0].environment(), column.environment, self._timeout) as adapter:
                return str(adapter.greeting.get("version", ""))
        except AdapterError as error:
            raise UserError(f"the adapter for {column.name} {error}") from None


def _state(reproducer: Reproducer) -> str:
    if reproducer.device and not reproducer.doubt:
        where = "a stand-in for a driver" if reproducer.recipe.driverless else reproducer.device.id
        return f"shown with {reproducer.release} on {where}"
    return f"NOT READY, as {reproducer.doubt}"
