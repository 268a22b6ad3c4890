"""The tests of `run --quick`. ci/choose_quick.py writes the lists."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from clcompat import home, suites
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.errors import UserError
from clcompat_reports.files import read_text
from clcompat_reports.results.model import Test, case_of
from clcompat_reports.text import some

# The results record the choice as this scenario, so that every reader takes them for a part of the tests.
SCENARIO = "quick"
FILE_NAME = "quick.txt"
REMARK = (
    "This quick run is a partial selection: chiefly the tests that catch a seeded fault or show a known finding, and "
    "your own. A fault that only another test shows was not looked for."
)


def narrowed(tests: list[Test], wrappers: list[Wrapper], known: Iterable[Wrapper]) -> dict[str, set[str]]:
    """By wrapper, which of these tests it is to run."""
    # Nothing is known of a test that the lists were not chosen from, so it is never left out.
    with_lists = (replace(wrapper, cases=()) for wrapper in known if (wrapper.folder / FILE_NAME).exists())
    unweighed = {test.id for test in tests} - {test.id for test in suites.list_tests(with_lists)}
    wanted = {wrapper.name: _named(listed_for(wrapper) | unweighed, tests, wrapper) for wrapper in wrappers}
    subjects = [wrapper for wrapper in wrappers if not wrapper.manifest.control] or wrappers
    if idle := [wrapper.name for wrapper in subjects if not wanted[wrapper.name]]:
        raise UserError(f"--quick leaves none of the chosen tests for {some(idle)}")
    return wanted


def _named(names: set[str], tests: list[Test], wrapper: Wrapper) -> set[str]:
    own = (test.id for test in tests if test.is_for(wrapper.adapter))
    return {test for test in own if test in names or case_of(test) in names}


def listed_for(wrapper: Wrapper) -> set[str]:
    """Tests and whole cases. A wrapper without a list of its own gets those of all the others."""
    own = wrapper.folder / FILE_NAME
    return _ids_in([home.spec() / FILE_NAME, *([own] if own.exists() else home.adapters().glob(f"*/{FILE_NAME}"))])


def _ids_in(files: Iterable[Path]) -> set[str]:
    return {word for file in files for line in read_text(file, 1).splitlines() for word in line.split("#")[0].split()}
