"""Goes once through a program's calls, and collects what there is to say about them."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from clcompat.opencl.calls import Call, DeviceFacts
from clcompat.opencl.constants import status_name
from clcompat.opencl.objects import LAUNCHES, Objects
from clcompat.trace.diagnosis.calls import bad_object, explain_failure, explain_leniency, released_object
from clcompat.trace.diagnosis.endings import explain_leaks, explain_sudden_end, leaks_grow
from clcompat.trace.diagnosis.explanation import Explanation
from clcompat.trace.records import Process
from clcompat.trace.replay.slicing import Slice, Slicer
from clcompat.trace.watching import Run
from clcompat_reports.text import count

MOST_REMARKS = 30


@dataclass
class Remark:
    title: str
    explanation: Explanation
    call: Call | None = None
    process: Process | None = None
    serious: bool = True
    device: DeviceFacts | None = None
    times: int = 1
    replay: Slice | None = None


@dataclass
class Examination:
    run: Run
    remarks: list[Remark] = field(default_factory=list)
    calls: int = 0
    launches: Counter[DeviceFacts | None] = field(default_factory=Counter)
    reads: int = 0
    devices: dict[DeviceFacts, None] = field(default_factory=dict)
    failed_probes: Counter[str] = field(default_factory=Counter)  # by function
    injected: bool = False  # some call was
    too_new: bool = False
    wrong_references: bool = False  # an object was leaked, or used after its last release
    data_limit_reached: bool = False
    unlisted: int = 0  # remarks past MOST_REMARKS
    limits: list[str] = field(default_factory=list)  # what could not be examined
    whole: Slice | None = None  # the replay of a run with no remark to cut it down to

    @property
    def problems(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.serious]


def _is_probe(call: Call) -> bool:
    """Programs try these to learn what there is, and expect some to fail."""
    tried = call.name.startswith(("clGet", "clCreateContext")) and call.name != "clGetEventProfilingInfo"
    return tried and not (call.too_new or call.injected)


class _Examiner:
    """Examines one process."""

    def __init__(
        self, examination: Examination, process: Process, slicer: Slicer | None, strict_references: bool
    ) -> None:
        self.strict_references = strict_references
        self.examination = examination
        self.process = process
        self.slicer = slicer
        self.objects = Objects()
        self.found: dict[Hashable, Remark] = {}
        self.last: Call | None = None
        # By function: the last probe that failed, unless the program has gone on since.
        self.failed_probes: dict[str, Remark] = {}
        self.cramped_queries: dict[tuple[str, int], Remark] = {}  # until they are repeated with more room
        self.running_launch: Call | None = None

    def go_through_calls(self) -> None:
        gaps = highest = 0
        for call in self.process.calls():
            if gaps != self.process.gaps:
                gaps, self.slicer, self.running_launch = self.process.gaps, None, None
                self.objects.forget()
            highest = max(highest, call.number)
            # Of several threads' calls that never returned, the last begun is the likeliest to be at fault.
            self.last = call
            self.examination.injected |= call.injected
            if call.sent or call.received:
                self.examination.data_limit_reached |= any(span and not span[0] for span in (call.sent, call.received))
            if self.strict_references and (explanation := released_object(call, self.objects)):
                self.examination.wrong_references = True
                if call.succeeded:
                    self._add(f"{call.name} was given a released object", explanation, call)
            if call.failed:
                self._see_failure(call)
            elif call.end:
                self._see_success(call)
            elif call.name in LAUNCHES:
                self.running_launch = call
            if self.slicer:
                self.slicer.see(call, self.objects)
            self.objects.apply(call)
        self.examination.calls += highest
        self.examination.devices |= dict.fromkeys(self.objects.devices.values())

    def _see_failure(self, call: Call) -> None:
        title = f"{call.name} failed with {status_name(call.status)} ({call.status})"
        if call.name == "clSVMAlloc":
            title = "clSVMAlloc returned NULL"
        if call.too_new:
            self.examination.too_new = True
            title = f"{call.name} is newer than the OpenCL in use"
        explanation = explain_failure(call, self.objects)
        if call.facts.answer_size:
            self.cramped_queries[call.name, call.args["param_name"]] = self._remark(title, explanation, call)
        elif _is_probe(call) and not bad_object(call, self.objects):
            self.examination.failed_probes[call.name] += 1
            self.failed_probes[call.name] = self._remark(title, explanation, call)
        else:
            self._blame_probes([name for name in self.failed_probes if not name.endswith("Info")])
            self._add(title, explanation, call)

    def _blame_probes(self, names: list[str]) -> None:
        """The program could not go on after these, so they were more than probes."""
        self.examination.failed_probes -= Counter(names)
        self.examination.remarks += [self.failed_probes.pop(name) for name in names]

    def _see_success(self, call: Call) -> None:
        if explanation := explain_leniency(call, self.objects):
            self._add(f"{call.name} breaks a rule that other drivers enforce", explanation, call)
        if self.failed_probes and not call.name.startswith(("clGet", "clRelease", "clFinish")):
            self.failed_probes.clear()
        if self.cramped_queries and call.args.get("param_value"):
            self.cramped_queries.pop((call.name, call.args["param_name"]), None)
        if call.name in LAUNCHES:
            self.running_launch = call
            self.examination.launches[self.objects.device_of(call)] += 1
        elif self.running_launch and call.name != "clSetKernelArg" and call.waits:
            self.running_launch = None
        self.examination.reads += call.name.startswith(("clEnqueueRead", "clEnqueueMap"))

    def _remark(self, title: str, explanation: Explanation, call: Call) -> Remark:
        replay = self.slicer.up_to(call) if self.slicer else None
        return Remark(title, explanation, call, self.process, device=self.objects.device_of(call), replay=replay)

    def _add(self, title: str, explanation: Explanation, call: Call) -> None:
        # Sizes differ from one turn of a loop to the next, while the mistake stays the same.
        key = "knock-on" if explanation.knock_on else (title, re.sub(r"\b\d+", "", explanation.cause), explanation.log)
        if key in self.found:
            self.found[key].times += 1
        elif len(self.examination.remarks) < MOST_REMARKS:
            self.found[key] = self._remark(title, explanation, call)
            self.examination.remarks.append(self.found[key])
        else:
            self.examination.unlisted += 1

    def judge_ending(self) -> None:
        run, process, last = self.examination.run, self.process, self.last
        if last is None:
            return
        self.examination.remarks += self.cramped_queries.values()
        if process.header.pid in run.still_running:
            self.examination.limits.append(
                f"Process {process.header.pid} is still running; its later calls are unseen."
            )
        elif process.stopped:
            self.examination.limits.append("The disk had no room for the whole trace, so the later calls are unseen.")
        elif run.busy and not process.exited:
            cause = f"It was still making OpenCL calls, the last of them {last.name}, so no single call hung."
            explanation = Explanation(cause, "Give it more time, or look for a loop without end in the program.")
            self.examination.remarks.append(Remark(f"The program {run.ending}", explanation, None, process))
        elif self._ended_suddenly(last):
            self._blame_probes([name for name in self.failed_probes if not name.endswith("Info")])
            verb = f"was stopped {run.stopped}" if run.stopped else "crashed"
            where = f"after its last call, {last.name}" if last.returned else f"inside {last.name}"
            explanation = explain_sudden_end(last, self.running_launch, self.objects, hung=bool(run.stopped))
            remark = self._remark(f"The program {verb} {where}", explanation, last)
            remark.replay = self.slicer.up_to_the_end(last) if self.slicer else None
            self.examination.remarks.append(remark)
        elif not run.went_well:
            self._blame_probes([] if self.found else list(self.failed_probes))
        elif process.exited and not process.gaps and (leaks := explain_leaks(self.objects)):
            title = f"{count(len(self.objects.live()), 'object')} never released"
            title = f"Over {title}" if self.objects.overflowed else title
            serious = self.strict_references or leaks_grow(self.objects)
            self.examination.remarks.append(Remark(title, leaks, None, process, serious))
            self.examination.wrong_references = True
        if process.gaps:
            self.examination.limits.append(
                "The trace reached its limit (--trace-limit). The first calls, the last ones and those around the "
                "first failures were kept; leaks are not judged, and later failures are explained in less detail."
            )

    def _ended_suddenly(self, last: Call) -> bool:
        run = self.examination.run
        if self.process.exited:
            # A driver may call exit() itself. After a success, an open call is only a thread that was left behind.
            return not last.returned and not run.went_well
        # Without a sign of exit, a worker process may just have used _exit().
        return not last.returned or bool(run.stopped) or not 0 <= run.status <= 128


def examine(run: Run, *, for_replay: bool = False, strict_references: bool = False) -> Examination:
    """`strict_references` also looks for released objects in calls that succeed.

    That is not the default, since an extension can make an object at a freed address without the layer seeing it.
    """
    examination = Examination(run)
    for process in run.processes:
        examiner = _Examiner(examination, process, Slicer(process) if for_replay else None, strict_references)
        examiner.go_through_calls()
        examiner.judge_ending()
        if examiner.slicer and not (examination.whole and examination.whole.roots):
            examination.whole = examiner.slicer.whole()
    examination.limits = list(dict.fromkeys(examination.limits))
    return examination
