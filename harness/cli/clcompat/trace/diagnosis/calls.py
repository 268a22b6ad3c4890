"""Finds the explanation of a call that failed, or that a lenient driver let pass."""

from collections.abc import Callable, Collection, Iterator

from clcompat.opencl.calls import Call
from clcompat.opencl.constants import status_name
from clcompat.opencl.objects import BORROWED, LAUNCHES, Kernel, Object, Objects
from clcompat.opencl.versions import version_in
from clcompat.trace.diagnosis import events, images, kernels, memory, programs, queries
from clcompat.trace.diagnosis.explanation import Explanation, Fault

Rules = Callable[[Call, Objects], Iterator[Fault]]
_Table = list[tuple[Collection[str], Rules]]

# Drivers differ in whether they refuse these, so calls that succeed are looked at too.
_OF_ANY_STATUS: _Table = [
    ({"clSetKernelArg"}, kernels.argument_faults),
    (LAUNCHES, kernels.launch_faults),
    ({"clCreateSubBuffer"}, memory.sub_buffer_faults),
]
LENIENT = {name: rules for names, rules in _OF_ANY_STATUS for name in names}
LENIENT |= dict.fromkeys(("clEnqueueReadBuffer", "clEnqueueWriteBuffer"), memory.empty_transfer_faults)
# The first fault that fits a failed call's status explains it, with the hints that came before.
_RULES: _Table = [
    (queries.TAKING_SIZES, queries.narrow_answer_faults),
    *_OF_ANY_STATUS,
    ({"clCreateBuffer", "clCreateBufferWithProperties"}, memory.buffer_faults),
    ({f"clEnqueue{verb}Buffer" for verb in ("Read", "Write", "Copy", "Fill", "Map")}, memory.transfer_faults),
    ({f"clEnqueue{verb}BufferRect" for verb in ("Read", "Write", "Copy")}, memory.rectangle_faults),
    ({"clSVMAlloc"}, memory.svm_faults),
    ({"clGetEventProfilingInfo"}, events.profiling_faults),
    ({f"clCreateImage{form}" for form in ("", "2D", "3D", "WithProperties")}, images.creation_faults),
    ({f"clEnqueue{verb}Image" for verb in ("Read", "Write", "Copy", "Fill", "Map")}, images.region_faults),
    ({"clEnqueueCopyImageToBuffer", "clEnqueueCopyBufferToImage"}, images.region_faults),
    ({"clBuildProgram", "clCompileProgram", "clLinkProgram"}, programs.build_faults),
    ({"clCreateKernel", "clCreateKernelsInProgram"}, programs.kernel_creation_faults),
]
_INSTEAD = {
    "clCreateSubBuffer": "pass the whole buffer and an offset to the kernel",
    "clCreateCommandQueueWithProperties": "call clCreateCommandQueue",
    "clCreateSamplerWithProperties": "call clCreateSampler",
    "clCreateBufferWithProperties": "call clCreateBuffer",
    "clCreateImage": "call clCreateImage2D or clCreateImage3D",
    "clEnqueueFillBuffer": "write the data, or fill it with a kernel",
    "clEnqueueMarkerWithWaitList": "call clEnqueueMarker",
    "clEnqueueBarrierWithWaitList": "call clEnqueueBarrier",
    "clCompileProgram": "build the joined sources with clBuildProgram",
    "clRetainDevice": "skip the call: devices are not counted there",
    "clReleaseDevice": "skip the call: devices are not counted there",
    "clSVMAlloc": "use a buffer",
}
_OUT_OF_MEMORY = Explanation(
    "The driver ran out of memory or another resource. On a GPU this is also how an earlier kernel's out-of-bounds "
    "access is reported.",
    "Release what is no longer needed, use smaller buffers or work-groups, and check the kernels' indexing.",
)
_BY_STATUS = {
    "CL_PLATFORM_NOT_FOUND_KHR": Explanation(
        "The ICD loader found no driver that loads. It reads the .icd files in /etc/OpenCL/vendors, or in the folder "
        "that OCL_ICD_VENDORS names; only ocl-icd also takes a file or a library there.",
        "Install a driver (PoCL runs on any CPU), or mend that variable. `clcompat devices` says why one fails.",
    ),
    "CL_DEVICE_NOT_FOUND": Explanation(
        "The platform has no device of the type asked for.", "Try every platform, and fall back on CL_DEVICE_TYPE_ALL."
    ),
    "CL_MEM_OBJECT_ALLOCATION_FAILURE": _OUT_OF_MEMORY,
    "CL_OUT_OF_RESOURCES": _OUT_OF_MEMORY,
    "CL_OUT_OF_HOST_MEMORY": _OUT_OF_MEMORY,
    "CL_PROFILING_INFO_NOT_AVAILABLE": Explanation(
        "The event has no times: its queue does not profile, or its command has not finished.",
        "Make the queue with CL_QUEUE_PROFILING_ENABLE, and wait for the event first.",
    ),
    "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST": Explanation(
        "A command that this call waited for has failed.", "Ask each event for CL_EVENT_COMMAND_EXECUTION_STATUS."
    ),
    "CL_INVALID_EVENT_WAIT_LIST": Explanation(
        "The wait list and its length disagree, or it holds something that is not an event.",
        "Pass NULL, not an empty list, with a length of 0.",
    ),
    "CL_INVALID_CONTEXT": Explanation(
        "The objects in this call belong to different contexts.", "Make queue, buffers and program in one context."
    ),
    "CL_IMAGE_FORMAT_NOT_SUPPORTED": Explanation(
        "The device lacks this image format.", "Choose one that clGetSupportedImageFormats lists; CL_RGBA is safe."
    ),
    "CL_INVALID_QUEUE_PROPERTIES": Explanation(
        "The device lacks a queue property that was asked for.", "Ask for CL_DEVICE_QUEUE_PROPERTIES first."
    ),
    "CL_INVALID_DEVICE": Explanation(
        "The device is not one of this context, program or platform.", "Use a device that the context was made with."
    ),
    "CL_INVALID_PLATFORM": Explanation(
        "No platform was named, or not a valid one.", "Pass one from clGetPlatformIDs, as CL_CONTEXT_PLATFORM if asked."
    ),
    "CL_DEVICE_NOT_AVAILABLE": Explanation(
        "The device is switched off, or another process has it to itself.", "Free it, or choose another device."
    ),
    "CL_COMPILER_NOT_AVAILABLE": Explanation(
        "The driver has no compiler.", "Install the rest of the driver, or load a binary that was built elsewhere."
    ),
    "CL_INVALID_BINARY": Explanation(
        "The binary is not for this device and driver.", "Build from source, and clear any cache of binaries."
    ),
    "CL_INVALID_OPERATION": Explanation(
        "The device lacks the feature, or the object is in no state for this.",
        "Ask the device first: images are optional, and so is every feature of OpenCL 2 on a 3.0 device.",
    ),
}


