"""Each writer can say every operation and form that its adapter offers, in a program that builds and runs."""

import itertools
import struct

import pytest

from clcompat.adapter import Adapter
from clcompat.repro import claims
from clcompat.repro.programs import Program
from clcompat.repro.replay import Setting, replay
from clcompat.repro.steps import Step
from clcompat.repro.writing import Plan, writer_for

SOURCE = """// "Quotes", a \\ and a trigraph??/ stay as they are, and so does \u00fc.
#include "step.h"
kernel void add(global int* data, int amount, float4 unused, local int* scratch) { data[0] += amount + STEP; }
"""
PLATFORM, DEVICE, CONTEXT, QUEUE, BUFFER, OTHER, PROGRAM, KERNEL, EVENT, GATE, IMAGE, SVM = range(1, 13)
DATA = struct.pack("16i", *range(16)).hex()
CORNER, ROW, PIXELS = [0, 0, 0], [16, 1, 1], [4, 4, 1]
ARGUMENTS = [
    {"buffer": BUFFER},
    {"value": struct.pack("i", 5).hex(), "type": "int"},
    {"value": struct.pack("4f", 1, 2, 3, 4.5).hex(), "type": "float4"},
    {"local": 16},
]


def requests():
    """Each comes with the forms in which to try it. An `id` of None stands for a new one in each."""
    on = {"queue": QUEUE}
    span = {"offset": 0, "size": 64}
    rect = {
        "buffer_origin": CORNER,
        "host_origin": CORNER,
        "region": ROW,
        "buffer_pitches": [0, 0],
        "host_pitches": [0, 0],
    }
    corners = {"source_origin": CORNER, "target_origin": CORNER}
    pixels = {"image": IMAGE, "origin": CORNER, "region": PIXELS}
    image = {"context": CONTEXT, "flags": 1, "format": [0x10B5, 0x10DA], "shape": [4, 4], "row_pitch": 0}
    options = ["-I .", "-D UNUSED=1"]

    def query(subject, function, name, code, kind, **more):
        return {"object": subject, "function": function, "name": name, "code": code, "type": kind, **more}

    yield "list_platforms", "", {}
    yield "open_platform", "", {"id": PLATFORM, "index": 0}
    yield "list_devices", "", {"platform": PLATFORM, "type": 2}
    yield "open_device", "", {"id": DEVICE, "platform": PLATFORM, "index": 0}
    yield "create_sub_devices", "", {"id": None, "device": DEVICE, "units": 1}
    yield "create_context", "", {"id": CONTEXT, "platform": PLATFORM, "devices": [DEVICE]}
    yield "create_context", "from_type", {"id": None, "platform": PLATFORM, "devices": [DEVICE], "type": 2}
    yield "create_queue", "", {"id": QUEUE, "context": CONTEXT, "device": DEVICE, "properties": 2}
    yield "create_queue", "default_device", {"id": None, "context": CONTEXT, "device": DEVICE, "properties": 0}
    filled = {"context": CONTEXT, "flags": 33, "size": 64, "data": DATA}
    yield "create_buffer", "", {"id": BUFFER, **filled}
    yield "create_buffer", "", {"id": OTHER, "context": CONTEXT, "flags": 1, "size": 64}
    yield "create_buffer", "typed from_host with_properties", {"id": None, **filled}
    part = {"id": None, "buffer": BUFFER, "origin": 0, "size": 16, "parent_size": 64}
    yield "create_sub_buffer", "default slice slice_from_end", part
    yield "duplicate", "default raw", {"id": None, "object": BUFFER}
    yield "duplicate", "", {"id": 20, "object": BUFFER}
    yield "duplicate", "assign", {"id": 20, "object": OTHER}
    yield "same_object", "default negated", {"left": 20, "right": OTHER}
    yield "release", "", {"object": 20}
    yield "get_info", "default named", query(DEVICE, "clGetDeviceInfo", "CL_DRIVER_VERSION", 0x102D, "string")
    yield (
        "get_info",
        "default named",
        query(DEVICE, "clGetDeviceInfo", "CL_DEVICE_MAX_WORK_ITEM_SIZES", 0x1005, "sizes"),
    )
    yield "get_info", "default named", query(BUFFER, "clGetMemObjectInfo", "CL_MEM_CONTEXT", 0x1106, "handle", id=None)
    yield (
        "get_info",
        "default named",
        query(CONTEXT, "clGetContextInfo", "CL_CONTEXT_DEVICES", 0x1081, "handles", id=None),
    )
    written = {**on, "buffer": OTHER, "offset": 0, "data": DATA, "blocking": True}
    yield "write_buffer", "default range temporary", written
    yield "write_buffer", "", {**written, "blocking": False, "event": EVENT}
    yield "wait", "default each", {"events": [EVENT]}
    yield "read_buffer", "default range", {**on, "buffer": OTHER, **span, "blocking": True}
    yield "read_buffer", "", {**on, "buffer": OTHER, **span, "blocking": False, "host": 21, "wait": [EVENT]}
    yield "finish", "", on
    yield "host_data", "", {"host": 21}
    ends = {**on, "source": BUFFER, "target": OTHER}
    yield "copy_buffer", "default whole", {**ends, "source_offset": 0, "target_offset": 0, "size": 64}
    yield "fill_buffer", "", {**on, "buffer": OTHER, "pattern": "0102", **span}
    yield "write_rect", "", {**on, "buffer": OTHER, "data": "11" * 32 + "22" * 32, **rect}
    yield "read_rect", "", {**on, "buffer": OTHER, "data": DATA, **rect}
    yield "copy_rect", "", {**ends, **corners, "region": ROW, "source_pitches": [0, 0], "target_pitches": [0, 0]}
    yield "map_buffer", "", {**on, "id": 22, "buffer": OTHER, "flags": 3, **span}
    yield "write_mapped", "", {"mapping": 22, "data": DATA}
    yield "unmap", "", {**on, "mapping": 22}
    yield "migrate", "", {**on, "buffers": [OTHER], "flags": 1}
    yield "on_destruction", "", {"buffer": OTHER, "tag": 1}
    yield "create_user_event", "", {"id": GATE, "context": CONTEXT}
    yield "set_event_status", "", {"event": GATE, "status": 0}
    yield "marker", "", {**on, "wait": [GATE], "event": 23}
    yield "barrier", "", on
    yield "flush", "", on
    yield "list_image_formats", "", {"context": CONTEXT, "flags": 4, "image_type": 0x10F1}
    yield "create_image", "", {"id": IMAGE, **image}
    yield "create_image", "", {"id": 24, **image}
    yield "write_image", "", {**on, **pixels, "row_pitch": 0, "data": DATA}
    yield "read_image", "", {**on, **pixels, "row_pitch": 0, "data": DATA}
    yield "copy_image", "", {**on, "source": IMAGE, "target": 24, **corners, "region": PIXELS}
    yield "fill_image", "", {**on, **pixels, "color": [1, 2, 3, 4]}
    yield (
        "create_sampler",
        "",
        {"id": None, "context": CONTEXT, "normalized": False, "addressing": 0x1132, "filter": 0x1140},
    )
    yield "svm_alloc", "", {"id": SVM, "context": CONTEXT, "flags": 1 | 1 << 10, "size": 128, "alignment": 0}
    yield "svm_write", "", {**on, "svm": SVM, "offset": 0, "data": DATA}
    yield "svm_copy", "", {**on, "source": SVM, "target": SVM, "source_offset": 0, "target_offset": 64, "size": 64}
    yield "svm_fill", "", {**on, "svm": SVM, "pattern": "01020304", **span}
    yield "svm_read", "", {**on, "svm": SVM, **span}
    yield "svm_map", "", {**on, "id": 25, "svm": SVM, "flags": 1, **span}
    yield "unmap", "", {**on, "mapping": 25}
    yield "write_file", "", {"path": "./step.h", "text": "#define STEP 2\n"}
    yield "create_program", "", {"id": PROGRAM, "context": CONTEXT, "source": SOURCE}
    yield "build_program", "uncached default", {"program": PROGRAM, "options": options, "devices": [DEVICE]}
    yield "create_program", "pieces", {"id": None, "context": CONTEXT, "source": SOURCE}
    yield "create_kernels", "", {"program": PROGRAM}
    yield "create_kernel", "", {"id": KERNEL, "program": PROGRAM, "name": "add"}
    yield "create_kernel", "member", {"id": None, "program": PROGRAM, "name": "add"}
    group_size = query(KERNEL, "clGetKernelWorkGroupInfo", "CL_KERNEL_WORK_GROUP_SIZE", 0x11B0, "size", device=DEVICE)
    yield "get_info", "default named", group_size
    yield "set_arg", "", {"kernel": KERNEL, "index": 0, "arg": {"buffer": None}}
    yield (
        "launch",
        "default functor in_groups task",
        {**on, "kernel": KERNEL, "args": ARGUMENTS, "global": [1], "local": [1]},
    )
    yield "read_buffer", "", {**on, "buffer": BUFFER, **span, "blocking": True}


