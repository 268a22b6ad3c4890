"""The settings that `check` and `compare` share, and the environment that they come to."""

import ctypes
import os
import tomllib
from dataclasses import dataclass
from pathlib import Path

from clcompat import home
from clcompat_reports.errors import UserError
from clcompat_reports.names import unknown_name
from clcompat_reports.text import one_line

_STEERING = ("CLCOMPAT_PROFILE", "CLCOMPAT_ORDERS", "CLCOMPAT_DATA_LIMIT")


@dataclass(frozen=True)
class WatchSettings:
    """The options of `options.add_watching`."""

    profile: str | None
    timeout: float | None
    trace_limit: int
    data_limit: int


def _library() -> Path:
    return home.built("libclcompat-layer.so")


def own_profile(name: str) -> Path | None:
    """The file, where `name` is one and not the name of a shipped profile."""
    return Path(name).absolute() if name.lower().endswith(".json") or os.sep in name else None


def _profile(name: str) -> Path:
    shipped = {path.stem: path for path in sorted((home.folder() / "profiles").glob("*.json"))}
    path = own_profile(name) or shipped.get(name.lower())
    if path is None:
        raise unknown_name("profile", name, shipped)
    _refuse_if_wrong("clcompat_profile_error", path)
    return path


def _refuse_if_wrong(validator: str, path: Path) -> None:
    """The layer alone knows the formats of its files."""
    find_error = ctypes.CDLL(str(_library()))[validator]
    find_error.restype = ctypes.c_char_p
    if error := find_error(os.fsencode(path)):
        raise UserError(one_line(error.decode(errors="replace"), 600))


def _source_revealing_variables() -> dict[str, str]:
    """A wrapper that builds from its cache never shows the kernels' source. Its adapter says how to prevent that."""
    files = sorted(home.adapters().glob("*/capture.toml"))
    return {name: value for path in files for name, value in tomllib.loads(path.read_text())["environment"].items()}


def environment(asked: WatchSettings, *, with_data: bool, injections: Path | None = None) -> dict[str, str]:
    """For a program to be watched, but for the folder of its trace."""
    variables = {name: value for name, value in os.environ.items() if name not in _STEERING}
    # The first layer sits nearest the driver.
    variables["OPENCL_LAYERS"] = ":".join(filter(None, [str(_library()), os.environ.get("OPENCL_LAYERS")]))
    variables |= {"CLCOMPAT_FACTS": "1", "CLCOMPAT_TRACE_LIMIT": str(asked.trace_limit << 20)}
    if asked.profile is not None:
        variables["CLCOMPAT_PROFILE"] = str(_profile(asked.profile))
    if injections:
        _refuse_if_wrong("clcompat_injections_error", injections)
        variables["CLCOMPAT_ORDERS"] = str(injections.absolute())
    if with_data:
        variables = _source_revealing_variables() | variables | {"CLCOMPAT_DATA_LIMIT": str(asked.data_limit << 20)}
    return variables


def simulation(asked: WatchSettings, injections: Path | None = None) -> str | None:
    """The label that a simulated run must carry."""
    parts = [f"the layer posed as the profile {asked.profile}"] if asked.profile else []
    parts += [f"the failures in {injections} were injected"] if injections else []
    return f"Simulated: {' and '.join(parts)}." if parts else None
