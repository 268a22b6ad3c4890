"""Explains how a process ended: in a crash, in a hang, or with objects left over."""

import struct
from collections import Counter
from math import prod

from clcompat.opencl.calls import Call, shape
from clcompat.opencl.objects import Kernel, Memory, Objects, UserEvent, launch_sizes
from clcompat.opencl.opencl_c import FORMATS
from clcompat.trace.diagnosis.calls import bad_object
from clcompat.trace.diagnosis.explanation import Explanation
from clcompat_reports.text import count, some

# Fewer objects than this, left at exit, are a program's globals and caches rather than a leak that grows.
GROWING_LEAK = 100
MOST_PLACES = 6


def _running_kernel(launch: Call, objects: Objects) -> str:
    kernel, global_size = objects.find(launch.args["kernel"], Kernel), launch_sizes(launch)[0]
    if not kernel:
        return f"The kernel launched by call {launch.number} may still have been running."
    text = f"Kernel `{kernel.facts.name}`, launched by call {launch.number} on {shape(global_size)} work-items, may "
    text += "still have been running."
    for index, argument in kernel.arguments.items():
        element = kernel.parameter(index).size
        if argument.memory and element and 0 < argument.memory.size < element * prod(global_size):
            text += f" Its {kernel.label(index)} holds only {count(argument.memory.size // element, 'element')}."
    values = [
        f"`{parameter}` = {struct.unpack(FORMATS[parameter.type], argument.value)[0]}"
        for index, argument in sorted(kernel.arguments.items())
        if (parameter := kernel.parameter(index)).type in FORMATS and not parameter.pointer
        if argument.value and len(argument.value) == parameter.size
    ]
    return text + (f" It was given {some(values, 8)}." if values else "")


def explain_sudden_end(call: Call, launch: Call | None, objects: Objects, *, hung: bool) -> Explanation:
    """`call` is the last call, and `launch` the last launch that nothing has waited for."""
    if not call.returned and (found := bad_object(call, objects)):
        return found
    if call.failed and not hung:
        cause = (
            "That call had failed. An exception that nothing catches ends a program so, as does using a null result."
        )
        return Explanation(cause, "Mend that call first.", knock_on=True)
    if launch and not hung and (found := bad_object(launch, objects)):
        return found._replace(cause=f"Call {launch.number} launched a kernel. {found.cause}")
    unset = [each for each in objects.live() if isinstance(each, UserEvent) and not each.is_set]
    if hung and unset and call.waits:
        cause = f"The user event made by call {unset[0].made_at} was never set, and commands may be waiting for it."
        remedy = "Call clSetUserEventStatus before waiting, or from another thread."
        return Explanation(cause, remedy, related=(("Made", unset[0].made_site),))
    if launch:
        remedy = "Check the kernel's indices against the sizes of its buffers. --memory finds such accesses."
        if hung:
            remedy = "If it is not just slow, look for a loop without end, or a barrier that some work-items miss."
            if (device := objects.device_of(launch)) and device.real_platform == "Oclgrind":
                remedy = f"Oclgrind is far slower than a real device, so try less data. {remedy}"
        return Explanation(_running_kernel(launch, objects), remedy, related=(("Launched", launch.site),))
    if call.returned:
        remedy = "Look in the program or its wrapper, just after that call."
        return Explanation("No OpenCL call or kernel was running.", remedy)
    if hung:
        remedy = "If more time does not help, send the driver's makers the replay that --out writes."
        return Explanation("The call had not returned yet.", remedy)
    parts = [part for _, handle in call.handles() if (part := objects.find(handle, Memory)) and part.parent]
    if "ptr" in call.args or call.args.get("host_ptr"):
        size = f"{call.args['size']} bytes" if "size" in call.args else "the whole region"
        return Explanation(f"The call was to move {size}.", "Check that the host's memory is that large, and alive.")
    remedy = "If the arguments are right, the fault is the driver's: send its makers the replay that --out writes."
    cause = "The driver never returned from it." + f" {call.name} was given a sub-buffer." * bool(parts)
    return Explanation(cause, remedy, generic=True)


def explain_leaks(objects: Objects) -> Explanation | None:
    if not (left := objects.owed_by_maker()):
        return None
    listed = [f"{count(number, kind)} from {maker}" for (kind, maker), number in left.most_common()]
    cause = f"Still held at exit: {'at least ' if objects.overflowed else ''}{some(listed, 8)}."
    remedy = "Release each object once for its creation and once for each retain."
    if any(kind == "event" for kind, _ in left):
        remedy += " A command's event is such an object; pass NULL where it is not needed."
    places = Counter((each.kind, each.made_site) for each in objects.owed() if each.made_site)
    related = tuple((f"{count(number, kind)} made", site) for (kind, site), number in places.most_common(MOST_PLACES))
    return Explanation(cause, remedy, related=related)


def leaks_grow(objects: Objects) -> bool:
    return max(objects.owed_by_maker().values(), default=0) >= GROWING_LEAK
