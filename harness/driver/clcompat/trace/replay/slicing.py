"""Works out which earlier calls each call needs, so that a replay can leave out the rest."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

from clcompat.trace import names
from clcompat.trace.objects import LAUNCHES, MOST_OBJECTS, Kernel, Objects, handle_in
from clcompat.trace.opencl_c import Parameter
from clcompat.trace.records import Call, Process

# Past this many commands their effects on memory are no longer followed.
MOST_COMMANDS = 20_000
MEMORY_PARAMETERS = ("buffer", "src_buffer", "dst_buffer", "image", "src_image", "dst_image", "memobj", "pipe")
OBJECT_PARAMETERS = ("context", "command_queue", "program", "kernel", "source_kernel", "sampler", *MEMORY_PARAMETERS)
OBJECT_LISTS = ("input_programs", "input_headers", "mem_objects")
EVENT_LISTS = ("event_list", "event_wait_list")
# Failures that the work done so far may have caused, and not just the call's own arguments.
_AFTER_EFFECTS = ("CL_OUT_OF", "CL_MEM_OBJECT_ALLOCATION", "CL_EXEC_STATUS", "CL_SUCCESS", "-")


@dataclass(eq=False)
class Step:
    call: Call
    makers: dict[int, "Step"] = field(default_factory=dict)  # of the handles that it uses
    needs: list["Step"] = field(default_factory=list)  # to be a valid call
    after: list["Step"] = field(default_factory=list)  # for its memory to hold the same data
    parameter: Parameter | None = None  # that a clSetKernelArg sets

    # What has become of the object that the step made.
    settings: dict[object, "Step"] = field(default_factory=dict)  # a kernel's arguments, a program's build
    last_write: "Step | None" = None
    references: int = 1
    release: "Step | None" = None

    @property
    def storage(self) -> "Step":
        """The maker of the memory that this one's object is part of."""
        args = self.call.args
        parent = args.get("buffer") or (args.get("image_desc") or {}).get("buffer")
        return self.makers[parent].storage if parent in self.makers else self

    @property
    def is_user_event(self) -> bool:
        return self.call.name == "clCreateUserEvent"


@dataclass
class Slice:
    process: Process
    roots: list[Step]
    target: Step | None = None  # the call that went wrong
    with_data: bool = True
    cut_short: bool = False

    def steps(self) -> list[Step]:
        found: set[Step] = set()
        waiting = list(self.roots)
        while waiting:
            step = waiting.pop()
            if step not in found:
                found.add(step)
                waiting += [*step.makers.values(), *step.needs, *(step.after if self.with_data else ())]
        return sorted(found, key=lambda step: step.call.number)


def _handles(call: Call) -> Iterator[int]:
    for name, value in call.args.items():
        if name in OBJECT_PARAMETERS or (name == "event" and not call.name.startswith("clEnqueue")):
            yield value
        elif name in OBJECT_LISTS and value:
            yield from value
        elif name == "image_desc" and value:
            yield value["buffer"]


def _waited_for(call: Call) -> list[int]:
    return [event for name in EVENT_LISTS for event in call.args.get(name) or []]


