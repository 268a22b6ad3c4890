"""A version of OpenCL is a number: 120 for 1.2."""

import re


def version_in(text: str) -> int:
    found = re.search(r"(\d)\.(\d)", text)
    return 100 * int(found[1]) + 10 * int(found[2]) if found else 100


def version_text(version: int) -> str:
    return f"{version // 100}.{version // 10 % 10}"
