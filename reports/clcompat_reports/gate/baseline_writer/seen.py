"""How much of what a baseline speaks of a run has seen."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import TypeVar

from msgspec.structs import replace

from clcompat_reports.gate.coverage import single_scopes
from clcompat_reports.gate.scopes import Scopes
from clcompat_reports.results.model import Run, case_of
from clcompat_reports.results.policy import Covers, Scope

_Scope = TypeVar("_Scope", bound=Scope)


def is_within_a_filter(glob: str, run: Run) -> bool:
    """Whether the glob is a literal start and a star, and the run's filters take in all that starts so."""
    start = glob.removesuffix("*")
    if start == glob or set("*?[") & set(start):
        return False
    # A scenario leaves out tests of any name. A suite holds whole fixtures.
    filters = (one for part in run.parts if not part.selection.scenarios for one in part.selection.filters)
    return "." in start and any(
        (one.endswith("*") and fnmatchcase(start, one)) or ("/" in start and fnmatchcase(case_of(start), one))
        for one in filters
    )


class Seen:
    def __init__(self, run: Run, scopes: Scopes, covers: list[Covers]) -> None:
        self._run = run
        self._scopes = scopes
        self._covers = covers
        wrappers, devices = self.missing(Scope())
        self.all_wrappers, self.all_devices = not wrappers, not devices

    def missing(self, scope: Scope) -> tuple[list[Scope], list[Scope]]:
        """The wrappers and devices that a scope names, or that the file covers where it names none, not in this run."""
        wrappers, devices = single_scopes(scope)
        for covers in self._covers:
            more_wrappers, more_devices = single_scopes(covers)
            wrappers += [] if scope.names_wrappers else more_wrappers
            devices += [] if scope.names_devices else more_devices
        absent_devices = [one for one in devices if not self._scopes.devices(one)]
        return [one for one in wrappers if not self._scopes.cells(one)], absent_devices

    def all_of(self, glob: str) -> bool:
        """Whether every test that the glob may name is in the run."""
        if self._run.lists_all_tests or is_within_a_filter(glob, self._run):
            return True
        fixed = glob.partition(".")[0] if self._run.lists_whole_suites else glob
        return not set("*?[") & set(fixed) and bool(self._scopes.tests([glob]))

    def unseen_parts(self, scope: _Scope) -> Iterator[_Scope]:
        """What a scope says about wrappers and devices that are not in this run."""

        def names(scopes: list[Scope], key: str) -> list[str]:
            return list(dict.fromkeys(name for one in scopes for name in getattr(one, key)))

        wrappers, devices = self.missing(scope)
        if wrappers and scope.names_wrappers:
            yield replace(scope, wrappers=names(wrappers, "wrappers"), adapters=names(wrappers, "adapters"))
        if devices:
            yield replace(scope, drivers=names(devices, "drivers"), devices=names(devices, "devices"))