class Slicer:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._makers: dict[int, Step] = {}
        self._maps: dict[int, Step] = {}
        self._commands = 0
        self._reads: list[Step] = []
        self._last_launch: Step | None = None
        self._unfinished: deque[Step] = deque(maxlen=MOST_COMMANDS)
        self._objects = Objects()

    def see(self, call: Call, objects: Objects) -> None:
        self._objects = objects
        if not call.succeeded or call.name.startswith(("clGet", "clFlush")):
            return
        step = self._step(call)
        subject = step.makers.get(next(_handles(call), 0))
        if call.name.startswith(("clRetain", "clRelease")) and subject:
            subject.references += 1 if call.name.startswith("clRetain") else -1
            subject.release = None if subject.references else step
        elif subject and call.name.startswith(("clSet", "clBuild", "clCompile")) and "Callback" not in call.name:
            subject.settings[call.args.get("arg_index", call.name)] = step
        elif call.name.startswith("clEnqueue"):
            self._see_command(step)
        if call.waits:
            self._unfinished.clear()
        for position, handle in enumerate(call.made):
            self._remember(handle, step, position)

    def up_to(self, call: Call) -> Slice:
        """What is needed to make this call go wrong again."""
        target = self._step(call)
        target.makers |= {event: self._makers[event] for event in _waited_for(call) if event in self._makers}
        used = [*target.makers.values(), *(maker for need in target.needs for maker in need.makers.values())]
        target.needs += [maker.release for maker in used if maker.release and not _may_be_borrowed(maker)]
        with_data = not call.refused and names.status_name(call.status).startswith(_AFTER_EFFECTS)
        running = list(self._unfinished) if with_data and (call.waits or not call.returned) else []
        return Slice(self._process, [*running, target], target, with_data, with_data and self._cut_short)

    def up_to_the_end(self, last: Call) -> Slice:
        """What is needed to crash or hang again."""
        if not last.returned:
            return self.up_to(last)
        roots = list(self._unfinished) or [step for step in [self._last_launch] if step]
        return Slice(self._process, roots, cut_short=self._cut_short)

    def whole(self) -> Slice:
        """Every result that the program read, and what that needs."""
        roots = self._reads or [step for step in [self._last_launch] if step]
        return Slice(self._process, roots, cut_short=self._cut_short)

    @property
    def _cut_short(self) -> bool:
        return self._commands >= MOST_COMMANDS

    def _step(self, call: Call) -> Step:
        step = Step(call, {handle: self._makers[handle] for handle in _handles(call) if handle in self._makers})
        if not call.name.startswith(("clSet", "clRetain", "clRelease", "clBuild", "clCompile")):
            step.needs = [setting for maker in step.makers.values() for setting in maker.settings.values()]
        # Commands are replayed one after the other, so only events that the host controls need be waited for.
        for event in _waited_for(call):
            if (maker := self._makers.get(event)) and maker.is_user_event and not maker.settings:
                step.makers[event] = maker
        if call.name == "clSetKernelArg":
            self._link_argument(step)
        if mapping := self._maps.get(call.args.get("mapped_ptr", 0)):
            step.makers[mapping.call.pointer] = mapping
        if call.name.startswith("clEnqueue") and not self._cut_short:
            step.after = [write for memory, _ in _memory_of(step) if (write := memory.storage.last_write)]
        return step

    def _link_argument(self, step: Step) -> None:
        args = step.call.args
        handle = handle_in(bytes.fromhex(args["arg_value"] or ""))
        if handle in self._makers:
            step.makers[handle] = self._makers[handle]
        if kernel := self._objects.find(args["kernel"], Kernel):
            step.parameter = kernel.parameter(args["arg_index"])

    def _see_command(self, step: Step) -> None:
        call = step.call
        if call.name in LAUNCHES:
            self._last_launch = step
        self._unfinished.append(step)
        if call.pointer:
            self._maps[call.pointer] = step
        if self._cut_short:
            return
        self._commands += 1
        for memory, written in _memory_of(step):
            if written:
                memory.storage.last_write = step
            if call.name == "clEnqueueWriteBuffer" and call.args["size"] == memory.storage.call.args.get("size"):
                step.after = []
        if call.received:
            self._reads.append(step)

    def _remember(self, handle: int, step: Step, position: int) -> None:
        call = step.call
        if call.name == "clCreateKernelsInProgram":
            args = {"program": call.args["program"], "kernel_name": call.facts.kernels[position].name}
            alone = msgspec.structs.replace(call, name="clCreateKernel", args=args, made=(handle,))
            step = Step(alone, step.makers, step.needs)
        elif call.name == "clCloneKernel" and (original := step.makers.get(call.args["source_kernel"])):
            step.settings = dict(original.settings)
        self._makers.pop(handle, None)
        if len(self._makers) < (MOST_COMMANDS if call.name.startswith("clEnqueue") else MOST_OBJECTS):
            self._makers[handle] = step


def _may_be_borrowed(maker: Step) -> bool:
    return any(kind in maker.call.name for kind in ("Context", "Queue", "Program"))


def _memory_of(step: Step) -> Iterator[tuple[Step, bool]]:
    """The makers of the memory that a command uses, and whether it may write there."""
    call = step.call
    for name in MEMORY_PARAMETERS:
        if maker := step.makers.get(call.args.get(name, 0)):
            yield maker, not (name.startswith("src_") or call.name.startswith("clEnqueueRead"))
    for setting in step.needs if call.name in LAUNCHES else ():
        for maker in setting.makers.values():
            if "flags" in maker.call.args:
                yield maker, not (setting.parameter and setting.parameter.const and setting.parameter.pointer)
