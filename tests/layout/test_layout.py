"""Imports point one way, flags stop at the door, and a word has one meaning."""

import ast
import graphlib
import re
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
MODULES = {
    ".".join(path.relative_to(ROOT / folder).with_suffix("").parts): ast.parse(path.read_text())
    for folder in ("harness/cli", "reports")
    for path in (ROOT / folder).rglob("*.py")
}


def imported_by(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            named = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in named)


def graph(part_of):
    edges = defaultdict(set)
    for name, tree in MODULES.items():
        edges[part_of(name)] |= {part_of(each) for each in imported_by(tree) if each in MODULES} - {part_of(name)}
    return edges


def folder_of(module):
    return ".".join(module.split(".")[:2])


def assert_no_cycle(edges):
    assert len(list(graphlib.TopologicalSorter(edges).static_order())) >= 5


@pytest.mark.parametrize("part_of", [str, folder_of])
def test_python_has_no_cycle(part_of):
    assert_no_cycle(graph(part_of))


def test_the_folders_of_cpp_have_no_cycle():
    edges = defaultdict(set)
    for path in (ROOT / "harness").rglob("*.[ch]pp"):
        folder = path.relative_to(ROOT / "harness").parts[0]
        included = re.findall(r'#include "(\w+)/', path.read_text())
        edges[folder] |= {each for each in included if (ROOT / "harness" / each).is_dir()} - {folder}
    assert_no_cycle(edges)


@pytest.mark.parametrize(
    ("part", "unknown"),
    [
        ("clcompat_reports", r"clcompat\.|subprocess"),
        ("clcompat_reports.results", r"clcompat_reports\.(gate|render)"),
        ("clcompat_reports.gate", r"clcompat_reports\.render"),
        ("clcompat.opencl", r"clcompat\.(?!opencl|home)"),
        ("clcompat.steps", r"clcompat\.(repro|trace)"),
        ("clcompat.trace", r"clcompat\.(repro|steps)"),
        ("clcompat.repro", r"clcompat\.trace"),
    ],
)
def test_a_part_knows_nothing_of(part, unknown):
    trees = [tree for name, tree in MODULES.items() if name.startswith(f"{part}.")]
    assert trees
    assert [name for tree in trees for name in imported_by(tree) if re.match(unknown, name)] == []


def test_only_commands_see_their_flags():
    users = {name for name, tree in MODULES.items() if "argparse" in imported_by(tree)}
    assert {name.split(".")[1] for name in users} <= {"__main__", "commands", "options"}


@pytest.mark.parametrize("word", ["Step", "Finding", "Device", "Symptom"])
def test_one_class_has_the_name(word):
    classes = [node.name for tree in MODULES.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    assert classes.count(word) == 1
