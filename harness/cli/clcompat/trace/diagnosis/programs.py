"""Faults in building programs and making kernels."""

import re
from collections.abc import Iterator

from clcompat.opencl.calls import Call
from clcompat.opencl.objects import Objects, Program
from clcompat.trace.diagnosis.explanation import Explanation, Fault
from clcompat_reports.text import shorten, some

LONGEST_LOG = 20_000


def _log(call: Call) -> str:
    return shorten("\n".join(dict.fromkeys(log.strip() for log in call.facts.logs)).strip(), LONGEST_LOG)


def build_faults(call: Call, objects: Objects) -> Iterator[Fault]:
    options, device, log = (call.args["options"] or "").strip(), objects.device_of(call), _log(call)
    given = f"The options were `{options}`." if options else "No options were given."
    remedy = "Mend what the log names, in the source or in a -D option that it expands."
    if not log:
        remedy = "The driver gave no log. Try without options, then with less of the source."
    yield Fault(
        "CL_BUILD_PROGRAM_FAILURE CL_COMPILE_PROGRAM_FAILURE CL_LINK_PROGRAM_FAILURE",
        Explanation(f"The program does not {call.name[2:].removesuffix('Program').lower()}. {given}", remedy, log),
    )
    remedy = "Remove options one by one to find the unknown one. A value or folder with a space in it is not portable."
    if "-cl-std" in options and device:
        given += f" The device is {device.version}, and its language {device.language or 'OpenCL C 1.0'}."
        remedy = f"Ask only for a -cl-std that the device lists. If it does: {remedy[0].lower()}{remedy[1:]}"
    yield Fault(
        "CL_INVALID_BUILD_OPTIONS CL_INVALID_COMPILER_OPTIONS CL_INVALID_LINKER_OPTIONS",
        Explanation(f"An option was not accepted. {given}", remedy, log),
    )
    cause = "The program still has kernels, is being built, or came from clLinkProgram."
    yield Fault("CL_INVALID_OPERATION", Explanation(cause, "Release its kernels first, or make a new program."))


def kernel_creation_faults(call: Call, objects: Objects) -> Iterator[Fault]:
    remedy = "Call clBuildProgram first, and stop if it fails."
    yield Fault("CL_INVALID_PROGRAM_EXECUTABLE", Explanation("The program has not been built.", remedy, _log(call)))
    program = objects.find(call.args["program"], Program)
    source = program.source if program and program.source else ""
    defined = re.findall(r"kernel\b[^;{]{0,200}?\bvoid\s+(\w+)\s*\(", source)
    cause = f"The program has no kernel named `{call.args.get('kernel_name')}`."
    if defined:
        cause += f" Its source defines {some([f'`{name}`' for name in defined], 10)}."
    remedy = "Check the spelling, that the function is marked `kernel`, and that no #if leaves it out."
    yield Fault("CL_INVALID_KERNEL_NAME", Explanation(cause, remedy))
