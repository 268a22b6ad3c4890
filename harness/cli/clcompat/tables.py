"""Plain columns of text, which read well on a terminal and suit grep."""

from collections.abc import Sequence

from clcompat_reports.text import one_line


def print_table(rows: Sequence[Sequence[str]]) -> None:
    cleaned = [[one_line(cell, 1000) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cleaned, strict=True)]
    for row in cleaned:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
