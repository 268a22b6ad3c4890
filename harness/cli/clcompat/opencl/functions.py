"""OpenCL's functions, as spec/opencl/functions.toml describes them."""

import re
from functools import cached_property

import msgspec

from clcompat import home


class Function(msgspec.Struct, dict=True):
    parameters: list[str]
    makes: str = ""
    counts: int = 0

    @cached_property
    def kinds(self) -> dict[str, str]:
        return {name: kind for name, kind, *_ in (re.findall(r"\w+", each) for each in self.parameters)}

    @cached_property
    def counted(self) -> list[str]:
        """The parameters that hold objects with references. Platforms and root devices have none."""
        return [name for name, kind in self.kinds.items() if kind in HANDLES and kind not in ("platform", "device")]

    @cached_property
    def subject(self) -> str:
        """The parameter that it is about: its first, or the one that it retains or releases."""
        return (list(self.kinds) or [""])[-1 if self.counts else 0]

    @cached_property
    def blocking(self) -> str:
        return next((name for name, kind in self.kinds.items() if kind == "blocking"), "")


class _Record(msgspec.Struct):
    handles: dict[str, str]
    subkinds: dict[str, str]
    functions: dict[str, Function]


_RECORD = msgspec.toml.decode((home.spec() / "opencl/functions.toml").read_bytes(), type=_Record)
FUNCTIONS = _RECORD.functions
HANDLES = _RECORD.handles
C_TYPES = HANDLES | {name: HANDLES[kind] for name, kind in _RECORD.subkinds.items()}
