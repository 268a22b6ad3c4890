"""The message for a name that is not known."""

import difflib
from collections.abc import Iterable

from clcompat_reports.errors import UserError

MOST_NAMES_LISTED = 20


def unknown_name(kind: str, name: str, known: Iterable[str]) -> UserError:
    """An error that suggests the nearest known name, or lists them if they are few."""
    by_lower_case = {each.lower(): each for each in known}
    message = f"unknown {kind} {name!r}"
    if close := difflib.get_close_matches(name.lower(), by_lower_case, n=1):
        return UserError(f"{message}; did you mean {by_lower_case[close[0]]!r}?")
    if 0 < len(by_lower_case) <= MOST_NAMES_LISTED:
        return UserError(f"{message}; choose from {', '.join(by_lower_case.values())}")
    return UserError(message)
