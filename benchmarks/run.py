"""Times `clcompat run` on PoCL: a cold default run, the control beside piglit, --quick, and one job against two.

Run it on an otherwise idle machine. The comparison with piglit needs Debian's package `piglit`.
"""

import argparse
import bz2
import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from clcompat_reports.results.results_file import read_run

ROOT = Path(__file__).resolve().parents[1]
LAUNCHER = ROOT / "clcompat"
POCL = "/etc/OpenCL/vendors/pocl.icd"
PIGLIT = ["piglit", "run", "cl", "-1", "-t", "^api@", "-t", "^custom@", "--overwrite"]
# The tests of this release are a fixed amount of work, however many are added later.
RELEASE = "8f0c144"


class Bench:
    def __init__(self, folder: Path, repeats: int, wrapper: str) -> None:
        self.folder = folder
        self.repeats = repeats
        self.wrapper = wrapper

    def seconds(self, command: Sequence[str | Path], **variables: str) -> float:
        caches = dict.fromkeys(("XDG_CACHE_HOME", "CLCOMPAT_CACHE"), str(self.folder / "cache"))
        environment = os.environ | {"OCL_ICD_VENDORS": POCL} | caches | variables
        start = time.perf_counter()
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{command[0]} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return time.perf_counter() - start

    def clcompat(self, *options: str, **variables: str) -> float:
        return self.seconds([LAUNCHER, "run", "--out", "out", *options], **variables)

    def checks(self) -> int:
        """Those of the last run."""
        return sum(result.outcome != "skip" for result in read_run(self.folder / "out").results)

    def medians(self, *measures: Callable[[], float]) -> list[float]:
        """Takes the measures in turn, so that a change in the machine's load hits all alike."""
        rounds = [[measure() for measure in measures] for _ in range(self.repeats)]
        return [statistics.median(times) for times in zip(*rounds, strict=True)]


def released_tests() -> list[str]:
    """Filters for the tests of the release: a case's name where it has gained no point since."""
    published = subprocess.check_output(["git", "-C", ROOT, "show", f"{RELEASE}:docs/results/cpu.json.gz"])
    released = {test["id"] for test in json.loads(gzip.decompress(published))["tests"]}
    today = set(subprocess.check_output([LAUNCHER, "list", "--ids"], text=True).split())
    grown = {test.partition("/")[0] for test in today - released}
    names = {test if (case := test.partition("/")[0]) in grown else case for test in released}
    return [f"--filter={name}" for name in sorted(names)]


def cold(bench: Bench) -> None:
    """The first measurement, so the caches are empty."""
    taken = bench.clcompat("--jobs=2", CCACHE_DISABLE="1")
    print(f"default run, cold, two jobs: {taken:.1f} s with the adapters' builds, {bench.checks()} checks")


def piglit(bench: Bench) -> None:
    control = partial(bench.clcompat, "--wrapper=c", *released_tests())
    timer, times = bench.folder / "build_times.so", bench.folder / "build_times"
    subprocess.run(["cc", "-shared", "-fPIC", Path(__file__).with_name("build_times.c"), "-o", timer], check=True)

    def in_builds() -> float:
        times.write_text("")
        control("--jobs=1", LD_PRELOAD=str(timer), BUILD_TIMES=str(times))
        return sum(map(float, times.read_text().split()))

    measures = (
        partial(bench.seconds, [*PIGLIT, "piglit"]),
        partial(control, "--jobs=2"),
        partial(control, "--jobs=1"),
        in_builds,
    )
    for warm_up in measures:
        warm_up()
    theirs, on_two, ours, building = bench.medians(*measures)
    totals = json.loads(bz2.decompress((bench.folder / "piglit" / "results.json.bz2").read_bytes()))["totals"]
    their_checks, our_checks = sum(totals["root"].values()), bench.checks()
    print(f"piglit, warm, one job: {theirs:.1f} s, {their_checks} checks")
    print(f"the control on the tests of {RELEASE}, warm, one job: {ours:.1f} s, {our_checks} checks")
    ratio = ours / theirs
    print(f"  {ratio:.2f} times piglit's time, at {our_checks / their_checks / ratio:.1f} times its checks a second")
    builds = len(times.read_text().split())
    print(f"  of that, the driver's {builds} builds: {building:.1f} s, {building / theirs:.2f} times piglit's time")
    print(f"  with two jobs: {on_two:.1f} s, {on_two / theirs:.2f} times piglit's time with one")


def quick(bench: Bench) -> None:
    for title, options in (("default run", []), (f"c and {bench.wrapper}", [f"--wrapper={bench.wrapper}"])):
        run = partial(bench.clcompat, *options, "--jobs=2")
        run()
        full, part = bench.medians(run, partial(run, "--quick"))
        print(f"{title}, warm, two jobs: {full:.1f} s in full, {part:.1f} s with --quick, or {part / full:.0%}")


def jobs(bench: Bench) -> None:
    run = partial(bench.clcompat, f"--wrapper={bench.wrapper}")
    run()
    one, two = bench.medians(partial(run, "--jobs=1"), partial(run, "--jobs=2"))
    print(f"c and {bench.wrapper}, warm: {one:.1f} s with one job, {two:.1f} s with two, {one / two:.2f} times as fast")


def main() -> None:
    measurements = {measurement.__name__: measurement for measurement in (cold, piglit, quick, jobs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=measurements, help="take only this measurement")
    parser.add_argument("--repeats", type=int, default=3, help="warm times are medians of this many (default: 3)")
    parser.add_argument("--wrapper", default="clhpp", help="the one for quick and jobs (default: %(default)s)")
    args = parser.parse_args()
    # Building clcompat itself is not part of any figure, nor is compiling its Python.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    subprocess.run([LAUNCHER, "list"], stdout=subprocess.DEVNULL, check=True)
    print(f"{len(os.sched_getaffinity(0))} cores")
    with tempfile.TemporaryDirectory() as folder:
        for name, measure in measurements.items():
            if not args.only or name in args.only:
                measure(Bench(Path(folder), args.repeats, args.wrapper))


if __name__ == "__main__":
    main()
