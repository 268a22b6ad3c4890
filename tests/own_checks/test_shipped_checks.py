"""The shipped checks: each is listed, and the shipped findings explain all that they show."""

import re
from pathlib import Path

import pytest

from clcompat.wrappers import own_checks
from clcompat_reports.results.results_file import read_run

ROOT = Path(__file__).resolve().parents[2]
SOURCES = sorted(file for suffix in ("py", "cpp") for file in ROOT.glob(f"adapters/*/checks/*.{suffix}"))
DEFINITION = re.compile(r"^(?:CHECK\((\w+)\)|def ([a-z]\w*)\()", re.MULTILINE)


def test_each_list_names_the_checks_of_its_source():
    assert len(SOURCES) > 50
    for source in SOURCES:
        listing = source.with_suffix(".toml")
        if listing.exists() or source.suffix == ".cpp":
            written = ("".join(found).replace("_", "").lower() for found in DEFINITION.findall(source.read_text()))
            listed = own_checks.names_in(listing) if listing.exists() else []
            assert sorted(written) == sorted(map(str.lower, listed)), source


@pytest.mark.parametrize(
    ("wrapper", "device", "options"),
    [
        ("clhpp", "pocl", ["--filter=Clhpp*"]),
        ("pyopencl", "oclgrind", ["--suite=pyopencl_memory", "--filter=*Pool*"]),
        *(
            pytest.param(wrapper, device, ["--thorough", f"--filter={suites}*"], marks=pytest.mark.thorough)
            for wrapper, suites in [("pyopencl", "Pyopencl"), ("boost-compute", "Boost")]
            for device in ("pocl", "oclgrind")
        ),
    ],
)
def test_they_find_only_what_is_known(clcompat, tmp_path, wrapper, device, options):
    place = [f"--config={ROOT / 'tests' / 'seeded' / 'drivers.toml'}", f"--wrapper={wrapper}", f"--device={device}"]

    done = clcompat("run", *place, *options, "--out", tmp_path, timeout=1800)

    assert done.returncode == 0, done.stdout + done.stderr
    results = read_run(tmp_path).results
    assert sum(result.outcome == "pass" for result in results) >= 5
    assert [result.test for result in results if result.lack == "loader"] == []
