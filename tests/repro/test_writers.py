"""Every line of every phrasebook is run, in one program that ends with a known value."""

import os
from dataclasses import replace

import pytest

from clcompat.adapter import Adapter
from clcompat.kit import traffic
from clcompat.repro import phrasebook
from clcompat.repro.programs import program_of
from clcompat.repro.writing import Plan
from clcompat.running import plan
from clcompat.steps import claims
from clcompat.steps.operations import OBJECT_KINDS
from clcompat.steps.replay import Setting, replay
from clcompat.steps.slicing import Slicer
from clcompat.steps.step import Step
from clcompat.steps.transcript import read_transcript
from clcompat.wrappers import catalog, findings
from clcompat_reports.results.policy import glob_matcher

# The first has a use of nearly every operation and form. The others add wait lists, events and kinds of argument.
TESTS = [
    "ObjectLifetime.OperationBalancesItsReferences",
    "Events.CommandBalancesItsEvents",
    "ObjectLifetime.QueriedHandleIsRetained/context_devices/*",
    "KernelArguments.MixedKindsKeepTheirPlaces",
]
# No program goes on after these, and test_shipped_findings.py runs them.
ENDING = {
    "clhpp": {"svm_migrate"},
    "jocl": {"svm_fill"},
    "ocl": {"fill_image"},
    "opencl3": {"create_program/pieces", "link_program"},
}
# Their kernels take most of a minute to build.
ONLY_IF_THOROUGH = {"pyopencl": {"reduce", "scan", "sort"}}
NO_LINE = {"describe_loader", "take_callbacks", "compile_header"}
SOURCE = """// "Quotes", a \\ and a trigraph??/ stay as they are, and so do \u00fc, \\u and ${this}.
#include "seven.h"
kernel void seven(global int* out) { out[0] = SEVEN; }
"""
PLATFORM, DEVICE = 1, 2
CONTEXT, QUEUE, PROGRAM, KERNEL, BUFFER, EVENT, SPARE, IL, SVM, FINE, MAPPING, PIPE = range(900_000, 900_012)
OPENING = [
    {"op": "open_platform", "id": PLATFORM, "index": 0},
    {"op": "open_device", "id": DEVICE, "platform": PLATFORM, "index": 0},
]
# What no sweep does on PoCL through every wrapper, and then the steps that give the value.
CLOSING = [
    {"op": "create_context", "id": CONTEXT, "platform": PLATFORM, "devices": [DEVICE]},
    {"op": "create_queue", "id": QUEUE, "context": CONTEXT, "device": DEVICE, "properties": 0},
    {"op": "create_program_with_il", "id": IL, "context": CONTEXT, "il": "03022307" + "00" * 60},
    {"op": "create_program", "id": SPARE, "context": CONTEXT, "source": "kernel void none() {}\n"},
    {"op": "build_program", "form": "wrong_type", "program": SPARE, "options": ["-w"]},
    {"op": "svm_alloc", "form": "mapped", "id": SVM, "context": CONTEXT, "flags": 1025, "size": 64, "alignment": 0},
    {"op": "svm_alloc", "id": FINE, "context": CONTEXT, "flags": 1025, "size": 64, "alignment": 0},
    {"op": "svm_fill", "queue": QUEUE, "svm": FINE, "pattern": "01020304", "offset": 0, "size": 64},
    {"op": "svm_read", "queue": QUEUE, "svm": FINE, "offset": 0, "size": 64},
    {"op": "svm_map", "queue": QUEUE, "id": MAPPING, "svm": FINE, "flags": 1, "offset": 0, "size": 64},
    {"op": "unmap", "queue": QUEUE, "mapping": MAPPING},
    {"op": "create_pipe", "id": PIPE, "context": CONTEXT, "packet_size": 4, "packets": 8},
    {"op": "host_timer", "device": DEVICE},
    *(
        {"op": op, "form": form, "queue": QUEUE, "numbers": [4, 3, 2, 1]}
        for op in ("reduce", "scan", "sort")
        for form in ("default", "exclusive", "bitonic")
    ),
    {"op": "write_file", "path": "seven.h", "text": "#define SEVEN 7\n"},
    {"op": "create_program", "id": PROGRAM, "context": CONTEXT, "source": SOURCE},
    {"op": "build_program", "program": PROGRAM, "options": ["-I ."]},
    {"op": "create_kernel", "id": KERNEL, "program": PROGRAM, "name": "seven"},
    {"op": "create_buffer", "id": BUFFER, "context": CONTEXT, "flags": 1, "size": 4},
    {"op": "launch", "queue": QUEUE, "kernel": KERNEL, "args": [{"buffer": BUFFER}], "global": [1], "event": EVENT},
    {"op": "on_event", "event": EVENT, "status": 0, "tag": 1},
    {"op": "flush", "queue": QUEUE},
    {"op": "finish", "queue": QUEUE},
    {"op": "unload_compiler", "platform": PLATFORM},
    {"op": "read_buffer", "queue": QUEUE, "buffer": BUFFER, "offset": 0, "size": 4, "blocking": True},
]


def harmless(tests, wrapper):
    """Those in which no known finding ends the program."""
    fatal = glob_matcher(
        test
        for record in findings.load()
        if any(label.startswith(f"{wrapper.adapter} ") for label in record.adapters)
        for sighting in record.shows
        if record.ends_anyhow or sighting.kind in ("timeout", "crash", "over_release") or "compile" in str(sighting.got)
        for test in sighting.tests
    )
    return [test.id for test in plan.select(tests, plan.Choice(filter=TESTS)) if not fatal(test.id)]


