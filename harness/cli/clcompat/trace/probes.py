"""Calls that programs try, to learn what there is. One that fails is a problem only if the program cannot go on."""

from collections.abc import Hashable
from typing import NamedTuple

from clcompat.opencl.calls import Call
from clcompat.trace.remarks import MOST_REMARKS, Examination, Remark


class Probe(NamedTuple):
    needed: bool = True  # later calls depend on its result, so it may be why they fail or crash
    kept: bool = False  # as a note, by --thorough: a test may have failed by it, though its suite went on


def probe_in(call: Call) -> Probe | None:
    name = call.name
    if call.too_new or call.injected or name == "clGetEventProfilingInfo":
        return None
    if name.startswith("clCreateContext"):
        return Probe(kept=True)
    if name.startswith("clGet"):
        return Probe(needed=not name.endswith("Info"))
    # A wrapper whose kernels are attributes asks the driver for its own private ones too.
    return Probe() if (call.args.get("kernel_name") or "").startswith("_") else None


class FailedProbes:
    """Those of one process. Each ends as blamed or as forgiven."""

    def __init__(self, examination: Examination) -> None:
        self.pending: dict[str, tuple[Probe, Remark]] = {}  # the last of each function
        self._examination = examination
        self._kept: dict[Hashable, Remark] = {}

    def add(self, function: str, probe: Probe, remark: Remark) -> None:
        if function in self.pending:
            self._forgive(function)
        self.pending[function] = probe, remark

    def blame(self, *, only_needed: bool = True) -> None:
        """The program could not go on."""
        blamed = [function for function, (probe, _) in self.pending.items() if probe.needed or not only_needed]
        self._examination.remarks += [self.pending.pop(function)[1] for function in blamed]

    def forgive(self) -> None:
        """The program went on."""
        for function in list(self.pending):
            self._forgive(function)

    def _forgive(self, function: str) -> None:
        probe, remark = self.pending.pop(function)
        self._examination.failed_probes[function] += 1
        key = (remark.title, *remark.site_numbers)
        if earlier := self._kept.get(key):
            earlier.times += 1
        elif probe.kept and self._examination.thorough and len(self._examination.remarks) < MOST_REMARKS:
            remark.serious, self._kept[key] = False, remark
            self._examination.remarks.append(remark)
