"""Each operation of the protocol as opencl.hpp code, making the same calls as the adapter."""

from clcompat.repro import symbols
from clcompat.repro.c_family import CFamilyWriter, braced, element_type, filling_loops, string
from clcompat.repro.literals import argument_numbers, elements
from clcompat.repro.steps import Json, Step
from clcompat.repro.symbols import constant, flags
from clcompat.repro.writing import Thing, listed

CLASSES = {
    **{"queue": "CommandQueue", "user_event": "UserEvent"},
    **{kind: kind.title() for kind in ("platform", "device", "context", "buffer", "pipe", "sampler", "event")},
    **{"program": "Program", "kernel": "Kernel"},
}
QUERY_METHODS = {
    "clGetImageInfo": "getImageInfo",
    "clGetProgramBuildInfo": "getBuildInfo",
    "clGetKernelWorkGroupInfo": "getWorkGroupInfo",
    "clGetKernelArgInfo": "getArgInfo",
    "clGetEventProfilingInfo": "getProfilingInfo",
}
ANSWER_TYPES = {
    **{"uint": "cl_uint", "int": "cl_int", "ulong": "cl_ulong", "size": "size_t", "bool": "cl_bool"},
    **{"string": "std::string", "handle": "void*", "pointer": "void*", "image_format": "cl_image_format"},
    **{"handles": "std::vector<void*>", "sizes": "std::vector<size_t>", "ulongs": "std::vector<cl_ulong>"},
    "name_versions": "std::vector<cl_name_version>",
}
SVM_TRAITS = {1: "Coarse", 1 | 1 << 10: "Fine", 1 | 1 << 10 | 1 << 11: "Atomic"}


def nd_range(numbers: list[int] | None) -> str:
    return f"cl::NDRange({listed(numbers)})" if numbers else "cl::NullRange"


def blocking(step: Step) -> str:
    return "CL_TRUE" if step.get("blocking", True) else "CL_FALSE"


def triple(numbers: list[int]) -> str:
    return f"cl::array<size_t, 3>{braced(numbers)}"


