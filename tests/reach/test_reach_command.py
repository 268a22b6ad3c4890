import re
import subprocess
import sys

import pytest
from reaching.__main__ import read_meter
from reaching.meter import Overload
from reaching.tally import Tally

from clcompat import home
from clcompat_reports.errors import UserError


@pytest.fixture
def reach(clcompat_environment, tmp_path):
    def run(*words):
        paths = f"{home.sources() / 'ci'}:{clcompat_environment['PYTHONPATH']}"
        command = [sys.executable, "-m", "reaching", "--out", tmp_path, *words]
        environment = clcompat_environment | {"PYTHONPATH": paths}
        return subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=300)

    return run


def test_a_run_of_one_suite_reaches_only_its_subject(reach, tmp_path):
    done = reach("pyopencl", "--suite", "sub_buffers")

    assert done.returncode == 0, done.stderr
    assert re.match(r"pyopencl: \d+ of \d+ public names are called", done.stdout)
    missed = set((tmp_path / "pyopencl" / "not-called.txt").read_text().split())
    assert {"Image.__init__", "array.Array.__add__"} <= missed
    assert not {"Buffer.get_sub_region", "Buffer.__getitem__", "enqueue_copy", "have_gl"} & missed


def test_an_unknown_wrapper_is_refused(reach):
    done = reach("pyopencel")

    assert done.returncode == 2
    assert "pyopencl" in done.stderr


def test_a_run_in_which_no_call_was_seen_gives_no_figure():
    with pytest.raises(UserError, match="measurement failed"):
        Tally([Overload("name", "", called=False)], bool)


def test_every_wrapper_says_where_its_names_are():
    wrappers = {path.parent for path in home.adapters().glob("*/adapter.toml")} - {home.adapters() / "c"}

    assert {folder.name for folder in wrappers if read_meter(folder / "reach.toml").format == 1} >= {"clhpp", "jocl"}


def test_a_mistyped_key_is_named(tmp_path):
    path = tmp_path / "reach.toml"
    path.write_text('format = 1\nlanguage = "Rust"\ncrate = "toy"\nleftout = []\n')

    with pytest.raises(UserError, match="leftout"):
        read_meter(path)
