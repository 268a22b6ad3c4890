"""A real GPU under another vendor's name gets a warning."""

import subprocess
from pathlib import Path

import pytest

from clcompat.devices.capabilities import pose_warnings

PROGRAM = """#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
int main(void) { return clReleaseContext(clCreateContextFromType(0, CL_DEVICE_TYPE_ALL, 0, 0, 0)); }
"""
WARNING = "Warning: this hides the vendor of a real GPU"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gpu")
    (folder / "program.c").write_text(PROGRAM)
    subprocess.run(["cc", "program.c", "-lOpenCL", "-o", "program"], cwd=folder, check=True)
    subprocess.run(
        ["cc", "-shared", "-fPIC", Path(__file__).with_name("as_gpu.c"), "-o", folder / "gpu.so"], check=True
    )
    return folder


@pytest.mark.parametrize(
    ("on_gpu", "profile", "warned"), [(True, "apple-m4-pro", 1), (True, "opencl-1.2", 0), (False, "apple-m4-pro", 0)]
)
def test_check_warns(clcompat, on_pocl, folder, on_gpu, profile, warned):
    script = f"OPENCL_LAYERS='{folder}/gpu.so':$OPENCL_LAYERS " * on_gpu + "./program"
    done = clcompat("check", "--profile", profile, "--out=bug", "--", "sh", "-c", script, env=on_pocl, cwd=folder)
    assert (done.returncode, done.stderr.count(WARNING)) == (0, warned), done.stderr
    assert (folder / "bug" / "report.md").read_text().count(WARNING) == warned


def test_a_simulator_that_claims_every_type_is_no_gpu():
    assert [len(pose_warnings(kind, "Oclgrind", "Apple")) for kind in (0b1111, 0b0100)] == [0, 1]
