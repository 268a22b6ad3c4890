"""Appended to a copy of PyOpenCL's __init__.py: each change makes a known finding misbehave in another way."""

import contextlib

import pyopencl as cl
from pyopencl import bitonic_sort


def replaces(owner, name):
    original = getattr(owner, name)
    return lambda changed: setattr(owner, name, lambda *args, **kwargs: changed(original, *args, **kwargs))


def answers_in_place_of_an_error(owner, name, query, answer):
    @replaces(owner, name)
    def ask(original, self, *args):
        try:
            return original(self, *args)
        except Exception:
            if query not in args:
                raise
            return answer


answers_in_place_of_an_error(cl.Context, "get_info", cl.context_info.PROPERTIES, [])
answers_in_place_of_an_error(cl.Device, "get_info", cl.device_info.PRINTF_BUFFER_SIZE, 0)
answers_in_place_of_an_error(cl.Kernel, "get_work_group_info", cl.kernel_work_group_info.GLOBAL_WORK_SIZE, [1, 1, 1])


@replaces(cl.Kernel, "get_arg_info")
def misname(original, self, index, query):
    return "argument" if query == cl.kernel_arg_info.NAME else original(self, index, query)


@replaces(cl.Buffer, "__getitem__")
def slice_from_the_start(original, self, bounds):
    return self.get_sub_region(0, bounds.stop - bounds.start)


@replaces(cl, "enqueue_svm_memfill")
def fill_with_another_pattern(original, queue, memory, pattern, **kwargs):
    return original(queue, memory, ~pattern, **kwargs)


@replaces(cl, "enqueue_svm_migratemem")
def migrate_nothing(original, queue, memories, flags, wait_for=None):
    return cl.enqueue_marker(queue, wait_for)


@replaces(cl, "enqueue_copy")
def copy_nothing_if_refused(original, queue, *args, **kwargs):
    try:
        return original(queue, *args, **kwargs)
    except cl.LogicError:
        return cl.enqueue_marker(queue)


@replaces(cl.Device, "create_sub_devices")
def refuse_to_split(original, *args):
    raise TypeError("devices cannot be split")


@replaces(cl.Program, "__ne__")
def refuse_to_compare(original, self, other):
    raise TypeError("programs cannot be compared")


@replaces(cl.Program, "build")
def keep_the_first_build(original, self, *args):
    with contextlib.suppress(AttributeError):
        return original(self, *args)


@replaces(cl.Program, "get_build_info")
def claim_success(original, self, device, query):
    return 0 if query == cl.program_build_info.STATUS else original(self, device, query)


@replaces(bitonic_sort.BitonicSort, "__call__")
def leave_unsorted(original, self, numbers):
    try:
        return original(self, numbers)
    except cl.LogicError:
        return numbers, None
