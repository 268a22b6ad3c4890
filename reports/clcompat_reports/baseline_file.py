"""Reads baseline files."""

import difflib
import re
from pathlib import Path
from typing import Any, Final, TypeVar

import msgspec

from clcompat_reports import toml_file
from clcompat_reports.errors import UserError
from clcompat_reports.files import read_text
from clcompat_reports.policy import Covers, Known, Scope
from clcompat_reports.text import one_line

LIMIT_MIB: Final = 4
_LISTS: Final = {*Scope.__struct_fields__, "outcome"}

_Table = TypeVar("_Table", Covers, Known)


class Baseline(msgspec.Struct):
    text: str = ""
    covers: list[Covers] = []
    known: list[Known] = []


def read_baseline(path: Path) -> Baseline:
    text = read_text(path, LIMIT_MIB)
    document = toml_file.parse(path, text, "baseline")
    _check_keys(str(path), document, ("format", "covers", "known"))
    return Baseline(text, _tables(path, text, document, Covers), _tables(path, text, document, Known))


def _tables(path: Path, text: str, document: dict[str, Any], kind: type[_Table]) -> list[_Table]:
    name = kind.__name__.lower()
    tables = document.get(name, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise UserError(f"{path}: each `{name}` entry starts with [[{name}]], in double brackets")
    lines = [number for number, line in enumerate(text.split("\n"), 1) if re.match(rf"\s*\[\[\s*{name}\s*]]", line)]
    entries = []
    for index, table in enumerate(tables):
        place = f"{path}: [[{name}]] " + (f"at line {lines[index]}" if index < len(lines) else f"number {index + 1}")
        _check_keys(place, table, kind.__struct_fields__)
        try:
            entries.append(msgspec.convert({key: _tidy(key, value) for key, value in table.items()}, kind))
        except msgspec.ValidationError as error:
            message = str(error).replace("$.", "").replace(r"`str` matching regex '\\S'", "some text")
            choices = '"driver", or leave it out' if "`blame`" in message else "fail, crash, timeout, skip or pass"
            hint = f"; use {choices}" if "enum" in message else ""
            raise UserError(f"{place}: {one_line(message)}{hint}") from error
    return entries


def _tidy(key: str, value: Any) -> Any:
    """One pattern needs no brackets, and an outcome or a blame may be in any letter case."""
    if key in _LISTS and isinstance(value, str):
        value = [value]
    if key == "blame" and isinstance(value, str):
        return value.strip().lower()
    if key == "outcome" and isinstance(value, list):
        return [str(outcome).strip().lower() for outcome in value]
    return value


def _check_keys(place: str, table: dict[str, Any], keys: tuple[str, ...]) -> None:
    for key in table:
        if key not in keys:
            close = difflib.get_close_matches(key.lower(), keys, n=1)
            hint = f"did you mean `{close[0]}`?" if close else f"the keys are {', '.join(keys)}"
            raise UserError(f"{place}: unknown key `{one_line(key, 60)}`; {hint}")
