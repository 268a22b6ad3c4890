"""Fixtures for all tests."""

import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import warm_start

from clcompat.home import folder

ROOT = Path(__file__).resolve().parents[1]

gc.set_threshold(100_000)  # As in the command line.
warm_start.remember_shipped_findings()


def pytest_collection_modifyitems(items):
    if not os.environ.get("CLCOMPAT_THOROUGH"):
        for item in items:
            if item.get_closest_marker("thorough"):
                item.add_marker(pytest.mark.skip(reason="it runs with CLCOMPAT_THOROUGH=1"))


@pytest.fixture(scope="session")
def home():
    return folder()


@pytest.fixture(scope="session")
def clcompat_environment():
    """The environment in which `python -m clcompat` runs this checkout."""
    paths = [ROOT / "harness" / "cli", ROOT / "reports", *filter(None, [os.environ.get("PYTHONPATH")])]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, paths))}


@pytest.fixture(scope="session")
def clcompat(clcompat_environment, tmp_path_factory):
    """Runs the command line, by default in an empty folder. `env` adds to the environment; None removes a name."""
    server = warm_start.Server(clcompat_environment, tmp_path_factory.mktemp("templates"))

    def run(*words, cwd=None, env=None, timeout=600, **options):
        words, cwd = list(map(str, words)), cwd or tmp_path_factory.mktemp("cwd")
        changed = clcompat_environment | (env or {})
        environment = {name: str(value) for name, value in changed.items() if value is not None}
        if not options and server.can_start(environment):
            return server.run(words, cwd, environment, timeout)
        return subprocess.run(
            [sys.executable, "-m", "clcompat", *words],
            cwd=cwd,
            env=environment,
            timeout=timeout,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            **options,
        )

    return run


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
