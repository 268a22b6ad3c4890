"""Measures `clcompat explore`: its time against stand-alone programs that make the same calls, or its memory."""

import argparse
import gc
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from clcompat import configuration, home
from clcompat.devices import capabilities, discovery
from clcompat.devices.device import Device
from clcompat.explore.search import Search, sequences
from clcompat.repro import phrasebook
from clcompat.repro.programs import program_of
from clcompat.repro.writing import Inexpressible, Plan
from clcompat.steps.claims import Succeeds
from clcompat.steps.replay import Setting
from clcompat.steps.step import Step
from clcompat.steps.transcript import read_transcript
from clcompat.suites import SuitesProcess
from clcompat.wrappers import building, catalog
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.files import write_whole
from clcompat_reports.results.model import Test

TIMEOUT = 60
ROUNDS = 3


def median_seconds(action: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(action, setup=gc.enable, repeat=ROUNDS, number=1))


def plain_steps(test: Test, wrapper: Wrapper, device: Device) -> list[Step]:
    """None of a sequence that injects or fails, since its program would need the layer."""
    with SuitesProcess(wrapper, device, [test.id], TIMEOUT, ["--transcript"]) as process:
        (result,) = (event for event in process.events() if event["event"] == "result")
    steps = read_transcript(result.get("steps", [])).steps
    return steps if result["outcome"] == "pass" and all(one.succeeded and not one.injections for one in steps) else []


def seconds_alone(steps: list[Step], wrapper: Wrapper, device: Device) -> float:
    last = [step for step in steps if step.op != "release"][-1]
    plan = Plan(steps, Succeeds(last.number), capabilities.opencl_version(device.info), TIMEOUT)
    book = phrasebook.read(wrapper.folder / phrasebook.FILE_NAME)
    program = program_of(plan, wrapper, book, Setting(device, None, False, TIMEOUT))
    environment = device.environment() | wrapper.environment | {"POCL_CACHE_DIR": str(home.cache() / "pocl")}
    with tempfile.TemporaryDirectory() as folder:
        write_whole({Path(folder, name): text for name, text in program.files("A sequence").items()})
        if program.build_and_run(Path(folder)).shows_fault is not False:
            raise Inexpressible("a program that passes")
        return median_seconds(
            lambda: subprocess.run(
                program.run, cwd=folder, env=environment, capture_output=True, check=True, timeout=TIMEOUT
            )
        )


def speed(name: str, count: int) -> None:
    configured = configuration.load(configuration.Sources())
    wrappers = catalog.load(configured)
    pair = [catalog.find(wrappers, name), catalog.control(wrappers)]
    device = discovery.choose(configured, ["pocl"], TIMEOUT)[0][0]
    for each in pair:
        building.prepare(each)
    tests: list[Test] = []
    alone = starting = 0.0
    for test in itertools.islice(sequences(1, "none"), 20 * count):
        if len(tests) < count and (steps := plain_steps(test, pair[0], device)):
            try:
                alone += sum(seconds_alone(steps, each, device) for each in pair)
            except Inexpressible:
                continue
            tests.append(test)
            opening = list(itertools.takewhile(lambda step: step.op != "finish", steps))
            starting = starting or sum(seconds_alone(opening, each, device) for each in pair)
    explored = median_seconds(lambda: list(Search(pair[0], device, TIMEOUT).run(tests)))
    print(f"{len(tests)} sequences: {explored:.2f} s explored, {alone:.2f} s as programs, {explored / alone:.2f} times")
    calls_only = alone - (len(tests) - 1) * starting
    print(f"had the programs started only once: {calls_only:.2f} s, {explored / calls_only:.2f} times")


def megabytes_under(root: int) -> float:
    children, sizes = defaultdict(list), {}
    for line in subprocess.check_output(["ps", "-e", "-o", "pid=,ppid=,rss="], text=True).splitlines():
        process, parent, sizes[process] = map(int, line.split())
        children[parent].append(process)
    family = [root]
    for process in family:
        family += children[process]
    return sum(sizes.get(process, 0) for process in family) / 1024


def memory(name: str, minutes: float, out: Path) -> None:
    words = ["explore", f"--wrapper={name}", "--device=pocl", f"--minutes={minutes}", f"--out={out}"]
    words.append("--timeout=20")  # A known hang would otherwise take up much of the time.
    samples: list[float] = []
    with subprocess.Popen([sys.executable, "-m", "clcompat", *words]) as running:
        while running.poll() is None and len(samples) < 30 * minutes:
            samples.append(megabytes_under(running.pid))
            time.sleep(2)
    quarters = (samples[len(samples) * part // 4 : len(samples) * (part + 1) // 4] for part in range(4))
    print("median and peak MB by quarter:", *(f"{statistics.median(one):.0f}/{max(one):.0f}" for one in quarters))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wrapper", default="pyopencl")
    parser.add_argument("--sequences", type=int, default=40)
    parser.add_argument("--minutes", type=float, help="measure the memory of all its processes for so long")
    parser.add_argument("--out", type=Path, default=Path("clcompat-explore"))
    args = parser.parse_args()
    if args.minutes:
        memory(args.wrapper, args.minutes, args.out)
    else:
        speed(args.wrapper, args.sequences)


if __name__ == "__main__":
    main()
