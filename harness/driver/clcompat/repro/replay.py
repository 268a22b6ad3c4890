"""Carries out a list of steps through an adapter, under the layer, and records what each does."""

import json
import os
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from clcompat import home, processes
from clcompat.adapter import Adapter, AdapterError
from clcompat.devices.device import Device
from clcompat.repro.steps import EXIT, RESTART, WRITE_FILE, Json, Step
from clcompat.trace.records import Call, read_processes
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


def cache_variables(scratch: Path) -> dict[str, str]:
    """As in a run: drivers keep their compiled kernels, for speed, and wrappers start with nothing."""
    drivers = {"POCL_CACHE_DIR": "pocl", "MESA_SHADER_CACHE_DIR": "mesa", "CUDA_CACHE_PATH": "nvidia"}
    return {name: str(home.cache() / folder) for name, folder in drivers.items()} | {"XDG_CACHE_HOME": str(scratch)}


def replay(wrapper: Wrapper, setting: Setting, steps: list[Step], *, release_all: bool = False) -> list[Step]:
    """The steps with their new replies and calls, then one for the exit. It ends early if the adapter is lost."""
    lives: list[list[Step]] = [[]]
    for step in steps:
        if step.op == RESTART:
            lives.append([])
        lives[-1].append(step)
    done: list[Step] = []
    with tempfile.TemporaryDirectory(prefix="clcompat-", ignore_cleanup_errors=True) as scratch:
        for life in lives:
            done += _Replay(wrapper, setting, Path(scratch)).run(life, release_all)
            if done[-1].reply is None:
                break
    return done


def in_plain_forms(step: Step, offered: dict[str, list[str]]) -> Json:
    """The request for an adapter that may lack its form."""
    if step.form in offered.get(step.op, []):
        return step.request
    request = step.request | {"form": "default"}
    if step.form == "in_groups" and "local" in step:
        request["global"] = [groups * size for groups, size in zip(step["global"], step["local"], strict=False)]
    return request


class _Replay:
    """One life of the adapter."""

    def __init__(self, wrapper: Wrapper, setting: Setting, scratch: Path) -> None:
        self._work = scratch / "work"
        self._work.mkdir(exist_ok=True)
        self._trace = Path(tempfile.mkdtemp(dir=scratch))
        self._orders = self._trace / "orders"
        self._armed: tuple[Json, ...] = ()
        self._generation = 0
        self._calls_seen = 0
        self._arm(())

        layer = {
            "OPENCL_LAYERS": str(home.built("libclcompat-layer.so")),
            "CLCOMPAT_TRACE": str(self._trace),
            "CLCOMPAT_TRACE_LIMIT": "0",
            "CLCOMPAT_ORDERS": str(self._orders),
        }
        if setting.profile:
            layer["CLCOMPAT_PROFILE"] = str(home.built(f"profiles/{setting.profile}.json"))
        environment = processes.extended(setting.device.environment() | setting.variables, wrapper.environment)
        caches = (f"{name}={value}" for name, value in cache_variables(scratch / "cache").items())
        command = ["env", "-C", str(self._work), *caches, *wrapper.command]
        self._adapter = Adapter(command, processes.extended(environment, layer), setting.timeout)

    def run(self, steps: list[Step], release_all: bool) -> list[Step]:
        done: list[Step] = []
        with self._adapter:
            for step in steps:
                done.append(self._carry_out(step))
                if done[-1].reply is None:
                    return done
            for number in reversed(_alive(done) if release_all else []):
                done.append(self._carry_out(Step(AFTER_THE_TEST, {"op": "release", "object": number})))
                if done[-1].reply is None:
                    return done
            self._arm(())
            reply = {"value": None} if self._adapter.finish() == 0 else None
            return [*done, Step(AFTER_THE_TEST + 1, {"op": EXIT}, reply=reply, calls=self._new_calls())]

    def _carry_out(self, step: Step) -> Step:
        if step.op == WRITE_FILE:
            path = self._work / step["path"]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(step["text"], encoding="utf-8")
        if step.op in (WRITE_FILE, RESTART):
            return step
        if step.injections or self._armed:
            self._arm(step.injections)
        try:
            reply = self._adapter.request(in_plain_forms(step, self._adapter.greeting["operations"]))
        except AdapterError:
            reply = None
        return replace(step, reply=reply, calls=self._new_calls())

    def _arm(self, injections: tuple[Json, ...]) -> None:
        """The layer reads its orders again when the number in the file beside them changes."""
        self._armed = injections
        self._generation += 1
        self._orders.write_text(json.dumps({"format": 1, "inject": injections}))
        # The layer has this file mapped, so it must never be truncated.
        descriptor = os.open(f"{self._orders}.generation", os.O_WRONLY | os.O_CREAT, 0o600)
        with os.fdopen(descriptor, "wb") as file:
            file.write(self._generation.to_bytes(8, "little"))

    def _new_calls(self) -> tuple[Call, ...]:
        calls = [call for process in read_processes(self._trace) for call in process.calls()]
        new, self._calls_seen = calls[self._calls_seen :], len(calls)
        return tuple(new)


def _alive(steps: list[Step]) -> list[int]:
    made = [each for step in steps if step.succeeded for each in step.makes if each != step.get("host")]
    mappings = {step["id"] for step in steps if step.op in ("map_buffer", "svm_map")}
    released = {step["object"] for step in steps if step.op == "release" or step.form == "move"}
    return [each for each in made if each not in released | mappings]
