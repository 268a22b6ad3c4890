"""Run the suites through instrumented adapters, and list the public names that are never called."""

import argparse
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import msgspec
import tomlkit

from clcompat import configuration, home, options, processes
from clcompat.exit_status import status_of
from clcompat.wrappers import catalog
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports import files
from clcompat_reports.errors import UserError
from clcompat_reports.names import unknown_name
from reaching.cpp import CppMeter
from reaching.java import JavaMeter
from reaching.meter import Meter
from reaching.python import PythonMeter
from reaching.rust import RustMeter
from reaching.tally import Tally

FILE_NAME = "reach.toml"


@dataclass(frozen=True)
class Settings:
    wrappers: list[str]
    device: str
    suite: list[str]
    out: Path


def parse_arguments() -> Settings:
    parser = argparse.ArgumentParser(
        prog="ci/reach",
        description=__doc__,
        epilog="Exit status: 0 measured; 1 measured, but an instrumented run did not pass the gate; 2 not measured.",
    )
    parser.add_argument("wrappers", nargs="*", metavar="WRAPPER", help=f"default: all that have a {FILE_NAME}")
    parser.add_argument("--device", default="pocl", metavar="TEXT", help="where to run (default: %(default)s)")
    options.add_repeated(parser, "--suite", "NAME", "only this suite; may be repeated")
    options.add_out(parser, "build/reach")
    return options.typed(Settings, parser.parse_intermixed_args())


def read_meter(path: Path) -> Meter:
    try:
        meter: Meter = msgspec.toml.decode(
            files.read_text(path, 1), type=CppMeter | JavaMeter | PythonMeter | RustMeter
        )
    except msgspec.DecodeError as error:
        raise UserError(f"{path}: {error}") from None
    return meter


def measure(wrapper: Wrapper, settings: Settings) -> bool:
    """Whether the instrumented wrapper behaved as on record."""
    meter = read_meter(wrapper.folder / FILE_NAME)
    results = settings.out / wrapper.name
    with processes.scratch() as folder:
        log = Path(folder)
        config = log / "clcompat.toml"
        column = {"environment": meter.start(wrapper, log)}
        config.write_text(tomlkit.dumps({"format": 1, "wrappers": {wrapper.name: column}}))
        command = [sys.executable, "-m", "clcompat", "run", f"--config={config}", f"--wrapper={wrapper.name}"]
        command += [f"--device={settings.device}", f"--out={results}", *(f"--suite={name}" for name in settings.suite)]
        run = subprocess.run(command, env=os.environ | meter.build_environment(), stdout=sys.stderr, check=False)
        if run.returncode not in (0, 1):
            raise UserError(f"the run through {wrapper.name} {processes.describe_exit(run.returncode)}")
        tally = Tally(meter.overloads(wrapper, log), meter.counts)
    listing = results / "not-called.txt"
    files.write_whole({listing: tally.listing().encode()})
    doubt = " The run did not pass the gate, so it may have called less." if run.returncode else ""
    print(f"{wrapper.name}: {tally.share()}. The others: {listing}.{doubt}", flush=True)
    return not run.returncode


def run(settings: Settings) -> int:
    # Instrumented adapters must not take the place of the usual ones.
    os.environ["CLCOMPAT_CACHE"] = str(home.cache() / "reach")
    wrappers = catalog.load(configuration.load(configuration.Sources()))
    known = {
        name: one for name, one in wrappers.items() if name == one.manifest.name and (one.folder / FILE_NAME).exists()
    }
    for name in settings.wrappers:
        if name not in known:
            raise unknown_name("wrapper", name, known)
    passed = [measure(known[name], settings) for name in settings.wrappers or known]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(status_of("ci/reach", lambda _: run(parse_arguments())))
