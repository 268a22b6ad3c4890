"""Faults that are edits to a copy of a header-only wrapper.

One copy holds all of a wrapper's faults, so that its adapter is built once. SEEDED is true while the fault is chosen.
"""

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
    old: str
    new: str


EDITS = {
    "clhpp": [
        Edit(
            "blank_extra_log_entry",
            "error_mapping",
            "Puts a blank entry before the log of a build for one device",
            "CL/opencl.hpp",
            "BuildLogType buildLog(0);",
            "BuildLogType buildLog(SEEDED ? 1 : 0);",
        ),
        Edit(
            "terminating_nul_kept",
            "info_queries",
            "Keeps the terminating NUL in a string",
            "CL/opencl.hpp",
            "param->assign(begin(value), prev(end(value)));",
            "param->assign(begin(value), prev(end(value), SEEDED ? 0 : 1));",
        ),
    ],
    "boost-compute": [
        Edit(
            "call_chosen_by_platform",
            "version_gating",
            "Chooses the 1.2 fill by the platform's version, where the device is older",
            "boost/compute/algorithm/fill.hpp",
            "queue.check_device_version(1, 2)",
            "(SEEDED ? queue.get_device().platform().check_version(1, 2) : queue.check_device_version(1, 2))",
        ),
        Edit(
            "empty_platform_breaks_enumeration",
            "error_mapping",
            "Fails to list any device when one platform has none",
            "boost/compute/platform.hpp",
            "if(ret == CL_DEVICE_NOT_FOUND){",
            "if(ret == CL_DEVICE_NOT_FOUND && !SEEDED){",
        ),
        Edit(
            "wait_list_emptied_by_copy",
            "events",
            "Copies a wait list without its events",
            "boost/compute/utility/wait_list.hpp",
            ": m_events(other.m_events)",
            ": m_events(SEEDED ? std::vector<event>() : other.m_events)",
        ),
        Edit(
            "memory_cache_ignores_options",
            "programs",
            "Leaves the options out of the key of its program cache",
            "boost/compute/utility/program_cache.hpp",
            "std::make_pair(key, options)",
            "std::make_pair(key, SEEDED ? std::string() : options)",
        ),
    ],
}


def write_copy(wrapper, folder):
    """Fills an include folder with the edited wrapper. An unchanged copy is left alone, or it would be built anew."""
    files = [path for pattern in FILES[wrapper] for path in INSTALLED.glob(pattern)]
    texts = {str(path.relative_to(INSTALLED)): path.read_bytes() for path in files}
    for edit in EDITS[wrapper]:
        if edit.old.encode() not in texts.get(edit.file, b""):
            raise UserError(f"{edit.name}: {INSTALLED / edit.file} has no {edit.old!r}")
        chosen = f'(std::string(std::getenv("SEEDED_FAULT")) == "{edit.name}")'
        edited = texts[edit.file].replace(edit.old.encode(), edit.new.replace("SEEDED", chosen).encode())
        texts[edit.file] = b"#include <cstdlib>\n#include <string>\n" + edited
    for name, text in texts.items():
        if not (path := folder / name).exists() or path.read_bytes() != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text)
