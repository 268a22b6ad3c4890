"""What every operation is written with: its request, and the one way into PyOpenCL."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyopencl as cl

HOST_ALIGNMENT = 4096


class Unsupported(Exception):
    """PyOpenCL has no way to express these arguments."""


class Failure(Exception):
    """PyOpenCL raised. Any other exception is the fault of the request or of the adapter."""

    def __init__(self, error: Exception) -> None:
        self.report = {"type": type(error).__name__, "message": str(error)}
        if isinstance(error, cl.Error):
            # An error raised with a plain string has neither attribute.
            self.report |= {key: getattr(error, key) for key in ("code", "routine") if hasattr(error, key)}


def call(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Run PyOpenCL's code. The arguments are worked out beforehand, so a mistake in them is not held against it."""
    try:
        return function(*args, **kwargs)
    except Exception as error:
        raise Failure(error) from None


@dataclass
class Session:
    objects: dict[int, Any] = field(default_factory=dict)
    host_memory: dict[int, Any] = field(default_factory=dict)
    # By queue, the events of non-blocking transfers: dropping one would wait for its transfer.
    transfers: dict[int, list[Any]] = field(default_factory=dict)
    callbacks: deque[dict[str, Any]] = field(default_factory=deque)


@dataclass
class Request:
    fields: dict[str, Any]
    session: Session

    def __getitem__(self, key: str) -> Any:
        return self.fields[key]

    def __contains__(self, key: str) -> bool:
        return key in self.fields

    def get(self, key: str) -> Any:
        return self.fields.get(key)

    def handle(self, key: str) -> Any:
        """The object as it was made, which for a typed buffer is an Array."""
        return self.session.objects[self[key]]

    def object(self, key: str) -> Any:
        return self._lookup(self[key])

    def objects(self, key: str) -> list[Any] | None:
        return [self._lookup(number) for number in self[key]] if key in self else None

    def _lookup(self, number: int) -> Any:
        found = self.session.objects[number]
        # By name, since importing pyopencl.array takes long.
        return found.data if type(found).__name__ == "Array" else found

    def array(self, key: str) -> Any:
        """The bytes as a fresh, writable and aligned array."""
        data = np.frombuffer(bytes.fromhex(self[key]), np.uint8)
        room = np.empty(data.size + HOST_ALIGNMENT, np.uint8)
        aligned = room[-room.ctypes.data % HOST_ALIGNMENT :][: data.size]
        aligned[:] = data
        return aligned

    def keep(self, made: Any) -> None:
        self.session.objects[self["id"]] = made

    def keep_event(self, event: Any) -> None:
        if "event" in self:
            self.session.objects[self["event"]] = event
        elif self.get("blocking") is False:
            self.session.transfers.setdefault(self["queue"], []).append(event)

    def enqueue(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
        """Run one of the functions that take the queue first and a wait list by name, and return an event."""
        self.keep_event(call(function, self.object("queue"), *args, wait_for=self.objects("wait"), **kwargs))


Handler = Callable[[Request], Any]


class Operations(dict[str, dict[str, Handler]]):
    """Handlers by operation and form."""

    def add(self, name: str, *forms: str) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.setdefault(name, {}).update(dict.fromkeys(forms or ["default"], handler))
            return handler

        return register
