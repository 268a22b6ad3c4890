"""What becomes of failures. Each docstring is what was expected."""

import contextlib
import ctypes
from typing import Any

import pyopencl as cl
import samples
import stand_ins


def compile_log(queue: Any) -> Any:
    """a failure with the compiler's log, as build() gives"""
    return cl.Program(queue.context, "nonsense").compile()


def _fail_links(queue: Any) -> list[Any]:
    """Makes a link return its program with an error, as a driver may. The list gains two more references to it."""
    held: list[Any] = []

    def link(real: Any, *arguments: int) -> Any:
        program = real(*arguments)
        ctypes.c_int.from_address(arguments[8]).value = cl.status_code.LINK_PROGRAM_FAILURE
        held.extend(stand_ins.immortal(cl.Program.from_int_ptr(program)) for _ in range(2))
        return program

    stand_ins.replace(queue, "clLinkProgram", link)
    stand_ins.answer(queue, "clGetProgramBuildInfo", cl.program_build_info.LOG, b"the log\0")
    return held


def _link(queue: Any) -> Any:
    return cl.link_program(queue.context, [cl.Program(queue.context, samples.SOURCE).compile("-D VALUE=7")])


def link_log(queue: Any) -> Any:
    """a failure that holds the words: the log"""
    _fail_links(queue)
    return _link(queue)


def link_releases(queue: Any) -> Any:
    """2 references, which are this program's own"""
    held = _fail_links(queue)
    with contextlib.suppress(cl.Error):
        _link(queue)
    return held[0].reference_count


def unknown_option(queue: Any) -> Any:
    """a LogicError, as for this code elsewhere, and no warning"""
    return cl.Program(queue.context, samples.SOURCE).build("-no-such-option")


def error_in_cached_build(queue: Any) -> Any:
    """OUT_OF_HOST_MEMORY"""
    stand_ins.replace(queue, "clBuildProgram", lambda *_: stand_ins.OUT_OF_HOST_MEMORY)
    return cl.Program(queue.context, samples.SOURCE).build("-D VALUE=7")


def constructor_names(queue: Any) -> Any:
    """a failure that names clCreateContext"""
    return cl.Context([])


def buffer_constructor_name(queue: Any) -> Any:
    """a failure that names clCreateBuffer"""
    return samples.buffer(queue, 0)


def failing_unmap(queue: Any) -> Any:
    """a warning at most"""
    mapped, _ = cl.enqueue_map_buffer(queue, samples.buffer(queue), cl.map_flags.READ, 0, (256,), "u1")
    stand_ins.replace(queue, "clEnqueueUnmapMemObject", lambda *_: stand_ins.OUT_OF_HOST_MEMORY)
    del mapped
    return "a live process"


def kernel_after_failing_query(queue: Any) -> Any:
    """clCreateKernel, then clReleaseKernel"""
    program, calls = samples.program(queue), stand_ins.watch(queue, "clCreateKernel", "clReleaseKernel")
    stand_ins.answer(queue, "clGetKernelInfo", cl.kernel_info.NUM_ARGS, stand_ins.OUT_OF_HOST_MEMORY)
    with contextlib.suppress(cl.Error):
        cl.Kernel(program, "report")
    return calls