class ClhppSteps(CFamilyWriter):
    @property
    def throws(self) -> bool:
        return not self.wrapper.adapter.endswith("noexcept")

    def call(self, expression: str) -> None:
        if self.throws:
            self.do(f"{expression};")
        else:
            super().call(expression)

    def invoke(self, start: str, *arguments: object, defaults: tuple[str, ...] = ()) -> None:
        """For a function whose last argument receives the status. `defaults` stand before that one."""
        if self.throws:
            self.do(f"{start}({listed(arguments)});")
        else:
            self.create(f"{start}({listed([*arguments, *defaults, '&status'])});")

    def class_of(self, thing: Thing) -> str:
        if thing.kind != "image":
            return f"cl::{CLASSES[thing.kind]}"
        if thing.maker.op == "duplicate":
            return self.class_of(self.of(thing.maker, "object"))
        return f"cl::Image{len(thing.maker['shape'])}D"

    def construct(self, step: Step, *arguments: object, defaults: tuple[str, ...] = ()) -> None:
        made = self.new(step)
        self.invoke(f"{self.class_of(made)} {made}", *arguments, defaults=defaults)

    def receive(self, step: Step, function: str, *arguments: object, defaults: tuple[str, ...] = ()) -> None:
        made = self.new(step)
        self.invoke(f"{self.class_of(made)} {made} = {function}", *arguments, defaults=defaults)

    def vector(self, stem: str, kind: str, things: list[Thing]) -> str:
        """Copying a device makes OpenCL calls, and a braced list would copy each twice."""
        name = self.fresh(stem)
        if kind != "Device":
            self.do(f"std::vector<cl::{kind}> {name}{braced(things) if things else ''};")
        else:
            self.do(f"std::vector<cl::{kind}> {name};", *(f"{name}.push_back({thing});" for thing in things))
        return name

    def events_of(self, step: Step) -> list[str]:
        """The last two arguments of a command, as far as they are given."""
        waits = [f"&{self.vector('waits', 'Event', self.all_of(step, 'wait'))}"] if "wait" in step else []
        if "event" not in step:
            return waits
        self.prepare(f"cl::Event {self.new(step, 'event')};")
        return [*(waits or ["nullptr"]), f"&{self.of(step, 'event')}"]

    def enqueue(self, step: Step, command: str, *arguments: object) -> None:
        self.call(f"{self.of(step, 'queue')}.enqueue{command}({listed([*arguments, *self.events_of(step)])})")

    def array(self, stem: str, text: str) -> str:
        name, data = self.fresh(stem), elements(bytes.fromhex(text))
        kind, loops = f"std::vector<{element_type(data)}>", filling_loops(name, data)
        if data.is_constant:
            self.prepare(f"{kind} {name}({listed([len(data), *data.values[:1]])});")
        else:
            self.prepare(f"{kind} {name}{f'({len(data)})' if loops else braced(data.values)};", *loops)
        return name

    def data(self, step: Step) -> str:
        return f"{self.array('data', step['data'])}.data()" if "data" in step else "nullptr"

    def result(self, step: Step) -> str:
        self.code.value = self.array("result", step.get("data") or "00" * step["size"])
        return self.code.value

    def options(self, step: Step) -> str:
        return string(" ".join(step["options"]))

    # Devices, contexts and queues

    def listing(self, stem: str, kind: str, call: str) -> str:
        """`call` is open for its last argument."""
        name = self.fresh(stem)
        self.prepare(f"std::vector<cl::{kind}> {name};")
        self.call(f"{call}&{name})")
        return name

    def names_of(self, things: str, query: str) -> None:
        loop = f"for (const auto& each : {things}) "
        if self.throws:
            self.do(f"{loop}each.getInfo<{query}>();")
        else:
            self.create(f"{loop}if (status == CL_SUCCESS) each.getInfo<{query}>(&status);")

    def take(self, step: Step, things: str, index: int) -> None:
        made = self.new(step)
        taken = f"std::move({things}.at({index}))"
        if self.attempting and not self.throws:
            taken = f"{things}.empty() ? {self.class_of(made)}() : {taken}"
        self.do(f"{self.class_of(made)} {made} = {taken};")

    def list_platforms(self, step: Step) -> None:
        self.names_of(self.listing("platforms", "Platform", "cl::Platform::get("), "CL_PLATFORM_NAME")

    def open_platform(self, step: Step) -> None:
        self.take(step, self.listing("platforms", "Platform", "cl::Platform::get("), step["index"])

    def devices(self, step: Step) -> str:
        kind = constant(step.get("type", 0xFFFFFFFF), symbols.DEVICE_TYPES)
        return self.listing("devices", "Device", f"{self.of(step, 'platform')}.getDevices({kind}, ")

    def list_devices(self, step: Step) -> None:
        self.names_of(self.devices(step), "CL_DEVICE_NAME")

    def open_device(self, step: Step) -> None:
        self.take(step, self.devices(step), step["index"])

    def create_sub_devices(self, step: Step) -> None:
        equally = self.fresh("equally")
        self.prepare(
            f"const cl_device_partition_property {equally}[]{{CL_DEVICE_PARTITION_EQUALLY, {step['units']}, 0}};"
        )
        parts = self.listing("parts", "Device", f"{self.of(step, 'device')}.createSubDevices({equally}, ")
        self.take(step, parts, 0)
        self.code.value = f"{parts}.size()"

    def create_context(self, step: Step) -> None:
        properties, platform = self.fresh("properties"), f"(cl_context_properties){self.of(step, 'platform')}()"
        self.prepare(f"cl_context_properties {properties}[]{{CL_CONTEXT_PLATFORM, {platform}, 0}};")
        devices = self.all_of(step, "devices")
        if step.form == "from_type":
            chosen = constant(step["type"], symbols.DEVICE_TYPES)
        else:
            chosen = devices[0].name if len(devices) == 1 else self.vector("chosen", "Device", devices)
        self.construct(step, chosen, properties, defaults=("nullptr", "nullptr"))

    def create_queue(self, step: Step) -> None:
        owners = [self.of(step, "context")] + [self.of(step, "device")] * (step.form == "default")
        bits = [flags(step["properties"], symbols.QUEUE_FLAGS)] if step["properties"] else []
        self.construct(step, *owners, *bits, defaults=() if bits else ("0",))

    def flush(self, step: Step) -> None:
        self.call(f"{self.of(step, 'queue')}.flush()")

    def finish(self, step: Step) -> None:
        self.call(f"{self.of(step, 'queue')}.finish()")

    def host_timer(self, step: Step) -> None:
        self.invoke(f"{self.of(step, 'device')}.getHostTimer")

    def unload_compiler(self, step: Step) -> None:
        old = any(call.name == "clUnloadCompiler" for call in step.calls)
        self.call("cl::UnloadCompiler()" if old else f"{self.of(step, 'platform')}.unloadCompiler()")

    # Any object

    def release(self, step: Step) -> None:
        thing = self.of(step, "object")
        if thing.kind == "svm":
            self.do(f"{thing}.reset();")
        elif thing.kind != "mapping":
            self.do(f"{{ auto released = std::move({thing}); }}")

    def duplicate(self, step: Step) -> None:
        original = self.of(step, "object")
        if step.form == "assign":
            return self.do(f"{self.of(step, 'id')} = {original};")
        kind = self.class_of(original).replace("UserEvent", "Event" if step.form == "raw" else "UserEvent")
        given = {"move": f"std::move({original})", "raw": f"{original}(), true"}.get(step.form, original)
        self.do(f"{kind} {self.new(step)}({given});")

    def same_object(self, step: Step) -> None:
        left, right = self.of(step, "left"), self.of(step, "right")
        self.code.value = f"!({left} != {right})" if step.form == "negated" else f"({left} == {right})"

    def get_info(self, step: Step) -> None:
        method = f"{self.of(step, 'object')}.{QUERY_METHODS.get(step['function'], 'getInfo')}"
        first = [self.of(step, "device")] if "device" in step else [step["index"]] if "index" in step else []
        answer = self.fresh("answer")
        if step.form == "named":
            self.invoke(f"auto {answer} = {method}<{step['name']}>", *first)
        else:
            self.prepare(f"{ANSWER_TYPES[step['type']]} {answer}{{}};")
            self.call(f"{method}({listed([*first, step['name'], '&' + answer])})")
        self.code.value = f"{answer}.c_str()" if step["type"] == "string" else answer
        if "id" in step:
            self.keep_answer(step, f"{answer}.at(0)" if step["type"] == "handles" else answer)

    def keep_answer(self, step: Step, answer: str) -> None:
        made = self.new(step)
        kind = self.class_of(made)
        if step.form != "named":
            self.do(f"{kind} {made}(static_cast<{kind}::cl_type>({answer}), true);")
        elif made.kind == "buffer":
            self.do(f"{kind} {made}({answer}(), true);")
        else:
            self.do(f"{kind} {made}(std::move({answer}));")

    # Buffers

    def create_buffer(self, step: Step) -> None:
        context, bits = self.of(step, "context"), flags(step["flags"], symbols.MEMORY_FLAGS)
        if step.form == "from_host":
            data = self.array("data", step["data"])
            read_only, use_host = (str(name in bits).lower() for name in ("CL_MEM_READ_ONLY", "CL_MEM_USE_HOST_PTR"))
            self.construct(step, context, f"{data}.begin()", f"{data}.end()", read_only, use_host)
        else:
            properties = ["std::vector<cl_mem_properties>()"] * (step.form == "with_properties")
            # With two ints, the constructor from iterators would match too.
            self.construct(step, context, *properties, bits, f"size_t{{{step['size']}}}", self.data(step))

    def create_sub_buffer(self, step: Step) -> None:
        region, bits = self.fresh("region"), flags(step.get("flags", 0), symbols.MEMORY_FLAGS)
        self.prepare(f"const cl_buffer_region {region}{{{step['origin']}, {step['size']}}};")
        function = f"{self.of(step, 'buffer')}.createSubBuffer"
        self.receive(step, function, bits, "CL_BUFFER_CREATE_TYPE_REGION", f"&{region}")

    def write_buffer(self, step: Step) -> None:
        buffer, data = self.of(step, "buffer"), self.array("data", step["data"])
        if step.form == "range":
            return self.call(f"cl::copy({self.of(step, 'queue')}, {data}.begin(), {data}.end(), {buffer})")
        span = step["offset"], len(step["data"]) // 2
        self.enqueue(step, "WriteBuffer", buffer, blocking(step), *span, f"{data}.data()")

    def read_buffer(self, step: Step) -> None:
        buffer, result = self.of(step, "buffer"), self.result(step)
        if step.form == "range":
            return self.call(f"cl::copy({self.of(step, 'queue')}, {buffer}, {result}.begin(), {result}.end())")
        self.enqueue(step, "ReadBuffer", buffer, blocking(step), step["offset"], step["size"], f"{result}.data()")
        if "host" in step:
            self.things[step["host"]] = Thing(result, "host", step)

    def host_data(self, step: Step) -> None:
        self.code.value = self.of(step, "host").name

    def ends(self, step: Step) -> tuple[Thing, Thing]:
        return self.of(step, "source"), self.of(step, "target")

    def copy_buffer(self, step: Step) -> None:
        self.enqueue(step, "CopyBuffer", *self.ends(step), step["source_offset"], step["target_offset"], step["size"])

    def pattern(self, step: Step) -> str:
        data = elements(bytes.fromhex(step["pattern"]))
        kind = element_type(data) if len(data) == 1 else f"std::array<{element_type(data)}, {len(data)}>"
        return kind + braced(data.values)

    def fill_buffer(self, step: Step) -> None:
        self.enqueue(step, "FillBuffer", self.of(step, "buffer"), self.pattern(step), step["offset"], step["size"])

    def transfer_rect(self, step: Step, command: str, host: str) -> None:
        corners = (triple(step[key]) for key in ("buffer_origin", "host_origin", "region"))
        pitches = *step["buffer_pitches"], *step["host_pitches"]
        self.enqueue(step, command, self.of(step, "buffer"), "CL_TRUE", *corners, *pitches, host)

    def write_rect(self, step: Step) -> None:
        self.transfer_rect(step, "WriteBufferRect", self.data(step))

    def read_rect(self, step: Step) -> None:
        self.transfer_rect(step, "ReadBufferRect", f"{self.result(step)}.data()")

    def corners(self, step: Step) -> list[str]:
        return [triple(step[key]) for key in ("source_origin", "target_origin", "region")]

    def copy_rect(self, step: Step) -> None:
        pitches = *step["source_pitches"], *step["target_pitches"]
        self.enqueue(step, "CopyBufferRect", *self.ends(step), *self.corners(step), *pitches)

    def mapped(self, step: Step, pointer: str) -> str:
        return f"static_cast<{element_type(elements(bytes(step['size'] % 4)))}*>({pointer})"

    def map_buffer(self, step: Step) -> None:
        arguments = (
            self.of(step, "buffer"),
            "CL_TRUE",
            flags(step["flags"], symbols.MAP_FLAGS),
            step["offset"],
            step["size"],
        )
        events, start = self.events_of(step), f"void* {self.new(step)} = {self.of(step, 'queue')}.enqueueMapBuffer"
        self.invoke(start, *arguments, *events, defaults=("nullptr",) * (2 - len(events)))
        self.code.value = self.mapped(step, self.of(step, "id").name)

    def write_mapped(self, step: Step) -> None:
        self.do(f"memcpy({self.of(step, 'mapping')}, {self.data(step)}, {len(step['data']) // 2});")

    def unmap(self, step: Step) -> None:
        mapping = self.of(step, "mapping")
        if mapping.maker.op == "svm_map":
            self.enqueue(step, "UnmapSVM", mapping)
        else:
            self.enqueue(step, "UnmapMemObject", self.of(mapping.maker, "buffer"), mapping)

    def migrate(self, step: Step) -> None:
        moved = self.vector("moved", "Memory", self.all_of(step, "buffers"))
        self.enqueue(step, "MigrateMemObjects", moved, flags(step["flags"], symbols.MIGRATION_FLAGS))

    def create_pipe(self, step: Step) -> None:
        self.construct(step, self.of(step, "context"), step["packet_size"], step["packets"])

    def on_destruction(self, step: Step) -> None:
        self.call(f'{self.of(step, "buffer")}.setDestructorCallback([](cl_mem, void*) {{ puts("destroyed"); }})')

    # Programs and kernels

    def create_program(self, step: Step) -> None:
        if step.form == "pieces":
            pieces = braced(map(string, step["source"].splitlines(keepends=True)))
            self.construct(step, self.of(step, "context"), f"cl::Program::Sources{pieces}")
        else:
            self.construct(step, self.of(step, "context"), self.source_name(step, "source"), defaults=("false",))

    def bytes_of(self, kind: str, text: str) -> str:
        return f"std::vector<{kind}>{braced(memoryview(bytes.fromhex(text)).cast('b' if kind == 'char' else 'B'))}"

    def create_program_with_binary(self, step: Step) -> None:
        binaries = self.fresh("binaries")
        self.prepare(f"cl::Program::Binaries {binaries};")
        self.prepare(*(f"{binaries}.push_back({self.bytes_of('unsigned char', each)});" for each in step["binaries"]))
        devices = self.vector("chosen", "Device", self.all_of(step, "devices"))
        self.construct(step, self.of(step, "context"), devices, binaries, defaults=("nullptr",))

    def create_program_with_il(self, step: Step) -> None:
        self.construct(step, self.of(step, "context"), self.bytes_of("char", step["il"]), defaults=("false",))

    def build_program(self, step: Step) -> None:
        devices = self.all_of(step, "devices")
        chosen = (
            []
            if "devices" not in step
            else devices
            if len(devices) == 1
            else [self.vector("chosen", "Device", devices)]
        )
        self.call(f"{self.of(step, 'program')}.build({listed([*chosen, self.options(step)])})")

    def create_built_program(self, step: Step) -> None:
        self.construct(step, self.of(step, "context"), self.source_name(step, "source"), "/*build=*/true")

    def compile_program(self, step: Step) -> None:
        arguments = [self.options(step)]
        if headers := step["headers"]:
            arguments.append(self.vector("headers", "Program", [self.things[each["program"]] for each in headers]))
            arguments.append(f"std::vector<std::string>{braced(string(each['name']) for each in headers)}")
        self.call(f"{self.of(step, 'program')}.compile({listed(arguments)})")

    def link_program(self, step: Step) -> None:
        programs = self.all_of(step, "programs")
        inputs = listed(programs) if step.form == "pair" else self.vector("inputs", "Program", programs)
        self.receive(step, "cl::linkProgram", inputs, self.options(step), defaults=("nullptr", "nullptr"))

    def get_binaries(self, step: Step) -> None:
        self.invoke(f"{self.of(step, 'program')}.getInfo<CL_PROGRAM_BINARIES>")

    def create_kernel(self, step: Step) -> None:
        self.construct(step, self.of(step, "program"), string(step["name"]))

    def create_kernels(self, step: Step) -> None:
        kernels = self.listing("kernels", "Kernel", f"{self.of(step, 'program')}.createKernels(")
        self.names_of(kernels, "CL_KERNEL_FUNCTION_NAME")

    def clone_kernel(self, step: Step) -> None:
        self.do(f"cl::Kernel {self.new(step)} = {self.of(step, 'kernel')}.clone();")

    def argument(self, argument: Json) -> tuple[str, str]:
        """Its type and its value."""
        match argument:
            case {"buffer": None}:
                return "cl::Buffer", "cl::Buffer()"
            case {"svm": number, "offset": offset}:
                return "char*", self.pointer(number, offset)
            case {"local": size}:
                return "cl::LocalSpaceArg", f"cl::Local({size})"
            case {"value": text, "type": kind}:
                if (numbers := argument_numbers(kind, bytes.fromhex(text))) is None:
                    kind = f"std::array<cl_uchar, {len(text) // 2}>"
                    return kind, kind + braced(bytes.fromhex(text))
                return f"cl_{kind}", f"cl_{kind}" + braced([braced(numbers)] if len(numbers) > 1 else numbers)
        (thing,) = (self.things[number] for number in argument.values())
        return self.class_of(thing), thing.name

    def set_arg(self, step: Step) -> None:
        self.call(f"{self.of(step, 'kernel')}.setArg({step['index']}, {self.argument(step['arg'])[1]})")

    def launch(self, step: Step) -> None:
        kernel, arguments = self.of(step, "kernel"), [self.argument(each) for each in step["args"]]
        ranges = [nd_range(step.get(key)) for key in ("offset", "global", "local")]
        if step.form == "functor":
            return self.call_functor(step, ranges, arguments)
        for index, (_, value) in enumerate(arguments):
            self.call(f"{kernel}.setArg({index}, {value})")
        if step.form == "task":
            self.enqueue(step, "Task", kernel)
        else:
            self.enqueue(step, "NDRangeKernel", kernel, *ranges)

    def call_functor(self, step: Step, ranges: list[str], arguments: list[tuple[str, str]]) -> None:
        functor, launch = self.fresh("functor"), self.fresh("launch")
        waits = [self.vector("waits", "Event", self.all_of(step, "wait"))] if step.get("wait") else []
        self.do(f"cl::KernelFunctor<{listed(kind for kind, _ in arguments)}> {functor}({self.of(step, 'kernel')});")
        self.do(f"cl::EnqueueArgs {launch}({listed([self.of(step, 'queue'), *waits, *ranges])});")
        start = f"cl::Event {self.new(step, 'event')} = " if "event" in step else ""
        given = listed([launch, *(value for _, value in arguments)])
        if self.throws:
            self.do(f"{start}{functor}({given});")
        else:
            self.create(f"{start}{functor}({given}, status);")

    # Events

    def create_user_event(self, step: Step) -> None:
        self.construct(step, self.of(step, "context"))

    def set_event_status(self, step: Step) -> None:
        self.call(f"{self.of(step, 'event')}.setStatus({constant(step['status'], symbols.EXECUTION_STATUSES)})")

    def wait(self, step: Step) -> None:
        if step.form != "each":
            return self.call(f"cl::WaitForEvents({self.vector('events', 'Event', self.all_of(step, 'events'))})")
        for event in self.all_of(step, "events"):
            self.call(f"{event}.wait()")

    def takes_newer_call(self, step: Step) -> bool:
        return bool(step.get("wait")) or self.plan.opencl_version >= (1, 2)

    def marker(self, step: Step) -> None:
        if self.takes_newer_call(step):
            return self.enqueue(step, "MarkerWithWaitList")
        event = self.new(step, "event") if "event" in step else self.fresh("marker")
        self.prepare(f"cl::Event {event};")
        self.call(f"{self.of(step, 'queue')}.enqueueMarker(&{event})")

    def barrier(self, step: Step) -> None:
        if self.takes_newer_call(step):
            return self.enqueue(step, "BarrierWithWaitList")
        self.call(f"{self.of(step, 'queue')}.enqueueBarrier()")
        if "event" in step:
            self.marker(step)

    def on_event(self, step: Step) -> None:
        status = constant(step["status"], symbols.EXECUTION_STATUSES)
        self.call(
            f'{self.of(step, "event")}.setCallback({status}, [](cl_event, cl_int, void*) {{ puts("called back"); }})'
        )

    # Images and shared virtual memory

    def list_image_formats(self, step: Step) -> None:
        asked = flags(step["flags"], symbols.MEMORY_FLAGS), constant(step["image_type"], symbols.OBJECT_TYPES)
        self.listing("formats", "ImageFormat", f"{self.of(step, 'context')}.getSupportedImageFormats({listed(asked)}, ")

    def create_image(self, step: Step) -> None:
        (order, kind), shape = step["format"], step["shape"]
        layout = f"cl::ImageFormat({constant(order, symbols.CHANNEL_ORDERS)}, {constant(kind, symbols.CHANNEL_TYPES)})"
        pitches, bits = (step["row_pitch"], 0)[: len(shape) - 1], flags(step["flags"], symbols.MEMORY_FLAGS)
        self.construct(step, self.of(step, "context"), bits, layout, *shape, *pitches, self.data(step))

    def transfer_image(self, step: Step, command: str, host: str) -> None:
        area = triple(step["origin"]), triple(step["region"]), step["row_pitch"], 0
        self.enqueue(step, command, self.of(step, "image"), "CL_TRUE", *area, host)

    def write_image(self, step: Step) -> None:
        self.transfer_image(step, "WriteImage", self.data(step))

    def read_image(self, step: Step) -> None:
        self.transfer_image(step, "ReadImage", f"{self.result(step)}.data()")

    def copy_image(self, step: Step) -> None:
        self.enqueue(step, "CopyImage", *self.ends(step), *self.corners(step))

    def fill_image(self, step: Step) -> None:
        color = f"cl_uint4{{{braced(step['color'])}}}"
        self.enqueue(step, "FillImage", self.of(step, "image"), color, triple(step["origin"]), triple(step["region"]))

    def create_sampler(self, step: Step) -> None:
        modes = constant(step["addressing"], symbols.ADDRESSING_MODES), constant(step["filter"], symbols.FILTER_MODES)
        self.construct(step, self.of(step, "context"), "CL_TRUE" if step["normalized"] else "CL_FALSE", *modes)

    def pointer(self, number: int, offset: int) -> str:
        return f"{self.things[number]}.get()" + (f" + {offset}" if offset else "")

    def svm_at(self, step: Step) -> str:
        return self.pointer(step["svm"], step.get("offset", 0))

    def svm_alloc(self, step: Step) -> None:
        allocator, trait, size = self.fresh("allocator"), SVM_TRAITS[step["flags"]], step["size"]
        self.prepare(f"cl::SVMAllocator<char, cl::SVMTrait{trait}<>> {allocator}({self.of(step, 'context')});")
        # Coarse-grained memory would be mapped on the default queue, which is not this context's.
        unmapped = trait == "Coarse" and step.form != "mapped"
        allocation = f"{allocator}.allocate({size}{', nullptr, /*map=*/false' * unmapped})"
        freeing = f"[&](char* first) {{ {allocator}.deallocate(first, {size}); }}"
        self.do(f"std::shared_ptr<char> {self.new(step)}({allocation}, {freeing});")
        self.code.value = f"({self.of(step, 'id')} != nullptr)"

    def svm_write(self, step: Step) -> None:
        data = f"reinterpret_cast<char*>({self.data(step)})"
        self.enqueue(step, "MemcpySVM", self.svm_at(step), data, "CL_TRUE", len(step["data"]) // 2)

    def svm_read(self, step: Step) -> None:
        result = f"reinterpret_cast<char*>({self.result(step)}.data())"
        self.enqueue(step, "MemcpySVM", result, self.svm_at(step), "CL_TRUE", step["size"])

    def svm_copy(self, step: Step) -> None:
        ends = (self.pointer(step[end], step[f"{end}_offset"]) for end in ("target", "source"))
        self.enqueue(step, "MemcpySVM", *ends, "CL_FALSE", step["size"])

    def svm_fill(self, step: Step) -> None:
        self.enqueue(step, "MemFillSVM", self.svm_at(step), self.pattern(step), step["size"])

    def svm_map(self, step: Step) -> None:
        mapping = self.new(step)
        self.prepare(f"void* {mapping} = {self.svm_at(step)};")
        self.enqueue(step, "MapSVM", mapping, "CL_TRUE", flags(step["flags"], symbols.MAP_FLAGS), step["size"])
        self.code.value = self.mapped(step, mapping.name)
