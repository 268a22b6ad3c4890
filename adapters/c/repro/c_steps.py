"""Each operation of the protocol as plain C. C has one form of each, so a wrapper's forms fall back on it."""

import re

from clcompat.repro import symbols
from clcompat.repro.c_family import CFamilyWriter, braced, element_type, filling_loops, string
from clcompat.repro.literals import argument_numbers, elements
from clcompat.repro.steps import Json, Step
from clcompat.repro.symbols import constant, flags
from clcompat.repro.writing import Inexpressible, Thing, listed

# For each kind of object: its type, and what follows clRetain and clRelease.
KINDS = {
    "platform": ("cl_platform_id", ""),
    "device": ("cl_device_id", "Device"),
    "context": ("cl_context", "Context"),
    "queue": ("cl_command_queue", "CommandQueue"),
    "sampler": ("cl_sampler", "Sampler"),
    "program": ("cl_program", "Program"),
    "kernel": ("cl_kernel", "Kernel"),
    **dict.fromkeys(["buffer", "image", "pipe"], ("cl_mem", "MemObject")),
    **dict.fromkeys(["event", "user_event"], ("cl_event", "Event")),
}
ANSWER_TYPES = {
    **{"uint": "cl_uint", "int": "cl_int", "ulong": "cl_ulong", "size": "size_t", "bool": "cl_bool", "string": "char"},
    **{"handle": "void*", "pointer": "void*", "handles": "void*", "sizes": "size_t", "ulongs": "cl_ulong"},
    **{"name_versions": "cl_name_version", "image_format": "cl_uint"},
}
MOST_LISTED = 16


def sizes(numbers: list[int] | None) -> str:
    return f"(size_t[]){braced(numbers)}" if numbers else "NULL"


def blocking(step: Step) -> str:
    return "CL_TRUE" if step.get("blocking", True) else "CL_FALSE"


