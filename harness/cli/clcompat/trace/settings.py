"""The settings that `check` and `compare` share, and the environment that they come to."""

import os
from dataclasses import dataclass
from pathlib import Path

from clcompat import home, processes
from clcompat.devices import loaders
from clcompat.profiles import files as profile_files
from clcompat.trace.wrapper_signs import source_revealing_variables
from clcompat_reports.errors import UserError

_STEERING = ("CLCOMPAT_PROFILE", "CLCOMPAT_ORDERS", "CLCOMPAT_DATA_LIMIT", "CLCOMPAT_FINISH")


@dataclass(frozen=True)
class WatchSettings:
    """The options of `options.add_watching`."""

    profile: list[str]
    timeout: float | None
    trace_limit: int
    data_limit: int


def _library() -> Path:
    return home.built("libclcompat-layer.so")


def _loader_variables() -> dict[str, str]:
    """Puts a loader that takes layers before a usual one that does not."""
    usual = loaders.usual()
    if b"OPENCL_LAYERS" in usual.read_bytes():
        return {}
    able = (loader for loader in loaders.others(usual) if b"OPENCL_LAYERS" in loader.read_bytes())
    return next(map(loaders.variables_for, able), {})


def environment(
    asked: WatchSettings, *, with_data: bool, caches_off: bool = False, injections: Path | None = None
) -> dict[str, str]:
    """For a program to be watched, but for the folder of its trace."""
    variables = {name: value for name, value in os.environ.items() if name not in _STEERING}
    variables = processes.extended(variables, _loader_variables())
    # The first layer sits nearest the driver.
    variables["OPENCL_LAYERS"] = ":".join(filter(None, [str(_library()), os.environ.get("OPENCL_LAYERS")]))
    variables |= {"CLCOMPAT_FACTS": "1", "CLCOMPAT_TRACE_LIMIT": str(asked.trace_limit << 20)}
    variables |= profile_files.variables_for(asked.profile)
    if injections:
        if mistake := profile_files.mistake_in(injections, "injections"):
            raise UserError(mistake)
        variables["CLCOMPAT_ORDERS"] = str(injections.absolute())
    if with_data:
        variables["CLCOMPAT_DATA_LIMIT"] = str(asked.data_limit << 20)
    return source_revealing_variables() | variables if caches_off else variables


def simulation(asked: WatchSettings, injections: Path | None = None, *, memory: bool = False) -> str | None:
    """The label that a simulated run must carry."""
    parts = ["the program ran on Oclgrind"] * memory
    parts += [f"the layer posed as the profile {' and '.join(asked.profile)}"] if asked.profile else []
    parts += [f"the failures in {injections} were injected"] if injections else []
    return f"Simulated: {' and '.join(parts)}." if parts else None
