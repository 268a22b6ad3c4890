"""Edits a baseline's text entry by entry, so that its comments, order and layout survive an update."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Final

import msgspec
import tomlkit

from clcompat_reports.errors import UserError
from clcompat_reports.formats import NEWEST
from clcompat_reports.gate.baseline_file import Baseline
from clcompat_reports.results.policy import Accepted, Covers, FindingRecord, Known, Skip
from clcompat_reports.text import one_line

Entry = Known | Covers | FindingRecord

_NEW_FILE: Final = (
    "# What clcompat should expect. `clcompat baseline` updates this file and keeps your reasons and comments.\n"
)
_HEADERS: Final[dict[type, str]] = {Covers: "covers", FindingRecord: "finding", Known: "known"}
_ORDER: Final = ("covers", "accepted", "skips", "finding", "known")
_FIRST_KEYS: Final = ("id", "says", "reason", "link", "outcome", "unavailable")
_WIDTH: Final = 110
# An entry starts at the comments directly above its header.
_START: Final = re.compile(
    r"^(?:[ \t]*#.*\n)*[ \t]*(?:\[\[\s*(known|covers|finding)\s*]]|\[\s*(accepted|skips)\s*])", re.MULTILINE
)
_STRING_OR_COMMENT: Final = re.compile(r'''(?s:""".*?"""|\'\'\'.*?\'\'\')|"(?:\\.|[^"\\])*"|'[^']*'|#(.*)''')


class _Block(msgspec.Struct):
    name: str
    text: str
    entry: Entry | None = None


class BaselineText:
    def __init__(self, path: Path, baseline: Baseline) -> None:
        text = baseline.text.replace("\r\n", "\n") or _NEW_FILE
        starts = list(_START.finditer(text))
        names = [start[1] or start[2] for start in starts]
        entries: dict[str, list[Any]] = {
            "known": baseline.known,
            "covers": baseline.covers,
            "finding": baseline.findings,
        }
        edges = [start.start() for start in starts] + [len(text)]
        self._blocks = [_Block(name, text[edges[index] : edges[index + 1]]) for index, name in enumerate(names)]
        self.accepted, self.skips = dict(baseline.accepted), dict(baseline.skips)
        tables: dict[str, Mapping[str, object]] = {"accepted": self.accepted, "skips": self.skips}
        for name in _ORDER:
            blocks = [block for block in self._blocks if block.name == name]
            if name in entries and len(blocks) == len(entries[name]):
                for block, entry in zip(blocks, entries[name], strict=True):
                    block.entry = entry
            elif name in entries or len(tables[name]) != sum(len(tomlkit.parse(one.text)[name]) for one in blocks):
                header = f"[[{name}]]" if name in entries else f"[{name}]"
                raise UserError(f"{path}: to be updated, each `{name}` entry must stand under a line {header}")
        head = tomlkit.parse(text[: edges[0]])
        head["format"] = NEWEST["baseline"]
        self._head = tomlkit.dumps(head)

    @property
    def known(self) -> list[Known]:
        return [block.entry for block in self._blocks if isinstance(block.entry, Known)]

    @property
    def covers(self) -> list[Covers]:
        return [block.entry for block in self._blocks if isinstance(block.entry, Covers)]

    @property
    def findings(self) -> list[FindingRecord]:
        return [block.entry for block in self._blocks if isinstance(block.entry, FindingRecord)]

    def baseline(self) -> Baseline:
        return Baseline(
            covers=self.covers, known=self.known, accepted=self.accepted, skips=self.skips, findings=self.findings
        )

    def comments_of(self, entry: Entry) -> list[str]:
        found = (match[1] for match in _STRING_OR_COMMENT.finditer(self._block(entry).text))
        return [comment.strip() for comment in found if comment is not None]

    def remove(self, entry: Entry) -> None:
        block = self._block(entry)
        self._blocks = [other for other in self._blocks if other is not block]

    def change(self, entry: Entry, changed: Entry) -> None:
        block = self._block(entry)
        document = tomlkit.parse(block.text)
        rewrite(document[block.name][0], _fields(entry), _fields(changed))
        block.entry, block.text = changed, tomlkit.dumps(document)

    def add(self, entry: Entry, comments: Iterable[str] = ()) -> None:
        """Adds tests to an entry that is otherwise the same, or else a new entry after those of its kind."""
        scopes: list[Covers | Known] = [*self.covers, *self.known]
        for other in [] if isinstance(entry, FindingRecord) else scopes:
            if msgspec.structs.replace(other, tests=entry.tests) == entry:
                tests = ["*"] if "*" in entry.tests else list(dict.fromkeys(other.tests + entry.tests))
                self.change(other, msgspec.structs.replace(other, tests=tests))
                return
        table = tomlkit.table()
        rewrite(table, {}, _fields(entry))
        name = _HEADERS[type(entry)]
        self._insert(
            _Block(name, "".join(f"# {one}\n" for one in comments) + f"[[{name}]]\n{table.as_string()}", entry)
        )

    def set_line(self, key: str, value: Accepted | Skip, comments: Iterable[str] = (), aside: str = "") -> None:
        """`comments` go above the line, and `aside` behind it, if it is new."""
        name, lines = ("skips", self.skips) if isinstance(value, Skip) else ("accepted", self.accepted)
        block = self._table(name)
        document = tomlkit.parse(block.text.rstrip("\n") + "\n")
        if key not in lines:
            for comment in comments:
                document[name].add(tomlkit.comment(comment))
            line = _item(_fields(value))
            document[name].add(tomlkit.key(key), line.comment(one_line(aside, 600)) if aside else line)
        elif lines[key] != value:
            [written] = (one for one in document[name] if one.strip() == key)
            document[name][written] = _item(_fields(value))
        lines[key] = value  # type: ignore[assignment]
        block.text = tomlkit.dumps(document)

    def remove_line(self, name: str, key: str) -> None:
        block = self._table(name)
        document = tomlkit.parse(block.text)
        for written in [one for one in document[name] if one.strip() == key]:
            del document[name][written]
        del (self.skips if name == "skips" else self.accepted)[key]
        block.text = tomlkit.dumps(document)

    def text(self) -> str:
        return "\n\n".join(part.strip("\n") for part in [self._head, *(block.text for block in self._blocks)]) + "\n"

    def _block(self, entry: Entry) -> _Block:
        return next(block for block in self._blocks if block.entry is entry)

    def _table(self, name: str) -> _Block:
        if not any(block.name == name for block in self._blocks):
            self._insert(_Block(name, f"[{name}]\n"))
        return next(block for block in self._blocks if block.name == name)

    def _insert(self, new: _Block) -> None:
        earlier = [
            index for index, block in enumerate(self._blocks) if _ORDER.index(block.name) <= _ORDER.index(new.name)
        ]
        self._blocks.insert(earlier[-1] + 1 if earlier else 0, new)


def rewrite(table: Any, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    """Changes those keys of a tomlkit table that differ, and leaves the layout of the rest."""
    for key in old.keys() - new.keys():
        table.pop(key, None)
    for key, value in new.items():
        if old.get(key) == value:
            continue
        kept = [one for one in old.get(key, []) if one in value] if isinstance(value, list) else None
        if kept == value and isinstance(table.get(key), tomlkit.items.Array):
            for position in reversed(range(len(old[key]))):
                if old[key][position] not in value:
                    del table[key][position]
            continue
        item = _item(value[0] if key == "outcome" and len(value) == 1 else value)
        if isinstance(item, tomlkit.items.Array) and (len(item.as_string()) > _WIDTH or key == "shows"):
            item.multiline(True)
        table[key] = item


def _fields(entry: msgspec.Struct) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(entry)
    if fields.get("tests") == ["*"] and not isinstance(entry, Known):
        del fields["tests"]
    return {key: fields[key] for key in _FIRST_KEYS if key in fields} | fields


def _item(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        for key, part in value.items():
            if (key, part) != ("tests", ["*"]):  # The default.
                is_one_text = isinstance(part, list) and len(part) == 1 and isinstance(part[0], str)
                table[key] = _item(part[0] if is_one_text else part)
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array
    return tomlkit.item(value)
