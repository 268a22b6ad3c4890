"""The OpenCL objects of one process, as its calls have left them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from clcompat.opencl.calls import Call, DeviceFacts, KernelFacts
from clcompat.opencl.constants import CL
from clcompat.opencl.opencl_c import Parameter, parse_declaration, read_source

# Beyond this many live objects, new ones are only counted.
MOST_OBJECTS = 100_000
# These live on in the objects made from them, and may be borrowed from those.
BORROWED = ("context", "program", "queue")
LAUNCHES = ("clEnqueueNDRangeKernel", "clEnqueueTask")
_IMAGE_DIMENSIONS = {CL[f"CL_MEM_OBJECT_IMAGE{name}"]: int(name[0]) for name in ("1D", "1D_BUFFER", "2D", "3D")}


@dataclass(eq=False, kw_only=True)
class Object:
    kind: str = ""
    maker: str = ""  # the function
    made_at: int = 0  # the call's number
    made_with_error: bool = False  # some drivers return an object even then
    references: int = 1
    released_at: int = 0
    context: "Context | None" = None


@dataclass(eq=False)
class Context(Object):
    devices: tuple[DeviceFacts, ...]


@dataclass(eq=False)
class Queue(Object):
    device: DeviceFacts | None


@dataclass(eq=False)
class Memory(Object):
    size: int  # 0 for an image
    flags: int
    parent: "Memory | None" = None
    origin: int = 0
    extent: tuple[int, ...] = ()  # of an image, in pixels


@dataclass(eq=False)
class Program(Object):
    source: str | None
    options: str = ""
    built: bool = False


@dataclass(eq=False)
class UserEvent(Object):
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

    @cached_property
    def _parameters(self) -> list[Parameter]:
        told = [parse_declaration(text) for text in self.facts.parameters]
        if told and all(parameter.size for parameter in told):
            return told
        source = self.program and self.program.source
        read = read_source(source).parameters(self.facts.name) if source else []
        return read if len(read) == self.facts.arguments else told

    def parameter(self, index: int) -> Parameter:
        """With an empty name and type where neither the driver nor the source tells."""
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


def _context_of(owner: Object | None) -> Context | None:
    return owner if owner is None or isinstance(owner, Context) else owner.context


class Objects:
    def __init__(self) -> None:
        self.devices: dict[int, DeviceFacts] = {}
        # Released objects stay until their handle is used again, so that a late use can be named.
        self._by_handle: dict[int, Object] = {}
        self._live = 0
        self.overflowed = False

    def find(self, handle: object, kind: type[T]) -> T | None:
        found = self._by_handle.get(handle) if isinstance(handle, int) else None
        return found if isinstance(found, kind) else None

    def device_of(self, call: Call) -> DeviceFacts | None:
        owner = self.find(call.subject, Object)
        if isinstance(owner, Queue):
            return owner.device
        context = _context_of(owner)
        return next(iter(call.facts.devices or (context.devices if context else ())), None)

    def live(self) -> list[Object]:
        return [each for each in self._by_handle.values() if each.references > 0]

    def live_by_maker(self) -> Counter[tuple[str, str]]:
        return Counter((each.kind, each.maker) for each in self.live())

    def forget(self) -> None:
        """After a gap in the trace any handle may mean something else."""
        self._by_handle.clear()
        self._live = 0

    def apply(self, call: Call) -> None:
        for position, handle in enumerate(call.made):
            self._add(handle, self._new(call, position), call)
        # A program that is made to fail in releasing has still done its part.
        if not (call.succeeded or (call.injected and call.function.counts < 0)):
            return
        name, args = call.name, call.args
        if name == "clSetKernelArg":
            value = None if args["arg_value"] is None else bytes.fromhex(args["arg_value"])
            memory = self.find(handle_in(value), Memory)
            self._set_argument(call, Argument(args["arg_size"], value, memory))
        elif call.function.counts:
            self._count(call.subject, call.function.counts, call)
        elif name in ("clSetKernelArgSVMPointer", "clSetKernelArgMemPointerINTEL"):
            self._set_argument(call, Argument(8, None, svm=True))
        elif name == "clEnqueueSVMFree" and not args["pfn_free_func"]:
            for pointer in args["svm_pointers"] or []:
                self._count(pointer, -1, call)
        elif name in ("clBuildProgram", "clCompileProgram") and (program := self.find(args["program"], Program)):
            program.options, program.built = args["options"] or "", name == "clBuildProgram"
        elif name == "clSetUserEventStatus" and (event := self.find(args["event"], UserEvent)):
            event.is_set = True

    def _set_argument(self, call: Call, argument: Argument) -> None:
        if kernel := self.find(call.args["kernel"], Kernel):
            kernel.arguments[call.args["arg_index"]] = argument

    def _count(self, handle: int, change: int, call: Call) -> None:
        if (found := self._by_handle.get(handle)) and found.references + change >= 0:
            self._live += (found.references + change > 0) - (found.references > 0)
            found.references += change
            found.released_at = 0 if found.references else call.number

    def _add(self, handle: int, made: Object, call: Call) -> None:
        made.context = _context_of(self.find(call.subject, Object))
        made.maker, made.made_at, made.made_with_error = call.name, call.number, call.status != 0
        made.kind = call.function.makes
        if replaced := self._by_handle.pop(handle, None):
            self._live -= replaced.references > 0
        if len(self._by_handle) >= 2 * MOST_OBJECTS:
            self._by_handle = {key: each for key, each in self._by_handle.items() if each.references}
        if self._live < MOST_OBJECTS:
            self._by_handle[handle] = made
            self._live += 1
        else:
            self.overflowed = True

    def _new(self, call: Call, position: int) -> Object:
        name, args = call.name, call.args
        if name.startswith("clEnqueue"):
            return Object()
        if name.startswith("clCreateContext"):
            self.devices |= {device.handle: device for device in call.facts.devices}
            return Context(call.facts.devices)
        if name.startswith("clCreateCommandQueue"):
            return Queue(self.devices.get(args["device"]))
        if name == "clCreateSubBuffer":
            origin, size = args["buffer_create_info"]
            parent = self.find(args["buffer"], Memory)
            return Memory(size, args["flags"] or (parent.flags if parent else 0), parent, origin)
        if name.startswith(("clCreateBuffer", "clCreateImage")):
            return Memory(args.get("size", 0), args["flags"], extent=image_extent(call))
        if name.startswith("clCreateProgram") or name == "clLinkProgram":
            return Program(args.get("strings"), built=name == "clLinkProgram")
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
