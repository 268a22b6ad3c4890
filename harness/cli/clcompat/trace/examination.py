"""Goes once through a program's calls, and collects what there is to say about them."""

import gc
import math
from collections import Counter, deque
from collections.abc import Iterable

from clcompat.opencl import compiler
from clcompat.opencl.calls import Call
from clcompat.opencl.constants import status_name
from clcompat.opencl.functions import FUNCTIONS
from clcompat.opencl.objects import LAUNCHES, Kernel, Queue
from clcompat.trace.diagnosis import data_flow, oclgrind
from clcompat.trace.diagnosis.calls import LENIENT, bad_object, explain_failure, explain_leniency, released_object
from clcompat.trace.ending import judge_ending
from clcompat.trace.notebook import Notebook
from clcompat.trace.probes import probe_in
from clcompat.trace.records import Process
from clcompat.trace.remarks import Examination
from clcompat.trace.replay.slicing import Slicer
from clcompat.trace.watching import Run
from clcompat_reports.text import some

_COMMANDS = {name for name in FUNCTIONS if name.startswith("clEnqueue")}
_READS = {name for name in _COMMANDS if name.startswith(("clEnqueueRead", "clEnqueueMap"))}
_FLOWING = _COMMANDS | data_flow.OTHER_CALLS
_LOOK_UPS = {name for name in FUNCTIONS if name.startswith("clGetExtensionFunctionAddress")}
_NOTABLE = _FLOWING | _LOOK_UPS | {name for name, each in FUNCTIONS.items() if each.makes == "queue"}
# Functions of extensions that make objects or give commands, unseen.
_UNSEEN_WORK = ("clCreate", "clImport", "clEnqueue", "clCommand")
_NO_BREAKPOINTS = (
    "Whether the destination of a non-blocking read is used too early. That needs a hardware breakpoint, which this "
    "machine refuses (see kernel.perf_event_paranoid)."
)


