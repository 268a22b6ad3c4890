"""PoCL, the wrappers, and a quick way to compile with opencl.hpp."""

import os
import subprocess
import sys

import pytest

from clcompat import configuration, home, suites
from clcompat.devices import discovery
from clcompat.wrappers import building, catalog


@pytest.fixture(scope="session")
def configured():
    return configuration.load(configuration.Sources())


@pytest.fixture(scope="session")
def pocl(configured):
    return discovery.choose(configured, ["pocl"])[0][0]


@pytest.fixture(scope="session")
def all_tests():
    return suites.list_tests()


@pytest.fixture(scope="session")
def wrapper_named(configured):
    wrappers = catalog.load(configured)

    def ready(name):
        building.prepare(wrappers[name])
        return wrappers[name]

    return ready


@pytest.fixture(scope="session")
def precompiled_header(tmp_path_factory):
    """A folder in which the compiler finds opencl.hpp precompiled, with exceptions on and off."""
    folder = tmp_path_factory.mktemp("precompiled")
    variants = folder / "CL" / "opencl.hpp.gch"
    variants.mkdir(parents=True)
    (header := folder / "header.hpp").write_text("#include <CL/opencl.hpp>\n")
    versions = ["-DCL_HPP_TARGET_OPENCL_VERSION=300", "-DCL_HPP_MINIMUM_OPENCL_VERSION=100"]
    for name, macros in (("throwing", ["-DCL_HPP_ENABLE_EXCEPTIONS="]), ("plain", [])):
        subprocess.run(["c++", *versions, *macros, header, "-o", variants / name], check=True)
    return folder


@pytest.fixture
def quick_compiler(request, monkeypatch, clcompat_environment):
    if "clhpp" in request.node.name:
        monkeypatch.setenv("CXX", f"c++ -I {request.getfixturevalue('precompiled_header')}")
    # Each crate then compiles once.
    monkeypatch.setenv("CARGO_TARGET_DIR", str(home.cache() / "cargo-repro"))
    monkeypatch.setenv("PYTHONPATH", clcompat_environment["PYTHONPATH"])


@pytest.fixture(scope="session")
def shell(clcompat_environment, tmp_path_factory):
    """Runs commands as a reader of a report would paste them, with `clcompat` on the path."""
    tools = tmp_path_factory.mktemp("bin")
    (tools / "clcompat").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m clcompat "$@"\n')
    (tools / "clcompat").chmod(0o755)
    environment = clcompat_environment | {
        "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}",
        "XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache")),
        "POCL_CACHE_DIR": str(home.cache() / "pocl"),
    }

    def run(commands, folder):
        words = ["sh", "-ec", commands]
        return subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)

    return run
