"""What a finding's report says."""

from collections.abc import Iterator

from clcompat.bug_report.document import Block, Heading, Listing, Marked, Table, Verbatim
from clcompat.bug_report.machine import system_rows
from clcompat.devices import capabilities
from clcompat.upstream.reproducer import SHOWS, Reproducer
from clcompat_reports.gate.releases import version_key
from clcompat_reports.render.wording import harm_and_reach
from clcompat_reports.results.policy import FindingRecord
from clcompat_reports.text import shorten

MOST_OUTPUT = 1500


def blocks(record: FindingRecord, reproducer: Reproducer) -> list[Block]:
    return [
        *_opening(record, reproducer),
        *_advice(record, reproducer.release.title),
        *(Heading("Reproducer"), *_reproducer(reproducer)),
        *(Heading("Expected and got"), Verbatim(shorten(reproducer.output.strip(), MOST_OUTPUT))),
        *(Heading("Versions"), Table(list(_versions(record, reproducer)))),
        f"Found by the conformance suite clcompat, as {record.id}. A model wrote the program and read the source.",
    ]


def _opening(record: FindingRecord, reproducer: Reproducer) -> Iterator[Block]:
    if reproducer.doubt:
        yield f"Do not send this yet: {reproducer.doubt}."
    if record.link:
        yield "This has been reported before, so add to that report:"
        yield Verbatim(record.link)
    if record.harm:
        yield f"Harm: {harm_and_reach(record)}."
    if record.documented:
        yield f"The behaviour is documented. {record.documented}"


def _reproducer(reproducer: Reproducer) -> Iterator[Block]:
    for index, (name, text) in enumerate(reproducer.files.items()):
        yield Listing(text, name.rpartition(".")[2] if index else reproducer.recipe.language, name)
    yield Verbatim(reproducer.commands, "sh")
    uses = "needs no driver" if reproducer.recipe.driverless else "takes the first device"
    yield f"It {uses}, and exits {SHOWS} or crashes if the fault shows. Once it is mended, it exits 0."


def _advice(record: FindingRecord, title: str) -> Iterator[Block]:
    holder = title if record.project in ("", title) else f"{record.project}, as used by {title}"
    if record.at:
        yield Heading("The line at fault")
    for citation in sorted(record.at, key=lambda one: version_key(_version(one.version)), reverse=True):
        yield Marked(f"In {holder} {_version(citation.version)}, `{citation.file}:{citation.line}`: `{citation.text}`")
    for heading, text in ("Likely fix", record.fix), ("Way round", record.way_round):
        yield from (Heading(heading), Marked(text)) if text else ()


def _versions(record: FindingRecord, reproducer: Reproducer) -> Iterator[tuple[str, str]]:
    yield "Project", record.project or reproducer.release.title
    seen = sorted({_version(label) for label in record.adapters}, key=version_key)
    yield "Seen in", f"{reproducer.release.title} {', '.join(seen)}"
    if record.fixed_in:
        yield "Fixed in", ", ".join(dict.fromkeys(map(_version, record.fixed_in)))
    yield "Seen on the drivers", ", ".join(record.drivers)
    if reproducer.device:
        device = capabilities.describe(reproducer.device)
        where = "a stand-in for a driver" if reproducer.recipe.driverless else f"{device.driver_label}, {device.name}"
        yield "This run", f"{reproducer.release} on {where}"
        yield from system_rows()


def _version(label: str) -> str:
    return label.partition(" ")[2]