class CSteps(CFamilyWriter):
    def counted(self, things: list[Thing]) -> str:
        """The two arguments of a list."""
        if len(things) < 2:
            return f"1, &{things[0]}" if things else "0, NULL"
        return f"{len(things)}, ({KINDS[things[0].kind][0]}[]){braced(things)}"

    def make(self, step: Step, function: str, *arguments: object) -> Thing:
        made = self.new(step)
        self.create(f"{KINDS[made.kind][0]} {made} = {function}({listed(arguments)}, &status);")
        return made

    def events_of(self, step: Step) -> str:
        waits, event = self.counted(self.all_of(step, "wait")), "NULL"
        if "event" in step:
            event = f"&{self.new(step, 'event')}"
            self.prepare(f"cl_event {event[1:]} = NULL;")
        return f"{waits}, {event}"

    def enqueue(self, step: Step, command: str, *arguments: object) -> None:
        self.call(f"clEnqueue{command}({listed([self.of(step, 'queue'), *arguments, self.events_of(step)])})")

    def array(self, stem: str, text: str) -> str:
        name, data = self.fresh(stem), elements(bytes.fromhex(text))
        loops = filling_loops(name, data)
        values = "" if loops or not data else f" = {braced(data.values)}"
        self.prepare(f"static {element_type(data)} {name}[{len(data) or 1}]{values};", *loops)
        return name

    def data(self, step: Step) -> str:
        return self.array("data", step["data"]) if "data" in step else "NULL"

    def result(self, step: Step) -> str:
        """Host memory to read into."""
        if "data" in step:
            self.code.value = self.array("result", step["data"])
        else:
            self.code.value, empty = self.fresh("result"), elements(bytes(step["size"]))
            self.prepare(f"static {element_type(empty)} {self.code.value}[{len(empty) or 1}];")
        return self.code.value

    def options(self, step: Step) -> str:
        return string(" ".join(step["options"]))

    def is_counted(self, thing: Thing) -> bool:
        """Platforms and root devices have no references."""
        if thing.kind == "device" and thing.maker.op == "duplicate":
            return self.is_counted(self.of(thing.maker, "object"))
        return thing.maker.op == "create_sub_devices" or thing.kind not in ("platform", "device", "mapping", "host")

    def release_call(self, thing: Thing) -> str:
        if thing.kind == "svm":
            return f"clSVMFree({self.of(thing.maker, 'context')}, {thing})"
        return f"clRelease{KINDS[thing.kind][1]}({thing})"

    # Devices, contexts and queues

    def listing(self, stem: str, kind: str, call: str) -> str:
        """`call` is open for its last three arguments."""
        name = self.fresh(stem)
        self.prepare(f"{kind} {name}[{MOST_LISTED}] = {{0}};")
        self.call(f"{call}{MOST_LISTED}, {name}, NULL)")
        return name

    def list_platforms(self, step: Step) -> None:
        platforms = self.listing("platforms", "cl_platform_id", "clGetPlatformIDs(")
        self.name_of(f"clGetPlatformInfo({platforms}[0], CL_PLATFORM_NAME")

    def open_platform(self, step: Step) -> None:
        platforms = self.listing("platforms", "cl_platform_id", "clGetPlatformIDs(")
        self.do(f"cl_platform_id {self.new(step)} = {platforms}[{step['index']}];")

    def devices(self, step: Step) -> str:
        kind = constant(step.get("type", 0xFFFFFFFF), symbols.DEVICE_TYPES)
        return self.listing("devices", "cl_device_id", f"clGetDeviceIDs({self.of(step, 'platform')}, {kind}, ")

    def list_devices(self, step: Step) -> None:
        self.name_of(f"clGetDeviceInfo({self.devices(step)}[0], CL_DEVICE_NAME")

    def name_of(self, call: str) -> None:
        name = self.fresh("name")
        self.prepare(f"char {name}[1024];")
        self.call(f"{call}, sizeof {name}, {name}, NULL)")

    def open_device(self, step: Step) -> None:
        devices = self.devices(step)
        self.do(f"cl_device_id {self.new(step)} = {devices}[{step['index']}];")

    def create_sub_devices(self, step: Step) -> None:
        parts, count = self.fresh("parts"), self.fresh("part_count")
        self.prepare(f"cl_device_id {parts}[1024] = {{0}};", f"cl_uint {count} = 0;")
        equally = f"(cl_device_partition_property[]){{CL_DEVICE_PARTITION_EQUALLY, {step['units']}, 0}}"
        self.call(f"clCreateSubDevices({self.of(step, 'device')}, {equally}, 1024, {parts}, &{count})")
        self.do(f"for (cl_uint i = 1; i < {count}; ++i) clReleaseDevice({parts}[i]);")
        self.do(f"cl_device_id {self.new(step)} = {parts}[0];")
        self.code.value = count

    def create_context(self, step: Step) -> None:
        properties, platform = self.fresh("properties"), f"(cl_context_properties){self.of(step, 'platform')}"
        self.prepare(f"cl_context_properties {properties}[] = {{CL_CONTEXT_PLATFORM, {platform}, 0}};")
        if step.form == "from_type":
            kind = constant(step["type"], symbols.DEVICE_TYPES)
            self.make(step, "clCreateContextFromType", properties, kind, "NULL, NULL")
        else:
            self.make(step, "clCreateContext", properties, self.counted(self.all_of(step, "devices")), "NULL, NULL")

    def create_queue(self, step: Step) -> None:
        owners, bits = (
            (self.of(step, "context"), self.of(step, "device")),
            flags(step["properties"], symbols.QUEUE_FLAGS),
        )
        if self.plan.opencl_version < (2, 0):
            self.make(step, "clCreateCommandQueue", *owners, bits)
        else:
            properties = f"(cl_queue_properties[]){{CL_QUEUE_PROPERTIES, {bits}, 0}}" if step["properties"] else "NULL"
            self.make(step, "clCreateCommandQueueWithProperties", *owners, properties)

    def flush(self, step: Step) -> None:
        self.call(f"clFlush({self.of(step, 'queue')})")

    def finish(self, step: Step) -> None:
        self.call(f"clFinish({self.of(step, 'queue')})")

    def host_timer(self, step: Step) -> None:
        self.call(f"clGetHostTimer({self.of(step, 'device')}, &(cl_ulong){{0}})")

    def unload_compiler(self, step: Step) -> None:
        old = self.plan.opencl_version < (1, 2)
        self.call("clUnloadCompiler()" if old else f"clUnloadPlatformCompiler({self.of(step, 'platform')})")

    # Any object

    def release(self, step: Step) -> None:
        thing = self.of(step, "object")
        if thing.kind == "svm":
            self.do(f"{self.release_call(thing)};")
        elif self.is_counted(thing):
            self.call(self.release_call(thing))

    def retain(self, thing: Thing, original: object) -> None:
        """After a failed retain there is no second handle."""
        kind, suffix = KINDS[thing.kind]
        if not self.is_counted(thing):
            return self.do(f"{kind} {thing} = {original};")
        self.call(f"clRetain{suffix}({original})")
        self.do(f"{kind} {thing} = {f'status == CL_SUCCESS ? {original} : NULL' if self.attempting else original};")

    def duplicate(self, step: Step) -> None:
        original = self.of(step, "object")
        if step.form == "move":
            self.do(f"{KINDS[original.kind][0]} {self.new(step)} = {original};")
        elif step.form != "assign":
            self.retain(self.new(step), original)
        elif (target := self.of(step, "id")) != original:
            if self.is_counted(original):
                self.call(f"clRetain{KINDS[original.kind][1]}({original})")
                self.call(self.release_call(target))
            self.do(f"{target} = {original};")

    def same_object(self, step: Step) -> None:
        self.code.value = f"({self.of(step, 'left')} == {self.of(step, 'right')})"

    def get_info(self, step: Step) -> None:
        kind, answer = step["type"], self.fresh("answer")
        between = [self.of(step, "device")] if "device" in step else [step["index"]] if "index" in step else []
        if kind.endswith("s") or kind in ("string", "image_format"):
            self.prepare(f"static {ANSWER_TYPES[kind]} {answer}[{'1 << 18' if kind == 'string' else 1024}];")
            place, first = answer, f"{answer}[0]"
        else:
            self.prepare(f"{ANSWER_TYPES[kind]} {answer} = 0;")
            place, first = f"&{answer}", answer
        asked = listed([self.of(step, "object"), *between, step["name"]])
        self.call(f"{step['function']}({asked}, sizeof {answer}, {place}, NULL)")
        self.code.value = answer
        if "id" in step:
            self.retain(self.new(step), first)

    # Buffers

    def create_buffer(self, step: Step) -> None:
        context, rest = self.of(step, "context"), (flags(step["flags"], symbols.MEMORY_FLAGS), step["size"])
        if step.form == "with_properties":
            self.make(step, "clCreateBufferWithProperties", context, "NULL", *rest, self.data(step))
        else:
            self.make(step, "clCreateBuffer", context, *rest, self.data(step))

    def create_sub_buffer(self, step: Step) -> None:
        region, bits = self.fresh("region"), flags(step.get("flags", 0), symbols.MEMORY_FLAGS)
        self.prepare(f"cl_buffer_region {region} = {{.origin = {step['origin']}, .size = {step['size']}}};")
        self.make(
            step, "clCreateSubBuffer", self.of(step, "buffer"), bits, "CL_BUFFER_CREATE_TYPE_REGION", f"&{region}"
        )

    def write_buffer(self, step: Step) -> None:
        span = step["offset"], len(step["data"]) // 2
        self.enqueue(step, "WriteBuffer", self.of(step, "buffer"), blocking(step), *span, self.data(step))

    def read_buffer(self, step: Step) -> None:
        span, result = (step["offset"], step["size"]), self.result(step)
        self.enqueue(step, "ReadBuffer", self.of(step, "buffer"), blocking(step), *span, result)
        if "host" in step:
            self.things[step["host"]] = Thing(result, "host", step)

    def host_data(self, step: Step) -> None:
        self.code.value = self.of(step, "host").name

    def ends(self, step: Step) -> tuple[Thing, Thing]:
        return self.of(step, "source"), self.of(step, "target")

    def copy_buffer(self, step: Step) -> None:
        self.enqueue(step, "CopyBuffer", *self.ends(step), step["source_offset"], step["target_offset"], step["size"])

    def pattern(self, step: Step) -> str:
        return f"{self.array('pattern', step['pattern'])}, {len(step['pattern']) // 2}"

    def fill_buffer(self, step: Step) -> None:
        self.enqueue(step, "FillBuffer", self.of(step, "buffer"), self.pattern(step), step["offset"], step["size"])

    def transfer_rect(self, step: Step, command: str, host: str) -> None:
        corners = (sizes(step[key]) for key in ("buffer_origin", "host_origin", "region"))
        pitches = *step["buffer_pitches"], *step["host_pitches"]
        self.enqueue(step, command, self.of(step, "buffer"), "CL_TRUE", *corners, *pitches, host)

    def write_rect(self, step: Step) -> None:
        self.transfer_rect(step, "WriteBufferRect", self.data(step))

    def read_rect(self, step: Step) -> None:
        self.transfer_rect(step, "ReadBufferRect", self.result(step))

    def corners(self, step: Step) -> list[str]:
        return [sizes(step[key]) for key in ("source_origin", "target_origin", "region")]

    def copy_rect(self, step: Step) -> None:
        pitches = *step["source_pitches"], *step["target_pitches"]
        self.enqueue(step, "CopyBufferRect", *self.ends(step), *self.corners(step), *pitches)

    def mapped_type(self, step: Step) -> str:
        return element_type(elements(bytes(step["size"] % 4))) + "*"

    def map_buffer(self, step: Step) -> None:
        self.code.value = self.new(step).name
        arguments = [
            self.of(step, "queue"),
            self.of(step, "buffer"),
            "CL_TRUE",
            flags(step["flags"], symbols.MAP_FLAGS),
        ]
        arguments += [step["offset"], step["size"], self.events_of(step)]
        self.create(f"{self.mapped_type(step)} {self.code.value} = clEnqueueMapBuffer({listed(arguments)}, &status);")

    def write_mapped(self, step: Step) -> None:
        self.do(f"memcpy({self.of(step, 'mapping')}, {self.data(step)}, {len(step['data']) // 2});")

    def unmap(self, step: Step) -> None:
        mapping = self.of(step, "mapping")
        if mapping.maker.op == "svm_map":
            self.enqueue(step, "SVMUnmap", mapping)
        else:
            self.enqueue(step, "UnmapMemObject", self.of(mapping.maker, "buffer"), mapping)

    def migrate(self, step: Step) -> None:
        bits = flags(step["flags"], symbols.MIGRATION_FLAGS)
        self.enqueue(step, "MigrateMemObjects", self.counted(self.all_of(step, "buffers")), bits)

    def create_pipe(self, step: Step) -> None:
        self.make(step, "clCreatePipe", self.of(step, "context"), 0, step["packet_size"], step["packets"], "NULL")

    def on_destruction(self, step: Step) -> None:
        self.call(f"clSetMemObjectDestructorCallback({self.of(step, 'buffer')}, on_destruction, NULL)")

    # Programs and kernels

    def create_program(self, step: Step) -> None:
        source = self.source_name(step, "source")
        self.make(step, "clCreateProgramWithSource", self.of(step, "context"), 1, f"&{source}", "NULL")

    def create_program_with_binary(self, step: Step) -> None:
        binaries = [f"(const unsigned char*){self.array('binary', each)}" for each in step["binaries"]]
        lengths = sizes([len(each) // 2 for each in step["binaries"]])
        owners = self.of(step, "context"), self.counted(self.all_of(step, "devices"))
        starts = f"(const unsigned char*[]){braced(binaries)}"
        self.make(step, "clCreateProgramWithBinary", *owners, lengths, starts, "NULL")

    def create_program_with_il(self, step: Step) -> None:
        module = self.array("il", step["il"])
        self.make(step, "clCreateProgramWithIL", self.of(step, "context"), module, len(step["il"]) // 2)

    def build(self, step: Step, program: Thing) -> None:
        devices = self.counted(self.all_of(step, "devices"))
        self.call(f"clBuildProgram({program}, {devices}, {self.options(step)}, NULL, NULL)")

    def build_program(self, step: Step) -> None:
        if step.form == "wrong_type":
            raise Inexpressible("an option that is not a string")
        self.build(step, self.of(step, "program"))

    def create_built_program(self, step: Step) -> None:
        self.create_program(step)
        self.build(step, self.of(step, "id"))

    def compile_program(self, step: Step) -> None:
        headers = self.counted([self.things[header["program"]] for header in step["headers"]])
        names = [string(header["name"]) for header in step["headers"]]
        included = f"{headers}, " + (f"(const char*[]){braced(names)}" if names else "NULL")
        self.call(
            f"clCompileProgram({self.of(step, 'program')}, 0, NULL, {self.options(step)}, {included}, NULL, NULL)"
        )

    def link_program(self, step: Step) -> None:
        inputs = self.counted(self.all_of(step, "programs"))
        self.make(step, "clLinkProgram", self.of(step, "context"), "0, NULL", self.options(step), inputs, "NULL, NULL")

    def get_binaries(self, step: Step) -> None:
        program, lengths, binaries = self.of(step, "program"), self.fresh("lengths"), self.fresh("binaries")
        self.prepare(f"size_t {lengths}[{MOST_LISTED}] = {{0}};", f"unsigned char* {binaries}[{MOST_LISTED}];")
        self.call(f"clGetProgramInfo({program}, CL_PROGRAM_BINARY_SIZES, sizeof {lengths}, {lengths}, NULL)")
        self.do(f"for (int i = 0; i < {MOST_LISTED}; ++i) {binaries}[i] = malloc({lengths}[i]);")
        self.call(f"clGetProgramInfo({program}, CL_PROGRAM_BINARIES, sizeof {binaries}, {binaries}, NULL)")

    def create_kernel(self, step: Step) -> None:
        self.make(step, "clCreateKernel", self.of(step, "program"), string(step["name"]))

    def create_kernels(self, step: Step) -> None:
        kernels, count = self.fresh("kernels"), self.fresh("kernel_count")
        self.prepare(f"cl_kernel {kernels}[64];", f"cl_uint {count} = 0;")
        self.call(f"clCreateKernelsInProgram({self.of(step, 'program')}, 64, {kernels}, &{count})")
        self.do(f"for (cl_uint i = 0; i < {count}; ++i) clReleaseKernel({kernels}[i]);")

    def clone_kernel(self, step: Step) -> None:
        self.make(step, "clCloneKernel", self.of(step, "kernel"))

    def set_argument(self, kernel: Thing, index: int, argument: Json) -> None:
        match argument:
            case {"svm": number, "offset": offset}:
                return self.call(f"clSetKernelArgSVMPointer({kernel}, {index}, {self.pointer(number, offset)})")
            case {"buffer": None}:
                value = "sizeof(cl_mem), NULL"
            case {"local": size}:
                value = f"{size}, NULL"
            case {"value": text, "type": kind}:
                if (numbers := argument_numbers(kind, bytes.fromhex(text))) is None:
                    value = f"{len(text) // 2}, {self.array('value', text)}"
                else:
                    inner = braced(numbers) if re.search(r"\d", kind) else numbers[0]
                    value = f"sizeof(cl_{kind}), &(cl_{kind}){{{inner}}}"
            case _:
                (thing,) = (self.things[number] for number in argument.values())
                value = f"sizeof {thing}, &{thing}"
        self.call(f"clSetKernelArg({kernel}, {index}, {value})")

    def set_arg(self, step: Step) -> None:
        self.set_argument(self.of(step, "kernel"), step["index"], step["arg"])

    def launch(self, step: Step) -> None:
        kernel, items, group = self.of(step, "kernel"), step["global"], step.get("local")
        for index, argument in enumerate(step["args"]):
            self.set_argument(kernel, index, argument)
        if step.form == "task":
            return self.enqueue(step, "Task", kernel)
        if step.form == "in_groups" and group:
            items = [groups * size for groups, size in zip(items, group, strict=False)]
        self.enqueue(step, "NDRangeKernel", kernel, len(items), sizes(step.get("offset")), sizes(items), sizes(group))

    # Events

    def create_user_event(self, step: Step) -> None:
        self.make(step, "clCreateUserEvent", self.of(step, "context"))

    def set_event_status(self, step: Step) -> None:
        status = constant(step["status"], symbols.EXECUTION_STATUSES)
        self.call(f"clSetUserEventStatus({self.of(step, 'event')}, {status})")

    def wait(self, step: Step) -> None:
        self.call(f"clWaitForEvents({self.counted(self.all_of(step, 'events'))})")

    def takes_newer_call(self, step: Step) -> bool:
        return bool(step.get("wait")) or self.plan.opencl_version >= (1, 2)

    def marker(self, step: Step) -> None:
        if self.takes_newer_call(step):
            return self.enqueue(step, "MarkerWithWaitList")
        event = self.events_of(step).removeprefix("0, NULL, ").replace("NULL", "&(cl_event){NULL}")
        self.call(f"clEnqueueMarker({self.of(step, 'queue')}, {event})")

    def barrier(self, step: Step) -> None:
        if self.takes_newer_call(step):
            return self.enqueue(step, "BarrierWithWaitList")
        self.call(f"clEnqueueBarrier({self.of(step, 'queue')})")
        if "event" in step:
            self.marker(step)

    def on_event(self, step: Step) -> None:
        status = constant(step["status"], symbols.EXECUTION_STATUSES)
        self.call(f"clSetEventCallback({self.of(step, 'event')}, {status}, on_event, NULL)")

    # Images and shared virtual memory

    def list_image_formats(self, step: Step) -> None:
        asked = flags(step["flags"], symbols.MEMORY_FLAGS), constant(step["image_type"], symbols.OBJECT_TYPES)
        call = f"clGetSupportedImageFormats({self.of(step, 'context')}, {listed(asked)}, "
        self.listing("formats", "cl_image_format", call)

    def create_image(self, step: Step) -> None:
        (order, kind), shape, layout = step["format"], step["shape"], self.fresh("format")
        channels = constant(order, symbols.CHANNEL_ORDERS), constant(kind, symbols.CHANNEL_TYPES)
        self.prepare(f"cl_image_format {layout} = {braced(channels)};")
        first = self.of(step, "context"), flags(step["flags"], symbols.MEMORY_FLAGS), f"&{layout}"
        if self.plan.opencl_version < (1, 2):
            pitches = (step["row_pitch"], 0)[: len(shape) - 1]
            self.make(step, f"clCreateImage{len(shape)}D", *first, *shape, *pitches, self.data(step))
            return
        fields = {"type": f"CL_MEM_OBJECT_IMAGE{len(shape)}D", "row_pitch": step["row_pitch"]}
        fields |= zip(("width", "height", "depth"), shape, strict=False)
        described = self.fresh("shape")
        self.prepare(f"cl_image_desc {described} = {braced(f'.image_{key} = {fields[key]}' for key in fields)};")
        self.make(step, "clCreateImage", *first, f"&{described}", self.data(step))

    def transfer_image(self, step: Step, command: str, host: str) -> None:
        area = sizes(step["origin"]), sizes(step["region"]), step["row_pitch"], 0
        self.enqueue(step, command, self.of(step, "image"), "CL_TRUE", *area, host)

    def write_image(self, step: Step) -> None:
        self.transfer_image(step, "WriteImage", self.data(step))

    def read_image(self, step: Step) -> None:
        self.transfer_image(step, "ReadImage", self.result(step))

    def copy_image(self, step: Step) -> None:
        self.enqueue(step, "CopyImage", *self.ends(step), *self.corners(step))

    def fill_image(self, step: Step) -> None:
        color = f"(cl_uint[]){braced(step['color'])}"
        self.enqueue(step, "FillImage", self.of(step, "image"), color, sizes(step["origin"]), sizes(step["region"]))

    def create_sampler(self, step: Step) -> None:
        modes = constant(step["addressing"], symbols.ADDRESSING_MODES), constant(step["filter"], symbols.FILTER_MODES)
        normalized = "CL_TRUE" if step["normalized"] else "CL_FALSE"
        self.make(step, "clCreateSampler", self.of(step, "context"), normalized, *modes)

    def pointer(self, number: int, offset: int) -> str:
        return f"{self.things[number]} + {offset}" if offset else self.things[number].name

    def svm_at(self, step: Step) -> str:
        return self.pointer(step["svm"], step.get("offset", 0))

    def svm_alloc(self, step: Step) -> None:
        arguments = (
            self.of(step, "context"),
            flags(step["flags"], symbols.MEMORY_FLAGS),
            step["size"],
            step["alignment"],
        )
        self.do(f"char* {self.new(step)} = clSVMAlloc({listed(arguments)});")
        self.code.value = f"({self.of(step, 'id')} != NULL)"

    def svm_write(self, step: Step) -> None:
        self.enqueue(step, "SVMMemcpy", "CL_TRUE", self.svm_at(step), self.data(step), len(step["data"]) // 2)

    def svm_read(self, step: Step) -> None:
        self.enqueue(step, "SVMMemcpy", "CL_TRUE", self.result(step), self.svm_at(step), step["size"])

    def svm_copy(self, step: Step) -> None:
        ends = (self.pointer(step[end], step[f"{end}_offset"]) for end in ("target", "source"))
        self.enqueue(step, "SVMMemcpy", "CL_FALSE", *ends, step["size"])

    def svm_fill(self, step: Step) -> None:
        self.enqueue(step, "SVMMemFill", self.svm_at(step), self.pattern(step), step["size"])

    def svm_map(self, step: Step) -> None:
        self.code.value, kind = self.new(step).name, self.mapped_type(step)
        self.prepare(f"{kind} {self.code.value} = ({kind})({self.svm_at(step)});")
        self.enqueue(step, "SVMMap", "CL_TRUE", flags(step["flags"], symbols.MAP_FLAGS), self.code.value, step["size"])

    def svm_migrate(self, step: Step) -> None:
        spans = f"1, (const void*[]){{{self.svm_at(step)}}}", sizes([step["size"]])
        self.enqueue(step, "SVMMigrateMem", *spans, flags(step["flags"], symbols.MIGRATION_FLAGS))
