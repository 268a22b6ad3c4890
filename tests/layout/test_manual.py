"""A reader can get to each page of the manual, and each link leads somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = sorted(ROOT.glob("docs/*.md"))


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def links_of(page):
    """Each is a file, and perhaps a heading in it."""
    found = re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))
    return [((page.parent / file).resolve() if file else page, heading) for file, heading in found]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    links = links_of(page)

    assert [file for file, _ in links if not file.exists()] == []
    assert [(file.name, at) for file, at in links if at and file.suffix == ".md" and at not in anchors_of(file)] == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {file for file, _ in links_of(README)} == set()
