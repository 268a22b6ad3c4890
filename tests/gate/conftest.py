import shutil
import subprocess
from pathlib import Path

import pytest

from clcompat_reports.merge import merge
from clcompat_reports.results_file import read_run

RESULTS = Path(__file__).resolve().parents[2] / "docs" / "results"


@pytest.fixture(scope="session")
def published():
    """Tests copy what they change."""
    return merge([(path, read_run(path)) for path in sorted(RESULTS.glob("*.json.gz"))])


@pytest.fixture(scope="module")
def working_copy(tmp_path_factory):
    """The __init__.py of a copy of Debian's PyOpenCL, which the folder two levels up knows as the wrapper `mine`."""
    folder = tmp_path_factory.mktemp("work")
    where = "import importlib.util; print(*importlib.util.find_spec('pyopencl').submodule_search_locations)"
    installed = subprocess.check_output(["/usr/bin/python3", "-I", "-c", where], text=True).strip()
    (folder / "clcompat.toml").write_text(
        'format = 1\nsystem_drivers = false\n[drivers.pocl]\nicd = "/etc/OpenCL/vendors/pocl.icd"\n'
        '[wrappers.mine]\nadapter = "pyopencl"\nenvironment.PYTHONPATH = "{here}/src"\n'
    )
    return shutil.copytree(installed, folder / "src" / "pyopencl") / "__init__.py"
