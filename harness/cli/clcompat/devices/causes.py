"""The likely cause when a driver shows no platform or no device. Loaders skip such drivers in silence."""

import sys
from collections.abc import Mapping

from clcompat import processes
from clcompat.devices.drivers import Driver

# Run in a process of its own, since loading a driver may crash.
LOAD_LIBRARY = """
import ctypes, sys
try:
    library = ctypes.CDLL(sys.argv[1])
except OSError as error:
    sys.exit(f"its library does not load: {error}")
if not hasattr(library, "clGetExtensionFunctionAddress"):
    sys.exit(f"{sys.argv[1]} is not an OpenCL driver: it lacks clGetExtensionFunctionAddress")
"""


def no_platform(driver: Driver, environment: Mapping[str, str], timeout: float) -> str:
    command = [sys.executable, "-I", "-S", "-c", LOAD_LIBRARY, driver.library]
    with processes.apart(environment, {}) as private:
        failure = processes.complaint("the process that loaded it", command, private, timeout)
    return failure or f"{driver.library} loads, but shows no platform; {_hint(driver)}"


def no_device(driver: Driver, platform: str) -> str:
    return f"the platform {platform!r} has no device; {_hint(driver)}"


def _hint(driver: Driver) -> str:
    known = driver.family.without_device if driver.family else ""
    return known or "its hardware may be absent, or it may need an environment variable"
