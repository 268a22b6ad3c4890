"""The source lines at which a compiled adapter entered functions."""

import re
from collections import defaultdict
from pathlib import Path

from clcompat.wrappers import own_checks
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
        places = [line.partition(" ") for line in lines_of(log, "places")]
        self._lines: dict[Path, set[int]] = defaultdict(set)
        for each in [wrapper, own_checks.program(wrapper)] if own_checks.of(wrapper) else [wrapper]:
            program = each.command[0]
            addresses = "\n".join(address for address, _, module in places if module == program)
            found = output_of("addr2line", "-e", program, text=addresses) if addresses else ""
            for file, line in set(re.findall(r"^(/.*):(\d+)", found, re.M)):
                self._lines[Path(file).resolve()].add(int(line))

    def between(self, file: Path, first: int, last: int) -> bool:
        return not self._lines[file.resolve()].isdisjoint(range(first, last + 1))
