"""Cuts one check, with just what it needs, out of a confirming program."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from clcompat import home
from clcompat.configuration import Name
from clcompat_reports import toml_file
from clcompat_reports.errors import UserError
from clcompat_reports.files import read_text

FILE_NAME = "excerpt.toml"


class Recipe(msgspec.Struct, omit_defaults=True):
    """excerpt.toml. In its regular expressions, the groups hold names."""

    format: int
    extends: Name | None = None  # A file of adapters/excerpt-kit/.
    language: str = ""  # As Markdown has it.
    file: str = ""  # The reproducer's name.
    sources: list[str] = []  # Globs for the program's files, in order.
    attached: list[str] = []  # Other files of the program that go with it.
    indent: int = 0  # Of the definitions.
    comment: str = "(?!)"
    dropped: str = "(?!)"  # Deleted first.
    entry: str = "(?!)"  # One check in a table of checks. The others are deleted.
    imports: str = "(?!)"
    definitions: list[str] = []  # How each kind begins. One is kept if `main`, the tail or a kept one names it.
    stand_ins: str = "(?!)"  # How a stand-in for an OpenCL function begins.
    shared_by_all: list[str] = []  # Definitions that do not tie a stand-in to the check.
    optional: list[str] = []  # Deleted at the end if nothing names it.
    head: str = ""  # With the tail, text around the definitions. Both take {imports} and {check}.
    tail: str = ""
    rewrites: dict[str, str] = {}  # Replacements in the joined text.
    files: dict[str, str] = {}  # Further files, with their text.
    build: str = ""  # With `run`, the printed commands. Both take {check}, {version} and {flags}.
    run: str = ""
    variables: dict[str, str] = {}  # Each is set if the text matches its key.
    here: str = ""  # Unprinted shell that points those commands to this installation, with the manifest's placeholders.
    noise: str = "(?!)"  # Deleted from the reproducer's output.
    driverless: bool = False  # It runs on a stand-in alone, so the report names no device.


def read_recipe(path: Path) -> Recipe:
    own = toml_file.read(path, Recipe, "recipe for excerpts")
    if not own.extends:
        return own
    base = read_recipe(home.adapters() / "excerpt-kit" / f"{own.extends}.toml")
    return msgspec.convert(msgspec.to_builtins(base) | msgspec.to_builtins(own), Recipe)


@dataclass(frozen=True, eq=False)
class Piece:
    """A definition, with the comments before it."""

    source: Path
    text: str
    defines: frozenset[str]
    uses: frozenset[str]
    is_stand_in: bool


class Excerpt:
    def __init__(self, recipe: Recipe, folder: Path, check: str) -> None:
        self._recipe, self._check = recipe, check
        self._sources = {path: self._read(path) for pattern in recipe.sources for path in sorted(folder.glob(pattern))}
        pieces = [piece for path in self._sources for piece in self._pieces_of(path)]
        holders = [piece.source for piece in pieces if check in piece.defines or f'"{check}",' in piece.text]
        if not holders:
            raise UserError(f"{folder / FILE_NAME}: its sources have no check {check}")
        # Where two files define a name, the check means that of its own file.
        own = {name for piece in pieces if piece.source == holders[0] for name in piece.defines}
        self._pieces = [piece for piece in pieces if piece.source == holders[0] or not piece.defines & own]

    def texts(self) -> list[str]:
        """The shortest, and one that leaves out less, for a check that relies on something which it does not name."""
        needed = self._closure(self._names_in(self._filled(self._recipe.tail)) | {"main"})
        stand_ins = [piece for piece in self._pieces if piece.is_stand_in]
        steered = [piece for piece in stand_ins if self._is_steered(piece, needed)]
        return [self._without_unused(self._joined(needed, steered)), self._joined(needed, stand_ins)]

    def _is_steered(self, stand_in: Piece, needed: set[Piece]) -> bool:
        """The check names it in a string, or they share a variable."""
        named = any(f'"{name}"' in piece.text for name in stand_in.defines for piece in needed)
        shared = self._closure(stand_in.uses) & needed
        return named or any(piece.defines.isdisjoint(self._recipe.shared_by_all) for piece in shared)

    def _closure(self, names: Iterable[str]) -> set[Piece]:
        wanted, found = set(names), set[Piece]()
        while more := {one for one in self._pieces if not one.is_stand_in and one.defines & wanted} - found:
            found |= more
            wanted = {name for piece in more for name in piece.uses}
        return found

    def _joined(self, needed: set[Piece], stand_ins: list[Piece]) -> str:
        kept = needed | set(stand_ins) | self._closure(name for piece in stand_ins for name in piece.uses)
        pieces = [piece for piece in self._pieces if piece in kept]
        sources = "".join(self._sources[path] for path in {piece.source for piece in pieces})
        imports = sorted({found[0] for found in re.finditer(self._recipe.imports, sources, re.MULTILINE)})
        head = self._filled(self._recipe.head).replace("{imports}", "".join(imports))
        text = "\n".join([head, *(piece.text for piece in pieces), self._filled(self._recipe.tail)]).strip() + "\n"
        for pattern, replacement in self._recipe.rewrites.items():
            while (rewritten := re.sub(pattern, replacement, text, flags=re.MULTILINE)) != text:
                text = rewritten
        return text

    def _without_unused(self, text: str) -> str:
        for found in (one for pattern in self._recipe.optional for one in re.finditer(pattern, text, re.MULTILINE)):
            rest = text[: found.start()] + text[found.end() :]
            if not re.search(rf"\b{found[1]}\b", self._code(rest)):
                return self._without_unused(rest)
        return text

    def _read(self, path: Path) -> str:
        text = re.sub(self._recipe.dropped, "", read_text(path, toml_file.LIMIT_MIB), flags=re.MULTILINE)
        return re.sub(self._recipe.entry, lambda entry: entry[0] * (entry[1] == self._check), text, flags=re.MULTILINE)

    def _pieces_of(self, path: Path) -> Iterator[Piece]:
        for block in _blocks(self._sources[path], self._recipe.indent):
            code = self._code(block).lstrip()
            stand_in = re.match(self._recipe.stand_ins, code)
            matches = filter(None, (re.match(pattern, code) for pattern in self._recipe.definitions))
            if opening := stand_in or next(matches, None):
                names = frozenset(re.findall(r"\b[A-Za-z_]\w*", " ".join(opening.groups(""))))
                yield Piece(path, block, names, self._names_in(block), bool(stand_in))

    def _code(self, text: str) -> str:
        return re.sub(self._recipe.comment, "", text, flags=re.MULTILINE)

    def _names_in(self, text: str) -> frozenset[str]:
        return frozenset(re.findall(r"(?<![.\w])\w+", self._code(text)))

    def _filled(self, text: str) -> str:
        return text.replace("{check}", self._check)


def _blocks(text: str, indent: int) -> list[str]:
    """Formatted code has one at each line with this indentation. What is indented further, or closes it, follows."""
    margin = " " * indent
    before = rf"(?:{margin}(?://|/\*| \*|# |#\[|@|template <).*\n)*"
    conditional = r"#if.*\n(?:.*\n)*?#endif.*\n"
    indented = rf"{margin}[^\s)\]}}].*\n(?:(?:\n|#(?:if|else|endif).*\n)*{margin}[ )\]}}].*\n)*"
    return re.findall(rf"^{before}(?:{conditional}|{indented})", text, re.MULTILINE)
