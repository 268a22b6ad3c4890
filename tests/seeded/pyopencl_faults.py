"""Faults that are patched into PyOpenCL when its adapter starts: pyopencl_faults.py ADAPTER_SCRIPT.

Each takes the pyopencl module. This file runs in PyOpenCL's interpreter, and is also imported to list the faults.
"""

import contextlib
import ctypes
import importlib
import os
import runpy
import shlex
import sys
from pathlib import Path

import pyopencl_library_faults  # noqa: F401
import pyopencl_past_bugs  # noqa: F401
from pyopencl_patching import FAULTS, fault, replaces, rewrite


@fault("version_gating")
def version_must_end_in_vendor_text(cl):
    """Cannot read a version whose vendor text is empty"""

    def version(platform):
        _, number, _ = platform.version.split(maxsplit=2)
        return tuple(map(int, number.split(".")))

    cl.Platform._get_cl_version = cl.Device._get_cl_version = version


@fault("sub_buffers")
def slice_end_passed_as_size(cl):
    """Passes a slice's end as its size"""

    def sliced(buffer, bounds):
        start, stop, _ = bounds.indices(buffer.size)
        return buffer.get_sub_region(start, stop)

    cl.Buffer.__getitem__ = sliced


@fault("sub_buffers")
def sub_buffer_not_returned(cl):
    """Makes the sub-buffer of a slice, and returns nothing"""

    @replaces(cl.Buffer, "__getitem__")
    def sliced(original, buffer, bounds):
        original(buffer, bounds)


@fault("sub_buffers")
def negative_bounds_off_by_one(cl):
    """Counts a slice's negative end from the last byte, not from the size"""

    @replaces(cl.Buffer, "__getitem__")
    def sliced(original, buffer, bounds):
        stop = bounds.stop - 1 if (bounds.stop or 0) < 0 else bounds.stop
        return original(buffer, slice(bounds.start, stop))


@fault("error_mapping")
def type_error_masked(cl):
    """Takes any exception of a build for an OpenCL error, and fails on that"""

    @replaces(cl.Program, "build")
    def build(original, *args):
        try:
            return original(*args)
        except Exception as error:
            error.what.routine()
            raise


@fault("error_mapping")
def log_lost_without_cache(cl):
    """Leaves the log out of a failed build when the cache is off"""

    @replaces(cl.Program, "build")
    def build(original, program, options=None, devices=None, cache_dir=None):
        if cache_dir is not False:
            return original(program, options, devices, cache_dir)
        program._prg = program._prg or cl._cl._Program(program._context, program._source)
        program._prg._build(program._process_build_options(program._context, options)[0], devices)
        return program


@fault("error_mapping")
def only_first_log_reported(cl):
    """Reports the log of the first device only"""

    @replaces(cl._cl._Program, "_get_build_logs")
    def logs(original, program):
        return original(program)[:1]


@fault("error_mapping")
def code_named_wrongly(cl):
    """Has two neighbouring names swapped in its table of codes"""
    codes = cl.status_code
    codes.INVALID_ARG_SIZE, codes.INVALID_ARG_VALUE = codes.INVALID_ARG_VALUE, codes.INVALID_ARG_SIZE


@fault("error_mapping")
def routine_named_wrongly(cl):
    """Blames clEnqueueReadBuffer for a failed write"""

    @replaces(cl._cl, "_enqueue_write_buffer")
    def write(original, *args, **kwargs):
        try:
            return original(*args, **kwargs)
        except cl.Error as error:
            raise type(error)(cl._cl._ErrorRecord(msg="", code=error.code, routine="clEnqueueReadBuffer")) from None


@fault("work_group_limits")
def kernel_limit_ignored(cl):
    """Sizes the groups of its reduction by the device's limit, not the kernel's lower one"""
    rewrite("pyopencl.reduction", "if self.stage_1_inf.group_size <= kernel_max_wg_size:", "if True:")


@fault("work_group_limits")
def groups_scaled_on_wrong_branch(cl):
    """Scales a size in groups only on the branch that has an offset"""

    @replaces(cl.Kernel, "__call__")
    def launch(original, *args, global_offset=None, g_times_l=False, **kwargs):
        return original(*args, global_offset=global_offset, g_times_l=g_times_l and bool(global_offset), **kwargs)


@fault("work_group_limits")
def size_list_altered(cl):
    """Multiplies a size in groups within the caller's own list"""

    @replaces(cl.Kernel, "__call__")
    def launch(original, kernel, queue, size, local, *args, g_times_l=False, **kwargs):
        if g_times_l:
            size[:] = [groups * items for groups, items in zip(size, local, strict=True)]
        return original(kernel, queue, size, local, *args, **kwargs)


@fault("work_group_limits")
def functor_drops_offset(cl):
    """Drops the offset when a kernel is called as a function"""

    @replaces(cl.Kernel, "__call__")
    def launch(original, *args, global_offset=None, **kwargs):
        return original(*args, **kwargs)


@fault("build_options")
def options_quoted_as_one(cl):
    """Quotes a string of several options as one"""
    cl._split_options_if_necessary = lambda given: (
        given if not isinstance(given, str) else [f'"{given}"' if " " in given else given]
    )