def _too_new(call: Call, objects: Objects) -> Explanation:
    cause = f"{call.name} needs OpenCL {call.too_new}, "
    if device := objects.device_of(call):
        platform, own = (" ".join(version.split()[:2]) for version in (device.platform_version, device.version))
        older = (
            f"platform is {platform}" if version_in(platform) < version_in(call.too_new or "") else f"device is {own}"
        )
        cause += f"but the {older}."
    else:
        cause += "which the platform is older than."
    cause += " The call was refused; a real driver may crash or hang in it, and a wrapper may simply lack the method."
    instead = _INSTEAD.get(call.name, "do without it")
    return Explanation(cause, f"Check the version at run time, and below {call.too_new} {instead}.")


def _subject(call: Call, name: str) -> str:
    """A parameter, as a sentence would begin with it."""
    if not isinstance(call.args[name], list):
        return f"Its `{name}`"
    return "An event that it waits for" if call.function.kinds[name] == "event" else f"One of its `{name}`"


def bad_object(call: Call, objects: Objects) -> Explanation | None:
    """An argument that is null, failed to be made or was released, which explains a crash as well as an error."""
    remedy = "Check the status of the call that was to make it."
    for name, handle in call.handles():
        if handle == 0:
            return Explanation(f"{_subject(call, name)} is NULL.", remedy, knock_on=True)
        if (found := objects.find(handle, Object)) and found.made_with_error:
            cause = f"{_subject(call, name)} came from call {found.made_at}, which failed."
            return Explanation(cause, remedy, knock_on=True)
    return released_object(call, objects)


