"""Times `clcompat run` on PoCL: the control beside piglit, a cold default run, and one job against two.

Run it on an otherwise idle machine. The comparison with piglit needs Debian's package `piglit`.
"""

import argparse
import bz2
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

LAUNCHER = Path(__file__).resolve().parents[1] / "clcompat"
POCL = "/etc/OpenCL/vendors/pocl.icd"
PIGLIT = ["piglit", "run", "cl", "-1", "-t", "^api@", "-t", "^custom@", "--overwrite"]


class Bench:
    def __init__(self, folder: Path, repeats: int, selection: list[str]) -> None:
        self.folder = folder
        self.repeats = repeats
        self.selection = selection
        self.warm: set[str] = set()

    def seconds(self, command: list[str | Path]) -> float:
        environment = os.environ | {
            "OCL_ICD_VENDORS": POCL,
            "CLCOMPAT_CACHE": str(self.folder / "cache"),
            "XDG_CACHE_HOME": str(self.folder / "cache"),
            "CCACHE_DISABLE": "1",
        }
        start = time.perf_counter()
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{command[0]} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return time.perf_counter() - start

    def clcompat(self, *options: str) -> float:
        return self.seconds([LAUNCHER, "run", "--out", "out", *self.selection, *options])

    def warm_up(self, name: str, measure: Callable[[], float]) -> None:
        if name not in self.warm:
            measure()
            self.warm.add(name)

    def checks(self) -> int:
        """How many tests of the last run were not skipped."""
        results = json.loads((self.folder / "out" / "results.json").read_bytes())["results"]
        return sum(result["outcome"] != "skip" for result in results)

    def medians(self, *measures: Callable[[], float]) -> list[float]:
        """Takes the measures in turn, so that a change in the machine's load hits all alike."""
        rounds = [[measure() for measure in measures] for _ in range(self.repeats)]
        return [statistics.median(times) for times in zip(*rounds, strict=True)]


def piglit(bench: Bench) -> None:
    measures = (partial(bench.seconds, [*PIGLIT, "piglit"]), partial(bench.clcompat, "--wrapper=c", "--jobs=1"))
    bench.warm_up("piglit", measures[0])
    bench.warm_up("c", measures[1])
    theirs, ours = bench.medians(*measures)
    totals = json.loads(bz2.decompress((bench.folder / "piglit" / "results.json.bz2").read_bytes()))["totals"]
    their_checks, our_checks = sum(totals["root"].values()), bench.checks()
    print(f"piglit, warm, one job:      {theirs:6.1f} s, {their_checks} checks, {their_checks / theirs:.1f} a second")
    print(f"the control, warm, one job: {ours:6.1f} s, {our_checks} checks, {our_checks / ours:.1f} a second")
    rate = (our_checks / ours) / (their_checks / theirs)
    print(f"  {ours / theirs:.2f} times piglit's time, at {rate:.1f} times its checks a second")


def cold(bench: Bench) -> None:
    seconds = bench.clcompat("--jobs=2")
    bench.warm |= {"c", "clhpp"}
    print(f"default run, cold, two jobs: {seconds:.1f} s with the adapters' builds, {bench.checks()} checks")


def jobs(bench: Bench) -> None:
    run = partial(bench.clcompat, "--wrapper=clhpp")
    bench.warm_up("clhpp", run)
    one, two = bench.medians(partial(run, "--jobs=1"), partial(run, "--jobs=2"))
    print(f"c and clhpp, warm: {one:.1f} s with one job, {two:.1f} s with two, {one / two:.2f} times as fast")


def main() -> None:
    measurements = {measurement.__name__: measurement for measurement in (cold, piglit, jobs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=measurements, help="take only this measurement")
    parser.add_argument("--repeats", type=int, default=3, help="warm times are medians of this many (default: 3)")
    parser.add_argument("--suite", action="append", default=[], help="run only this suite, for a quick look")
    args = parser.parse_args()
    # Building clcompat itself is not part of any figure.
    subprocess.run([LAUNCHER, "list"], stdout=subprocess.DEVNULL, check=True)
    print(f"{len(os.sched_getaffinity(0))} cores")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), args.repeats, [f"--suite={suite}" for suite in args.suite])
        # The cold run comes first, while the cache is empty.
        for name, measure in measurements.items():
            if not args.only or name in args.only:
                measure(bench)


if __name__ == "__main__":
    main()
