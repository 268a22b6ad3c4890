"""What a check is written with: the device, and comparisons that note a difference and go on."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyopencl as cl


class Lacking(Exception):
    """This version of PyOpenCL, or this device, has no such thing. The test is skipped."""

    def __init__(self, reason: str, lack: str = "wrapper") -> None:
        super().__init__(reason)
        self.lack = lack


@dataclass
class Report:
    compared: int = 0
    observations: list[dict[str, Any]] = field(default_factory=list)


report = Report()
place = {"platform": 0, "device": 0}


def device() -> Any:
    return cl.get_platforms()[place["platform"]].get_devices()[place["device"]]


@functools.cache
def context() -> Any:
    """Shared by all checks, since PyOpenCL keeps its kernels by context."""
    return cl.Context([device()])


@functools.cache
def queue() -> Any:
    return cl.CommandQueue(context())


def offered(owner: Any, name: str) -> Any:
    """For a name that only some versions have."""
    if not hasattr(owner, name):
        raise Lacking(f"this version has no {name}")
    return getattr(owner, name)


def expect(subject: str, got: object, expected: object) -> None:
    """For anything but an array's elements. The texts of both must be the same on every machine."""
    _note(got == expected, False, subject, str(expected), str(got))


def expect_that(subject: str, holds: object, expected: str, detail: object = "") -> None:
    """For values that differ between machines. `detail` is only shown."""
    _note(bool(holds), False, subject, expected, "something that is not", str(detail))


def expect_refusal(
    subject: str, errors: type[Exception] | tuple[type[Exception], ...], action: Callable[[], Any]
) -> None:
    try:
        action()
    except errors:
        _note(True, False, subject, "", "")
    else:
        _note(False, False, subject, "an exception", "none")


def expect_array(subject: str, got: Any, expected: Any, tolerance: float = 0) -> None:
    """The same type, shape and elements. `tolerance` is relative, and absolute below 1. A NaN equals a NaN."""
    got, expected = (np.asarray(each.get() if hasattr(each, "get") else each) for each in (got, expected))
    expect(f"the type of {subject}", got.dtype, expected.dtype)
    expect(f"the shape of {subject}", got.shape, expected.shape)
    if got.shape == expected.shape:
        expect_elements(subject, got, expected, tolerance)


def expect_elements(subject: str, got: Any, expected: Any, tolerance: float = 0) -> None:
    """The same elements in C order, whatever their type."""
    got, expected = (np.ravel(each.get() if hasattr(each, "get") else each) for each in (got, expected))
    if got.size != expected.size:
        _note(False, True, subject, f"{expected.size} elements", f"{got.size} elements")
        return
    inexact = expected.dtype.kind in "fc"
    right = np.isclose(got, expected, tolerance, tolerance, equal_nan=True) if inexact else got == expected
    if not (wrong := np.flatnonzero(~np.asarray(right))).size:
        _note(True, True, subject, "", "")
        return
    first = wrong[0]
    share = f"with {wrong.size} of {got.size} elements wrong"
    _note(False, True, subject, f"{_shown(expected[first])} at element {first}", f"{_shown(got[first])}, {share}")


def expect_sent(call: str, argument: str, value: int) -> None:
    """Of the calls of this name in the whole check, the last has this argument. clcompat's layer sees to that."""
    report.compared += 1
    report.observations.append({"call": call, "argument": argument, "value": int(value)})


def expect_calls(call: str, count: int) -> None:
    """During this check, the driver gets exactly so many."""
    report.compared += 1
    report.observations.append({"call": call, "count": count})


def _shown(element: Any) -> str:
    """Few digits, since the last ones differ between devices."""
    return f"{element.item():.4g}" if element.dtype.kind in "fc" else str(element)


def _note(holds: bool, data: bool, subject: str, expected: str, got: str, detail: str = "") -> None:
    report.compared += 1
    if not holds:
        report.observations.append(
            {"data": data, "subject": subject, "expected": expected, "got": got, "detail": detail}
        )
