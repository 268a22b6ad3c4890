"""The rows of a report that say which machine it comes from."""

import platform

from clcompat import __version__


def system_rows() -> list[tuple[str, str]]:
    try:
        name = platform.freedesktop_os_release()["PRETTY_NAME"]
    except OSError:
        name = platform.system()
    return [
        ("System", f"{name}, {platform.system()} {platform.release()}, {platform.machine()}"),
        ("clcompat", __version__),
    ]
