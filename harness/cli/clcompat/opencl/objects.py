"""The OpenCL objects of one process, as its calls have left them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from clcompat.opencl.calls import Call, DeviceFacts, KernelFacts
from clcompat.opencl.commands import Command, Line
from clcompat.opencl.compiler import Compiled, compiled_kernel
from clcompat.opencl.constants import CL
from clcompat.opencl.functions import FUNCTIONS
from clcompat.opencl.opencl_c import Parameter, parse_declaration

# Beyond this many live objects, new ones are only counted.
MOST_OBJECTS = 100_000
# These live on in the objects made from them, and may be borrowed from those.
BORROWED = ("context", "program", "queue")
LAUNCHES = ("clEnqueueNDRangeKernel", "clEnqueueTask")
_CHANGING = {"clSetKernelArg", "clSetKernelArgSVMPointer", "clSetKernelArgMemPointerINTEL", "clEnqueueSVMFree"}
_CHANGING |= {"clBuildProgram", "clCompileProgram", "clSetUserEventStatus", "clSetEventCallback", "clGetDeviceInfo"}
_IMAGE_DIMENSIONS = {CL[f"CL_MEM_OBJECT_IMAGE{name}"]: int(name[0]) for name in ("1D", "1D_BUFFER", "2D", "3D")}


@dataclass(eq=False, kw_only=True, slots=True, weakref_slot=True)
class Object:
    kind: str = ""
    maker: str = ""  # the function
    made_at: int = 0  # the call's number
    made_site: int = 0
    made_with_error: bool = False  # some drivers return an object even then
    references: int = 1
    released_at: int = 0
    released_site: int = 0
    outlives_release: bool = False  # a callback is given it, or an object made from it holds it
    context: "Context | None" = None


@dataclass(eq=False)
class Context(Object):
    devices: tuple[DeviceFacts, ...]


@dataclass(eq=False)
class Queue(Object):
    device: DeviceFacts | None
    properties: int
    line: Line


@dataclass(eq=False, slots=True)
class Event(Object):
    queue: Queue | None = None
    command: Command | None = None


@dataclass(eq=False)
class Memory(Object):
    size: int  # 0 for an image
    flags: int
    parent: "Memory | None" = None
    origin: int = 0
    extent: tuple[int, ...] = ()  # of an image, in pixels

    @property
    def storage(self) -> "Memory":
        return self.parent or self


@dataclass(eq=False)
class Program(Object):
    source: str | None
    folder: str = ""
    has_lengths: bool = False
    options: str = ""
    built: bool = False


@dataclass(eq=False)
class UserEvent(Event):
    is_set: bool = False


class Argument(NamedTuple):
    size: int
    value: bytes | None  # None for local memory, a null pointer, or SVM
    memory: Memory | None = None
    svm: bool = False


@dataclass(eq=False)
class Kernel(Object):
    facts: KernelFacts
    program: Program | None
    arguments: dict[int, Argument] = field(default_factory=dict)
    # The last that broke no rule: of each argument, and of a launch under None.
    sound_sizes: dict[int | None, object] = field(default_factory=dict)

    @property
    def compiled(self) -> Compiled | None:
        program, facts = self.program, self.facts
        if not (program and program.source and self.context and self.context.devices):
            return None
        device, told = self.context.devices[0], tuple(facts.parameters)
        found = compiled_kernel(program.source, program.options, program.folder, device, facts.name, told)
        return found if found and len(found.parameters) == facts.arguments else None

    @cached_property
    def _parameters(self) -> list[Parameter]:
        told = [parse_declaration(text) for text in self.facts.parameters]
        compiled = None if told and all(parameter.size for parameter in told) else self.compiled
        return compiled.parameters if compiled else told

    def parameter(self, index: int) -> Parameter:
        """With an empty name and type where neither the driver nor clang tells."""
        return self._parameters[index] if index < len(self._parameters) else Parameter()

    @property
    def from_binary(self) -> bool:
        return bool(self.program and self.program.maker == "clCreateProgramWithBinary")

    def label(self, index: int) -> str:
        parameter = self.parameter(index)
        return f"argument {index} (`{parameter}`)" if parameter.name else f"argument {index}"


T = TypeVar("T", bound=Object)


def handle_in(value: bytes | None) -> int:
    """The handle that a kernel argument would be, if it is one."""
    return int.from_bytes(value, "little") if value and len(value) == 8 else 0


def launch_sizes(call: Call) -> tuple[list[int], list[int]]:
    """Global and local size, each empty where none was given."""
    if call.name == "clEnqueueTask":
        return [1], [1]
    return call.args["global_work_size"] or [], call.args["local_work_size"] or []


def image_extent(creation: Call) -> tuple[int, ...]:
    """Width, height and depth, as far as the image has them. Empty for a buffer, and for an array of images."""
    sizes = creation.args.get("image_desc") or creation.args
    extent = tuple(sizes[key] for key in ("image_width", "image_height", "image_depth") if key in sizes)
    return extent[: _IMAGE_DIMENSIONS.get(sizes["image_type"], 0)] if "image_type" in sizes else extent


def _queue_properties(given: int | list[int] | None) -> int:
    if isinstance(given, list):
        return dict(zip(given[::2], given[1::2], strict=False)).get(CL["CL_QUEUE_PROPERTIES"], 0)
    return given or 0


def _context_of(owner: Object | None) -> Context | None:
    return owner if owner is None or isinstance(owner, Context) else owner.context


class Objects:
    def __init__(self) -> None:
        self.devices: dict[int, DeviceFacts] = {}
        self.device_queries: dict[tuple[int, int], Call] = {}  # the last, by query and the room for its answer
        # Released objects stay until their handle is used again, so that a late use can be named.
        self._by_handle: dict[int, Object] = {}
        self._live = 0
        self.overflowed = False
        self.released: set[int] = set()  # their handles

    def find(self, handle: object, kind: type[T]) -> T | None:
        found = self._by_handle.get(handle) if type(handle) is int else None
        return found if isinstance(found, kind) else None

    def device_of(self, call: Call) -> DeviceFacts | None:
        owner = self.find(call.subject, Object)
        if isinstance(owner, Queue):
            return owner.device
        context = _context_of(owner)
        return next(iter(call.facts.devices or (context.devices if context else ())), None)

    def may_be_given_released(self, call: Call) -> bool:
        """A quick first test, since every call is put to it."""
        args, released = call.args, self.released
        for name in FUNCTIONS[call.name].counted:
            given = args[name]
            if given in released if type(given) is int else not released.isdisjoint(given or ()):
                return True
        if call.name in LAUNCHES and (kernel := self.find(args["kernel"], Kernel)):
            for each in kernel.arguments.values():
                if each.memory and each.memory.released_at:
                    return True
        return "image_desc" in args

    def live(self) -> list[Object]:
        return [each for each in self._by_handle.values() if each.references > 0]

    def owed(self) -> list[Object]:
        """What the program has yet to release. Of the calls that fail, only a link may leave it an object."""
        return [each for each in self.live() if not each.made_with_error or each.maker == "clLinkProgram"]

    def owed_by_maker(self) -> Counter[tuple[str, str]]:
        return Counter((each.kind, each.maker) for each in self.owed())

    def forget(self) -> None:
        """After a gap in the trace any handle may mean something else."""
        self._by_handle.clear()
        self.released.clear()
        self._live = 0

    def apply(self, call: Call) -> None:
        if call.made:
            for position, handle in enumerate(call.made):
                self._add(handle, self._new(call, position), call)
        function = FUNCTIONS[call.name]
        succeeded = call.end and not call.status
        if function.counts:
            # A program that is made to fail in releasing has still done its part.
            if succeeded or (call.injected and function.counts < 0):
                self._count(call.args[function.subject], function.counts, call)
        elif succeeded and call.name in _CHANGING:
            self._change(call)

    def _change(self, call: Call) -> None:
        name, args = call.name, call.args
        if kernel := self.find(args.get("kernel"), Kernel):
            if name == "clSetKernelArg":
                size, given = args["arg_size"], args["arg_value"]
                value = None if given is None else bytes.fromhex(given)
                memory = self.find(handle_in(value), Memory) if size == 8 else None
                kernel.arguments[args["arg_index"]] = Argument(size, value, memory)
            else:
                kernel.arguments[args["arg_index"]] = Argument(8, None, svm=True)
        elif name == "clEnqueueSVMFree" and not args["pfn_free_func"]:
            for pointer in args["svm_pointers"] or []:
                self._count(pointer, -1, call)
        elif name in ("clBuildProgram", "clCompileProgram") and (program := self.find(args["program"], Program)):
            program.options, program.built = args["options"] or "", name == "clBuildProgram"
        elif name == "clSetUserEventStatus" and (event := self.find(args["event"], UserEvent)):
            event.is_set = True
        elif name == "clSetEventCallback" and (called_back := self.find(args["event"], Event)):
            called_back.outlives_release = True
        elif name == "clGetDeviceInfo" and args["param_value"]:
            self.device_queries[args["param_name"], args["param_value_size"]] = call

    def _count(self, handle: int, change: int, call: Call) -> None:
        found = self._by_handle.get(handle)
        if found is None or found.references + change < 0:
            return
        found.references += change
        if found.references == 0:
            self._live -= 1
            self.released.add(handle)
            found.released_at, found.released_site = call.number, call.site
        elif found.references == change:
            self._live += 1
            self.released.discard(handle)
            found.released_at = 0

    def _add(self, handle: int, made: Object, call: Call) -> None:
        function = FUNCTIONS[call.name]
        made.context = _context_of(self.find(call.args.get(function.subject), Object))
        made.maker, made.made_at, made.made_with_error = call.name, call.number, call.status != 0
        made.kind, made.made_site = function.makes, call.site
        self.released.discard(handle)
        if replaced := self._by_handle.pop(handle, None):
            self._live -= replaced.references > 0
        if len(self._by_handle) >= 2 * MOST_OBJECTS:
            self._by_handle = {key: each for key, each in self._by_handle.items() if each.references}
            self.released.clear()
        if self._live < MOST_OBJECTS:
            self._by_handle[handle] = made
            self._live += 1
        else:
            self.overflowed = True

    def _new(self, call: Call, position: int) -> Object:
        name, args = call.name, call.args
        if name.startswith("clEnqueue"):
            return Event(self.find(args.get("command_queue"), Queue))
        if name.startswith("clCreateContext"):
            self.devices |= {device.handle: device for device in call.facts.devices}
            return Context(call.facts.devices)
        if name.startswith("clCreateCommandQueue"):
            bits = _queue_properties(args["properties"])
            in_order = not bits & CL["CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"]
            return Queue(self.devices.get(args["device"]), bits, Line(in_order))
        if name == "clCreateSubBuffer":
            origin, size = args["buffer_create_info"]
            if parent := self.find(args["buffer"], Memory):
                parent.outlives_release = True
            return Memory(size, args["flags"] or (parent.flags if parent else 0), parent, origin)
        if name.startswith(("clCreateBuffer", "clCreateImage")):
            return Memory(args.get("size", 0), args["flags"], extent=image_extent(call))
        if name.startswith("clCreateProgram") or name == "clLinkProgram":
            return Program(
                args.get("strings"), call.facts.folder, bool(args.get("lengths")), built=name == "clLinkProgram"
            )
        if call.facts.kernels:
            if original := self.find(args.get("source_kernel"), Kernel):
                return Kernel(original.facts, original.program, dict(original.arguments))
            return Kernel(call.facts.kernels[position], self.find(args.get("program"), Program))
        return UserEvent() if name == "clCreateUserEvent" else Object()


def imbalances(calls: Iterable[Call]) -> list[str]:
    """Over the whole life of a process."""
    objects, faults = Objects(), []
    for call in calls:
        if call.function.counts < 0 and (found := objects.find(call.subject, Object)) and not found.references:
            faults.append(f"the result of {found.maker} is released once too often")
        objects.apply(call)
    return faults + [f"the result of {each.maker} is never released" for each in objects.live()]