def steps_for(wrapper, setting):
    """Those that the adapter offers and the wrapper can express."""
    with Adapter(wrapper.command, setting.device.environment()) as adapter:
        offered = adapter.greeting["operations"] | {"write_file": ["default"]}
    new_ids, steps = itertools.count(100), []
    for operation, forms, arguments in requests():
        usable = [form for form in forms.split() or ["default"] if form in offered.get(operation, [])]
        for form in usable[:1] if operation == "build_program" else usable:
            made = {"id": next(new_ids)} if arguments.get("id", 0) is None else {}
            steps.append(Step(len(steps), {"op": operation, "form": form, **arguments, **made}))
    done = replay(wrapper, setting, steps)[: len(steps)]
    assert [step.request for step in done if not step.succeeded and "unsupported" not in (step.reply or {})] == []
    return [step for step in done if step.succeeded]


@pytest.mark.usefixtures("quick_compiler")
@pytest.mark.parametrize("name", ["c", "pyopencl", "clhpp", "clhpp-noexcept"])
def test_a_program_of_every_operation_computes_what_the_adapter_does(name, wrapper_named, pocl, tmp_path):
    wrapper, setting = wrapper_named(name), Setting(pocl, None, False, 60)
    steps = steps_for(wrapper, setting)
    total = 7 * sum(step.op == "launch" for step in steps)
    plan = Plan(steps, claims.Gives(steps[-1].number, total, element=0), (3, 0), 60)
    program = Program(writer_for(wrapper)(plan, wrapper).write(), wrapper, setting, steps)
    for file, text in program.files("A test").items():
        (tmp_path / file).write_bytes(text)

    outcome = program.build_and_run(tmp_path)

    assert outcome.shows_fault is False, outcome
    assert f"got:      {total} in element 0" in outcome.output
