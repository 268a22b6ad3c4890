"""tomllib, with bounds that no real file comes near. Its time and memory grow with the square of a key's parts."""

import re
import tomllib
from typing import Any, Final

DEEPEST: Final = 32
MOST_DOTS: Final = 200_000

# Each kind may lack its end, so that an unclosed string is not searched again from every later quote.
_STRING_OR_COMMENT: Final = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
_LONG_KEY: Final = re.compile(rf"(?:\.[^.,=\n]*+){{{DEEPEST}}}")
_TOO_DEEP: Final = f"keys or values are nested more than {DEEPEST} deep"


def loads(text: str) -> dict[str, Any]:
    """Raises ValueError."""
    structure = _STRING_OR_COMMENT.sub("", text)
    if structure.count(".") > MOST_DOTS:
        raise ValueError(f"its keys have more than {MOST_DOTS:,} dotted parts")
    if _LONG_KEY.search(structure):
        raise ValueError(_TOO_DEEP)
    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    _check_value(document, 0)
    return document


def _check_value(value: object, depth: int) -> None:
    """Refuses what Python could not print in a message."""
    if depth > DEEPEST:
        raise ValueError(_TOO_DEEP)
    if isinstance(value, int) and value.bit_length() > 64:
        raise ValueError("a number has more than 64 bits")
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _check_value(item, depth + 1)
