"""A maintainer's CI from end to end, with the real suites, drivers and PyOpenCL."""

from cli_support import read_results

BREAK = """
_get_sub_region = Buffer.get_sub_region
Buffer.get_sub_region = lambda self, origin, size, flags=0: _get_sub_region(self, 0, size, flags)
"""

# A slice asks for its parent's flags, of which those about host memory are illegal for a sub-buffer.
MEND = """
def _slice(self, bounds):
    start, stop, _ = bounds.indices(self.size)
    return self.get_sub_region(start, stop - start)

Buffer.__getitem__ = _slice
"""


def test_the_gate_follows_a_working_copy(clcompat, working_copy, tmp_path):
    folder, original = working_copy.parents[2], working_copy.read_text()
    (tmp_path / "home").mkdir()

    def run(gate="--baseline=baseline.toml"):
        tests = ["SubBuffers.AnyParentCanBeCut/use_host_ptr/slice", "SubBuffers.WriteShowsThroughParent/default"]
        words = ["run", "--wrapper=mine", "--gate-recommended", *(f"--filter={test}" for test in tests), gate]
        return clcompat(*words, cwd=folder, env={"HOME": tmp_path / "home", "XDG_CACHE_HOME": None})

    def accept():
        assert clcompat("baseline", "clcompat-out", "--out", "baseline.toml", cwd=folder).returncode == 0

    assert run("--no-baseline").returncode == 1
    accept()
    assert run().returncode == 0

    working_copy.write_text(original + BREAK)
    broken = run()
    assert broken.returncode == 1
    assert "new failure, wrapper mine" in broken.stdout
    assert "SubBuffers.WriteShowsThroughParent/default" in broken.stdout

    working_copy.write_text(original + MEND)
    mended = run()
    assert mended.returncode == 1
    assert "Update the baseline with `clcompat baseline" in mended.stdout
    assert "new failure" not in mended.stdout
    accept()
    assert run().returncode == 0
    assert list((tmp_path / "home").iterdir()) == []


def test_three_merged_shards_equal_one_whole_run(clcompat, tmp_path):
    (tmp_path / "clcompat.toml").write_text(
        'format = 1\n[drivers.rusticl]\nicd = "/etc/OpenCL/vendors/rusticl.icd"\n'
        'environment.RUSTICL_ENABLE = "llvmpipe"\n'
    )
    run = ["run", "--wrapper=pyopencl", "--device=rusticl", "--no-baseline", "--no-rerun"]
    run += [f"--filter=SubBuffers.{name}" for name in ("Any*/slice", "MisalignedOrigin*", "May*", "Plain*")]
    clcompat(*run, "--out=whole", cwd=tmp_path)
    for index in "123":
        clcompat(*run, f"--shard={index}/3", f"--out={index}", cwd=tmp_path)
    clcompat("report", "3", "1", "2", "--out=merged", cwd=tmp_path)

    def facts(folder):
        results = read_results(tmp_path / folder)
        keys = ("test", "wrapper", "device", "outcome", "blame", "message")
        results["results"] = [{key: result[key] for key in keys} for result in results["results"]]
        return {key: results[key] for key in ("complete", "tests", "wrappers", "cells", "results", "gate")}

    whole = facts("whole")
    assert facts("merged") == whole
    assert {result["blame"] for result in whole["results"]} == {None, "wrapper", "driver"}
    assert sum(len(facts(index)["results"]) for index in "123") == len(whole["results"])
    assert "Shard 2/3 is missing" in clcompat("report", "1", "3", "--out=partial", cwd=tmp_path).stdout


def test_the_rules_are_listed_with_their_cases(clcompat):
    lines = clcompat("list", "--rules", "--filter", "SubBuffers.WriteShowsThroughParent").stdout.splitlines()
    (place,) = [index for index, line in enumerate(lines) if line.startswith("subbuf.alias (required): ")]
    assert lines[place + 1].startswith("  SubBuffers.WriteShowsThroughParent (")
