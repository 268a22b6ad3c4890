"""The confirming program of one column: building it, and running one check on one device."""

import time
from dataclasses import dataclass, field

from clcompat import processes
from clcompat.adapter import Adapter, AdapterError
from clcompat.devices.device import Device
from clcompat.wrappers import building
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.errors import UserError

LISTED = 2


@dataclass(frozen=True)
class Ending:
    status: int
    how: str
    output: str


@dataclass
class Program:
    column: Wrapper
    timeout: float
    version: str | None = None
    checks: list[str] = field(default_factory=list)
    defect: str = ""  # Why it cannot be used.

    def prepare(self, device: Device) -> None:
        """Learns the wrapper's version and the program's checks, or else the defect."""
        try:
            building.prepare(self.column)
            with Adapter(self.column.command, device.environment(), self.column.environment, self.timeout) as adapter:
                self.version = str(adapter.greeting.get("version", ""))
            self._built = self.column.companion("findings")
            building.prepare(self._built, what=f"the confirming program for {self.column.name}")
        except AdapterError as error:
            self.defect = f"the adapter {error}"
        except UserError as error:
            self.defect = str(error)
        else:
            listing = self.run(device)
            if listing.status == LISTED:
                # Lines of several words are a usage note, or come from the language's runtime.
                self.checks = [line.strip() for line in listing.output.splitlines() if len(line.split()) == 1]
            else:
                self.defect = f"asked for its checks, the program {listing.how}\n{listing.output}"

    def run(self, device: Device, *check: str) -> Ending:
        with processes.apart(device.environment(), self._built.environment) as environment:
            deadline = time.monotonic() + self.timeout
            # Checks crash on purpose, and a crash may leave files in the working folder.
            command = [*self._built.command, *check]
            status, output = processes.run(command, environment, self.timeout, environment["TMPDIR"])
        late = status < 0 and time.monotonic() >= deadline
        how = f"was stopped after {self.timeout:g} s" if late else processes.describe_exit(status)
        return Ending(status, how, output.strip())
