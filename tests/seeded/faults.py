"""Every seeded fault, and the wrappers that carry them."""

import ctypes
import functools
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

import header_editing
import header_faults
import msgspec
import pyopencl_faults

from clcompat import home, suites
from clcompat.configuration import Configuration
from clcompat.wrappers import building, catalog

HERE = Path(__file__).resolve().parent
CONTROL = "c"


@dataclass(frozen=True)
class Fault:
    name: str
    suite: str  # Where a case for it should be, and so where the search begins.
    says: str
    host: str  # The adapter that it is planted in.
    device: str = "pocl"  # "oclgrind" if it shows only there.


def all_faults():
    faults = [*_in_layer()]
    for name, patch in pyopencl_faults.FAULTS.items():
        faults.append(Fault(name, patch.suite, patch.plant.__doc__, "pyopencl", patch.device))
    for host, edits in header_faults.EDITS.items():
        faults += [Fault(edit.name, edit.suite, edit.says, host, edit.device) for edit in edits]
    return sorted(faults, key=lambda fault: (fault.suite, fault.name))


def _in_layer():
    layer = ctypes.CDLL(str(_carrier(CONTROL).build_folder / "libseeded.so"))
    layer.list_faults.restype = ctypes.c_char_p
    for line in layer.list_faults().decode().splitlines():
        file, name, says = line.split("\t")
        yield Fault(name, Path(file).stem, says, CONTROL)


@functools.cache
def shipped(name):
    return catalog.find(catalog.load(Configuration()), name)


def every_test():
    return suites.list_tests(catalog.load(Configuration()).values())


def planted(host, fault_name=""):
    """The adapter with this one fault in it, or with none."""
    return replace(_carrier(host), user_environment={"SEEDED_FAULT": fault_name})


@functools.cache
def _carrier(host):
    wrapper = shipped(host)
    if host == CONTROL:
        # The loader calls the last layer first, so clcompat's own layer sees what the fault does.
        last_layer = 'OPENCL_LAYERS="$OPENCL_LAYERS:$0" exec "$@"'
        manifest = msgspec.structs.replace(
            wrapper.manifest,
            name="seeded-layer",
            build=[["cmake", "-S", "{folder}", "-B", "{build}"], ["cmake", "--build", "{build}"]],
            watch=[],
            command=["sh", "-c", last_layer, "{build}/libseeded.so", *wrapper.command],
        )
        wrapper = replace(wrapper, name=manifest.name, manifest=manifest, folder=HERE / "layer")
    elif host == "pyopencl":
        # The adapter and the checks both start as INTERPRETER -B SCRIPT.
        interpreter = home.cache() / "seeded" / "python"
        words = shlex.join([wrapper.settings["interpreter"], "-B", pyopencl_faults.__file__])
        interpreter.parent.mkdir(parents=True, exist_ok=True)
        interpreter.write_text(f'#!/bin/sh\nexec {words} "$2"\n')
        interpreter.chmod(0o755)
        wrapper = replace(wrapper, user_settings={"interpreter": str(interpreter)})
    else:
        copy = home.cache() / "seeded" / host
        header_editing.write_copy(host, header_faults.EDITS[host], copy)
        wrapper = replace(wrapper, user_settings={"include": str(copy)})
    building.prepare(wrapper)
    return wrapper
