"""The rows of a report that say which machine it comes from."""

import platform

from clcompat import __version__


def system_name() -> str:
    try:
        return platform.freedesktop_os_release()["PRETTY_NAME"]
    except OSError:
        return platform.system()


def system_rows() -> list[tuple[str, str]]:
    return [
        ("System", f"{system_name()}, {platform.system()} {platform.release()}, {platform.machine()}"),
        ("clcompat", __version__),
    ]
