"""Standard output and error that never raise: a full disk, a closed pipe or an ASCII locale costs only the text."""

import io
import os
import sys
from typing import Any, TextIO


class Outlet(io.FileIO):
    """Drops all that follows the first failed write, and keeps the error."""

    error: OSError | None = None

    def write(self, data: Any) -> int:
        if not self.error:
            try:
                return os.write(self.fileno(), data)
            except OSError as error:
                self.error = error
        return len(data)


def protect() -> Outlet:
    """Replaces sys.stdout and sys.stderr, and returns the outlet of the first."""
    # The next file to be opened would take a closed stream's number, and its text. Writes to this one fail.
    while (spare := os.open(os.devnull, os.O_RDONLY)) <= 2:
        pass
    os.close(spare)
    output, errors = (Outlet(number, "w", closefd=False) for number in (1, 2))
    sys.stdout, sys.stderr = _text(output, sys.stdout), _text(errors, sys.stderr)
    return output


def _text(outlet: Outlet, original: TextIO | None) -> TextIO:
    encoding = original.encoding if original else "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(outlet), encoding, "backslashreplace", line_buffering=True)