class _Examiner(Notebook):
    def __init__(
        self, examination: Examination, process: Process, slicer: Slicer | None, strict_references: bool
    ) -> None:
        super().__init__(examination, process, slicer, strict_references)
        self.launched: Counter[Queue | None] = Counter()
        self.launches: deque[tuple[Call, Kernel]] = deque(maxlen=1000)  # since Oclgrind could last have spoken

    def go_through_calls(self) -> None:
        """Most calls must get through here on a few tests: there may be millions."""
        gaps = highest = 0
        process, objects, call = self.process, self.objects, None
        for call in process.calls():
            name = call.name
            if gaps != process.gaps:
                gaps, self.slicer, self.running_launch = process.gaps, None, None
                objects.forget()
                self.flow.is_following = False
            if call.number > highest:
                highest = call.number
            if call.site:
                self.last_site = call.site
            if call.used or call.injected or call.sent or call.received or call.unwatched:
                self._see_marks(call)
            if objects.released and objects.may_be_given_released(call):
                self._see_released(call)
            failed = call.status or (name == "clSVMAlloc" and call.failed)
            if failed:
                self._see_failure(call)
            elif call.end:
                if name in LENIENT and (explanation := explain_leniency(call, objects)):
                    self.add(f"{name} breaks a rule that other drivers enforce", explanation, call)
                if self.probes.pending or self.cramped_queries:
                    self._see_recovery(call)
            if self.slicer:
                self.slicer.see(call, objects)
            objects.apply(call)
            if name in _NOTABLE and not failed:
                self._see_work(call)
            if call.said:
                self._see_oclgrind(call)
        # Of several threads' calls that never returned, the last begun is the likeliest to be at fault.
        self.last = call
        self.examination.calls += highest
        self.examination.devices |= dict.fromkeys(objects.devices.values())
        for queue, launches in self.launched.items():
            self.examination.launches[queue.device if queue else None] += launches

    def _see_marks(self, call: Call) -> None:
        examination = self.examination
        examination.injected |= call.injected
        examination.data_limit_reached |= any(span and not span[0] for span in (call.sent, call.received))
        if call.used and self.flow.is_following:
            self.add_hazards(self.flow.loans.used(call.used, call))
        if call.unwatched and _NO_BREAKPOINTS not in examination.limits:
            examination.limits.append(_NO_BREAKPOINTS)

    def _see_released(self, call: Call) -> None:
        # An extension can make an object at a freed address without the layer seeing it.
        if (self.flow.sees_all or self.strict_references) and (explanation := released_object(call, self.objects)):
            self.examination.wrong_references = True
            if call.succeeded:
                self.add(f"{call.name} was given a released object", explanation, call)

    def _see_failure(self, call: Call) -> None:
        if (lack := call.beyond_host) and not call.name.endswith("Info"):
            self.examination.beyond_host = True
            self.examination.limits.append(
                f"{call.name} failed, but the real device cannot imitate the profile. {lack}"
            )
            return
        title = f"{call.name} failed with {status_name(call.status)} ({call.status})"
        if call.name == "clSVMAlloc":
            title = "clSVMAlloc returned NULL"
        if call.too_new:
            self.examination.too_new = True
            title = f"{call.name} is newer than the OpenCL in use"
        explanation = explain_failure(call, self.objects)
        if explanation.knock_on and self.examination.beyond_host:
            return
        if call.facts.answer_size:
            self.cramped_queries[call.name, call.args["param_name"]] = self.remark(title, explanation, call)
        elif (probe := probe_in(call)) and not bad_object(call, self.objects):
            self.probes.add(call.name, probe, self.remark(title, explanation, call))
        else:
            self.probes.blame()
            self.add(title, explanation, call)

    def _see_recovery(self, call: Call) -> None:
        if self.probes.pending and not call.name.startswith(("clGet", "clRelease", "clFinish")):
            self.probes.forgive()
        if self.cramped_queries and call.args.get("param_value"):
            self.cramped_queries.pop((call.name, call.args["param_name"]), None)

    def _see_work(self, call: Call) -> None:
        examination, name = self.examination, call.name
        if name in LAUNCHES:
            self.running_launch = call
            queue = self.objects.find(call.args["command_queue"], Queue)
            self.launched[queue] += 1
            simulated = queue and queue.device and queue.device.real_platform == "Oclgrind"
            if simulated and (kernel := self.objects.find(call.args["kernel"], Kernel)):
                self.launches.append((call, kernel))
        elif not call.end:
            return
        elif call.waits:
            self.running_launch = None
            if not call.said:
                self.launches.clear()
        if name in _FLOWING:
            examination.reads += name in _READS
            if self.flow.is_following:
                self.add_hazards(self.flow.see(call))
        elif name in _LOOK_UPS:
            wanted = call.args["func_name"] or ""
            self.flow.sees_all &= not (call.pointer and wanted.startswith(_UNSEEN_WORK) and wanted not in FUNCTIONS)
        elif device := self.objects.devices.get(call.args["device"]):
            examination.queued_on[device.name] = None

    def _see_oclgrind(self, call: Call) -> None:
        text = self.process.said(call)
        launches = list(self.launches)[-1:] if call.name in LAUNCHES else list(self.launches)
        self.add_hazards(oclgrind.hazards(text, launches, call))
        self.launches.clear()
        if oclgrind.SILENCED in text:
            self.examination.limits.append(
                "Oclgrind reached its limit of reports, so later faults in kernels are unseen."
            )


def _unread_kernels(kernels: dict[str, Kernel]) -> Iterable[str]:
    reasons: dict[str, list[str]] = {}
    for name, kernel in kernels.items():
        reason = "clang reads their source otherwise than the driver"
        if not (kernel.program and kernel.program.source):
            reason = "they were linked, or came as binaries"
        elif not compiler.clang():
            reason = "clang is not installed"
        elif compiler.allowance.spent:
            reason = "there were too many kernels to read in the time allowed"
        reasons.setdefault(reason, []).append(f"`{name}`")
    return (f"The indices and data of {some(names, 4)}, since {reason}." for reason, names in reasons.items())


def examine(
    run: Run, *, for_replay: bool = False, strict_references: bool = False, thorough: bool = False
) -> Examination:
    """`strict_references` makes any leak a problem."""
    examination, unread = Examination(run, thorough), dict[str, Kernel]()
    gc.set_threshold(100_000)  # Calls come by the million, and hold no cycles.
    compiler.allowance.renew(math.inf if thorough else min(max(run.seconds / 20, 2), 60))
    for process in run.processes:
        examiner = _Examiner(examination, process, Slicer(process) if for_replay else None, strict_references)
        examiner.go_through_calls()
        judge_ending(examiner)
        unread |= examiner.flow.unread
        if examiner.slicer and not (examination.whole and examination.whole.roots):
            examination.whole = examiner.slicer.whole()
    examination.limits = [*dict.fromkeys(examination.limits), *_unread_kernels(unread)]
    return examination
