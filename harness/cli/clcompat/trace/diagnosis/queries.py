"""Faults in asking a device, which show only in a later call."""

from collections.abc import Iterator

from clcompat.opencl.calls import Call
from clcompat.opencl.constants import QUERIES, spelled
from clcompat.opencl.functions import FUNCTIONS
from clcompat.opencl.objects import Objects
from clcompat.trace.diagnosis.explanation import Explanation, Fault

_SIZES = ("size", "sizes")
TAKING_SIZES = {name for name, function in FUNCTIONS.items() if set(_SIZES) & set(function.kinds.values())}
_NARROW = {query.code for query in QUERIES.values() if query.type == "uint"}
_ABSURD_SIZE = 1 << 36
# A failed clSVMAlloc has no status.
_TOO_LARGE = (
    "CL_SUCCESS CL_INVALID_VALUE CL_INVALID_BUFFER_SIZE CL_INVALID_IMAGE_SIZE CL_INVALID_ARG_SIZE "
    "CL_INVALID_GLOBAL_WORK_SIZE CL_INVALID_GLOBAL_OFFSET CL_INVALID_WORK_GROUP_SIZE CL_INVALID_WORK_ITEM_SIZE "
    "CL_MEM_OBJECT_ALLOCATION_FAILURE CL_OUT_OF_RESOURCES CL_OUT_OF_HOST_MEMORY"
)


def _leaves_half_unwritten(query: Call) -> bool:
    args = query.args
    return args["param_name"] in _NARROW and args["param_value_size"] == 8 and not args["param_value_size_ret"]


def narrow_answer_faults(call: Call, objects: Objects) -> Iterator[Fault]:
    """An absurd size may stem from a variable of 8 bytes, of which a query wrote 4."""
    sizes = [call.args[name] or 0 for name, kind in call.function.kinds.items() if kind in _SIZES]
    if all(max(size if isinstance(size, list) else [size]) < _ABSURD_SIZE for size in sizes):
        return
    if suspects := list(filter(_leaves_half_unwritten, objects.device_queries.values())):
        query = max(suspects, key=lambda each: each.number)
        name = spelled(query.args["param_name"], "query")
        cause = f"Call {query.number} read {name}, a cl_uint, into 8 bytes, and left 4 as they were."
        remedy = f"If the size comes from that, read {name} into a cl_uint."
        yield Fault(_TOO_LARGE, Explanation(cause, remedy), is_hint=True)
