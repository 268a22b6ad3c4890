"""Programs, their options and the cache."""

import ctypes
import tempfile
import warnings
from pathlib import Path
from typing import Any

import pyopencl as cl
import samples
import stand_ins
from samples import SOURCE
from verdicts import expect, expect_success, failure_of, judge, needs


def _expect_edit_to_show(queue: Any, include: str, edited: tuple[str, str], options: list[str] | None = None) -> None:
    """Writes 1 to the first header and builds, then 2 to the second and builds anew."""
    folder = Path(tempfile.mkdtemp())
    for part in ("a", "b", "b/inner"):
        (folder / part).mkdir()
    (folder / "b/inner/outer.h").write_text('#include "h.h"\n')
    given = [option.format(folder) for option in options or ["-I {}/a", "-I {}/b"]]
    values, calls = [], stand_ins.watch(queue, "clCreateProgramWithBinary")
    for value, header in enumerate(edited, 1):
        (folder / header).write_text(f"#define VALUE {value}\n")
        values.append(samples.report(queue, cl.Program(queue.context, f"{include}\n{SOURCE}").build(given).report))
    # Without a binary, an old value would come from the driver's own cache.
    judge([1, 2], values, right=values == [1, 2], fault=values == [1, 1] and bool(calls))


def compile_warns(queue: Any) -> None:
    needs(hasattr(cl._cl._Program, "compile") and queue.device._get_cl_version() >= (1, 2), "OpenCL 1.2")
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        cl.Program(queue.context, "kernel void nothing(void) {}").compile()
    said = [str(each.message) for each in raised if each.category is UserWarning]
    expect(said, right=[], fault=["Pre-build attribute access defeats compiler caching."])


def include_with_comment(queue: Any) -> None:
    _expect_edit_to_show(queue, '#include "h.h" // note', ("b/h.h", "b/h.h"))


def include_by_macro(queue: Any) -> None:
    _expect_edit_to_show(queue, '#define HEADER "h.h"\n#include HEADER', ("b/h.h", "b/h.h"))


def include_beside_includer(queue: Any) -> None:
    _expect_edit_to_show(queue, '#include "inner/outer.h"', ("b/inner/h.h", "b/inner/h.h"))


def include_folder_among_options(queue: Any) -> None:
    _expect_edit_to_show(queue, '#include "h.h"', ("b/h.h", "b/h.h"), ["-D OTHER -I {}/b"])


def include_shadowed(queue: Any) -> None:
    _expect_edit_to_show(queue, '#include "h.h"', ("b/h.h", "a/h.h"))


def source_after_build(queue: Any) -> None:
    source = cl.Program(queue.context, SOURCE).build("-D VALUE=7").source
    judge(SOURCE, source, right=source == SOURCE, fault="pyopencl_defeat_cache" in source)


def argument_names(queue: Any) -> None:
    samples.needs_version(queue, "1.2")

    def first_name() -> Any:
        program = cl.Program(queue.context, SOURCE).build("-D VALUE=7 -cl-kernel-arg-info")
        return program.report.get_arg_info(0, cl.kernel_arg_info.NAME)

    needs(first_name() == "out", "argument names from a cold build")
    expect_success(first_name, fault="clGetKernelArgInfo failed: KERNEL_ARG_INFO_NOT_AVAILABLE")


def second_build(queue: Any) -> None:
    program = cl.Program(queue.context, SOURCE).build("-D VALUE=1")
    expect_success(lambda: program.build("-D VALUE=7"), fault="^AttributeError: '_context'")


def status_after_failed_build(queue: Any) -> None:
    program = cl.Program(queue.context, "nonsense")
    needs("BUILD_PROGRAM_FAILURE" in failure_of(program.build), "a failed build")
    none, error = -1, -2
    expect(program.get_build_info(queue.device, cl.program_build_info.STATUS), right=error, fault=none)


def bytes_option(queue: Any) -> None:
    program = cl.Program(queue.context, SOURCE)
    expect_success(lambda: program.build([b"-D VALUE=7"]), fault="^TypeError: .*bytes.*not '?str")


def quoted_option(queue: Any) -> None:
    sent = []

    def refuse(_: Any, *arguments: int) -> int:
        sent.append(ctypes.string_at(arguments[3]).decode())
        return int(cl.status_code.BUILD_PROGRAM_FAILURE)

    stand_ins.replace(queue, "clBuildProgram", refuse)
    failure_of(lambda: cl.Program(queue.context, SOURCE).build("-D VALUE='a'"))
    expect(sent[0].split()[1], right="VALUE='a'", fault="VALUE=a")
