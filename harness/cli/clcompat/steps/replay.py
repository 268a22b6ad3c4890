"""Carries out a list of steps through an adapter, under the layer, and records what each does."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from clcompat import processes
from clcompat.adapter import Adapter, AdapterError
from clcompat.devices.device import Device
from clcompat.steps.step import EXIT, RESTART, WRITE_FILE, Json, Step
from clcompat.wrappers.wrapper import Wrapper

# Above the number of any step of a test.
AFTER_THE_TEST = 1 << 30


@dataclass(frozen=True)
class Setting:
    """Where steps run."""

    device: Device
    profile: str | None
    # The driver is to show the device twice.
    twinned: bool
    timeout: float

    @property
    def variables(self) -> dict[str, str]:
        return self.device.twin_variables() if self.twinned else {}


def replay(wrapper: Wrapper, setting: Setting, steps: list[Step], *, release_all: bool = False) -> list[Step]:
    """The steps with their new replies and calls, then one for the exit. It ends early if the adapter is lost."""
    done: list[Step] = []
    environment = setting.device.environment() | setting.variables
    with processes.scratch() as work:
        command = ["env", f"--chdir={work}", *wrapper.command]
        with Adapter(command, environment, wrapper.environment, setting.timeout, setting.profile) as adapter:
            releases = (Step(AFTER_THE_TEST, {"op": "release", "object": each}) for each in _alive(done))
            for step in itertools.chain(
                steps, releases if release_all else [], [Step(AFTER_THE_TEST + 1, {"op": EXIT})]
            ):
                done.append(_carry_out(step, adapter, Path(work)))
                if done[-1].reply is None:
                    break
    return done


def in_plain_forms(step: Step, offered: dict[str, list[str]]) -> Json:
    """The request for an adapter that may lack its form."""
    form = step.form if step.form in offered.get(step.op, []) else "default"
    request = step.request | {"form": form}
    if step.form == "in_groups" != form and "local" in step:
        request["global"] = [groups * size for groups, size in zip(step["global"], step["local"], strict=False)]
    return request


def _carry_out(step: Step, adapter: Adapter, work: Path) -> Step:
    if step.op == WRITE_FILE:
        (work / step["path"]).parent.mkdir(parents=True, exist_ok=True)
        (work / step["path"]).write_text(step["text"], encoding="utf-8")
        return step
    asked: Json = {"inject": step.injections}
    if step.op in (RESTART, EXIT):
        asked |= {EXIT: True, step.op: True}
    else:
        asked["request"] = in_plain_forms(step, adapter.greeting["operations"])
    try:
        return step.answered({"reply": {"value": None}} | adapter.tell(asked, f"in {step.op}"))
    except AdapterError:
        return step.answered(adapter.seen)


def _alive(done: list[Step]) -> Iterator[int]:
    """The last made comes first."""
    made = [each for step in done if step.succeeded for each in step.makes if each != step.get("host")]
    mappings = {step["id"] for step in done if step.op in ("map_buffer", "svm_map")}
    yield from [each for each in reversed(made) if each not in mappings | {step.ends for step in done}]
