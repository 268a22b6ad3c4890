"""One device, and how to make a process see it."""

from dataclasses import dataclass
from typing import Any

from clcompat.devices.drivers import Driver


@dataclass(frozen=True)
class Loader:
    path: str
    name: str
    version: str
    takes_layers: bool


@dataclass(frozen=True)
class Device:
    id: str
    driver: Driver
    loader: Loader
    platform: str
    name: str
    # Its place among the devices of its platform that have the same name.
    index: int
    # The answers to info queries, by the query's name.
    info: dict[str, Any]

    def environment(self) -> dict[str, str]:
        return self.driver.environment()

    def twin_variables(self) -> dict[str, str]:
        """What makes the driver show this device twice, for the cases that need two."""
        if self.driver.twin_variables:
            return self.driver.twin_variables
        # PoCL's CPU device is called "pthread" up to version 3, and "cpu" since.
        kind = self.name.partition("-")[0]
        is_pocl = self.driver.family is not None and self.driver.family.name == "pocl"
        if is_pocl and kind in ("pthread", "cpu") and "POCL_DEVICES" not in self.environment():
            return {"POCL_DEVICES": f"{kind} {kind}"}
        return {}
