"""What becomes of failures."""

import ctypes
import gc
import warnings
from collections.abc import Callable
from typing import Any

import pyopencl as cl
import samples
import stand_ins
from verdicts import abort_is_the_fault, expect, expect_failure, failure_of, judge


def compile_log(queue: Any) -> None:
    samples.needs_version(queue, "1.2")
    program = cl.Program(queue.context, "nonsense")
    expect_failure(program.compile, right="nonsense", fault=r"clCompileProgram failed: \w+_PROGRAM_FAILURE$")


def _failing_link(queue: Any) -> tuple[Callable[[], object], list[Any]]:
    """A link that returns its program with an error, as a driver's may. The list gains two more references to it."""
    samples.needs_version(queue, "1.2")
    compiled = cl.Program(queue.context, samples.SOURCE).compile("-D VALUE=7")
    held: list[Any] = []

    def link(real: Any, *arguments: int) -> Any:
        program = real(*arguments)
        ctypes.c_int.from_address(arguments[8]).value = cl.status_code.LINK_PROGRAM_FAILURE
        held.extend(stand_ins.immortal(cl.Program.from_int_ptr(program)) for _ in range(2))
        return program

    stand_ins.replace(queue, "clLinkProgram", link)
    stand_ins.answer(queue, "clGetProgramBuildInfo", cl.program_build_info.LOG, b"the log\0")
    return lambda: cl.link_program(queue.context, [compiled]), held


def link_log(queue: Any) -> None:
    link, _ = _failing_link(queue)
    expect_failure(link, right="the log", fault="clLinkProgram failed: LINK_PROGRAM_FAILURE$")


def link_releases(queue: Any) -> None:
    link, held = _failing_link(queue)
    print(failure_of(link))
    expect(f"references left: {held[0].reference_count}", right="references left: 2", fault="references left: 1")


def _fail_builds(queue: Any, status: int) -> Any:
    stand_ins.replace(queue, "clBuildProgram", lambda *_: status)
    return cl.Program(queue.context, samples.SOURCE)


def refused_option_class(queue: Any) -> None:
    program = _fail_builds(queue, cl.status_code.INVALID_BUILD_OPTIONS)
    expect_failure(
        lambda: program.build(cache_dir=False),
        right="^LogicError: .*INVALID_BUILD_OPTIONS",
        fault="^RuntimeError: .*INVALID_BUILD_OPTIONS",
    )


def false_cache_warning(queue: Any) -> None:
    program = _fail_builds(queue, cl.status_code.INVALID_BUILD_OPTIONS)
    with warnings.catch_warnings(record=True) as raised:
        failure_of(program.build)
    lines = [str(warning.message).splitlines()[0] for warning in raised]
    expect(lines, right=[], fault=["PyOpenCL compiler caching failed with an exception:"])


def error_in_cached_build(queue: Any) -> None:
    program = _fail_builds(queue, stand_ins.OUT_OF_HOST_MEMORY)
    expect_failure(program.build, right="OUT_OF_HOST_MEMORY", fault="^KeyError: 'PYOPENCL_CACHE_FAILURE_FATAL'")


def constructor_names(queue: Any) -> None:
    def refuse(_: Any, *arguments: int) -> int:
        ctypes.c_int.from_address(arguments[5]).value = stand_ins.OUT_OF_HOST_MEMORY
        return 0

    stand_ins.replace(queue, "clCreateContext", refuse)
    expect_failure(lambda: cl.Context([queue.device]), right="clCreateContext", fault=": Context failed: OUT_OF_HOST")


def buffer_constructor_name(queue: Any) -> None:
    expect_failure(lambda: samples.buffer(queue, 0), right="clCreateBuffer", fault=": create_buffer failed: ")


def failing_unmap(queue: Any) -> None:
    mapped, _ = cl.enqueue_map_buffer(queue, samples.buffer(queue), cl.map_flags.READ, 0, (256,), "u1")
    stand_ins.replace(queue, "clEnqueueUnmapMemObject", lambda *_: stand_ins.OUT_OF_HOST_MEMORY)
    abort_is_the_fault[0] = True
    del mapped
    judge("a live process", "a live process", right=True, fault=False)


def kernel_after_failing_query(queue: Any) -> None:
    program, calls = samples.program(queue), stand_ins.watch(queue, "clCreateKernel", "clReleaseKernel")
    stand_ins.answer(queue, "clGetKernelInfo", cl.kernel_info.NUM_ARGS, stand_ins.OUT_OF_HOST_MEMORY)
    print(failure_of(lambda: cl.Kernel(program, "report")))
    gc.collect()
    expect(calls, right=["clCreateKernel", "clReleaseKernel"], fault=["clCreateKernel"])
