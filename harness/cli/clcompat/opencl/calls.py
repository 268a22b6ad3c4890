"""One observed OpenCL call, with what the layer learnt beside it."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from clcompat.opencl.functions import FUNCTIONS, Function
from clcompat_reports.text import shorten

_MEASURES = ("size", "sizes", "region", "properties")

# Where captured bytes lie in the data file: offset and size. Offset 0 means that the limit had been reached.
Span = tuple[int, int]


class DeviceFacts(msgspec.Struct, frozen=True):
    handle: int
    name: str
    version: str
    language: str
    driver: str
    platform: str
    platform_version: str
    group_size: int
    item_sizes: tuple[int, ...]
    local_memory: int
    allocation: int
    alignment: int  # bytes
    image_2d: tuple[int, ...] = ()  # the largest
    image_3d: tuple[int, ...] = ()
    loader: str = ""
    vendor: str = ""
    real_platform: str = ""  # whatever a profile poses as
    real_driver: str = ""
    real_vendor: str = ""
    real_type: int = 0
    extensions: str = ""
    address_bits: int = 64
    shortfalls: tuple[str, ...] = ()  # what the profile has and the real device lacks


class KernelFacts(msgspec.Struct):
    name: str
    arguments: int
    parameters: list[str]  # as declared, if the driver tells
    group_sizes: dict[int, int] = {}  # by device
    required_size: tuple[int, ...] = ()


class Facts(msgspec.Struct, frozen=True):
    devices: tuple[DeviceFacts, ...] = ()
    kernels: tuple[KernelFacts, ...] = ()
    logs: tuple[str, ...] = ()
    local_memory: int = 0
    answer_size: int = 0  # of a query that was given less room
    folder: str = ""  # where a program's source was handed over


class Call(msgspec.Struct, gc=False):
    """One OpenCL call. The trace holds it as two records of this shape: its beginning, and its `end`."""

    number: int = msgspec.field(default=0, name="call")
    name: str = ""
    args: dict[str, Any] = {}
    too_new: str | None = None
    sent: Span | None = None
    end: int = 0
    status: int = 0
    made: tuple[int, ...] = ()
    pointer: int = 0
    received: Span | None = None
    injected: bool = False
    refused: bool = False
    facts: Facts = Facts()
    beyond_host: str = ""  # what the real device lacks, which may have made the call fail
    answer: str = ""
    site: int = 0
    sample: str = ""  # the first bytes sent
    used: tuple[int, ...] = ()  # non-blocking calls whose host memory the program used before this one
    unwatched: bool = False  # its host memory could not be watched
    said: Span | None = None  # by Oclgrind
    # These three are records of their own.
    exit: bool = False
    stopped: bool = False
    unseen: str = ""  # a second loader

    @property
    def returned(self) -> bool:
        return self.end != 0

    @property
    def succeeded(self) -> bool:
        return self.end != 0 and self.status == 0

    @property
    def failed(self) -> bool:
        return self.status != 0 or (self.name == "clSVMAlloc" and self.end != 0 and not self.made)

    @property
    def waits(self) -> bool:
        """Whether it returns only after commands have run."""
        return self.name in ("clFinish", "clWaitForEvents") or bool(self.args.get(FUNCTIONS[self.name].blocking))

    @property
    def function(self) -> Function:
        return FUNCTIONS[self.name]

    @property
    def subject(self) -> Any:
        return self.args.get(self.function.subject)

    def handles(self) -> Iterator[tuple[str, int]]:
        """The counted objects that it is given, each with its parameter."""
        for name in self.function.counted:
            given = self.args[name]
            yield from ((name, handle) for handle in ([given] if isinstance(given, int) else given or []))
        if buffer := (self.args.get("image_desc") or {}).get("buffer"):
            yield "image_desc", buffer


def shape(sizes: Iterable[int], between: str = " x ") -> str:
    return between.join(map(str, sizes))


def _show(kind: str, value: object) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, list):
        return shorten(f"[{', '.join(_show(kind, item) for item in value)}]", 100)
    if isinstance(value, int):
        return hex(value) if kind == "query" or (value > 0xFFFF and kind not in _MEASURES) else str(value)
    return shorten(json.dumps(value), 100)


def describe(call: Call) -> str:
    shown = (f"{name}={_show(call.function.kinds[name], value)}" for name, value in call.args.items())
    return f"{call.name}({', '.join(shown)})"
