"""The user's choice of compilers."""

import os
import shlex

from clcompat_reports.errors import UserError

_VARIABLES = {"cc": "CC", "c++": "CXX"}


def compiler(usual: str) -> list[str]:
    """The words that stand for `cc` or `c++`. Any other program stands for itself."""
    try:
        return shlex.split(os.environ.get(_VARIABLES.get(usual, ""), "")) or [usual]
    except ValueError as error:
        raise UserError(f"${_VARIABLES[usual]} is not a command: {error}") from None