@fault("build_options")
def braces_mangled(cl):
    """Takes the braces of a macro's value for those of a format string, and doubles them"""

    @replaces(cl, "_options_to_bytestring")
    def joined(original, options):
        return original(options).replace(b"{", b"{{").replace(b"}", b"}}")


@fault("build_options")
def own_include_path_unquoted(cl):
    """Is installed in a folder with a space in its name, and does not quote its own include path"""
    folder = Path(os.environ["TMPDIR"], "Program Files")
    with contextlib.suppress(FileExistsError):
        folder.symlink_to(Path(cl.__file__).parent)
    cl._DEFAULT_INCLUDE_OPTIONS[:] = ["-I", str(folder / "cl")]


@fault("build_options")
def option_list_extended(cl):
    """Appends its own options to the caller's list"""

    @replaces(cl.Program, "build")
    def build(original, program, options=None, *rest):
        if isinstance(options, list):
            options += cl._DEFAULT_INCLUDE_OPTIONS
        return original(program, options, *rest)


@fault("build_options")
def repeated_options_merged(cl):
    """Removes repeated words from the options, so that a second -D loses its flag"""
    cl._split_options_if_necessary = lambda given: (
        list(dict.fromkeys(shlex.split(given))) if isinstance(given, str) else given
    )


@fault("demo_correctness")
def reduction_drops_last_element(cl):
    """Stops one element short in its reduction"""
    rewrite("pyopencl.reduction", "if (i >= pcl_stop)", "if (i + 1 >= pcl_stop)")


@fault("object_lifetime")
def host_memory_freed_in_transfer(cl):
    """Lets go of the host memory of a non-blocking write that is still running"""

    @replaces(cl._cl, "_enqueue_write_buffer")
    def write(original, queue, buffer, host, **kwargs):
        unowned = (ctypes.c_char * host.nbytes).from_address(host.ctypes.data)
        return original(queue, buffer, unowned, **kwargs)


@fault("object_lifetime")
def equality_by_wrapper_object(cl):
    """Compares contexts by the wrapper's object, not by the handle"""
    cl.Context.__eq__ = lambda left, right: left is right


@fault("object_lifetime")
def raw_handle_not_retained(cl):
    """Wraps a buffer's raw handle without retaining it"""
    original = cl.Buffer.from_int_ptr
    cl.Buffer.from_int_ptr = staticmethod(lambda address: original(address, retain=False))


@fault("info_queries")
def narrow_value_read_as_64_bits(cl):
    """Reads the device's 32-bit clock frequency into 64 bits that held -1"""
    query = ctypes.CDLL("libOpenCL.so.1").clGetDeviceInfo
    query.argtypes = [ctypes.c_void_p, ctypes.c_uint, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p]

    @replaces(cl.Device, "get_info")
    def get_info(original, device, name):
        if name != cl.device_info.MAX_CLOCK_FREQUENCY:
            return original(device, name)
        answer = ctypes.c_uint64(-1)
        query(device.int_ptr, name, 8, ctypes.byref(answer), None)
        return answer.value


@fault("info_queries")
def attribute_asks_other_query(cl):
    """Has an attribute that asks for another query than its name says"""
    cl.Device.max_constant_args = cl.Device.max_read_image_args


@fault("transfers")
def map_loses_vector_type(cl):
    """Maps vectors as if they were their components"""

    @replaces(cl, "enqueue_map_buffer")
    def map_buffer(original, queue, buffer, flags, offset, shape, dtype, **kwargs):
        return original(queue, buffer, flags, offset, shape, dtype[0] if dtype.names else dtype, **kwargs)


@fault("kernel_arguments")
def float3_passed_as_12_bytes(cl):
    """Passes a vector of three floats without its padding"""

    @replaces(cl.Kernel, "set_arg")
    def set_arg(original, kernel, index, value):
        names = getattr(getattr(value, "dtype", None), "names", None) or [""]
        return original(kernel, index, value.tobytes()[:12] if "padding" in names[-1] else value)


@fault("events")
def functor_drops_wait_list(cl):
    """Drops the wait list when a kernel is called as a function"""

    @replaces(cl.Kernel, "__call__")
    def launch(original, *args, wait_for=None, **kwargs):
        return original(*args, **kwargs)


@fault("programs")
def disk_cache_ignores_options(cl):
    """Leaves the options out of the key of its disk cache"""

    @replaces(importlib.import_module("pyopencl.cache"), "get_cache_key")
    def key(original, device, options, source):
        return original(device, b"", source)


@fault("programs")
def disk_cache_ignores_headers(cl):
    """Does not check whether a cached program's headers have changed"""
    importlib.import_module("pyopencl.cache").check_dependencies = lambda dependencies: True


if __name__ == "__main__":
    if name := os.environ.get("SEEDED_FAULT"):
        FAULTS[name].plant(importlib.import_module("pyopencl"))
    sys.path[0] = str(Path(sys.argv[1]).parent)
    runpy.run_path(sys.argv.pop(), run_name="__main__")
