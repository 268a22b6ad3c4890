"""The ids of generated sequences. An id holds all that it takes to run its sequence again."""

import re

from clcompat import home
from clcompat_reports.results.model import GENERATED, Test

RULES = ["wrapper.unchanged", "wrapper.error-arrives", "wrapper.balances-references", "wrapper.no-newer-call"]


def sequence(seed: int, number: int, profile: str | None) -> Test:
    name = f"Explore.Sequence/{seed}/{number}" + (f"/{profile.replace('-', '_')}" if profile else "")
    return Test(name, GENERATED, RULES, profile, counterpart=name)


def named(*names: str) -> list[Test]:
    """The sequences among these ids."""
    found = (re.fullmatch(r"Explore\.Sequence/(\d{1,9})/(\d{1,9})(?:/(.+))?", name, re.ASCII) for name in names)
    tests = (sequence(int(each[1]), int(each[2]), each[3] and each[3].replace("_", "-")) for each in found if each)
    return [test for test in tests if not test.profile or test.profile in home.profiles()]
