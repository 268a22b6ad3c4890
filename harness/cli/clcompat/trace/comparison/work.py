"""A program's work as a list of launches, each with all that went into it and all that was read of its output.

Queries, the order of set-up and the way in which data travelled leave no mark on this, and so are never compared.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

from clcompat.opencl.calls import Call
from clcompat.opencl.constants import CL
from clcompat.opencl.objects import LAUNCHES, Argument, Kernel, Memory, Object, Objects, handle_in, launch_sizes
from clcompat.trace.comparison.contents import Captured, Contents, Output, Piece, Pieces
from clcompat.trace.records import Process

MOST_COMMANDS = 20_000
# An image's size in bytes is the driver's business; this is more than any.
WHOLE_IMAGE = 1 << 50


@dataclass
class Passed:
    argument: Argument
    before: Pieces = ()
    output: Output = field(default_factory=Output)


@dataclass
class Launch:
    number: int
    kernel: Kernel
    options: str
    device: str
    global_size: list[int]
    local_size: list[int]
    offset: list[int]
    arguments: dict[int, Passed]

    @property
    def name(self) -> str:
        return self.kernel.facts.name

    @property
    def source(self) -> str | None:
        return self.kernel.program.source if self.kernel.program else None


@dataclass
class Work:
    launches: list[Launch] = field(default_factory=list)
    gaps: dict[str, None] = field(default_factory=dict)  # what cannot be compared
    cut_short: bool = False


def _rows(call: Call, side: str) -> Iterator[tuple[int, int]]:
    """The start and size of each run of bytes that a transfer touches in one of its memory objects."""
    args = call.args
    if "region" not in args:
        yield args.get(f"{side}_offset", args.get("offset", 0)), args["size"]
        return
    (x, y, z), (width, height, depth) = args[f"{side}_origin"], args["region"]
    row = args[f"{side}_row_pitch"] or width
    layer = args[f"{side}_slice_pitch"] or row * height
    for k, j in product(range(depth), range(height)):
        yield x + (y + j) * row + (z + k) * layer, width


class _Follower:
    def __init__(self, work: Work, process: Process) -> None:
        self.work = work
        self.process = process
        self.objects = Objects()
        self.contents: dict[Memory, Contents] = defaultdict(Contents)
        self.maps: dict[int, Call] = {}

    def _place(self, handle: int) -> tuple[Contents, int]:
        memory = self.objects.find(handle, Memory)
        return (self.contents[memory.parent or memory], memory.origin) if memory else (Contents(), 0)

    def _captured(self, call: Call) -> Captured:
        span = call.sent or call.received
        if self.process.data(span) is None:
            self.work.gaps["Data past the limit (--data-limit), or never waited for."] = None
        return Captured(self.process, span)

    def _write(self, handle: int, rows: Iterator[tuple[int, int]], source: Captured | Output | bytes) -> None:
        (contents, origin), at = self._place(handle), 0
        for start, size in rows:
            contents.put(origin + start, origin + start + size, (Piece(0, size, source, at),))
            at += size

    def _read(self, handle: int, rows: Iterator[tuple[int, int]], source: Captured) -> None:
        (contents, origin), at = self._place(handle), 0
        for start, size in rows:
            for piece in contents.get(origin + start, origin + start + size):
                if isinstance(piece.source, Output):
                    length = piece.end - piece.start
                    piece.source.read.put(piece.at, piece.at + length, (Piece(0, length, source, at + piece.start),))
            at += size

    def _copy(self, call: Call) -> None:
        (source, from_origin), (target, to_origin) = map(
            self._place, (call.args["src_buffer"], call.args["dst_buffer"])
        )
        for (start, size), (to, _) in zip(_rows(call, "src"), _rows(call, "dst"), strict=True):
            pieces = source.get(from_origin + start, from_origin + start + size)
            target.put(to_origin + to, to_origin + to + size, pieces)

    def _image_command(self, call: Call) -> None:
        args, span = call.args, call.sent or call.received
        if span and not any(args["origin"]):
            move = self._write if call.sent else self._read
            move(args["image"], iter([(0, span[1])]), self._captured(call))
            return
        self.work.gaps["Images, but where they are written or read from their origin."] = None
        if call.name != "clEnqueueReadImage":
            target = args.get("image") or args.get("dst_image") or args["dst_buffer"]
            self._write(target, iter([(0, WHOLE_IMAGE)]), Output())

    def _pass(self, argument: Argument) -> Passed:
        if argument.svm:
            self.work.gaps["The contents of shared virtual memory."] = None
        if not (memory := argument.memory):
            # A sampler's handle differs from run to run.
            is_handle = self.objects.find(handle_in(argument.value), Object)
            return Passed(argument._replace(value=None) if is_handle else argument)
        contents = self.contents[memory.parent or memory]
        return Passed(argument, contents.get(memory.origin, memory.origin + (memory.size or WHOLE_IMAGE)))

    def _launch(self, call: Call, kernel: Kernel) -> None:
        if not (kernel.program and kernel.program.source):
            self.work.gaps["The source of a program that was linked, or made from a binary."] = None
        passed = {index: self._pass(argument) for index, argument in sorted(kernel.arguments.items())}
        for index, each in passed.items():
            memory = each.argument.memory
            if memory and not (memory.flags & CL["CL_MEM_READ_ONLY"] or kernel.parameter(index).const):
                size = memory.size or WHOLE_IMAGE
                contents = self.contents[memory.parent or memory]
                contents.put(memory.origin, memory.origin + size, (Piece(0, size, each.output),))
        device, (global_size, local_size) = self.objects.device_of(call), launch_sizes(call)
        offset = call.args.get("global_work_offset") or []
        options = kernel.program.options if kernel.program else ""
        where = device.name if device else ""
        self.work.launches.append(Launch(call.number, kernel, options, where, global_size, local_size, offset, passed))

    def see(self, call: Call) -> None:
        name, args = call.name, call.args
        if name in LAUNCHES and (kernel := self.objects.find(args["kernel"], Kernel)):
            self._launch(call, kernel)
        elif name.startswith(("clCreateBuffer", "clCreateImage")) and call.sent:
            self._write(call.made[0], iter([(0, call.sent[1])]), self._captured(call))
        elif name.startswith("clEnqueueWriteBuffer"):
            self._write(args["buffer"], _rows(call, "buffer"), self._captured(call))
        elif name == "clEnqueueFillBuffer":
            self._write(args["buffer"], _rows(call, "buffer"), bytes.fromhex(args["pattern"]))
        elif name in ("clEnqueueCopyBuffer", "clEnqueueCopyBufferRect"):
            self._copy(call)
        elif name.startswith("clEnqueue") and "Image" in name:
            self._image_command(call)
        elif call.received:
            self._read(args["buffer"], _rows(call, "buffer"), self._captured(call))
        elif name == "clEnqueueUnmapMemObject" and call.sent and (mapping := self.maps.get(args["mapped_ptr"])):
            self._write(args["memobj"], _rows(mapping, "buffer"), self._captured(call))
        if name == "clEnqueueMapBuffer":
            self.maps[call.pointer] = call


def read_work(processes: list[Process]) -> Work:
    work, commands = Work(), 0
    for process in processes:
        follower = _Follower(work, process)
        for call in process.calls():
            commands += call.name.startswith("clEnqueue")
            if commands > MOST_COMMANDS or process.gaps:
                work.gaps[f"What follows the first {MOST_COMMANDS:,} commands, or the trace's limit."] = None
                work.cut_short = True
                return work
            follower.objects.apply(call)
            if call.succeeded:
                follower.see(call)
    return work
