"""Times the merging and rendering of 200,000 generated results, and the page's response in Chromium.

Usage: python benchmarks/reports.py [--tests N] [--keep DIR]
"""

import argparse
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec
from selenium import webdriver

from clcompat_reports.results.model import Cell, DeviceEntry, Outcome, Part, Result, Rule, Run, Shard, Test, Wrapper
from clcompat_reports.results.symptom import Kind, Symptom

WRAPPERS, DEVICES, SUITES, SHARDS = 12, 7, 14, 4
# Each step runs in the page, and is timed until the frame after it has been drawn.
STEPS = {
    "open the tests": "location.hash = 'view=tests'",
    "open a suite": "document.querySelector('#tree button').click()",
    "search": "location.hash = 'view=tests&search=expected 7'",
    "filter by blame": "location.hash = 'view=tests&blame=wrapper'",
    "only differences": "location.hash = 'view=tests&differences=1'",
    "open a result": "location.hash = 'Fixture0.Case0ShowsWhatItsNameSays/point_0'",
    "filter the findings": "location.hash = 'view=findings&outcome=crash'",
}
TIMER = """const done = arguments[0], start = performance.now(); %s;
setTimeout(() => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start))));"""


def generate(size: int) -> list[Run]:
    """Shards in which about 4% of results fail, each with its own message and calls, and 20% are skipped."""
    chance = random.Random(1)
    rules = {f"rule.{number}": Rule("required", f"Rule {number} holds.") for number in range(200)}
    tests = []
    for number in range(size):
        case, suite = number // 6, number * SUITES // size
        name = f"Fixture{suite}.Case{case}ShowsWhatItsNameSays/point_{number % 6}"
        tests.append(Test(name, f"suite_{suite}", [f"rule.{case % 200}"], counterpart=name))
    wrappers = [
        Wrapper(id=f"wrapper-{number}", adapter="generated", title="Generated", version="1.0", control=number == 0)
        for number in range(WRAPPERS)
    ]
    devices = [
        DeviceEntry(id=name, name="Generated", platform=name, driver=name, driver_version="1.0", opencl_version="3.0")
        for name in (f"driver-{number}" for number in range(DEVICES))
    ]
    cells = [Cell(wrapper=wrapper.id, device=device.id, layer=True) for wrapper in wrappers for device in devices]
    wrapper_ids, device_ids = [wrapper.id for wrapper in wrappers], [device.id for device in devices]
    runs = []
    for index in range(SHARDS):
        shard = Shard(index + 1, SHARDS)
        part = Part(date="2000-01-01", system="", clcompat="", wrappers=wrapper_ids, devices=device_ids, shard=shard)
        part.tests = [test.id for test in tests[index::SHARDS]]
        results = [_result(chance, test, cell) for test in tests[index::SHARDS] for cell in cells]
        run = Run(parts=[part], devices=devices, wrappers=wrappers, cells=cells, rules=rules, tests=tests)
        runs.append(msgspec.structs.replace(run, complete=True, results=results))
    return runs


def _result(chance: random.Random, test: Test, cell: Cell) -> Result:
    outcomes: list[Outcome] = ["pass", "skip", "fail", "crash"]
    outcome = chance.choices(outcomes, [76, 20, 3.5, 0.5])[0]
    result = Result(test=test.id, suite=test.suite, wrapper=cell.wrapper, device=cell.device, outcome=outcome)
    result.seconds = round(chance.random() / 10, 6)
    if outcome == "skip":
        result.message, result.lack = f"the device lacks feature {chance.randrange(50)}", "device"
    elif outcome != "pass":
        result.message = (
            f"expected {chance.getrandbits(32)} in the buffer after the write, got {chance.getrandbits(32)}"
        )
        kind: Kind = "wrong_data" if outcome == "fail" else "crash"
        result.symptoms = [Symptom(kind, "read_buffer", expected="0x00 at byte 0", got=f"{chance.getrandbits(8):#x}")]
        result.calls = [f"clEnqueueWriteBuffer(size={chance.getrandbits(24)}, offset=0) = CL_SUCCESS" for _ in range(8)]
    return result


def time_page(page: Path) -> dict[str, float]:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or sys.exit("install chromium and chromium-driver")
    for flag in "--headless", "--disable-gpu", "--disable-background-networking", "--window-size=1400,1000":
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    service = webdriver.ChromeService(shutil.which("chromedriver") or sys.exit("install chromium-driver"))
    with webdriver.Chrome(options=options, service=service) as browser:
        browser.get("data:text/html,<p>The browser's own start is not the page's.")
        browser.execute_async_script(TIMER % "")
        start = time.perf_counter()
        browser.get(page.as_uri())
        browser.execute_async_script(TIMER % "")
        seconds = {"load": time.perf_counter() - start}
        return seconds | {name: browser.execute_async_script(TIMER % step) / 1000 for name, step in STEPS.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=2381, help="tests in each of the 84 cells")
    parser.add_argument("--keep", type=Path, help="leave the shards and reports in this folder")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        shards = [folder / f"shard-{index}.json" for index in range(SHARDS)]
        for path, run in zip(shards, generate(args.tests), strict=True):
            path.write_bytes(msgspec.json.encode(run))
        command = [sys.executable, "-m", "clcompat", "report", *map(str, shards), "--out", str(folder)]
        start = time.perf_counter()
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - start
        if finished.returncode != 1 or finished.stderr:
            sys.exit(f"the report should have failed the gate and nothing else: {finished.stderr}")
        figures = [
            ("merge and render", seconds, 10, "s"),
            ("peak memory", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6, 1000, "MB"),
            ("page size", (folder / "report.html").stat().st_size / 1e6, 15, "MB"),
            *((f"page: {name}", took, 2, "s") for name, took in time_page(folder / "report.html").items()),
        ]
    print(f"{args.tests * WRAPPERS * DEVICES:,} results in {SHARDS} shards")
    for name, value, target, unit in figures:
        print(f"{name:<28}{value:8.2f} {unit:<3} target: under {target}{'' if value < target else '  MISSED'}")
    return int(any(value >= target for _, value, target, _ in figures))


if __name__ == "__main__":
    sys.exit(main())
