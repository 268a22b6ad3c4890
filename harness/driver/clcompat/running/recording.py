"""Turns the plan of a run, and the events of the suites binary, into the records of its journal."""

import argparse
import platform
from datetime import UTC, datetime

import msgspec

from clcompat import __version__, rules
from clcompat.devices import capabilities
from clcompat.devices.device import Device
from clcompat.options import DEFAULT_TIMEOUT
from clcompat.running.progress import Progress
from clcompat.running.scheduler import Cell
from clcompat.suites import Event
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports import model
from clcompat_reports.commands import portable
from clcompat_reports.journal import Journal


def planned_run(
    args: argparse.Namespace, tests: list[model.Test], wrappers: list[Wrapper], devices: list[Device]
) -> model.Run:
    cited = {rule for test in tests for rule in test.rules}
    part = model.Part(
        date=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        system=_system(),
        clcompat=__version__,
        wrappers=[wrapper.name for wrapper in wrappers],
        devices=[device.id for device in devices],
        selection=model.Selection(args.wrapper, args.device, args.suite, args.filter, args.scenario),
        options=options_to_repeat(args),
        shard=model.Shard(*args.shard) if args.shard else None,
    )
    return model.Run(
        parts=[part],
        devices=[capabilities.describe(device) for device in devices],
        wrappers=[described(wrapper) for wrapper in wrappers],
        rules={name: rule for name, rule in rules.load().items() if name in cited},
        tests=tests,
    )


def options_to_repeat(args: argparse.Namespace) -> list[str]:
    given = [("--config", portable(path)) for path in args.config]
    given += [("--manifest", portable(path)) for path in args.manifest]
    given += [("--set", f"{wrapper}.{name}={value}") for wrapper, name, value in args.set]
    given += [("--timeout", f"{args.timeout:g}")] * (args.timeout != DEFAULT_TIMEOUT)
    return [word for pair in given for word in pair]


def _system() -> str:
    try:
        name = platform.freedesktop_os_release()["PRETTY_NAME"]
    except OSError:
        name = platform.system()
    return f"{name} {platform.machine()}"


def described(wrapper: Wrapper, version: str = "") -> model.Wrapper:
    return model.Wrapper(
        id=wrapper.name,
        adapter=wrapper.adapter,
        title=wrapper.title,
        version=version,
        language=wrapper.manifest.language,
        homepage=wrapper.manifest.homepage,
        control=wrapper.manifest.control,
        documented=wrapper.documented,
    )


def as_result(event: Event, suite: str, wrapper: Wrapper, device: Device) -> model.Result:
    return msgspec.convert(event | {"suite": suite, "wrapper": wrapper.name, "device": device.id}, model.Result)


class Recorder:
    """Listens to the run itself."""

    def __init__(self, journal: Journal, progress: Progress) -> None:
        self._journal = journal
        self._progress = progress
        self._suites = {test.id: test.suite for test in journal.so_far().tests}

    def greeted(self, cell: Cell, event: Event) -> None:
        self._journal.add(described(cell.wrapper, str(event["greeting"].get("version", ""))))
        path, usual = event.get("loader", ""), cell.device.loader
        # A wrapper may bring a loader of its own, of which only the path is known.
        loader = f"{usual.name} {usual.version} ({path})" if usual.name and path == usual.path else path
        layer = event.get("layer", False)
        self._journal.add(model.Cell(wrapper=cell.wrapper.name, device=cell.device.id, loader=loader, layer=layer))

    def finished(self, cell: Cell, event: Event) -> None:
        self._journal.add(as_result(event, self._suites[event["test"]], cell.wrapper, cell.device))
        self._progress.finished(cell, event["outcome"])

    def unavailable(self, cell: Cell, message: str) -> None:
        self._journal.add(model.Cell(wrapper=cell.wrapper.name, device=cell.device.id, unavailable=message))
        self._progress.abandoned(cell)


class RerunRecorder:
    """Listens to the second run of surprises. One that cannot be rerun stands as it was."""

    def __init__(self, journal: Journal, surprises: list[model.Result], progress: Progress) -> None:
        self._journal = journal
        self._progress = progress
        self._first = {result.key: result for result in surprises}

    def greeted(self, cell: Cell, event: Event) -> None:
        pass

    def finished(self, cell: Cell, event: Event) -> None:
        first = self._first[event["test"], cell.wrapper.name, cell.device.id]
        self._journal.add_rerun(first, as_result(event, first.suite, cell.wrapper, cell.device))
        self._progress.finished(cell, event["outcome"])

    def unavailable(self, cell: Cell, message: str) -> None:
        self._progress.abandoned(cell)
