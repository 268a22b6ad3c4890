"""Each operation of the protocol as PyOpenCL code, making the same calls as the adapter."""

import json
import os
import re

from clcompat.repro import symbols
from clcompat.repro.literals import Elements, argument_numbers, elements
from clcompat.repro.steps import Json, Step
from clcompat.repro.writing import Thing, Writer, listed

# For each C function: the class that holds its constants, the method that takes them, and the prefix that they drop.
GETTERS = {
    "clGetPlatformInfo": ("platform_info", "get_info", "PLATFORM"),
    "clGetDeviceInfo": ("device_info", "get_info", "DEVICE"),
    "clGetContextInfo": ("context_info", "get_info", "CONTEXT"),
    "clGetCommandQueueInfo": ("command_queue_info", "get_info", "QUEUE"),
    "clGetMemObjectInfo": ("mem_info", "get_info", "MEM"),
    "clGetImageInfo": ("image_info", "get_image_info", "IMAGE"),
    "clGetPipeInfo": ("pipe_info", "get_pipe_info", "PIPE"),
    "clGetSamplerInfo": ("sampler_info", "get_info", "SAMPLER"),
    "clGetProgramInfo": ("program_info", "get_info", "PROGRAM"),
    "clGetProgramBuildInfo": ("program_build_info", "get_build_info", "PROGRAM(_BUILD)?"),
    "clGetKernelInfo": ("kernel_info", "get_info", "KERNEL"),
    "clGetKernelArgInfo": ("kernel_arg_info", "get_arg_info", "KERNEL_ARG"),
    "clGetKernelWorkGroupInfo": ("kernel_work_group_info", "get_work_group_info", "KERNEL"),
    "clGetEventInfo": ("event_info", "get_info", "EVENT"),
    "clGetEventProfilingInfo": ("profiling_info", "get_profiling_info", "PROFILING_COMMAND"),
}
# The class of each group of constants, by the prefix that OpenCL gives them.
GROUPS = {
    "CL_MEM_SVM_": "svm_mem_flags.SVM_",
    "CL_MEM_OBJECT_": "mem_object_type.",
    "CL_MEM_": "mem_flags.",
    "CL_MAP_": "map_flags.",
    "CL_MIGRATE_MEM_OBJECT_": "mem_migration_flags.",
    "CL_QUEUE_": "command_queue_properties.",
    "CL_DEVICE_TYPE_": "device_type.",
    "CL_ADDRESS_": "addressing_mode.",
    "CL_FILTER_": "filter_mode.",
}
SCALARS = {"char": "int8", "short": "int16", "int": "int32", "long": "int64", "float": "float32", "double": "float64"}


def string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if text.isascii() and '"' not in text else ascii(text)


def symbol(value: int, table: dict[int, str], group: str = "") -> str:
    return re.sub(r"CL_\w+", lambda name: _renamed(name[0], group), symbols.constant(value, table))


def flags(value: int, table: dict[int, str]) -> str:
    return re.sub(r"CL_\w+", lambda name: _renamed(name[0], ""), symbols.flags(value, table))


def _renamed(name: str, group: str) -> str:
    prefix = "CL_" if group else next(prefix for prefix in GROUPS if name.startswith(prefix))
    return "cl." + (f"{group}." if group else GROUPS[prefix]) + name.removeprefix(prefix)


def dtype(data: Elements) -> str:
    return "np.int32" if data.size == 4 else "np.uint8"


def array(data: Elements) -> str:
    if not any(data.values):
        return f"np.zeros({len(data)}, {dtype(data)})"
    if len(data) > 1 and data.is_constant:
        return f"np.full({len(data)}, {data.values[0]}, {dtype(data)})"
    if data.stride:
        bounds = [data.values[0], data.values[-1] + data.stride] + [data.stride] * (data.stride != 1)
        return f"np.arange({listed(bounds)}, dtype={dtype(data)})"
    if data.runs:
        values, lengths = zip(*data.runs, strict=True)
        return f"np.repeat({list(values)}, {list(lengths)}).astype({dtype(data)})"
    return f"np.array({data.values}, {dtype(data)})"


def named(**arguments: object) -> list[str]:
    """Those that are None are left to their defaults."""
    return [f"{name}={value}" for name, value in arguments.items() if value is not None]


