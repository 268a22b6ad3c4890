"""Variants that need more than their wrapper, and so can be missing alone."""

import os
import shutil
from dataclasses import replace

import pytest
from cli_support import assert_refused, outcomes

from clcompat.configuration import Configuration
from clcompat.wrappers import catalog

TOY = """
probe = ["test", "-d", "{include}"]
how_to_get = "Install toy."
[settings]
include = "{folder}"
[[variants]]
name = "toy-plain"
[[variants]]
name = "toy-cache"
probe = ["sh", "-c", "echo no disk; test -d {include}/disk"]
how_to_get = "Install toy-disk."
"""
NO_DISK = "missing: no disk. Install toy-disk."
BOOST = {
    "include/boost/compute.hpp": "boost/compute.hpp",
    "include/boost/filesystem/operations.hpp": "the headers of Boost.Filesystem",
    "lib/libstand_in.a": "the library of Boost.Filesystem",
}


@pytest.fixture
def run_toys(fake_run):
    return lambda *words: fake_run("--wrapper", "toy*", *words, manifest=TOY)


def columns_that_ran(done):
    return [name for name in ("toy", "toy-plain", "toy-cache") if outcomes(done.run, name)]


@pytest.mark.parametrize("configuring", [[], ["--set", "toy.include=."]])
def test_a_missing_variant_is_noted_and_the_others_run(run_toys, configuring):
    done = run_toys(*configuring)
    assert done.returncode == 0, done.stdout + done.stderr
    assert columns_that_ran(done) == ["toy", "toy-plain"]
    assert NO_DISK in done.stdout


def test_a_variants_probe_gets_its_wrappers_settings(run_toys, tmp_path):
    (tmp_path / "full" / "disk").mkdir(parents=True)
    assert columns_that_ran(run_toys("--set", "toy.include=full")) == ["toy", "toy-plain", "toy-cache"]


@pytest.mark.parametrize(
    "naming",
    [
        ["--wrapper", "toy-cache"],
        ["--set", "toy-cache.include=."],
        ["--set", "toy-cache.include=.", "--set", "toy.include=."],
    ],
)
def test_a_missing_variant_that_was_named_is_refused(run_toys, naming):
    assert_refused(run_toys(*naming), f"toy-cache is {NO_DISK}")


def test_a_variant_without_a_probe_has_its_wrappers(run_toys):
    assert_refused(run_toys("--set", "toy-plain.include=absent"), "toy-plain is missing: `test -d", "Install toy.")


@pytest.fixture
def cache_variant_with(tmp_path, monkeypatch):
    """boost-compute-cache, in a Boost that has only the files given. The real compiler sees no other Boost."""
    compiler = tmp_path / "c++"
    compiler.write_text(
        f'#!/bin/bash\nexec "{shutil.which("c++")}" -nostdinc "${{@/#-lboost_filesystem/-lstand_in}}"\n'
    )
    compiler.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    def make(files):
        for name in files:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text("!<arch>\n")  # an empty library
        variant = catalog.load(Configuration())["boost-compute-cache"]
        return replace(variant, user_settings={"include": str(tmp_path / "include")})

    return make


@pytest.mark.parametrize("absent", BOOST)
def test_boosts_disk_cache_says_what_it_lacks_and_the_package(cache_variant_with, absent):
    variant = cache_variant_with(BOOST.keys() - {absent})
    chosen, (note,) = catalog.choose({variant.name: variant}, [])
    assert chosen == []
    assert BOOST[absent] in note.message
    assert "Install libboost-filesystem-dev" in note.message


def test_boosts_disk_cache_takes_the_library_beside_its_headers(cache_variant_with):
    assert cache_variant_with(BOOST).why_missing() is None
