import json
import subprocess
import sys
from types import SimpleNamespace

import pytest
from cli_support import FAKES, read_results, write_manifest


@pytest.fixture(scope="session")
def mock_icd(tmp_path_factory):
    library = tmp_path_factory.mktemp("icd") / "libmock.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, FAKES / "mock_icd.c"], check=True)
    return library


@pytest.fixture(scope="session")
def fake_home(home, tmp_path_factory):
    """A home folder with the real control and layer, and the fake suites."""
    folder = tmp_path_factory.mktemp("home")
    for name in ("clcompat-adapter-c", "clcompat-relay", "libclcompat-layer.so", "profiles"):
        (folder / name).symlink_to(home / name)
    suites = folder / "clcompat-suites"
    suites.write_text(f'#!/bin/sh\nexec "{sys.executable}" -IS "{FAKES / "fake_suites.py"}" "$@"\n')
    suites.chmod(0o755)
    return folder


@pytest.fixture
def fake_environment(fake_home, mock_icd, tmp_path):
    return {
        "CLCOMPAT_HOME": str(fake_home),
        "CLCOMPAT_CACHE": str(tmp_path / "cache"),
        "OCL_ICD_VENDORS": str(mock_icd),
        "MOCK_DEVICES": "cpu:Mock CPU",
        "FAKE_PLAN": json.dumps({"log": str(tmp_path / "log"), "acts": {}, "pause": 0}),
    }


@pytest.fixture
def fake_run(clcompat, fake_environment, tmp_path):
    """Runs the fake suites through the control and the wrapper `toy` on the mock driver."""

    def run(*words, acts=None, pause=0, manifest="", env=None):
        log, out = tmp_path / "log", tmp_path / "out"
        log.write_text("")
        plan = json.dumps({"log": str(log), "acts": acts or {}, "pause": pause})
        options = ["--manifest", write_manifest(tmp_path, "toy", ["toy"], manifest), "--wrapper", "toy", "--out", out]
        environment = fake_environment | {"FAKE_PLAN": plan} | (env or {})
        done = clcompat("run", "--jobs", 1, *options, *words, cwd=tmp_path, env=environment)
        done.run = read_results(out) if (out / "results.json").exists() else None
        keys = ("pid", "adapter", "test", "flags")
        done.ran = [
            SimpleNamespace(**dict(zip(keys, json.loads(line), strict=True))) for line in log.read_text().splitlines()
        ]
        return done

    return run
