"""What a run is judged by: the baseline's entries, and which failures gate."""

import fnmatch
import re
from collections.abc import Callable, Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Text = Annotated[str, Meta(pattern=r"\S")]
Expected = Literal["pass", "fail", "crash", "timeout", "skip"]


class Scope(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Tests on some wrappers and devices. All but `tests` and `devices` hold "NAME" or "NAME VERSION" globs."""

    wrappers: list[Text] = []
    adapters: list[Text] = []
    drivers: list[Text] = []
    devices: list[Text] = []
    tests: Annotated[list[Text], Meta(min_length=1)]

    @property
    def names_wrappers(self) -> bool:
        return bool(self.wrappers or self.adapters)

    @property
    def names_devices(self) -> bool:
        return bool(self.drivers or self.devices)


class Known(Scope, kw_only=True):
    """One cause, and the outcomes that it explains."""

    reason: Text
    outcome: Annotated[list[Expected], Meta(min_length=1)] = field(default_factory=lambda: ["fail"])
    link: str = ""
    blame: Literal["driver"] | None = None  # For a driver's fault on a legal path that the control does not take.

    @property
    def accuses_wrappers(self) -> bool:
        return self.names_wrappers and not self.blame


class Covers(Scope, kw_only=True):
    """Cells that must be in the run, and where a skip needs an entry."""

    unavailable: bool = False


class Policy(Struct, kw_only=True):
    baseline: Literal["shipped", "own", "none"] = "none"
    files: list[str] = []
    gate_drivers: bool = True
    gate_recommended: bool = False
    gate_flaky: bool = False
    covers: list[Covers] = []
    known: list[Known] = []


def glob_matcher(globs: Iterable[str]) -> Callable[[str], object]:
    """A test for any of the globs, whatever the letter case."""
    return re.compile("|".join(fnmatch.translate(glob.strip()) for glob in globs) or "(?!)", re.IGNORECASE).match
