"""Measures what the layer adds to an observed call, and what `clcompat check` adds to a kernel-heavy program."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from clcompat import home


def timed(command: list[str], variables: dict[str, str]) -> tuple[float, float]:
    """The figure that the program prints, and the seconds that the whole command took."""
    start = time.perf_counter()
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=True)
    return float(done.stdout), time.perf_counter() - start


def medians(samples: list[tuple[float, float]]) -> tuple[float, float]:
    return statistics.median(figure for figure, _ in samples), statistics.median(seconds for _, seconds in samples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="runs of each, in turn; medians are shown")
    parser.add_argument("--calls", type=int, default=400_000)
    parser.add_argument("--launches", type=int, default=5000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        program = f"{scratch}/layer"
        subprocess.run(["cc", "-O2", Path(__file__).with_suffix(".c"), "-lOpenCL", "-o", program], check=True)
        plain = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd", "POCL_CACHE_DIR": scratch}
        observed = plain | {"OPENCL_LAYERS": str(home.folder() / "libclcompat-layer.so"), "CLCOMPAT_TRACE": scratch}
        calls, kernels = [program, "calls", str(args.calls // 4)], [program, "kernels", str(args.launches)]
        check = [sys.executable, "-m", "clcompat", "check", "--", *kernels]
        timed([program, "kernels", "1"], plain)  # fills the driver's cache
        runs = [(calls, plain), (calls, observed), (kernels, plain), (check, plain)]
        rounds = [[timed(*run) for run in runs] for _ in range(args.rounds)]
    bare_call, observed_call, bare, checked = (medians(list(samples)) for samples in zip(*rounds, strict=True))
    print(f"an observed call takes {(observed_call[0] - bare_call[0]) / 1000:.2f} microseconds more")
    print(
        f"{args.launches} launches of {bare[0] / 1e6:.2f} ms take {bare[1]:.2f} s, and {checked[1]:.2f} s under check"
    )
    print(f"slowdown: {checked[0] / bare[0] - 1:+.1%} in the launches, {checked[1] / bare[1] - 1:+.1%} in all")


if __name__ == "__main__":
    main()
