"""The source lines at which a compiled adapter entered functions."""

import re
from collections import defaultdict
from pathlib import Path

from clcompat.wrappers.wrapper import Wrapper
from reaching.meter import Meter, lines_of, output_of


class NativeMeter(Meter):
    def start(self, wrapper: Wrapper, log: Path) -> dict[str, str]:
        library = log / "first_calls.so"
        output_of("cc", "-O2", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("first_calls.c"))
        # LD_PRELOAD cannot hold a path with a space.
        return {"LD_LIBRARY_PATH": str(log), "LD_PRELOAD": library.name, "CLCOMPAT_REACH_LOG": str(log / "places")}


class Entered:
    def __init__(self, wrapper: Wrapper, log: Path) -> None:
        program = wrapper.command[0]
        places = (line.partition(" ") for line in lines_of(log, "places"))
        addresses = "\n".join(address for address, _, module in places if module == program)
        self._lines: dict[Path, set[int]] = defaultdict(set)
        for file, line in re.findall(r"^(/.*):(\d+)", output_of("addr2line", "-e", program, text=addresses), re.M):
            self._lines[Path(file).resolve()].add(int(line))

    def between(self, file: Path, first: int, last: int) -> bool:
        return not self._lines[file.resolve()].isdisjoint(range(first, last + 1))
