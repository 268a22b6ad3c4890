"""Confirms the findings of ci/baselines/pyopencl.toml without clcompat, on 64-bit Linux with the OpenCL headers:

    python3 findings.py NAME

Without NAME it lists them. Each prints what it expected and what it got, on the device that PYOPENCL_CTX names.
Later versions of PyOpenCL do not use their cache on PoCL, so faults of the cache need another driver there.
"""

import os
import signal
import sys
import tempfile
import warnings

import of_algorithms
import of_errors
import of_memory
import of_objects
import of_programs
import of_versions
import pyopencl as cl

PATIENCE = 20
SHOWN = {
    name: function
    for subject in (of_algorithms, of_errors, of_memory, of_objects, of_programs, of_versions)
    for name, function in vars(subject).items()
    if getattr(function, "__module__", None) == subject.__name__ and not name.startswith("_")
}


def give_up(*_: object) -> None:
    raise TimeoutError(f"no end after {PATIENCE} s")


def show(name: str) -> None:
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    print("expected:", SHOWN[name].__doc__, flush=True)
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(PATIENCE)
    with warnings.catch_warnings(record=True) as raised:
        try:
            print("got:", SHOWN[name](queue))
        except Exception as error:
            print(f"got: {type(error).__name__}: {error}")
    for warning in raised:
        print("warning:", str(warning.message).splitlines()[0])


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in SHOWN:
        sys.exit("\n".join(SHOWN))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["XDG_CACHE_HOME"] = tempfile.tempdir = folder
        show(sys.argv[1])
