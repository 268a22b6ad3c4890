"""The rules that tests cite."""

import functools

import msgspec

from clcompat import home
from clcompat_reports import toml_file
from clcompat_reports.results import model


class Rule(model.Rule):
    unreachable: str = ""


class RulesFile(msgspec.Struct):
    format: int
    rules: dict[str, Rule]


@functools.cache
def load() -> dict[str, Rule]:
    return toml_file.read(home.spec() / "rules.toml", RulesFile, "list of rules").rules
