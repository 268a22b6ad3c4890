"""repro.toml: how a wrapper's users write each operation. Its language's file in adapters/repro-kit/ has the rest."""

from pathlib import Path
from typing import Literal

import msgspec

from clcompat import home
from clcompat.configuration import Name
from clcompat_reports import toml_file

FILE_NAME = "repro.toml"


class Language(msgspec.Struct):
    name: str  # As Markdown has it.
    comment: str
    indent: int
    strings: Literal["c", "java", "python", "rust"]


class Alone(msgspec.Struct):
    """How an own check runs without clcompat."""

    suffix: str
    main: str
    check: str  # A regular expression for the text of one check, with its name as the first group.
    run: list[str]
    build: list[str] = []


class Phrasebook(msgspec.Struct):
    """Every text is a template. docs/reproducing.md explains the tables."""

    format: int
    extends: Name | None = None
    language: Language | None = None
    commands: dict[Literal["build", "run"], list[str]] = {}
    files: dict[str, str] = {}
    imports: dict[str, str] = {}
    helpers: dict[str, str] = {}
    verdicts: dict[str, str] = {}
    parts: dict[str, str] = {}
    lines: dict[str, str] = {}
    own_checks: Alone | None = None

    def line_for(self, operation: str, form: str) -> str | None:
        """One line may serve several forms: "launch/default task". A name alone is the default form, and "*" is any."""
        for key, line in self.lines.items():
            name, _, forms = key.partition("/")
            if name == operation and {form, "*"} & set(forms.split() or ["default"]):
                return line
        return None


def read(path: Path) -> Phrasebook:
    book = toml_file.read(path, Phrasebook, "phrasebook")
    if book.extends:
        base = read(home.adapters() / "repro-kit" / f"{book.extends}.toml")
        book.language = book.language or base.language
        for table in ("commands", "imports", "helpers", "verdicts", "parts", "lines"):
            setattr(book, table, getattr(base, table) | getattr(book, table))
        book.own_checks = book.own_checks or base.own_checks
        book.files = book.files or base.files
    return book
