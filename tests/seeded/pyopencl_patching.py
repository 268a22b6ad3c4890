"""Registers faults of PyOpenCL, and patches them in. This file also runs in PyOpenCL's interpreter."""

import importlib
import inspect
import sys
import textwrap
from collections import namedtuple
from pathlib import Path

Patch = namedtuple("Patch", "suite plant device")
FAULTS = {}


def fault(suite, device="pocl"):
    def register(plant):
        FAULTS[plant.__name__] = Patch(suite, plant, device)
        return plant

    return register


def replaces(owner, name):
    """Puts the decorated function in place of `owner.name`. It gets the original as its first argument."""
    original = getattr(owner, name)
    return lambda faulty: setattr(owner, name, lambda *args, **kwargs: faulty(original, *args, **kwargs))


def rewrite(name, old, new):
    """Edits the source of one of PyOpenCL's modules."""
    module = importlib.import_module(name)
    exec(_edited(name, Path(module.__file__).read_text(), {old: new}), vars(module))


def rewrite_function(function, edits):
    """Edits the source of one function, for a module that must not run twice. `edits` maps old text to new."""
    source = _edited(function.__name__, inspect.getsource(function), edits)
    exec(textwrap.dedent(source), function.__globals__, defined := {})
    function.__code__ = defined[function.__name__].__code__


def _edited(name, source, edits):
    for old, new in edits.items():
        if old not in source:
            sys.exit(f"this version of {name} has no {old!r}")
        source = source.replace(old, new)
    return source