def steps_by_process(wrapper, device, tests):
    """The suites may replace an adapter between tests, and the new one's ids start again."""
    processes = [[]]
    for event in traffic.results(wrapper, device, tests, 60, ["--steps"]):
        if any(entry.get("request", {}).get("id") == PLATFORM for entry in event["steps"]):
            processes.append([])
        processes[-1] += event["steps"]
    return [read_transcript(entries).steps for entries in processes]


def renumbered(step, offset):
    def moved(ids):
        return [moved(each) for each in ids] if isinstance(ids, list) else ids and ids + offset

    def with_moved(fields, keys):
        return fields | {key: moved(fields[key]) for key in keys & fields.keys()}

    named = {key for key, declared in step.operation.types.items() if declared.is_new or declared.name in OBJECT_KINDS}
    request = with_moved(step.request, named)
    if "arg" in step:
        request["arg"] = with_moved(step["arg"], OBJECT_KINDS)
    for key in {"args", "headers"} & request.keys():
        request[key] = [with_moved(part, OBJECT_KINDS) for part in step[key]]
    return request


def one_of_each_kind(steps):
    queue = next(step["queue"] for step in steps if step.is_command)
    steps = [replace(step, request=step.request | {"queue": queue}) if "queue" in step else step for step in steps]
    kinds = {
        repr(
            [step.op, step.form, list(step.request), step.get("function"), step.get("type"), len(step.get("args", []))]
        ): step
        for step in reversed(steps)
        if "unsupported" not in step.reply
    }
    return [*Slicer(steps, len(steps)).closure(kinds.values()), Step(len(steps), {"op": "finish", "queue": queue})]


@pytest.mark.usefixtures("quick_compiler")
@pytest.mark.parametrize(
    "name",
    [
        *("c", "pyopencl", "clhpp", "opencl3", "lwjgl"),
        # Each shares its language's kit with one of those.
        *(pytest.param(one, marks=pytest.mark.thorough) for one in ("clhpp-noexcept", "boost-compute", "ocl", "jocl")),
    ],
)
def test_every_line_runs(name, wrapper_named, pocl, all_tests, tmp_path):
    wrapper, setting = wrapper_named(name), Setting(pocl, None, False, 60)
    with Adapter(wrapper.command, pocl.environment(), wrapper.environment) as adapter:
        offered, version = adapter.greeting["operations"], adapter.greeting["version"]
    processes = steps_by_process(wrapper, pocl, harmless(all_tests, wrapper))
    uses = [
        renumbered(step, 100_000 * index) for index, each in enumerate(processes) for step in one_of_each_kind(each)
    ]
    requests = [*OPENING, *uses, *CLOSING]
    steps = [Step(number, request) for number, request in enumerate(requests)]
    steps = [step for step in steps if step.op == "write_file" or step.form in offered.get(step.op, [])]
    ending = ENDING.get(wrapper.manifest.name, set())
    slow = set() if os.environ.get("CLCOMPAT_THOROUGH") else ONLY_IF_THOROUGH.get(name, set())
    steps = [step for step in steps if step.op not in ending | slow]
    steps = [step for step in replay(wrapper, setting, steps)[: len(steps)] if "error" not in step.reply]
    assert steps[-1].value == "07000000"
    book = phrasebook.read(wrapper.folder / phrasebook.FILE_NAME)
    program = program_of(Plan(steps, claims.Gives(steps[-1].number, 7, 0), 300, 60, version), wrapper, book, setting)
    for file, text in program.files("A test").items():
        (tmp_path / file).write_bytes(text)

    outcome = program.build_and_run(tmp_path)

    assert outcome.shows_fault is False, outcome
    assert "got:      7 in element 0" in outcome.output
    not_run = {(op, form) for op in offered.keys() - NO_LINE - slow for form in offered[op]} - {
        (step.op, step.form) for step in steps
    }
    assert {f"{op}/{form}".removesuffix("/default") for op, form in not_run} == ending
    assert all(book.line_for(op, form) for op, form in not_run)


@pytest.mark.parametrize(("settings", "shows_fault"), [({}, False), ({"c_header_macro": ""}, True)])
def test_a_header_is_compiled_with_the_macro_that_its_adapter_gets(settings, shows_fault, configured, pocl, tmp_path):
    (tmp_path / "CL").mkdir()
    (tmp_path / "CL/opencl.hpp").write_text('static_assert(CL_MAKE_VERSION(1, 2, 3) == 0x402003, "");\n')
    wrapper = replace(catalog.load(configured)["clhpp"], user_settings={"include": str(tmp_path), **settings})
    steps = [Step(0, {"op": "compile_header", "target": 120, "minimum": 100})]
    book = phrasebook.read(wrapper.folder / phrasebook.FILE_NAME)
    program = program_of(Plan(steps, claims.Succeeds(0), 300, 60), wrapper, book, Setting(pocl, None, False, 60))
    (tmp_path / program.file).write_text(program.texts[program.file])

    assert program.build_and_run(tmp_path).shows_fault is shows_fault
    assert bool(wrapper.environment["C_HEADER_MACRO"]) is not shows_fault
