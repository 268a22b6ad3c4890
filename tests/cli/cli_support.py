"""Helpers for the driver's tests."""

import json
import time
from pathlib import Path

FAKES = Path(__file__).parent / "fakes"
ROOT = Path(__file__).resolve().parents[2]


def write_manifest(folder, name, command, more=""):
    (folder / name).mkdir(exist_ok=True)
    path = folder / name / "adapter.toml"
    path.write_text(f'format = 1\nname = "{name}"\ncommand = {json.dumps(list(map(str, command)))}\n{more}')
    return path


def read_results(folder):
    return json.loads((folder / "results.json").read_text())


def outcomes(run, wrapper):
    return {result["test"]: result["outcome"] for result in run["results"] if result["wrapper"] == wrapper}


def assert_refused(done, *phrases):
    """One line, exit status 2, and no traceback."""
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stdout + done.stderr
    for phrase in phrases:
        assert phrase in done.stderr


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def processes_marked(folder):
    """The live processes that inherited TEST_MARK=folder."""
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        try:
            if f"TEST_MARK={folder}\0".encode() in environment.read_bytes():
                found.append(environment.with_name("cmdline").read_bytes())
        except OSError:
            continue
    return found
