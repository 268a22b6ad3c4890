"""Each language's meter, on a toy wrapper whose adapter calls a known part of it and is then killed."""

import os
import signal
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
from reaching.__main__ import read_meter
from reaching.cpp import CppMeter
from reaching.java import JavaMeter
from reaching.python import PythonMeter
from reaching.rust import RustMeter
from reaching.tally import Tally

from clcompat import home
from clcompat.wrappers.manifest import Manifest
from clcompat.wrappers.wrapper import Wrapper


@pytest.fixture
def measure(tmp_path, monkeypatch):
    folder, log = tmp_path / "toy wrapper", tmp_path / "the log"
    log.mkdir()
    monkeypatch.setenv("CLCOMPAT_CACHE", str(tmp_path / "cache"))

    def measured(meter, sources, build, command):
        for name, text in sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        wrapper = Wrapper("toy", Manifest(format=1, name="toy", command=command), folder)
        subprocess.run(build, shell=True, cwd=folder, env=os.environ | meter.build_environment(), check=True)
        ended = subprocess.run(wrapper.command, env=os.environ | meter.start(wrapper, log), timeout=60, check=False)
        assert ended.returncode == -signal.SIGKILL
        return Tally(meter.overloads(wrapper, log), meter.counts)

    return measured


HEADER = r"""
namespace toy {
namespace detail { inline void hidden() {} }
class Box {
 public:
  Box() {}
  Box(const Box&) = delete;
  ~Box() {}
  int get() { return secret(); }
  int get(int) { return 1; }
  template <class T>
  void never_instantiated(T) {
  }
  /// \internal_
  void marked() {}
#if VERSION >= 2
  void newer() {}
#else
  void older() {}
#endif
 private:
  int secret() { return 0; }
};
template <class T>
T
twice(
    T value) {
  return value + value;
}
inline void compiled_but_not_run() {}
}
"""
CPP_MAIN = """
#include <csignal>
#include "toy.hpp"
int main(int count, char**) {
  if (count > 1) toy::compiled_but_not_run();
  toy::twice(toy::Box().get());
  raise(SIGKILL);
}
"""


def test_cpp(measure):
    meter = CppMeter(
        format=1, headers="{folder}/toy.hpp", namespace="toy", macros=["VERSION=2"], left_out=["detail::*"]
    )
    sources = {"toy.hpp": HEADER, "main.cpp": CPP_MAIN}

    tally = measure(meter, sources, "c++ $CXXFLAGS -DVERSION=2 main.cpp -o main", ["{folder}/main"])

    assert tally.called == {"Box::Box", "Box::get", "twice"}
    assert tally.share() == "3 of 6 public names are called (50%)"
    assert tally.listing().splitlines() == [
        *("Never called:", "  Box::never_instantiated", "  Box::newer", "  compiled_but_not_run"),
        *("Called, but not this overload:", "  Box::get  toy.hpp:10"),
    ]


def test_functions_far_into_a_real_header_keep_their_lines(tmp_path):
    manifest = Manifest(format=1, name="real", command=["/bin/true"], settings={"include": "/usr/include"})
    meter = read_meter(home.adapters() / "clhpp" / "reach.toml")
    lines = Path("/usr/include/CL/opencl.hpp").read_text().split("\n")

    places = {one.name: one.detail for one in meter.overloads(Wrapper("real", manifest, tmp_path), tmp_path)}

    assert places["CommandQueue::finish"] == f"opencl.hpp:{lines.index('    cl_int finish() const') + 1}"


CRATE = """
#[derive(Clone)]
pub struct Crate;
impl Crate {
    pub fn new() -> Self { Self::secret() }
    fn secret() -> Self { Crate }
    pub fn unused(&self) {}
}
pub trait Sized {
    fn required(&self) -> u8;
    fn provided(&self) -> u8 { self.required() }
}
impl Sized for Crate {
    fn required(&self) -> u8 { 1 }
}
pub fn generic<T>(_: T) {}
pub fn never_instantiated<T>(_: T) {}
"""
RUST_MAIN = """
use toy::Sized;
extern "C" { fn raise(signal: i32); }
fn main() {
    toy::generic(toy::Crate::new().provided());
    unsafe { raise(9) }
}
"""


