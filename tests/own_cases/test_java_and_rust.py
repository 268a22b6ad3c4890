"""Checks in Java and Rust run from a wrapper's repository, against its release or its working copy."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from clcompat import home
from clcompat_reports.results.results_file import read_run

pytestmark = pytest.mark.thorough

LIST = 'format = 1\nsuite = "Mine"\n[checks]\nHasItsSize = { points = ["64", "0"] }\n'
LIST += "".join(f"{name} = {{}}\n" for name in ("Differs", "Leaks", "Lacks", "Idles", "IsAbsent", "Counts"))
JAVA = """import static clcompat.WRAPPER.Checks.*;
class mine {
    static void hasItsSize(String size) { STEPS }
    static void differs() {
        expect("a sum", 1 + 1, 3);
        expectElements("a list", new int[] {1, 5, 3}, new int[] {1, 2, 3});
        expectThat("a sign", false, "a positive one", -1);
    }
    static void leaks() { queue(); BUFFER; expect("a list", new int[] {1}, new int[] {1}); }
    static void lacks() { throw new clcompat.kit.Unsupported("too old"); }
    static void idles() { }
    static void counts() { queue(); expectCalls("clFinish", 1); }
}
"""
RUST = """use crate::*;
check!(HasItsSize { let size: usize = point()[0].parse()?; STEPS });
check!(Differs {
    expect("a sum", 1 + 1, 3);
    expect_elements("a list", &[1, 5, 3], &[1, 2, 3]);
    expect_that("a sign", false, "a positive one", -1);
});
check!(Leaks { queue()?; std::mem::forget(BUFFER); expect("a list", [1], [1]); });
check!(Lacks { Err(Lacking("too old"))?; });
check!(Idles {});
check!(Counts { queue()?; expect_calls("clFinish", 1); });
"""
# The source, an expression for a buffer of `size` bytes, and steps that compare that size.
SOURCES = {
    "lwjgl": (
        "import static org.lwjgl.opencl.CL10.*; import static org.lwjgl.system.MemoryStack.*;\n" + JAVA,
        "clCreateBuffer(context(), 0, 64, stackInts(0))",
        "var status = stackInts(0); long made = clCreateBuffer(context(), 0, Long.parseLong(size), status);"
        "check(status.get(0)); var got = stackPointers(0); check(clGetMemObjectInfo(made, CL_MEM_SIZE, got, null));"
        'expect("its size", got.get(0), 64); check(clReleaseMemObject(made));',
    ),
    "jocl": (
        "import static org.jocl.CL.*;\n" + JAVA,
        "clCreateBuffer(context(), 0, 64, null, null)",
        "var made = clCreateBuffer(context(), 0, Long.parseLong(size), null, null);"
        'expectSent("clCreateBuffer", "size", 64); clReleaseMemObject(made);',
    ),
    "opencl3": (
        "use opencl3::memory::{Buffer, ClMem};\n" + RUST,
        "unsafe { Buffer::<u8>::create(context()?, 0, 64, std::ptr::null_mut()) }?",
        "let made = unsafe { Buffer::<u8>::create(context()?, 0, size, std::ptr::null_mut()) }?;"
        'expect("its size", made.size()?, 64);',
    ),
    "ocl": (
        RUST,
        "ocl::Buffer::<u8>::builder().context(context()?).len(64).build()?",
        "unsafe { ocl::core::create_buffer::<_, u8>(context()?, Default::default(), size, None) }?;"
        'expect_sent("clCreateBuffer", "size", 64);',
    ),
}
CRATES = {"opencl3": ".", "ocl": "ocl"}
PACKAGES = {"jocl": ("src/main/java", "org.jocl"), "lwjgl": ("modules/lwjgl/opencl/src/main/java", "org.lwjgl.opencl")}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def run(clcompat, tmp_path):
    def run_checks(wrapper, source, listing, *options):
        if source:
            write(tmp_path / "my cases" / wrapper / "mine.toml", listing)
            write(tmp_path / "my cases" / wrapper / f"mine.{'rs' if wrapper in CRATES else 'java'}", source)
        words = [f"--wrapper={wrapper}", "--device=pocl", "--cases=my cases", "--suite=mine", "--no-rerun", *options]
        done = clcompat("run", *words, cwd=tmp_path, timeout=900)
        assert done.returncode in (0, 1), done.stderr
        return {one.test.removeprefix("Mine."): one for one in read_run(tmp_path / "clcompat-out").results}

    return run_checks


@pytest.mark.parametrize("wrapper", SOURCES)
def test_each_way_to_end_is_told(run, wrapper):
    source, buffer, size = SOURCES[wrapper]

    results = run(wrapper, source.replace("STEPS", size).replace("BUFFER", buffer).replace("WRAPPER", wrapper), LIST)

    failing = dict.fromkeys(("HasItsSize/0", "Differs", "Leaks", "Counts"), "fail")
    others = {"HasItsSize/64": "pass", "Lacks": "skip", "Idles": "error", "IsAbsent": "error"}
    assert {name: one.outcome for name, one in results.items()} == failing | others, results["HasItsSize/64"].message
    assert [(one.subject, one.expected, one.got) for one in results["Differs"].symptoms] == [
        ("a sum", "3", "2"),
        ("a list", "2 at element 1", "5, with 1 of 3 elements wrong"),
        ("a sign", "a positive one", "something that is not"),
    ]
    assert [one.got for one in results["HasItsSize/0"].symptoms] == ["CL_INVALID_BUFFER_SIZE"]
    assert [one.kind for one in results["Leaks"].symptoms] == ["leak"]


def crate_copy(wrapper, copy):
    """Returns the file that a new function goes into."""
    words = ["cargo", "metadata", "--format-version=1", "--manifest-path", home.adapters() / wrapper / "Cargo.toml"]
    (crate,) = (one for one in json.loads(subprocess.check_output(words))["packages"] if one["name"] == wrapper)
    shutil.copytree(Path(crate["manifest_path"]).parent, copy / CRATES[wrapper])
    write(copy / "ocl-core" / "Cargo.toml", "")
    return copy / CRATES[wrapper] / "src" / "lib.rs"


@pytest.mark.parametrize("wrapper", SOURCES)
def test_a_working_copy_s_newest_function_is_checked(run, tmp_path, wrapper):
    copy = tmp_path / "working copy"
    if wrapper in CRATES:
        file = crate_copy(wrapper, copy)
        text = file.read_text() + "\n/// New.\npub fn novelty() -> i32 { ANSWER }\n"
        check = f'use crate::*;\ncheck!(IsNew {{ expect("it", {wrapper}::novelty(), 1); }});'
    else:
        folder, package = PACKAGES[wrapper]
        file = copy / folder / package.replace(".", "/") / "Novelty.java"
        write(file.with_name("CL.java"), "")
        (copy / "modules/lwjgl/opencl/src/generated/java").mkdir(parents=True)
        text = f"package {package};\npublic class Novelty {{ public static final int VALUE = ANSWER; }}"
        steps = f'clcompat.{wrapper}.Checks.expect("it", {package}.Novelty.VALUE, 1);'
        check = f"class mine {{ static void isNew() {{ {steps} }} }}"

    def outcome(answer, source):
        write(file, text.replace("ANSWER", answer))
        listing = 'format = 1\nsuite = "Mine"\n[checks]\nIsNew = {}'
        return run(wrapper, source, listing, f"--set={wrapper}.checkout={copy}")["IsNew"].outcome

    assert [outcome("1", check), outcome("2", source=None)] == ["pass", "fail"]
