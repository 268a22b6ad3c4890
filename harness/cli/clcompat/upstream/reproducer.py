"""A finding's reproducer: its files and commands, and trying them as they will be printed."""

import contextlib
import os
import re
import signal
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from clcompat import processes
from clcompat.devices import capabilities
from clcompat.devices.device import Device
from clcompat.upstream import excerpt
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.files import read_text, write_whole
from clcompat_reports.gate.releases import version_key
from clcompat_reports.results.policy import FindingRecord
from clcompat_reports.toml_file import LIMIT_MIB

SHOWS = 10
CRASHES = (128 + signal.SIGSEGV, 128 + signal.SIGABRT)  # As the shell reports them.
BUILD_SECONDS = 600
FOLDER = "findings"


@dataclass(frozen=True)
class Release:
    column: Wrapper
    version: str

    @property
    def title(self) -> str:
        return self.column.manifest.title or self.column.manifest.name

    def __str__(self) -> str:
        return f"{self.title} {self.version}"


@dataclass(frozen=True)
class Reproducer:
    release: Release
    recipe: excerpt.Recipe
    files: dict[str, str]  # The main one comes first.
    build: str
    run: str
    here: str  # Shell that points the commands to this installation of the wrapper.
    # From its run, if it had one.
    device: Device | None = None
    shows: bool = False
    output: str = "It was not run, as the wrapper is not installed."
    newer: Release | None = None  # The newest release here, if that did not show the fault.

    @property
    def doubt(self) -> str:
        """Why its report is not ready, if it is not."""
        if not self.shows:
            return (
                f"it did not show the fault with {self.release}" if self.device else "it could not be built or run here"
            )
        return f"it did not show the fault with {self.newer}, which may have mended it" if self.newer else ""

    @property
    def commands(self) -> str:
        return f"{self.build.strip()}\n{self.run}".strip()


def candidates(record: FindingRecord, release: Release) -> list[Reproducer]:
    """The shortest first."""
    column, check = release.column, record.confirmed_by[0].rpartition(":")[2]
    folder = column.folder / FOLDER
    recipe = excerpt.read_recipe(folder / excerpt.FILE_NAME)
    flags = folder / f"{column.adapter}.flags"
    values = {"check": check, "version": release.version, "flags": flags.read_text().strip() if flags.exists() else ""}

    def filled(text: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), text)

    def run(text: str) -> str:
        needed = (setting for pattern, setting in recipe.variables.items() if re.search(pattern, text))
        return " ".join([*needed, filled(recipe.run)])

    others = {name: read_text(folder / name, LIMIT_MIB) for name in recipe.attached}
    others |= {name: filled(text) for name, text in recipe.files.items()}
    build, [here] = filled(recipe.build), column.fill([recipe.here])
    return [
        Reproducer(release, recipe, {recipe.file: text} | others, build, run(text), here)
        for text in excerpt.Excerpt(recipe, folder, check).texts()
    ]


def reproduce(
    record: FindingRecord, releases: Sequence[Release], devices: Sequence[Device], seconds: float
) -> Reproducer:
    """The first that shows the fault, with the newest release first. Failing that, the last that was tried."""
    recorded = [device for device in devices if capabilities.describe(device).driver_label in record.drivers]
    newest_first = sorted(releases, key=lambda release: version_key(release.version), reverse=True)
    for reproducer in (one for release in newest_first for one in candidates(record, release)):
        with contextlib.closing(_tried(reproducer, record, recorded or devices, seconds)) as attempts:
            for last in attempts:
                if last.shows:
                    newest = newest_first[0]
                    return replace(last, newer=None if newest.version == last.release.version else newest)
    return last


def _tried(
    reproducer: Reproducer, record: FindingRecord, devices: Sequence[Device], seconds: float
) -> Generator[Reproducer, None, None]:
    with processes.scratch() as folder:
        write_whole({Path(folder, name): text.encode() for name, text in reproducer.files.items()})
        status, output = processes.run(_shell(reproducer.here, reproducer.build), os.environ, BUILD_SECONDS, folder)
        if status:
            yield replace(reproducer, output=f"It did not build.\n{output}")
            return
        for device in devices:
            with processes.apart(device.environment(), reproducer.release.column.environment) as environment:
                status, output = processes.run(_shell(reproducer.here, reproducer.run), environment, seconds, folder)
            output = re.sub(reproducer.recipe.noise, "", output, flags=re.MULTILINE)
            crashed = record.harm == "crash_or_hang" and status in CRASHES
            output += f"The process {processes.describe_exit(128 - status)}." * crashed
            yield replace(reproducer, device=device, shows=status == SHOWS or crashed, output=output)


def _shell(here: str, commands: str) -> list[str]:
    """With `exit` at its end, the shell outlives a crash and gives its usual status."""
    return ["bash", "-ec", f"{here}\n{commands}\nexit"]
