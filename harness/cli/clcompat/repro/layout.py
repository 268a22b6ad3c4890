"""Lays out a program's lines and comments."""

import re
import textwrap
from collections.abc import Iterable

WIDTH = 100


def laid_out(rows: list[str], indent: int) -> list[str]:
    """The body of a function."""
    single_blanks = [row for before, row in zip(["", *rows], rows, strict=False) if row or before]
    return [part for row in single_blanks for part in folded(row and " " * indent + row)]


def commented(paragraphs: Iterable[str], mark: str) -> str:
    """A paragraph that begins with a blank stays as it is."""
    lines = []
    for text in paragraphs:
        lines += text.splitlines() if text.startswith(" ") else textwrap.wrap(text, WIDTH - 3) or [""]
    # A backslash would swallow the next line in C, and could begin an escape in Java.
    return "".join(f"{mark} {line}".rstrip(" \\").replace("\\u", "\\ u") + "\n" for line in lines)


def folded(line: str) -> list[str]:
    """Breaks a line after commas that are inside brackets and outside strings."""
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    lines, current, piece, depth = [], "", "", 0
    for token in [*re.findall(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|, |.""", line), ""]:
        piece += token
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if (token == ", " and depth > 0) or not token:
            if current and len(current + piece.rstrip()) > WIDTH:
                lines.append(current.rstrip())
                current = indent
            current, piece = current + piece, ""
    return [*lines, current]
