"""Other ICD loaders on this machine, for when the usual one ignores layers."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path

from clcompat import home
from clcompat.devices.drivers import make_cache_folder
from clcompat.wrappers.wrapper import digest

SONAME = "libOpenCL.so.1"


def others(usual: Path | None) -> list[Path]:
    ldconfig = shutil.which("ldconfig", path=f"{os.defpath}:/sbin:/usr/sbin")
    listing = subprocess.run([ldconfig, "-p"], capture_output=True, check=False).stdout if ldconfig else b""
    lines = os.fsdecode(listing).splitlines()
    found = (Path(line.partition(" => ")[2]).resolve() for line in lines if line.split()[:1] == [SONAME])
    return [loader for loader in dict.fromkeys(found) if loader != usual]


def variables_for(loader: Path) -> dict[str, str]:
    """Makes programs use `loader`, without exposing the other libraries in its folder."""
    folder = home.cache() / "loaders" / digest(str(loader))
    make_cache_folder(folder)
    for name in (SONAME, "libOpenCL.so"):
        with contextlib.suppress(FileExistsError):
            (folder / name).symlink_to(loader)
    return {"LD_LIBRARY_PATH": str(folder)}
