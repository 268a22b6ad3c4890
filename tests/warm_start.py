"""Runs `python -m clcompat` in a fork of a process that has already imported it.

The tests start clcompat some hundred times, and imports, TOML and templates would take most of each start. Nothing but
the results of pure functions is carried over. A test of the start itself uses `subprocess`.
"""

import contextlib
import functools
import gc
import hashlib
import importlib
import marshal
import multiprocessing
import os
import pickle
import pkgutil
import subprocess
import sys
import tempfile
import tomllib
from multiprocessing import forkserver
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parents[1]
# The interpreter reads these, or the system does, before a fork could set them.
READ_AT_START = ("PYTHON", "LC_", "LANG", "LD_", "TZ")
SERVING = "CLCOMPAT_WARM_START"


class Server:
    def __init__(self, environment, folder):
        self._environment = environment
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload([__name__])
        paths = os.pathsep.join([environment["PYTHONPATH"], str(ROOT / "tests")])
        with mock.patch.dict(os.environ, environment | {"PYTHONPATH": paths, SERVING: str(folder)}, clear=True):
            forkserver.ensure_running()

    def can_start(self, environment):
        names = (name for name in {*environment, *self._environment} if name.startswith(READ_AT_START))
        return all(environment.get(name) == self._environment.get(name) for name in names)

    def run(self, words, folder, environment, timeout):
        """As `subprocess.run` does with captured text."""
        with tempfile.TemporaryDirectory() as scratch:
            outputs = [Path(scratch, name) for name in ("stdout", "stderr")]
            process = self._context.Process(target=_main, args=(words, folder, environment, outputs))
            process.start()
            process.join(timeout)
            if process.exitcode is None:
                process.kill()
                raise subprocess.TimeoutExpired(words, timeout)
            texts = (path.read_text(errors="replace") for path in outputs)
            return subprocess.CompletedProcess(words, process.exitcode, *texts)


def _main(words, folder, environment, outputs):
    for number, path in enumerate(outputs, 1):
        with path.open("ab") as file:
            os.dup2(file.fileno(), number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    sys.argv = ["clcompat", *words]
    sys.exit(importlib.import_module("clcompat.__main__").main())


def _import_everything():
    for name in ("clcompat", "clcompat_reports"):
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            with contextlib.suppress(Exception):  # The command that needs it will say what is wrong.
                importlib.import_module(module.name)


def remember_shipped_findings():
    """Reading them takes longer than most commands. Each reader gets records of its own."""
    from clcompat.wrappers import findings

    read = findings.read_findings

    @functools.cache
    def pickled(path):
        return pickle.dumps(read(path))

    shipped = findings.files()
    findings.read_findings = lambda path: pickle.loads(pickled(path)) if path in shipped else read(path)


def _parse_shipped_toml():
    from clcompat.wrappers import findings

    remember_shipped_findings()
    findings.load()
    paths = {path for folder in ("adapters", "spec") for path in (ROOT / folder).rglob("*.toml")}
    texts = [path.read_text() for path in paths.difference(findings.files())]
    parse = tomllib.loads
    parsed = {text: parse(text) for text in texts}
    # A document is handed out once, since its reader may change it.
    tomllib.loads = lambda text, **options: parsed.pop(text, None) or parse(text, **options)


def _share_compiled_templates(folder):
    from jinja2 import Environment

    from clcompat_reports.files import write_whole

    compile_anew = Environment.compile

    def compile_once(environment, source, *place):
        path = folder / hashlib.sha256(repr((source, place, environment.autoescape is True)).encode()).hexdigest()
        if not path.exists():
            write_whole({path: marshal.dumps(compile_anew(environment, source, *place))})
        return marshal.loads(path.read_bytes())

    Environment.compile = compile_once


if SERVING in os.environ:
    _import_everything()
    _parse_shipped_toml()
    _share_compiled_templates(Path(os.environ[SERVING]))
    gc.freeze()
