"""A Python package's API is the functions, methods and constructors in the index of its Sphinx manual."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports import files
from reaching.meter import Meter, Overload, lines_of

HEADER_LINES = 4
SUFFIXES = {"py:function": "", "py:method": "", "py:property": "", "py:class": ".__init__"}


class PythonMeter(Meter, tag="Python", kw_only=True):
    inventory: str  # The manual's objects.inv
    package: str

    def start(self, wrapper: Wrapper, log: Path) -> dict[str, str]:
        with files.explained(Path(self.inventory), "read"):
            packed = Path(self.inventory).read_bytes().split(b"\n", HEADER_LINES)[-1]
        entries = (line.split() for line in zlib.decompress(packed).decode().splitlines())
        names = {name + SUFFIXES[role] for name, role, *_ in entries if role in SUFFIXES and self._is_public(name)}
        (log / "documented").write_text("\n".join(sorted(names)))
        return {"PYTHONPATH": str(Path(__file__).with_name("startup")), "CLCOMPAT_REACH_LOG": str(log)}

    def overloads(self, wrapper: Wrapper, log: Path) -> Iterator[Overload]:
        called = lines_of(log, "called")
        for name in lines_of(log, "watched"):
            yield Overload(name.removeprefix(f"{self.package}."), "", name in called)

    def _is_public(self, name: str) -> bool:
        package, *parts = name.split(".")
        return package == self.package and all(part.endswith("__") or not part.startswith("_") for part in parts)
