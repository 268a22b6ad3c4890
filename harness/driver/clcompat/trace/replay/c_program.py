"""Writes a slice of a program's calls as C."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clcompat.trace import names
from clcompat.trace.objects import handle_in
from clcompat.trace.replay import c_text
from clcompat.trace.replay.slicing import EVENT_LISTS, OBJECT_LISTS, OBJECT_PARAMETERS, Slice, Step

HEADING = """\
/* Replays OpenCL calls that `clcompat check` saw. It holds the program's kernels, and replay.data its data.
 *
 *     cc replay.c -lOpenCL -o replay && ./replay
 *
 * Exit status: 0 nothing went wrong, 1 the failure showed or a result differed, 2 could not replay. */
"""
_BEYOND_REPLAY = {
    "SVM(?!Alloc)": "shared virtual memory, which the host uses without any call",
    "MapImage": "a mapped image",
    "NativeKernel|Callback": "a function of the program's own",
    "SubDevices|Platform|clGetDeviceIDs|FromType": "the machine's own list of platforms and devices",
}
_OBJECT_TYPES = {
    "Enqueue|UserEvent": ("cl_event", "event"),
    "Context": ("cl_context", "context"),
    "Queue": ("cl_command_queue", "queue"),
    "Buffer|Pipe": ("cl_mem", "buffer"),
    "Image": ("cl_mem", "image"),
    "Sampler": ("cl_sampler", "sampler"),
    "Program": ("cl_program", "program"),
    "Kernel": ("cl_kernel", "kernel"),
}
_LIST_TYPES = {"input_programs": "cl_program", "input_headers": "cl_program", "mem_objects": "cl_mem"}
_HOST_PITCHES = [f"{kind}{pitch}_pitch" for kind in ("", "host_", "input_", "image_") for pitch in ("row", "slice")]
_OUTPUTS = ("param_value_size_ret", "num_kernels_ret", "num_image_formats", "device_timestamp", "host_timestamp")


class NoReplay(Exception):
    """Says what the calls depend on that was not captured."""


@dataclass
class Replay:
    source: str
    data: bytes
    calls: int
    gaps: list[str]  # what it lacks


class _Writer:
    def __init__(self, cut: Slice) -> None:
        self.cut = cut
        self.steps = cut.steps()
        self.lines: list[str] = []
        self.data = bytearray()
        self.gaps: dict[str, None] = {}
        self.variables: dict[Step, str] = {}
        self.counts: Counter[str] = Counter()
        self.awaited = {maker for step in self.steps for maker in step.makers.values() if not maker.call.pointer}
        queues = [step.call.args["properties"] for step in self.steps if "CreateCommandQueue" in step.call.name]
        self.one_plain_queue = len(queues) == 1 and queues[0] in (0, 2, None, [], [0x1093, 0], [0x1093, 2])

    def _name(self, step: Step, kind: str) -> str:
        self.counts[kind] += 1
        self.variables[step] = f"{kind}{self.counts[kind]}"
        return self.variables[step]

    def _object(self, step: Step, handle: int) -> str:
        if handle and handle not in step.makers:
            raise NoReplay("an object made by an extension or by a call that failed")
        return self.variables[step.makers[handle]] if handle else "NULL"

    def _stored(self, captured: memoryview) -> str:
        """The offset and size of these bytes in replay.data."""
        self.data += captured
        return f"{len(self.data) - len(captured)}, {len(captured)}"

    def _host_memory(self, step: Step) -> str:
        call = step.call
        if captured := self.cut.process.data(call.sent):
            return f"data({self._stored(captured)})"
        if call.sent and step is not self.cut.target:
            self.gaps["Some input data was past the limit (--data-limit); zeros stand in for it."] = None
        span = call.sent or call.received
        return f"zeros({span[1] if span else min(call.args.get('size', 1 << 24), 1 << 30)})"

    def _arguments_for_replay(self, step: Step) -> dict[str, Any]:
        """On one device, without callbacks, with host data packed, and waiting only where that is the point."""
        args = dict(step.call.args)
        if args.get("device_list"):
            args["num_devices"] = 1
        if "strings" in args:
            args |= {"count": 1, "lengths": None}
        if "binaries" in args and args["lengths"]:
            args["lengths"] = args["lengths"][:1]
            self.gaps["A program came as a binary, which only the same device and driver can load."] = None
        if step.call.succeeded:
            if step.call.sent or step.call.received:
                args |= {name: 0 for name in _HOST_PITCHES if name in args}
                args |= {"host_origin": [0, 0, 0]} if "host_origin" in args else {}
                if args.get("image_desc"):
                    args["image_desc"] = args["image_desc"] | {"image_row_pitch": 0, "image_slice_pitch": 0}
            if args.get("event_wait_list"):
                kept = [event for event in args["event_wait_list"] if event in step.makers and self._blocks(step)]
                args |= {"event_wait_list": kept or None, "num_events_in_wait_list": len(kept)}
            if not args.get("event_wait_list"):
                args |= {name: 1 for name in args if name.startswith("blocking")}
        return args

    def _blocks(self, step: Step) -> bool:
        """Whether it waits for a user event that was never set."""
        return any(maker.is_user_event and not maker.settings for maker in step.makers.values())

    def _expression(self, step: Step, name: str, value: Any) -> str:
        function = step.call.name
        if value is None or name.startswith("pfn_") or name in ("user_data", "binary_status"):
            return "NULL"
        if name == "event" and function.startswith("clEnqueue"):
            if step not in self.awaited and function != "clEnqueueMarker":
                return "NULL"
            self.lines.append(f"cl_event {self._name(step, 'event')} = NULL;")
            return f"&{self.variables[step]}"
        if name in (*OBJECT_PARAMETERS, "event", "mapped_ptr"):
            return self._object(step, value)
        if name in OBJECT_LISTS or name in EVENT_LISTS:
            return c_text.array(_LIST_TYPES.get(name, "cl_event"), (self._object(step, each) for each in value))
        if name in ("ptr", "host_ptr", "il"):
            if value and step.call.received:
                self.lines.append(f"void* result{step.call.number} = {self._host_memory(step)};")
                return f"result{step.call.number}"
            return self._host_memory(step) if value else "NULL"
        if name in ("param_value", "kernels", "image_formats", *_OUTPUTS) and isinstance(value, int):
            return f"zeros({min(step.call.args.get('param_value_size', 1 << 16), 1 << 30) + 8})" if value else "NULL"
        if name == "arg_value" and (handle := handle_in(bytes.fromhex(value))) in step.makers:
            return f"&{self._object(step, handle)}"
        if name == "binaries":
            return c_text.array("const unsigned char*", [self._host_memory(step)])
        if name == "image_desc":
            fields = (
                f".{key} = {self._object(step, each) if key == 'buffer' else each}"
                for key, each in value.items()
                if each
            )
            return f"&(cl_image_desc){{{', '.join(fields)}}}"
        return _plain_expression(step, name, value)

    def write(self, step: Step) -> None:
        call = step.call
        if call.name.startswith("clCreateContext") and step is not self.cut.target:
            if len(call.facts.devices) > 1:
                self.gaps["The context had several devices; the replay uses one."] = None
            self._write_call(step, "clCreateContext", ["NULL", "1", "&device", "NULL", "NULL"])
            return
        for pattern, need in _BEYOND_REPLAY.items():
            if re.search(pattern, call.name):
                raise NoReplay(need)
        if re.search(r"^\s*#\s*include", call.args.get("strings") or "", re.M):
            self.gaps["Files that a kernel includes; the replay looks for them where the original did."] = None
        if "host_ptr" in call.args and call.args["flags"] & names.USE_HOST_PTR:
            self.gaps["Writes to CL_MEM_USE_HOST_PTR memory outside a map cannot be seen."] = None
        if call.name == "clEnqueueUnmapMemObject" and call.sent:
            mapped = self._object(step, call.args["mapped_ptr"])
            self.lines.append(f"memcpy({mapped}, {self._host_memory(step)}, {call.sent[1]});")
        args = self._arguments_for_replay(step)
        self._write_call(step, call.name, [self._expression(step, name, value) for name, value in args.items()])
        if call.received and not self._blocks(step):
            self._write_comparison(step)
        if call.name.startswith("clEnqueue") and not (self.one_plain_queue or self._blocks(step) or call.status):
            self.lines.append(f"clFinish({self._object(step, call.args['command_queue'])});")

    def _write_call(self, step: Step, function: str, arguments: list[str]) -> None:
        listed = ", ".join(arguments)
        if step is self.cut.target:
            self.lines += ["", f"/* Call {step.call.number} of the original, where it went wrong. */"]
        if function == "clSVMAlloc":
            self.lines.append(f"status = {function}({listed}) ? CL_SUCCESS : CL_INVALID_OPERATION;")
        elif function == "clEnqueueMapBuffer":
            self.lines.append(f"void* {self._name(step, 'mapped')} = {function}({listed}, &status);")
        elif re.match("clCreate(?!KernelsInProgram)|clLink|clClone", function):
            kind = next(kind for pattern, kind in _OBJECT_TYPES.items() if re.search(pattern, function))
            declared = "" if step is self.cut.target else f"{kind[0]} {self._name(step, kind[1])} = "
            self.lines.append(f"{declared}{function}({listed}, &status);")
        else:
            self.lines.append(f"status = {function}({listed});")
        if step is not self.cut.target:
            self.lines.append(f'check("{function}");')
            return
        original = f"returned {names.status_name(step.call.status)} ({step.call.status})"
        original = original if step.call.returned else "did not return"
        self.lines.append(f'printf("{function} returned %d; in the original it {original}\\n", status);')
        self.lines.append("if (status != CL_SUCCESS) return 1;")

    def _write_comparison(self, step: Step) -> None:
        if captured := self.cut.process.data(step.call.received):
            result = self.variables[step] if step.call.pointer else f"result{step.call.number}"
            self.lines.append(f"compare({result}, {self._stored(captured)});")
        else:
            self.gaps["Some results were past the limit (--data-limit) or never waited for, and are not compared."] = (
                None
            )


def _plain_expression(step: Step, name: str, value: Any) -> str:
    """For an argument that refers to nothing else in the replay."""
    function = step.call.name
    if name == "device":
        return "device" if value else "NULL"
    if name in ("device_list", "devices"):
        return "&device"
    if name == "strings":
        return c_text.array("const char*", ["\n      " + c_text.string(value)])
    if name == "header_include_names":
        return c_text.array("const char*", map(c_text.string, value))
    if name in ("arg_value", "pattern", "spec_value", "fill_color", "param_value"):
        return c_text.value_pointer(bytes.fromhex(value), step.parameter)
    if isinstance(value, str):
        return c_text.string(value)
    if name == "buffer_create_info":
        return f"&(cl_buffer_region){{{c_text.number(value[0])}, {c_text.number(value[1])}}}"
    if name == "image_format":
        return f"&(cl_image_format){{{value[0]:#x}, {value[1]:#x}}}"
    if isinstance(value, list) and name.endswith("properties"):
        if "Context" in function:
            raise NoReplay("the properties of a context")
        return c_text.array("cl_properties", map(hex, [*value, 0]))
    if isinstance(value, list):
        return c_text.array("size_t", map(c_text.number, value))
    if name == "map_flags" or (name == "flags" and function.startswith("clCreate")):
        return names.flag_names(value, names.MAP_FLAGS if name == "map_flags" else names.MEMORY_FLAGS)
    if name.startswith("blocking"):
        return "CL_TRUE" if value else "CL_FALSE"
    if name == "buffer_create_type" and value == 0x1220:
        return "CL_BUFFER_CREATE_TYPE_REGION"
    return c_text.number(value)


def write_replay(cut: Slice, device_name: str) -> Replay:
    """Raises NoReplay."""
    writer = _Writer(cut)
    if not writer.steps:
        raise NoReplay("a launch, a read or a problem to show, and there was none")
    for step in writer.steps:
        writer.write(step)
    if cut.cut_short:
        writer.gaps["The program ran more commands than a replay follows, so it has only the first ones' effects."] = (
            None
        )
    queues = [name for name in writer.variables.values() if name.startswith("queue")]
    body = [
        "setvbuf(stdout, NULL, _IONBF, 0);",
        f"cl_device_id device = find_device({c_text.string(device_name)});",
        *writer.lines,
        "",
        *(f'status = clFinish({queue});\n  check("clFinish");' for queue in queues),
        'printf("no call failed; %d of %d results equal the original\'s\\n", results - wrong_results, results);',
        "return wrong_results != 0;",
    ]
    main = "int main(void) {\n" + "".join(f"  {line}".rstrip() + "\n" for line in body) + "}\n"
    prelude = Path(__file__).with_name("prelude.c").read_text()
    return Replay(f"{HEADING}{prelude}\n{main}", bytes(writer.data), len(writer.steps), list(writer.gaps))
