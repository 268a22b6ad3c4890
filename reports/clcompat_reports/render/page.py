"""The HTML report: one offline file. The matrix and the findings are plain HTML; a script adds the rest."""

from collections.abc import Iterator
from typing import Final
from urllib.parse import urlencode

from markupsafe import Markup

from clcompat_reports.gate.changes import TITLES, Comparison
from clcompat_reports.gate.judgement import Judgement
from clcompat_reports.render import wording
from clcompat_reports.render.matrix import tally_cells
from clcompat_reports.render.page_data import page_data, web_link
from clcompat_reports.render.templates import asset, template
from clcompat_reports.results.model import Run
from clcompat_reports.text import printable, shorten, some

LISTED: Final = 400  # Findings, and changes of each kind. The tree of tests still reaches all of them.


def render_page(judgement: Judgement, comparison: Comparison | None) -> bytes:
    run = judgement.run
    page = template("report.html", number="{:,}".format, some=some, shorten=shorten, web=web_link).render(
        run=run,
        judgement=judgement,
        comparison=comparison,
        tests={test.id: test for test in run.tests},
        tallies=tally_cells(judgement),
        versions=run.versions(),
        capabilities=list(_capabilities(run)),
        data=page_data(judgement, comparison),
        listed=LISTED,
        change_titles=TITLES,
        wording=wording,
        link=lambda **state: "#" + urlencode(state, safe="/"),
        style=Markup(asset("report.css")),
        script=Markup(asset("report.js")),
    )
    return printable(page).encode()


def _capabilities(run: Run) -> Iterator[tuple[str, list[str]]]:
    """Rows of the table of devices: a label, and a value for each device."""
    devices = run.devices
    fixed = {"Name": "name", "Platform": "platform", "Vendor": "vendor", "Type": "type", "OpenCL": "opencl_version"}
    for label, attribute in fixed.items():
        yield label, [getattr(device, attribute) for device in devices]
    for label in dict.fromkeys(label for device in devices for label in device.capabilities):
        if label not in fixed and label != "Extensions":
            yield label, [device.capabilities.get(label, "") for device in devices]
    extensions = [device.capabilities.get("Extensions", "").split() for device in devices]
    for extension in sorted({name for names in extensions for name in names}):
        yield extension, ["yes" if extension in names else "no" for names in extensions]
