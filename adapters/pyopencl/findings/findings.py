"""Confirms the findings of ci/baselines/pyopencl.toml without clcompat, on 64-bit Linux with the OpenCL headers:

    python3 findings.py NAME

Without NAME it lists them. Each prints what it expected and what it got, on the device that PYOPENCL_CTX names.
Later versions of PyOpenCL do not use their cache on PoCL, so faults of the cache need another driver there.
"""

import importlib
import os
import signal
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

PATIENCE = 15


def all_findings() -> dict[str, Any]:
    subjects = [importlib.import_module(file.stem) for file in sorted(Path(__file__).parent.glob("of_*.py"))]
    return {
        name: function
        for subject in subjects
        for name, function in vars(subject).items()
        if getattr(function, "__module__", None) == subject.__name__ and not name.startswith("_")
    }


def give_up(*_: object) -> None:
    raise TimeoutError(f"no end after {PATIENCE} s of processor time")


def show(finding: Any) -> None:
    import pyopencl as cl

    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    print("expected:", finding.__doc__, flush=True)
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    with warnings.catch_warnings(record=True) as raised:
        try:
            print("got:", finding(queue))
        except Exception as error:
            print(f"got: {type(error).__name__}: {error}")
    for warning in raised:
        print("warning:", str(warning.message).splitlines()[0])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # Before PyOpenCL is imported, which is when it chooses where to keep its caches.
        os.environ["XDG_CACHE_HOME"] = tempfile.tempdir = folder
        findings = all_findings()
        if len(sys.argv) != 2 or sys.argv[1] not in findings:
            sys.exit("\n".join(findings))
        show(findings[sys.argv[1]])