def test_rust(measure):
    package = '[package]\nname = "{}"\nversion = "1.0.0"\nedition = "2021"\n'
    sources = {
        "Cargo.toml": package.format("main") + '[dependencies]\ntoy = { path = "toy" }\n',
        "src/main.rs": RUST_MAIN,
        "toy/Cargo.toml": package.format("toy"),
        "toy/src/lib.rs": CRATE,
    }

    tally = measure(
        RustMeter(format=1, crate="toy"), sources, "cargo build -q --target-dir out", ["{folder}/out/debug/main"]
    )

    assert tally.called == {"Crate::new", "Sized::provided", "toy::generic"}
    assert tally.names - tally.called == {"Crate::unused", "toy::never_instantiated"}


JAVA = """
package toy;
public final class Jar {
  public Jar() {}
  public static int outer() { return inner(); }
  public static int inner() { return Hidden.method(); }
  public static void compiledButNotRun() {}
  public void maybe(boolean run) { if (run) compiledButNotRun(); }
}
class Hidden { public static int method() { return 0; } }
"""
JAVA_MAIN = """
public class Main {
  public static void main(String[] words) throws Exception {
    new toy.Jar().maybe(toy.Jar.outer() > 0);
    new ProcessBuilder("sh", "-c", "kill -9 $PPID").start().waitFor();
  }
}
"""


def test_java(measure):
    meter = JavaMeter(format=1, jar="{folder}/toy.jar", package="toy")
    build = "javac Main.java toy/Jar.java && jar cf toy.jar toy"

    tally = measure(meter, {"toy/Jar.java": JAVA, "Main.java": JAVA_MAIN}, build, ["java", "-cp", "{folder}", "Main"])

    assert tally.called == {"Jar::<init>", "Jar::outer", "Jar::inner", "Jar::maybe"}
    assert tally.names - tally.called == {"Jar::compiledButNotRun"}


MODULE = """
def at_import(): pass
def undocumented(): pass
class Constants: pass
class Base:
    def __init__(self): pass
    def inherited(self): return 1
class Child(Base):
    @property
    def size(self): return 2
    @staticmethod
    def static(number): return number
    @classmethod
    def named(cls): return cls()
at_import()
"""
DOCUMENTED = {
    "function": "toy.at_import toy.absent toy._private other.function",
    "class": "toy.Constants toy.Child",
    "method": "toy.Base.inherited toy.Child.inherited toy.Child.static toy.Child.named",
    "property": "toy.Child.size",
}
PYTHON_MAIN = """
import os, toy
child = toy.Child.named()
assert (child.inherited(), child.size, child.static(3)) == (1, 2, 3)
toy.undocumented()
os.kill(os.getpid(), 9)
"""


def test_python(measure, tmp_path):
    entries = "".join(f"{name} py:{role} 1 - -\n" for role, names in DOCUMENTED.items() for name in names.split())
    inventory = tmp_path / "objects.inv"
    inventory.write_bytes(b"#\n" * 4 + zlib.compress(entries.encode()))
    meter = PythonMeter(format=1, inventory=str(inventory), package="toy")
    command = ["sh", "-c", 'PYTHONPATH="$PYTHONPATH:$1" exec "$0" -B "$1/main.py"', sys.executable, "{folder}"]

    tally = measure(meter, {"toy.py": MODULE, "main.py": PYTHON_MAIN}, "true", command)

    assert tally.called == {"Child.__init__", "Child.inherited", "Child.static", "Child.named", "Child.size"}
    assert tally.names - tally.called == {"at_import", "Base.inherited"}
