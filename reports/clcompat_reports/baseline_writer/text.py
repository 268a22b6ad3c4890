"""Edits a baseline's text entry by entry, so that its comments, order and layout survive an update."""

import re
from pathlib import Path
from typing import Final

import msgspec
import tomlkit

from clcompat_reports.baseline_file import Baseline
from clcompat_reports.errors import UserError
from clcompat_reports.formats import NEWEST
from clcompat_reports.policy import Covers, Known

_NEW_FILE: Final = f"""\
# What clcompat should expect. `clcompat baseline` updates this file and keeps your reasons and comments.
format = {NEWEST["baseline"]}
"""
_KEYS: Final = ("reason", "link", "outcome", "unavailable", "wrappers", "adapters", "drivers", "devices", "tests")
_WIDTH: Final = 110
# An entry starts at the comments directly above its header.
_START: Final = re.compile(r"^(?:[ \t]*#.*\n)*[ \t]*\[\[\s*(known|covers)\s*]]", re.MULTILINE)


class BaselineText:
    def __init__(self, path: Path, baseline: Baseline) -> None:
        text = baseline.text.replace("\r\n", "\n") or _NEW_FILE
        starts = list(_START.finditer(text))
        names = [start[1] for start in starts]
        if (names.count("known"), names.count("covers")) != (len(baseline.known), len(baseline.covers)):
            raise UserError(f"{path}: to be updated, each entry must start with a line [[known]] or [[covers]]")
        edges = [start.start() for start in starts] + [len(text)]
        self._head = text[: edges[0]]
        entries = {"known": iter(baseline.known), "covers": iter(baseline.covers)}
        self._blocks: list[tuple[Known | Covers, str]] = [
            (next(entries[name]), text[edges[index] : edges[index + 1]])  # type: ignore[misc]
            for index, name in enumerate(names)
        ]

    @property
    def known(self) -> list[Known]:
        return [entry for entry, _ in self._blocks if isinstance(entry, Known)]

    @property
    def covers(self) -> list[Covers]:
        return [entry for entry, _ in self._blocks if isinstance(entry, Covers)]

    def remove(self, entry: Known | Covers) -> None:
        del self._blocks[self._index(entry)]

    def remove_tests(self, entry: Known, globs: list[str]) -> None:
        if set(entry.tests) <= set(globs):
            self.remove(entry)
            return
        index = self._index(entry)
        document = tomlkit.parse(self._blocks[index][1])
        tests = document["known"][0]["tests"]
        for position in reversed(range(len(entry.tests))):
            if entry.tests[position] in globs:
                del tests[position]
        kept = [test for test in entry.tests if test not in globs]
        self._blocks[index] = msgspec.structs.replace(entry, tests=kept), tomlkit.dumps(document)

    def add(self, entry: Known | Covers) -> None:
        """Adds tests to an entry that is otherwise the same, or else a new entry beside those of the same cause."""
        for index, (other, block) in enumerate(self._blocks):
            # An entry with a comment is left as its author laid it out.
            if "#" not in block and msgspec.structs.replace(other, tests=entry.tests) == entry:
                tests = ["*"] if "*" in entry.tests else list(dict.fromkeys(other.tests + entry.tests))
                merged = msgspec.structs.replace(other, tests=tests)
                self._blocks[index] = merged, _render(merged)
                return
        kin = [index for index, (other, _) in enumerate(self._blocks) if _kinship(other) == _kinship(entry)]
        self._blocks.insert(kin[-1] + 1 if kin else len(self._blocks), (entry, _render(entry)))

    def text(self) -> str:
        return "\n\n".join(block.strip("\n") for block in [self._head, *(block for _, block in self._blocks)]) + "\n"

    def _index(self, entry: Known | Covers) -> int:
        return next(index for index, (other, _) in enumerate(self._blocks) if other is entry)


def _kinship(entry: Known | Covers) -> str:
    return entry.reason if isinstance(entry, Known) else ""


def _render(entry: Known | Covers) -> str:
    fields = msgspec.to_builtins(entry)
    table = tomlkit.table()
    for key in _KEYS:
        if key in fields:
            value = fields[key]
            table[key] = tomlkit.item(value[0] if key == "outcome" and len(value) == 1 else value)
            if isinstance(value, list) and len(table[key].as_string()) > _WIDTH:
                table[key].multiline(True)
    return f"[[{type(entry).__name__.lower()}]]\n{table.as_string()}"