def tuples(step: Step, **keys: str) -> list[str]:
    return named(**{name: tuple(step[key]) for name, key in keys.items()})


class PyOpenCLSteps(Writer):
    def handle(self, step: Step, key: str) -> str:
        return self.plain(self.of(step, key))

    def plain(self, thing: Thing) -> str:
        """A typed buffer is an Array, which holds the Buffer."""
        return f"{thing}.data" if (thing.maker.op, thing.maker.form) == ("create_buffer", "typed") else thing.name

    def handles(self, step: Step, key: str) -> str | None:
        return f"[{listed(map(self.plain, self.all_of(step, key)))}]" if key in step else None

    def make(self, step: Step, function: str, *arguments: object) -> None:
        self.do(f"{self.new(step)} = {function}({listed(arguments)})")

    def give(self, stem: str, expression: str) -> None:
        self.code.value = self.fresh(stem)
        self.do(f"{self.code.value} = {expression}")

    def enqueue(self, step: Step, function: str, *arguments: object) -> None:
        call = (
            f"{function}({listed([self.of(step, 'queue'), *arguments, *named(wait_for=self.handles(step, 'wait'))])})"
        )
        if "event" in step:
            self.do(f"{self.new(step, 'event')} = {call}")
        elif step.get("blocking") is False:
            # Dropping the event of a transfer would wait for it.
            self.do(f"{self.fresh('transfer')} = {call}")
        else:
            self.do(call)

    def host(self, stem: str, text: str) -> str:
        name = self.fresh(stem)
        self.prepare(f"{name} = {array(elements(bytes.fromhex(text)))}")
        return name

    def data(self, step: Step) -> str | None:
        return self.host("data", step["data"]) if "data" in step else None

    def result(self, step: Step) -> str:
        self.code.value = self.host("result", step.get("data") or "00" * step["size"])
        return self.code.value

    def write_file(self, step: Step) -> None:
        path = os.path.normpath(step["path"])
        earlier = (each for each in self.plan.steps if each.op == step.op and each.number < step.number)
        if (folder := os.path.dirname(path)) and not any(os.path.dirname(each["path"]) == folder for each in earlier):
            self.do(f"os.makedirs({string(folder)}, exist_ok=True)")
        self.do(f"Path({string(path)}).write_text({string(step['text'])})")

    # Devices, contexts and queues

    def list_platforms(self, step: Step) -> None:
        self.give("names", "[each.name for each in cl.get_platforms()]")

    def open_platform(self, step: Step) -> None:
        self.do(f"{self.new(step)} = cl.get_platforms()[{step['index']}]")

    def list_devices(self, step: Step) -> None:
        devices = f"{self.of(step, 'platform')}.get_devices({symbol(step['type'], symbols.DEVICE_TYPES)})"
        self.give("names", f"[each.name for each in {devices}]")

    def open_device(self, step: Step) -> None:
        self.do(f"{self.new(step)} = {self.of(step, 'platform')}.get_devices()[{step['index']}]")

    def create_sub_devices(self, step: Step) -> None:
        equally = f"[cl.device_partition_property.EQUALLY, {step['units']}]"
        self.give("parts", f"{self.of(step, 'device')}.create_sub_devices({equally})")
        self.do(f"{self.new(step)} = {self.code.value}[0]")
        self.code.value = f"len({self.code.value})"

    def create_context(self, step: Step) -> None:
        properties = f"[(cl.context_properties.PLATFORM, {self.of(step, 'platform')})]"
        if step.form == "from_type":
            kind = symbol(step["type"], symbols.DEVICE_TYPES)
            self.make(step, "cl.Context", *named(dev_type=kind, properties=properties))
        else:
            self.make(step, "cl.Context", self.handles(step, "devices"), properties)

    def create_queue(self, step: Step) -> None:
        device = [self.of(step, "device")] if step.form == "default" else []
        properties = flags(step["properties"], symbols.QUEUE_FLAGS) if step["properties"] else None
        self.make(step, "cl.CommandQueue", self.of(step, "context"), *device, *named(properties=properties))

    def flush(self, step: Step) -> None:
        self.do(f"{self.of(step, 'queue')}.flush()")

    def finish(self, step: Step) -> None:
        self.do(f"{self.of(step, 'queue')}.finish()")

    def host_timer(self, step: Step) -> None:
        self.do(f"{self.of(step, 'device')}.host_timer()")

    def unload_compiler(self, step: Step) -> None:
        self.do(f"cl.unload_platform_compiler({self.of(step, 'platform')})")

    # Any object

    def release(self, step: Step) -> None:
        self.do(
            f"{self.handle(step, 'object')}.release()" if step.form == "explicit" else f"del {self.of(step, 'object')}"
        )
        # Freed memory may keep its contents, so without this a fault would show only by luck.
        for made in self.plan.steps:
            is_the_buffer = made.op == "create_buffer" and made["id"] == step["object"]
            if is_the_buffer and "USE_HOST_PTR" in flags(made["flags"], symbols.MEMORY_FLAGS):
                self.do(f"np.full({made['size']}, 0xDD, np.uint8)  # May reuse its memory.")

    def duplicate(self, step: Step) -> None:
        original, copy = self.handle(step, "object"), self.of(step, "id") if step.form == "assign" else self.new(step)
        self.do(f"{copy} = {original}" + f".from_int_ptr({original}.int_ptr)" * (step.form == "raw"))

    def same_object(self, step: Step) -> None:
        left, right = self.handle(step, "left"), self.handle(step, "right")
        self.give("same", f"int(not {left} != {right})" if step.form == "negated" else f"int({left} == {right})")

    def get_info(self, step: Step) -> None:
        constants, method, prefix = GETTERS[step["function"]]
        name, owner = re.sub(f"^CL_({prefix}_)?", "", step["name"]), self.handle(step, "object")
        if step.form == "named":
            query = f"{owner}{'.profile' * (method == 'get_profiling_info')}.{name.lower()}"
        else:
            arguments = [f"cl.{constants}.{name}"]
            if "device" in step:
                arguments.insert(method == "get_work_group_info", self.of(step, "device").name)
            query = f"{owner}.{method}({listed([step['index'], *arguments] if 'index' in step else arguments)})"
        if "id" in step:
            self.do(f"{self.new(step)} = {query}" + "[0]" * (step["type"] == "handles"))
        else:
            self.give("answer", query)

    # Buffers

    def create_buffer(self, step: Step) -> None:
        context, bits, data = self.of(step, "context"), flags(step["flags"], symbols.MEMORY_FLAGS), self.data(step)
        if "USE_HOST_PTR" in bits and any(each.op == "release" for each in self.plan.steps):
            self.code.afterwards = [f"del {data}  # The buffer is to keep it alive."]
        if step.form == "typed":
            allocator = f"lambda size: cl.Buffer({listed([context, bits, 'size', *named(hostbuf=data)])})"
            self.make(step, "cl_array.Array", context, step["size"] // 4, "np.int32", *named(allocator=allocator))
        else:
            size = [] if step.form == "from_host" else [step["size"]]
            self.make(step, "cl.Buffer", context, bits, *size, *named(hostbuf=data))

    def create_sub_buffer(self, step: Step) -> None:
        buffer, start, stop = self.handle(step, "buffer"), step["origin"], step["origin"] + step["size"]
        if step.form == "default":
            bits = [flags(step["flags"], symbols.MEMORY_FLAGS)] if "flags" in step else []
            return self.make(step, f"{buffer}.get_sub_region", start, step["size"], *bits)
        if step.form == "slice_from_end":
            start, stop = start - step["parent_size"], stop - step["parent_size"] or ""
        self.do(f"{self.new(step)} = {buffer}[{start}:{stop}]")

    def as_array(self, step: Step, size: int) -> str:
        name, placed = self.fresh("numbers"), named(data=self.handle(step, "buffer"), offset=step["offset"] or None)
        self.do(f"{name} = cl_array.Array({listed([self.of(step, 'queue'), size // 4, 'np.int32', *placed])})")
        return name

    def last_event(self, step: Step, numbers: str) -> None:
        if "event" in step:
            self.do(f"{self.new(step, 'event')} = {numbers}.events[-1]")

    def write_buffer(self, step: Step) -> None:
        data = self.data(step)
        if step.form == "range":
            numbers = self.as_array(step, len(step["data"]) // 2)
            self.do(f"{numbers}.set({listed([data, *named(async_=None if step['blocking'] else True)])})")
            return self.last_event(step, numbers)
        options = named(dst_offset=step["offset"] or None, is_blocking=None if step["blocking"] else False)
        self.enqueue(step, "cl.enqueue_copy", self.handle(step, "buffer"), data, *options)
        if step.form == "temporary":
            self.do(f"del {data}", f"np.full({len(step['data']) // 2}, 0xDD, np.uint8)  # May reuse its memory.")

    def read_buffer(self, step: Step) -> None:
        if step.form == "range":
            self.read_array(step)
        else:
            options = named(src_offset=step["offset"] or None, is_blocking=None if step["blocking"] else False)
            self.enqueue(step, "cl.enqueue_copy", self.result(step), self.handle(step, "buffer"), *options)
        if "host" in step:
            self.things[step["host"]] = Thing(self.code.value, "host", step)

    def read_array(self, step: Step) -> None:
        numbers = self.as_array(step, step["size"])
        self.do(*(f"{numbers}.add_event({event})" for event in self.all_of(step, "wait")))
        if step["blocking"]:
            return self.give("result", f"{numbers}.get()")
        self.code.value = self.fresh("result")
        event = self.new(step, "event") if "event" in step else self.fresh("transfer")
        self.do(f"{self.code.value}, {event} = {numbers}.get_async()")

    def host_data(self, step: Step) -> None:
        self.code.value = self.of(step, "host").name

    def copy(self, step: Step, *arguments: str) -> None:
        self.enqueue(step, "cl.enqueue_copy", self.handle(step, "target"), self.handle(step, "source"), *arguments)

    def copy_buffer(self, step: Step) -> None:
        span = named(byte_count=step["size"], src_offset=step["source_offset"], dst_offset=step["target_offset"])
        self.copy(step, *[] if step.form in ("whole", "shorter") else span)

    def fill_buffer(self, step: Step) -> None:
        if step.form == "range":
            numbers, (value,) = self.as_array(step, step["size"]), elements(bytes.fromhex(step["pattern"])).values
            self.do(f"{numbers}.fill({listed([value, *named(wait_for=self.handles(step, 'wait'))])})")
            return self.last_event(step, numbers)
        pattern = self.host("pattern", step["pattern"])
        self.enqueue(step, "cl.enqueue_fill_buffer", self.handle(step, "buffer"), pattern, step["offset"], step["size"])

    def rectangle(self, step: Step) -> list[str]:
        keys = ("buffer_origin", "host_origin", "region", "buffer_pitches", "host_pitches")
        return tuples(step, **{key: key for key in keys})

    def write_rect(self, step: Step) -> None:
        self.enqueue(step, "cl.enqueue_copy", self.handle(step, "buffer"), self.data(step), *self.rectangle(step))

    def read_rect(self, step: Step) -> None:
        self.enqueue(step, "cl.enqueue_copy", self.result(step), self.handle(step, "buffer"), *self.rectangle(step))

    def copy_rect(self, step: Step) -> None:
        corners = tuples(step, src_origin="source_origin", dst_origin="target_origin", region="region")
        self.copy(step, *corners, *tuples(step, src_pitches="source_pitches", dst_pitches="target_pitches"))

    def map_buffer(self, step: Step) -> None:
        plain = elements(bytes(step["size"] % 4))
        kind, width = ("cl.cltypes.int4", 16) if step.form == "typed" else (dtype(plain), plain.size)
        arguments = [self.of(step, "queue"), self.handle(step, "buffer"), flags(step["flags"], symbols.MAP_FLAGS)]
        arguments += [step["offset"], (step["size"] // width,), kind, *named(wait_for=self.handles(step, "wait"))]
        mapping, event = self.new(step), self.new(step, "event") if "event" in step else "_"
        self.do(f"{mapping}, {event} = cl.enqueue_map_buffer({listed(arguments)})")
        self.code.value = f"{mapping}.view({dtype(plain)})"

    def write_mapped(self, step: Step) -> None:
        mapping, data = self.of(step, "mapping"), self.data(step)
        target = f"{mapping}.array" if mapping.maker.op == "svm_map" else mapping
        self.do(f"{target}.view({data}.dtype)[: len({data})] = {data}")

    def unmap(self, step: Step) -> None:
        mapping = self.of(step, "mapping")
        self.enqueue(step, f"{mapping}.release" if mapping.maker.op == "svm_map" else f"{mapping}.base.release")

    def migrate(self, step: Step) -> None:
        bits = flags(step["flags"], symbols.MIGRATION_FLAGS)
        self.enqueue(step, "cl.enqueue_migrate_mem_objects", self.handles(step, "buffers"), bits)

    def create_pipe(self, step: Step) -> None:
        self.make(step, "cl.Pipe", self.of(step, "context"), 0, step["packet_size"], step["packets"], ())

    # Programs and kernels

    def options(self, step: Step) -> str:
        if step.form not in ("list", "mixed_list", "wrong_type"):
            return string(" ".join(step["options"]))
        mixed = step.form == "mixed_list"
        items = [
            repr(each.encode()) if mixed and index % 2 else string(each) for index, each in enumerate(step["options"])
        ]
        return f"[{listed(items + ['42'] * (step.form == 'wrong_type'))}]"

    def create_program(self, step: Step) -> None:
        self.make(step, "cl.Program", self.of(step, "context"), self.source_name(step, "SOURCE"))

    def create_program_with_binary(self, step: Step) -> None:
        binaries = listed(f"{self.host('binary', each)}.tobytes()" for each in step["binaries"])
        self.make(step, "cl.Program", self.of(step, "context"), self.handles(step, "devices"), f"[{binaries}]")

    def create_program_with_il(self, step: Step) -> None:
        self.make(step, "cl.Program", self.of(step, "context"), f"{self.host('il', step['il'])}.tobytes()")

    def build_program(self, step: Step) -> None:
        options = [] if self.options(step) == '""' else [self.options(step)]
        rest = named(devices=self.handles(step, "devices"), cache_dir=False if step.form == "uncached" else None)
        self.do(f"{self.of(step, 'program')}.build({listed(options + rest)})")

    def create_built_program(self, step: Step) -> None:
        program = f"cl.Program({self.of(step, 'context')}, {self.source_name(step, 'SOURCE')})"
        self.make(step, f"{program}.build", *[self.options(step)] * bool(step["options"]))

    def compile_program(self, step: Step) -> None:
        headers = listed(f"({string(each['name'])}, {self.things[each['program']]})" for each in step["headers"])
        options = [] if self.options(step) == '""' else [self.options(step)]
        self.do(f"{self.of(step, 'program')}.compile({listed(options + [f'headers=[{headers}]'] * bool(headers))})")

    def link_program(self, step: Step) -> None:
        self.make(step, "cl.link_program", self.of(step, "context"), self.handles(step, "programs"), self.options(step))

    def get_binaries(self, step: Step) -> None:
        self.give("binaries", f"{self.of(step, 'program')}.get_info(cl.program_info.BINARIES)")

    def create_kernel(self, step: Step) -> None:
        if step.form == "member":
            self.do(f"{self.new(step)} = {self.of(step, 'program')}.{step['name']}")
        else:
            self.make(step, "cl.Kernel", self.of(step, "program"), string(step["name"]))

    def create_kernels(self, step: Step) -> None:
        self.give("names", f"[each.function_name for each in {self.of(step, 'program')}.all_kernels()]")

    def clone_kernel(self, step: Step) -> None:
        self.make(step, f"{self.of(step, 'kernel')}.clone")

    def argument(self, argument: Json) -> str:
        match argument:
            case {"buffer": None}:
                return "None"
            case {"svm": number, "offset": offset}:
                return self.region(number, offset)
            case {"local": size}:
                return f"cl.LocalMemory({size})"
            case {"value": text, "type": "bytes"}:
                return f'bytes.fromhex("{text}")'
            case {"value": text, "type": kind}:
                if (numbers := argument_numbers(kind, bytes.fromhex(text))) is None:
                    return f'np.frombuffer(bytes.fromhex("{text}"), cl.cltypes.{kind})[0]'
                if len(numbers) > 1:
                    return f"cl.cltypes.make_{kind}({listed(numbers)})"
                return f"np.{'u' * kind.startswith('u')}{SCALARS[kind.removeprefix('u')]}({numbers[0]})"
        (number,) = argument.values()
        return self.plain(self.things[number])

    def set_arg(self, step: Step) -> None:
        self.do(f"{self.of(step, 'kernel')}.set_arg({step['index']}, {self.argument(step['arg'])})")

    def launch(self, step: Step) -> None:
        kernel, arguments = self.of(step, "kernel"), [self.argument(each) for each in step["args"]]
        items, group, offset = (tuple(step[key]) if key in step else None for key in ("global", "local", "offset"))
        if step.form == "default":
            self.do(*(f"{kernel}.set_arg({index}, {argument})" for index, argument in enumerate(arguments)))
            self.enqueue(step, "cl.enqueue_nd_range_kernel", kernel, items, group, *named(global_work_offset=offset))
        else:
            options = named(global_offset=offset, g_times_l=step.form == "in_groups" or None)
            self.enqueue(step, kernel.name, items, group, *arguments, *options)

    # Events

    def create_user_event(self, step: Step) -> None:
        self.make(step, "cl.UserEvent", self.of(step, "context"))

    def execution_status(self, step: Step) -> str:
        return symbol(step["status"], symbols.EXECUTION_STATUSES, "command_execution_status")

    def set_event_status(self, step: Step) -> None:
        self.do(f"{self.of(step, 'event')}.set_status({self.execution_status(step)})")

    def wait(self, step: Step) -> None:
        if step.form == "each":
            self.do(*(f"{event}.wait()" for event in self.all_of(step, "events")))
        else:
            self.do(f"cl.wait_for_events({self.handles(step, 'events')})")

    def marker(self, step: Step) -> None:
        self.enqueue(step, "cl.enqueue_marker")

    def barrier(self, step: Step) -> None:
        self.enqueue(step, "cl.enqueue_barrier")

    def on_event(self, step: Step) -> None:
        self.do(f'{self.of(step, "event")}.set_callback({self.execution_status(step)}, lambda _: print("called back"))')

    # Images and shared virtual memory

    def list_image_formats(self, step: Step) -> None:
        asked = flags(step["flags"], symbols.MEMORY_FLAGS), symbol(step["image_type"], symbols.OBJECT_TYPES)
        self.give("formats", f"cl.get_supported_image_formats({self.of(step, 'context')}, {listed(asked)})")

    def create_image(self, step: Step) -> None:
        (order, kind), shape, layout = step["format"], tuple(step["shape"]), self.fresh("image_format")
        channels = (
            symbol(order, symbols.CHANNEL_ORDERS, "channel_order"),
            symbol(kind, symbols.CHANNEL_TYPES, "channel_type"),
        )
        self.prepare(f"{layout} = cl.ImageFormat({listed(channels)})")
        self.prepare('create_image = getattr(cl, "create_image", cl.Image)  # New in 2024.3.')
        pitches = (step["row_pitch"], 0)[: len(shape) - 1] if step["row_pitch"] else None
        first = self.of(step, "context"), flags(step["flags"], symbols.MEMORY_FLAGS), layout, shape
        self.make(step, "create_image", *first, *named(pitches=pitches, hostbuf=self.data(step)))

    def area(self, step: Step) -> list[str]:
        return [*tuples(step, origin="origin", region="region"), *named(pitches=(step["row_pitch"],))]

    def write_image(self, step: Step) -> None:
        self.enqueue(step, "cl.enqueue_copy", self.of(step, "image"), self.data(step), *self.area(step))

    def read_image(self, step: Step) -> None:
        self.enqueue(step, "cl.enqueue_copy", self.result(step), self.of(step, "image"), *self.area(step))

    def copy_image(self, step: Step) -> None:
        self.copy(step, *tuples(step, src_origin="source_origin", dest_origin="target_origin", region="region"))

    def fill_image(self, step: Step) -> None:
        color, area = f"np.array({step['color']}, np.uint32)", (tuple(step["origin"]), tuple(step["region"]))
        self.enqueue(step, "cl.enqueue_fill_image", self.of(step, "image"), color, *area)

    def create_sampler(self, step: Step) -> None:
        modes = symbol(step["addressing"], symbols.ADDRESSING_MODES), symbol(step["filter"], symbols.FILTER_MODES)
        self.make(step, "cl.Sampler", self.of(step, "context"), bool(step["normalized"]), *modes)

    def region(self, number: int, offset: int, size: int | None = None) -> str:
        bounds = f"[{offset or ''}:{'' if size is None else offset + size}]"
        return f"cl.SVM({self.things[number]}{bounds.replace('[:]', '')})"

    def svm_at(self, step: Step, size: int) -> str:
        return self.region(step["svm"], step.get("offset", 0), size)

    def svm_alloc(self, step: Step) -> None:
        bits = flags(step["flags"], symbols.MEMORY_FLAGS).replace(".mem_flags.", ".svm_mem_flags.")
        alignment = named(alignment=step["alignment"])
        self.make(step, "cl.svm_empty", self.of(step, "context"), bits, step["size"], "np.uint8", *alignment)
        self.code.value = f"bool({self.of(step, 'id')}.ctypes.data)"

    def svm_write(self, step: Step) -> None:
        self.enqueue(step, "cl.enqueue_copy", self.svm_at(step, len(step["data"]) // 2), self.data(step))

    def svm_read(self, step: Step) -> None:
        self.enqueue(step, "cl.enqueue_copy", self.result(step), self.svm_at(step, step["size"]))

    def svm_copy(self, step: Step) -> None:
        ends = (self.region(step[end], step[f"{end}_offset"], step["size"]) for end in ("target", "source"))
        self.enqueue(step, "cl.enqueue_copy", *ends, "is_blocking=False")

    def svm_fill(self, step: Step) -> None:
        start, pattern = self.region(step["svm"], step["offset"]), self.host("pattern", step["pattern"])
        self.enqueue(step, "cl.enqueue_svm_memfill", start, pattern, *named(byte_count=step["size"]))

    def svm_map(self, step: Step) -> None:
        options = named(flags=flags(step["flags"], symbols.MAP_FLAGS), wait_for=self.handles(step, "wait"))
        if step["offset"] == 0:
            self.make(
                step, f"{self.of(step, 'svm')}.base.map", self.of(step, "queue"), *named(size=step["size"]), *options
            )
        else:
            self.make(step, f"{self.svm_at(step, step['size'])}.map", self.of(step, "queue"), *options)
        self.code.value = f"{self.of(step, 'id')}.array.view({dtype(elements(bytes(step['size'] % 4)))})"
        if "event" in step:
            self.do(f"{self.new(step, 'event')} = {self.of(step, 'id')}.event")

    def svm_migrate(self, step: Step) -> None:
        self.prepare("# Later versions renamed the function.")
        self.prepare('migrate = getattr(cl, "enqueue_svm_migrate_mem", None) or cl.enqueue_svm_migratemem')
        bits = flags(step["flags"], symbols.MIGRATION_FLAGS)
        self.enqueue(step, "migrate", f"[{self.svm_at(step, step['size'])}]", bits)

    # PyOpenCL's own algorithms

    def on_device(self, step: Step) -> str:
        self.do(f"{self.of(step, 'queue')}.context.cache_dir = False  # The driver's own cache is faster.")
        name = self.fresh("numbers")
        self.do(f"{name} = cl_array.to_device({self.of(step, 'queue')}, {array(Elements(step['numbers']))})")
        return name

    def reduce(self, step: Step) -> None:
        self.give("total", f"cl_array.sum({self.on_device(step)}).get()")

    def scan(self, step: Step) -> None:
        numbers, kind = self.on_device(step), "Exclusive" if step.form == "exclusive" else "Inclusive"
        self.do(f'scan = {kind}ScanKernel({numbers}.context, np.int32, "a+b", neutral="0")', f"scan({numbers})")
        self.give("sums", f"{numbers}.get()")

    def sort(self, step: Step) -> None:
        numbers = self.on_device(step)
        if step.form == "bitonic":
            self.do(f"ordered, _ = BitonicSort({numbers}.context)({numbers})")
        else:
            self.do(
                f'sort = RadixSort({numbers}.context, "int *numbers", "((uint) numbers[i] ^ 0x80000000u)", ["numbers"])'
            )
            self.do(f"(ordered,), _ = sort({numbers})")
        self.give("result", "ordered.get()")
