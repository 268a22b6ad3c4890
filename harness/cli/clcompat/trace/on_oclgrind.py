"""The environment of `check --memory`, in which a program finds Oclgrind and no other driver."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from clcompat.devices.drivers import Driver
from clcompat.trace.diagnosis.oclgrind import MOST_REPORTS
from clcompat.trace.wrapper_signs import first_device_variables
from clcompat_reports.errors import UserError

# The user's own values stand.
_SETTINGS = {
    "OCLGRIND_DATA_RACES": "1",
    "OCLGRIND_UNINITIALIZED": "1",
    "OCLGRIND_MAX_ERRORS": str(MOST_REPORTS),
    "OCLGRIND_GLOBAL_MEM_SIZE": str(1 << 31),
}


def _library() -> Path:
    if command := shutil.which("oclgrind"):
        prefix = Path(os.path.realpath(command)).parents[1]
        for folder in ("lib*", "lib*/oclgrind"):
            if found := sorted(prefix.glob(f"{folder}/liboclgrind-rt-icd.so")):
                return found[0]
    raise UserError("--memory needs Oclgrind; install the package oclgrind, from Debian or conda-forge")


def environment(usual: Mapping[str, str]) -> dict[str, str]:
    vendors = Driver("oclgrind", str(_library())).environment()["OCL_ICD_VENDORS"]
    dropped = {"OCL_ICD_FILENAMES", "CLCOMPAT_ONLY_DEVICE"}
    kept = {name: value for name, value in usual.items() if name not in dropped}
    own = first_device_variables() | {"OCL_ICD_VENDORS": vendors, "CLCOMPAT_FINISH": "1"}
    return _SETTINGS | kept | own
