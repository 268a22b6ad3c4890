"""Counts public names, of which each may have several overloads."""

from collections.abc import Callable, Iterable

from clcompat_reports.errors import UserError
from reaching.meter import Overload


class Tally:
    def __init__(self, overloads: Iterable[Overload], counts: Callable[[str], bool]) -> None:
        self._all = sorted({one for one in overloads if counts(one.name)})
        self.names = {one.name for one in self._all}
        self.called = {one.name for one in self._all if one.called}
        if not self.called:
            raise UserError(f"no call was seen to any of {len(self.names)} public names, so the measurement failed")

    def share(self) -> str:
        called, names = len(self.called), len(self.names)
        return f"{called} of {names} public names are called ({called / names:.0%})"

    def listing(self) -> str:
        lines = ["Never called:", *(f"  {name}" for name in sorted(self.names - self.called))]
        if others := [f"  {one.name}  {one.detail}" for one in self._all if one.name in self.called and not one.called]:
            lines += ["Called, but not this overload:", *others]
        return "\n".join(lines) + "\n"
