"""Programs, their options and the cache. Each docstring is what was expected."""

import tempfile
from pathlib import Path
from typing import Any

import pyopencl as cl
import samples
from samples import SOURCE


def _two_builds(queue: Any, include: str, edited: tuple[str, str], options: list[str] | None = None) -> Any:
    """Writes 1 to the first header and builds, then 2 to the second and builds anew."""
    folder = Path(tempfile.mkdtemp())
    for part in ("a", "b", "b/inner"):
        (folder / part).mkdir()
    (folder / "b/inner/outer.h").write_text('#include "h.h"\n')
    given = [option.format(folder) for option in options or ["-I {}/a", "-I {}/b"]]
    values = []
    for value, header in enumerate(edited, 1):
        (folder / header).write_text(f"#define VALUE {value}\n")
        values.append(samples.report(queue, cl.Program(queue.context, f"{include}\n{SOURCE}").build(given).report))
    return values


def include_with_comment(queue: Any) -> Any:
    """[1, 2]"""
    return _two_builds(queue, '#include "h.h" // note', ("b/h.h", "b/h.h"))


def include_by_macro(queue: Any) -> Any:
    """[1, 2]"""
    return _two_builds(queue, '#define HEADER "h.h"\n#include HEADER', ("b/h.h", "b/h.h"))


def include_beside_includer(queue: Any) -> Any:
    """[1, 2]"""
    return _two_builds(queue, '#include "inner/outer.h"', ("b/inner/h.h", "b/inner/h.h"))


def include_folder_among_options(queue: Any) -> Any:
    """[1, 2]"""
    return _two_builds(queue, '#include "h.h"', ("b/h.h", "b/h.h"), ["-D OTHER -I {}/b"])


def include_shadowed(queue: Any) -> Any:
    """[1, 2]"""
    return _two_builds(queue, '#include "h.h"', ("b/h.h", "a/h.h"))


def source_after_build(queue: Any) -> Any:
    """the source as given, twice"""
    return [cl.Program(queue.context, SOURCE).build("-D VALUE=7").source for _ in range(2)]


def argument_names(queue: Any) -> Any:
    """the name out, for a cold build and then for a warm one"""
    for _ in range(2):
        kernel = cl.Program(queue.context, SOURCE).build("-D VALUE=7 -cl-kernel-arg-info").report
        print("got the name", kernel.get_arg_info(0, cl.kernel_arg_info.NAME))
    return "both"


def second_build(queue: Any) -> Any:
    """7"""
    program = cl.Program(queue.context, SOURCE).build("-D VALUE=1")
    return samples.report(queue, program.build("-D VALUE=7").report)


def status_after_failed_build(queue: Any) -> Any:
    """-2, which is CL_BUILD_ERROR"""
    program = cl.Program(queue.context, "nonsense")
    try:
        program.build()
    except cl.Error:
        return program.get_build_info(queue.device, cl.program_build_info.STATUS)


def bytes_option(queue: Any) -> Any:
    """7, since the options are encoded only if necessary"""
    return samples.report(queue, cl.Program(queue.context, SOURCE).build([b"-D VALUE=7"]).report)


def quoted_option(queue: Any) -> Any:
    """97, as from a list of options"""
    return samples.report(queue, cl.Program(queue.context, SOURCE).build("-D VALUE='a'").report)
