"""Plants faults in a copy of a header-only wrapper.

One copy holds all of a wrapper's faults, so that its adapter is built once. SEEDED is true while the fault is chosen.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from clcompat_reports.errors import UserError

INSTALLED = Path("/usr/include")
FILES = {"clhpp": ["CL/opencl.hpp"], "boost-compute": ["boost/compute.hpp", "boost/compute/**/*.hpp"]}


@dataclass(frozen=True)
class Edit:
    name: str
    suite: str
    says: str
    file: str
    old: str  # Replaced wherever it occurs. A space stands for any white space.
    new: str
    device: str = "pocl"


def write_copy(wrapper, edits, folder):
    """Fills an include folder with the edited wrapper. An unchanged copy is left alone, or it would be built anew."""
    files = [path for pattern in FILES[wrapper] for path in INSTALLED.glob(pattern)]
    texts = {str(path.relative_to(INSTALLED)): path.read_bytes() for path in files}
    for edit in edits:
        texts[edit.file] = _edited(texts.get(edit.file, b""), edit)
    for name in {edit.file for edit in edits}:
        texts[name] = b"#include <cstdlib>\n#include <string>\n" + texts[name]
    for name, text in texts.items():
        if not (path := folder / name).exists() or path.read_bytes() != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text)


def _edited(text, edit):
    kept = re.split(rb"\s+".join(map(re.escape, edit.old.encode().split())), text)
    if len(kept) == 1:
        raise UserError(f"{edit.name}: {INSTALLED / edit.file} has no {edit.old!r}")
    chosen = f'(std::string(std::getenv("SEEDED_FAULT")) == "{edit.name}")'
    return edit.new.replace("SEEDED", chosen).encode().join(kept)
