"""The reports keep to their width, name nobody, and keep text as text."""

import getpass
import socket
import subprocess

import pytest

from clcompat.bug_report.document import Heading, Listing, Table, Verbatim, report_files


def written(*blocks):
    files = report_files("A title", blocks)
    return files["report.txt"].decode(), files["report.md"].decode()


def test_user_host_and_home_are_replaced_everywhere(monkeypatch):
    monkeypatch.setenv("HOME", "/srv/people/ada")
    monkeypatch.setattr(getpass, "getuser", lambda: "ada")
    monkeypatch.setattr(socket, "gethostname", lambda: "engine.example.org")
    said = "/srv/people/ada/k.cl by ada on engine, or engine.example.org, in /tmp/cache-ada/x; the adapter"

    for report in written(Heading(said), said, Verbatim(said), Table([("Device", said)])):
        words = " ".join(report.replace("\\", "").split())
        assert words.count("~/k.cl by USER on HOST, or HOST, in /tmp/cache-USER/x; the adapter") == 4


def test_no_line_is_wider_than_72_columns():
    long = "word " * 40 + "x" * 200
    blocks = [Heading(long), long, Verbatim(f"\t{long}"), Verbatim(long, "sh"), Table([("Label", long)])]

    text, _ = written(*blocks, Verbatim("https://example.org/" + "part/" * 14 + "page.html#anchor"))

    assert max(map(len, text.splitlines())) == 72


@pytest.mark.parametrize("word", ["a" * 200, "'" + "b c" * 60 + "'", "'it'\"'\"'s " + "d" * 150 + "'"])
def test_a_wrapped_command_means_the_same(word):
    command = f"printf '%s|' first {word} " + "more " * 20

    text, _ = written(Verbatim(command, "sh"))

    before, after = (subprocess.check_output(["sh", "-c", each]) for each in (command, text.split("\n\n", 1)[1]))
    assert after == before


def test_markup_stays_text_in_markdown():
    _, markdown = written("<b>*x*</b> [a](b) @someone #12 CL_MEM_SIZE \x1b[2J", Listing("```\n<i>", "c", "a_*.c"))

    assert r"\<b\>\*x\*\</b\> \[a\](b) @&#8203;someone #&#8203;12 CL_MEM_SIZE" in markdown
    assert "\x1b" not in markdown
    assert "````c\n```\n<i>\n````" in markdown
