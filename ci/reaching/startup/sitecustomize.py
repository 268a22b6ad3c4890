"""Python runs this before the adapter. It makes each documented function note its first call."""

import functools
import inspect
import os
import pkgutil
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

LOG = Path(os.environ["CLCOMPAT_REACH_LOG"])


@functools.cache
def note(file: str, name: str) -> None:
    with (LOG / file).open("a") as log:
        log.write(f"{name}\n")


def watched(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def noting(*args: Any, **keywords: Any) -> Any:
        note("called", name)
        return function(*args, **keywords)

    return noting


def replacement(name: str, owner: object, attribute: str) -> object:
    """None for what a class only has from C's slots, such as the constructor of a class of constants."""
    found = inspect.getattr_static(owner, attribute)
    if isinstance(found, types.WrapperDescriptorType):
        return None
    if isinstance(found, property):
        return found.fget and found.getter(watched(name, found.fget))
    if isinstance(found, staticmethod | classmethod):
        return type(found)(watched(name, found.__func__))
    return watched(name, getattr(owner, attribute)) if callable(getattr(owner, attribute)) else None


def watch(names: list[str]) -> None:
    # All are imported and looked up first, so that neither an import nor a subclass counts as another name's call.
    changes = []
    for name in names:
        path, _, attribute = name.rpartition(".")
        try:
            owner = pkgutil.resolve_name(path)
            changes.append((name, owner, attribute, replacement(name, owner, attribute)))
        except (ImportError, AttributeError):  # This build lacks it.
            continue
    for name, owner, attribute, new in changes:
        if new:
            setattr(owner, attribute, new)
            note("watched", name)


watch((LOG / "documented").read_text().split())
