"""Runs client.py under the layer."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from clcompat.home import cache
from clcompat.trace.records import read_processes

DRIVERS = {
    "pocl": {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd", "POCL_MAX_PTHREAD_COUNT": "2"},
    "clover": {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/mesa.icd", "LP_CL": "1"},
    "oclgrind": {"OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so"},
}


@pytest.fixture
def act(home, tmp_path_factory):
    """The result has the scene's `output`, and the `calls` of the trace."""

    def run(scene, *, driver="pocl", profile=None, inject=None, layer=True, env=None):
        trace = tmp_path_factory.mktemp("trace")
        variables = DRIVERS[driver] | {"CLCOMPAT_TRACE": trace, "XDG_CACHE_HOME": cache() / "layer-tests"}
        if layer:
            variables["OPENCL_LAYERS"] = home / "libclcompat-layer.so"
        if profile:
            variables["CLCOMPAT_PROFILE"] = (
                home / "profiles" / f"{profile}.json" if isinstance(profile, str) else profile
            )
        if inject is not None:
            (trace / "injections.json").write_text(json.dumps({"format": 1, "inject": inject}))
            (trace / "injections.json.generation").write_bytes(bytes(8))
            variables["CLCOMPAT_ORDERS"] = trace / "injections.json"
        words = [sys.executable, "-S", Path(__file__).with_name("client.py"), scene]
        result = subprocess.run(
            words, env=os.environ | variables | (env or {}), capture_output=True, text=True, timeout=60
        )
        result.output = json.loads(result.stdout) if result.returncode == 0 else None
        result.calls = [call for process in read_processes(trace) for call in process.calls()]
        return result

    return run
