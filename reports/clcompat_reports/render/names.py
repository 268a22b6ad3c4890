"""What the reports call wrappers and devices: the names that their users know."""

from collections import Counter
from collections.abc import Mapping
from pathlib import PurePath
from typing import Final

from clcompat_reports.gate.releases import version_key
from clcompat_reports.results.model import DeviceEntry, Run, Wrapper
from clcompat_reports.results.policy import FindingRecord

_SPELLINGS: Final = {name.lower(): name for name in ("AMD", "Clover", "Intel", "NVIDIA", "Oclgrind", "PoCL", "Rusticl")}


def driver_name(label: str) -> str:
    """For "NAME" or "NAME VERSION". Three numbers of a version are enough to tell it."""
    name, space, version = label.partition(" ")
    return _SPELLINGS.get(name, name) + space + ".".join(version.split(".")[:3])


def release_names(record: FindingRecord, labels: list[str], titles: Mapping[str, str]) -> list[str]:
    """For some of a record's "NAME VERSION", given each adapter's title. Variants share their releases."""
    if record.blame == "driver":
        return list(map(driver_name, labels))
    split = (label.partition(" ") for label in labels)
    named = (f"{titles.get(name, name).partition(',')[0]} {version}".strip() for name, _, version in split)
    return list(dict.fromkeys(named))


def _device_name(device: DeviceEntry) -> str:
    host = driver_name(device.driver_label)
    return f"{PurePath(device.profile).name}, simulated on {host}" if device.profile else host


def _title(wrapper: Wrapper) -> str:
    """A column that its user has named, such as `mine`, keeps that name."""
    return wrapper.title if wrapper.title and wrapper.id.startswith(wrapper.adapter) else wrapper.id


class Names:
    def __init__(self, run: Run) -> None:
        self._versions = run.versions()
        self._controls = {wrapper.id for wrapper in run.wrappers if wrapper.control}
        alike = Counter((_title(wrapper), wrapper.version) for wrapper in run.wrappers)
        self.titles = {
            wrapper.id: _title(wrapper) if alike[_title(wrapper), wrapper.version] == 1 else wrapper.id
            for wrapper in run.wrappers
        }
        self.wrappers = {wrapper.id: self._with_version(wrapper.id, wrapper.version) for wrapper in run.wrappers}
        devices = Counter(map(_device_name, run.devices))
        self.devices = {
            device.id: _device_name(device) + f" ({device.id})" * (devices[_device_name(device)] > 1)
            for device in run.devices
        }
        self._adapters = {wrapper.adapter: wrapper.title for wrapper in run.wrappers if wrapper.title}

    def wrapper_on(self, wrapper: str, device: str) -> str:
        return self._with_version(wrapper, self._versions[wrapper, device])

    def culprits(self, labels: list[str], *, driver: bool) -> list[str]:
        """For a finding's culprits. A variant is named only if the plain wrapper is not among them."""
        if driver:
            return list(map(driver_name, labels))
        versions: dict[tuple[str, str], list[str]] = {}
        for name, _, version in (label.partition(" ") for label in labels):
            versions.setdefault(self.titles.get(name, name).partition(", ")[::2], []).append(version)
        return [
            f"{project} {', '.join(sorted(set(seen), key=version_key))}".strip() + f" ({variant})" * bool(variant)
            for (project, variant), seen in versions.items()
            if not variant or not set(seen) <= set(versions.get((project, ""), ()))
        ]

    def releases(self, record: FindingRecord, labels: list[str]) -> list[str]:
        return release_names(record, labels, self._adapters)

    def _with_version(self, wrapper: str, version: str) -> str:
        project, comma, variant = self.titles.get(wrapper, wrapper).partition(", ")
        shown = "" if wrapper in self._controls else version
        return f"{project} {shown}".strip() + f" ({variant})" * bool(comma)
