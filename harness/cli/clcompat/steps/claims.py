"""What a reproducer expects of one step. The fault shows when the claim is broken."""

from dataclasses import dataclass
from typing import Any, Literal

from clcompat.opencl.constants import status_name
from clcompat.opencl.objects import imbalances
from clcompat.steps.data import elements
from clcompat.steps.step import Step, by_number
from clcompat_reports.text import one_line, some


@dataclass(frozen=True)
class Claim:
    step: int

    @property
    def expected(self) -> str:
        raise NotImplementedError

    @property
    def observed_steps(self) -> list[int]:
        return [self.step]

    def is_broken(self, steps: list[Step]) -> bool:
        raise NotImplementedError

    def got(self, steps: list[Step]) -> str:
        return outcome_of(self.focus(steps))

    def focus(self, steps: list[Step]) -> Step:
        return by_number(steps)[self.step]


def outcome_of(step: Step) -> str:
    if step.reply is None:
        return "a crash or a hang"
    if not (failure := step.failure):
        return "success"
    code = "no OpenCL code" if failure.get("code") is None else status_name(failure["code"])
    if failure["type"] == "status" and not failure.get("message"):
        return code
    return f"{code}, in {failure['type']}: {one_line(failure.get('message', ''), 400)}"


@dataclass(frozen=True)
class Succeeds(Claim):
    @property
    def expected(self) -> str:
        return "success"

    def is_broken(self, steps: list[Step]) -> bool:
        return bool(self.focus(steps).failure)


@dataclass(frozen=True)
class Fails(Claim):
    codes: tuple[int, ...]  # Empty for any failure.

    @property
    def expected(self) -> str:
        return " or ".join(map(status_name, self.codes)) or "a failure"

    def is_broken(self, steps: list[Step]) -> bool:
        step = self.focus(steps)
        return step.succeeded or bool(self.codes and step.failure and step.failure.get("code") not in self.codes)


@dataclass(frozen=True)
class Mentions(Claim):
    """If the step fails, the failure holds one of these texts."""

    texts: tuple[str, ...]
    # The text is part of the build log, which C can ask for too.
    in_log: bool = False

    @property
    def expected(self) -> str:
        return f"a failure that mentions '{self.texts[0]}'"

    def is_broken(self, steps: list[Step]) -> bool:
        step = self.focus(steps)
        return bool(step.failure) and not any(text in step.failure_text for text in self.texts)


@dataclass(frozen=True)
class RaisesNoWarning(Claim):
    @property
    def expected(self) -> str:
        return "no warning"

    def is_broken(self, steps: list[Step]) -> bool:
        return bool(self.focus(steps).warnings)

    def got(self, steps: list[Step]) -> str:
        return "the warning: " + one_line(" ".join(self.focus(steps).warnings), 400)


@dataclass(frozen=True)
class Compares(Claim):
    """The failure has the class of an earlier one, or a message of its own."""

    earlier: int
    part: Literal["type", "message"]

    @property
    def expected(self) -> str:
        return "one class for one code" if self.part == "type" else "two messages for two codes"

    @property
    def observed_steps(self) -> list[int]:
        return [self.earlier, self.step]

    def is_broken(self, steps: list[Step]) -> bool:
        first, second = (by_number(steps)[number].failure for number in self.observed_steps)
        return bool(first and second) and (first[self.part] == second[self.part]) == (self.part == "message")

    def got(self, steps: list[Step]) -> str:
        return "; then ".join(outcome_of(by_number(steps)[number]) for number in self.observed_steps)


@dataclass(frozen=True)
class Gives(Claim):
    """The step's value, or one element of it, is `value`. Where only the wrong one is known, it is anything else."""

    value: int | str
    element: int | None = None
    is_wrong: bool = False
    reason: str = ""
    # The value is a text, of which this is to be a part.
    is_part: bool = False

    @property
    def place(self) -> str:
        return "" if self.element is None else f" in element {self.element}"

    @property
    def expected(self) -> str:
        reason = f" ({self.reason})" if self.reason else ""
        relation = "anything but " if self.is_wrong else "a text that holds " if self.is_part else ""
        return f"{relation}{one_line(str(self.value))}{self.place}{reason}"

    def _found(self, steps: list[Step]) -> Any:
        step = self.focus(steps)
        found = comparable(step) if step.succeeded else step.failure.get("value")
        if self.element is None or found is None:
            return found
        return found[self.element] if self.element < len(found) else None

    def is_broken(self, steps: list[Step]) -> bool:
        if (found := self._found(steps)) is None:
            return False
        return self.value not in found if self.is_part else (found == self.value) == self.is_wrong

    def got(self, steps: list[Step]) -> str:
        return f"{one_line(str(self._found(steps)))}{self.place}"


def comparable(step: Step) -> Any:
    """The value as a program sees it: a number, a text, or a list of numbers. None for an address, which varies."""
    value = step.value
    if step.get("type") in ("handle", "handles", "pointer") or step.op == "host_timer":
        return None
    if isinstance(value, str):
        return value if step.op == "get_info" else elements(bytes.fromhex(value)).values
    if isinstance(value, list):
        return value if all(isinstance(each, int) for each in value) else None
    return int(value) if isinstance(value, int) else None


@dataclass(frozen=True)
class Returns(Claim):
    hangs: bool = False

    @property
    def expected(self) -> str:
        return "success or an error, not a " + ("hang" if self.hangs else "crash")

    def is_broken(self, steps: list[Step]) -> bool:
        return any(step.reply is None for step in steps if step.number >= self.step)

    def got(self, steps: list[Step]) -> str:
        inside = [call.name for step in steps for call in step.calls if not call.returned]
        return ("a hang" if self.hangs else "a crash") + (f" in {inside[-1]}" if inside else " outside the driver")


@dataclass(frozen=True)
class OfCalls(Claim):
    """No program can see this for itself, so `clcompat check` gives the verdict."""

    @property
    def fail_on(self) -> str:
        raise NotImplementedError

    def faults(self, steps: list[Step]) -> list[str]:
        raise NotImplementedError

    def is_broken(self, steps: list[Step]) -> bool:
        return bool(self.faults(steps))

    def got(self, steps: list[Step]) -> str:
        return some(list(dict.fromkeys(self.faults(steps))))


@dataclass(frozen=True)
class MakesNoNewerCall(OfCalls):
    @property
    def expected(self) -> str:
        return "no call that is newer than the device"

    @property
    def fail_on(self) -> str:
        return "newer-call"

    def faults(self, steps: list[Step]) -> list[str]:
        calls = self.focus(steps).calls
        return [f"a call of {call.name}, which needs OpenCL {call.too_new}" for call in calls if call.too_new]


@dataclass(frozen=True)
class Balances(OfCalls):
    @property
    def expected(self) -> str:
        return "one release for each reference"

    @property
    def fail_on(self) -> str:
        return "references"

    def faults(self, steps: list[Step]) -> list[str]:
        return imbalances(call for step in steps for call in step.calls)