def _use_after_release(call: Call, subject: str, found: Object | None) -> Explanation | None:
    if not (found and 0 < found.released_at < call.number):
        return None
    if (found.kind in BORROWED or found.outlives_release) and call.function.counts >= 0:
        return None
    cause = f"{subject} was made by call {found.made_at} and released for good by call {found.released_at}."
    remedy = "Keep a reference until the last use. Setting an argument does not take one."
    return Explanation(cause, remedy, related=(("Made", found.made_site), ("Released", found.released_site)))


def _given(call: Call, objects: Objects) -> Iterator[tuple[str, Object | None]]:
    """The objects of a call, a launch's buffers included."""
    yield from ((_subject(call, name), objects.find(handle, Object)) for name, handle in call.handles())
    if call.name in LAUNCHES and (kernel := objects.find(call.args["kernel"], Kernel)):
        buffers = ((at, each.memory) for at, each in kernel.arguments.items() if each.memory)
        yield from ((f"The buffer set as {kernel.label(at)}", memory) for at, memory in buffers)


def released_object(call: Call, objects: Objects) -> Explanation | None:
    return next(filter(None, (_use_after_release(call, *each) for each in _given(call, objects))), None)


def _mixed_contexts(call: Call, objects: Objects) -> Explanation | None:
    owned = [(subject, found) for subject, found in _given(call, objects) if found and found.context]
    for subject, found in owned[1:]:
        if found.context is not owned[0][1].context:
            cause = f"{subject} belongs to another context than {owned[0][0].lower()}."
            related = (("The one was made", found.made_site), ("The other was made", owned[0][1].made_site))
            return Explanation(cause, "Make queue, buffers, program and events in one context.", related=related)
    return None


def explain_failure(call: Call, objects: Objects) -> Explanation:
    if call.injected:
        return Explanation("The failure was injected.", "Nothing, if the program dealt with it as it should.")
    if call.too_new:
        return _too_new(call, objects)
    if found := bad_object(call, objects):
        return found
    status = status_name(call.status)
    if status == "CL_INVALID_CONTEXT" and (found := _mixed_contexts(call, objects)):
        return found
    faults = (fault for names, rules in _RULES if call.name in names for fault in rules(call, objects))
    hints: list[Explanation] = []
    for fault in (fault for fault in faults if status in fault.statuses.split()):
        if not fault.is_hint:
            return _with_hints(fault.explanation, hints)
        hints.append(fault.explanation)
    return _with_hints(_explain_status(call, status), hints)


def _with_hints(found: Explanation, hints: list[Explanation]) -> Explanation:
    for hint in hints:
        found = found._replace(cause=f"{found.cause} {hint.cause}", remedy=hint.remedy)
    return found


def _explain_status(call: Call, status: str) -> Explanation:
    if size := call.facts.answer_size:
        room = call.args["param_value_size"]
        cause = (
            f"The answer to query {call.args['param_name']:#x} takes {size:,} bytes, and there was room for {room:,}."
        )
        return Explanation(cause, "Use the query's own type. For text and lists, ask for the size first.")
    if call.name.endswith("Info") and status == "CL_INVALID_VALUE":
        cause = f"Query {call.args['param_name']:#x} is not one that this version or this object answers."
        return Explanation(cause, "Check the version, or the extension that the query belongs to, first.")
    fallback = Explanation("The call was refused.", f"Look up {status} in the reference page of {call.name}.")
    return _BY_STATUS.get(status, fallback)._replace(generic=True)


def explain_leniency(call: Call, objects: Objects) -> Explanation | None:
    """What is wrong with a call that succeeded, if anything."""
    args = call.args
    # A loop gives a kernel the same sizes again and again.
    if kernel := objects.find(args.get("kernel"), Kernel):
        index = args.get("arg_index")
        sizes = (
            args.get("arg_size"),
            args.get("command_queue"),
            args.get("global_work_size"),
            args.get("local_work_size"),
        )
        if kernel.sound_sizes.get(index) == sizes:
            return None
    found = next((fault.explanation for fault in LENIENT[call.name](call, objects) if fault.certain), None)
    if kernel and not found:
        kernel.sound_sizes[index] = sizes
    return found
