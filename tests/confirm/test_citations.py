"""The lines that the shipped findings cite exist."""

import pytest
from confirming.citations import NotAtHandError, Source, mistake, read_sources, source_of

from clcompat.wrappers import findings
from clcompat_reports.gate.baseline_file import read_findings
from clcompat_reports.results.policy import Citation

RECORDS = {path.parent: read_findings(path) for path in findings.files()}
SOURCES = {folder: read_sources(folder) for folder in RECORDS}
# The others take long to fetch.
SAMPLE = {"boost-compute 1.74.0", "clhpp 2023.02.06", "ocl 0.19.7", "opencl3 0.12.4"}


def cited(folder, source):
    pairs = ((record, citation) for record in RECORDS[folder] for citation in record.at)
    return [(record.id, one) for record, one in pairs if source_of(record, one, SOURCES[folder]) == source]


def test_each_cited_version_has_a_source():
    assert [pair for folder in RECORDS for pair in cited(folder, None)] == []


@pytest.mark.parametrize(
    ("folder", "source"),
    [
        pytest.param(folder, source, id=str(source), marks=[pytest.mark.thorough] * (str(source) not in SAMPLE))
        for folder in SOURCES
        for source in SOURCES[folder]
    ],
)
def test_each_cited_line_exists(folder, source):
    citations = cited(folder, source)
    assert citations, "nothing cites this source"
    try:
        root = source.folder()
    except NotAtHandError as error:
        pytest.skip(f"{len(citations)} citations are unchecked, as {error}")
    assert [f"{name}: {wrong}" for name, citation in citations if (wrong := mistake(citation, root))] == []


@pytest.mark.parametrize(
    ("file", "line", "text", "says"),
    [
        ("a.c", 2, "two", ""),
        ("a.c", 1, "two", "a.c:1 of toy 1 does not hold `two`; the nearest that does is 2"),
        ("a.c", 9, "three", "a.c:9 of toy 1 does not hold `three`; no line does"),
        ("b.c", 1, "one", "toy 1 has no file b.c"),
    ],
)
def test_a_wrong_citation_is_named(tmp_path, file, line, text, says):
    (tmp_path / "a.c").write_bytes(b"\xe9 one\f\r\nint two;\r\n")
    assert mistake(Citation(version="toy 1", file=file, line=line, text=text), tmp_path) == says


def test_a_failed_fetch_is_said_and_not_kept(tmp_path, monkeypatch):
    monkeypatch.setattr("clcompat.home.cache", lambda: tmp_path)
    with pytest.raises(NotAtHandError, match="the source of toy 1 is not at hand: no such version"):
        Source("toy 1", "touch half; echo no such version; false").folder()
    assert list((tmp_path / "sources").iterdir()) == []
