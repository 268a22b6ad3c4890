"""The rules that tests cite."""

import msgspec

from clcompat import home, toml_file
from clcompat_reports import model


class Rule(model.Rule):
    unreachable: str = ""


class RulesFile(msgspec.Struct):
    format: int
    rules: dict[str, Rule]


def load() -> dict[str, Rule]:
    return toml_file.read(home.rules(), RulesFile, "rules file").rules
