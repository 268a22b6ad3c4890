"""The HTML report, used in headless Chromium."""

import os
import shutil
import xml.etree.ElementTree as ElementTree

import pytest
from made_runs import ALIAS, FLAGS, LOG, SORT, SWEEP, make_run, report, save
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from clcompat_reports.render import page_data

NASTY = "</script><img src=x onerror=document.title='owned'> & \x00\x1b"
OUTCOMES = {
    (ALIAS, "snake", "*"): {"message": "expected 17, got 170", "cause": "lost write", "calls": ["clFinish() = 0"]},
    (FLAGS, "c", "beta"): {"cause": "flags ignored"},
    (FLAGS, "snake", "beta"): "fail",
    (LOG, "snake", "*"): {"cause": "no log", "message": NASTY, "got": NASTY},
    (SWEEP[1], "snake", "alpha"): {"outcome": "crash", "cause": "aborts", "message": NASTY, "simulated": True},
    (SORT, "c", "*"): {"outcome": "skip", "lack": "wrapper", "message": "no sort of its own"},
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    run = make_run(OUTCOMES)
    run.devices[0].name = NASTY
    run.devices[0].capabilities = {"Local memory": "32 KiB", "Extensions": "cl_both cl_one"}
    run.devices[1].capabilities = {"Local memory": "32 KiB", "Extensions": "cl_both"}
    run.wrappers[1].homepage = "javascript:alert(1)"
    earlier = {key: value for key, value in OUTCOMES.items() if key[0] != ALIAS} | {(SWEEP[3], "snake", "*"): "fail"}
    report(folder, run, "--since", save(folder / "earlier.json", make_run(earlier)))
    return folder / "out"


@pytest.fixture(scope="module")
def browser():
    chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    assert chromium and chromedriver, "install chromium and chromium-driver"
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-dev-shm-usage"]
    for flag in flags + ["--window-size=1300,1000"] + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options=options, service=webdriver.ChromeService(chromedriver)) as driver:
        yield driver


class Page:
    def __init__(self, browser, address):
        self.browser, self._address = browser, address

    def open(self, fragment=""):
        self.browser.get("about:blank")
        self.browser.get(f"{self._address}#{fragment}" if fragment else self._address)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        found = self.browser.execute_script(f"{script}.map(e => e.textContent)", selector)
        return [" ".join(text.split()) for text in found]

    def choose(self, name, value):
        Select(self.find(f"[name={name}]")).select_by_value(value)

    def press(self, *keys):
        webdriver.ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def reasons(self):
        """A title ends with its cause."""
        return [title.rpartition("(")[2].rstrip(")") for title in self.texts(".finding .reason")]

    def leaves(self):
        return self.texts("#tree tbody th a")


@pytest.fixture
def page(browser, out):
    yield Page(browser, (out / "report.html").as_uri())
    # A script error, or a request that the page's own policy had to block, would be logged.
    assert browser.get_log("browser") == []


def test_the_matrix_and_a_finding_say_all_that_a_maintainer_needs(page):
    page.open()
    assert page.texts("#matrix td b") == ["✓ no fault", "◆ 1 driver fault", "✕ 2 faults", "✕ 1 fault"]
    assert page.texts("#matrix td small") == ["7/8 pass", "6/8 pass", "5/8 pass", "5/8 pass"]
    finding = page.find(".finding").text
    rerun = f"clcompat run --no-baseline --wrapper snake --device alpha --filter {ALIAS}"
    for words in "wrapper snake 2.0", "shares its parent's bytes", "expected 17, got 170", "clFinish() = 0", rerun:
        assert words in finding


def test_filters_narrow_the_findings_and_survive_a_reload(page):
    page.open()
    assert page.reasons() == ["lost write", "aborts", "flags ignored", "no log"]
    page.choose("level", "required")
    page.choose("blame", "wrapper")
    assert page.reasons() == ["lost write", "aborts"]
    page.choose("outcome", "crash")
    page.browser.refresh()
    assert page.reasons() == ["aborts"]
    page.find("#clear").click()
    assert len(page.reasons()) == 4


def test_search_finds_messages_ids_and_rules_from_the_keyboard(page):
    page.open()
    page.press("/", "GOT 170")
    assert page.reasons() == ["lost write"]
    page.open("view=tests&search=wrapper.log")
    assert page.leaves() == [LOG]
    page.open("view=tests&search=nothing+like+it")
    assert (page.leaves(), page.texts("#shown")) == ([], ["0 of 8 tests"])


def test_a_cell_opens_into_suites_a_sweep_and_a_result(page):
    page.open()
    page.find("#matrix tbody tr:nth-child(2) td a").click()
    assert page.texts("#tree thead th") == ["Passed on alpha", "c", "snake"]
    page.find("[data-key='Errors.Codes']").click()
    assert page.texts("#tree tr:has([data-key='Errors.Codes']) td") == ["✓ 4/4", "✕ 3/4"]
    assert "code_1" not in page.leaves()
    page.press(Keys.ENTER)
    assert "code_1" in page.leaves()
    page.find(f"#tree td.is-wrapper a[href*='{SWEEP[1]}']").send_keys(Keys.ENTER)
    assert "crash, the wrapper\u2019s fault, required, simulated with snake on alpha" in page.find("dialog").text
    link = page.browser.current_url
    page.press(Keys.ESCAPE)
    assert (page.texts("dialog"), "code_1" in page.leaves()) == ([], True)
    page.open(link.partition("#")[2])
    assert page.texts("dialog .command") == [
        f"clcompat run --no-baseline --wrapper snake --device alpha --filter {SWEEP[1]}"
    ]


def test_a_test_id_is_an_anchor(page):
    page.open(SORT)
    assert page.texts("dialog h2") == [SORT]
    page.find("dialog td.is-skip a").click()
    assert "no sort of its own" in page.find("dialog").text


def test_only_differences(page):
    page.open("view=tests&wrapper=snake")
    page.find("[name=differences]").click()
    assert page.leaves() == [FLAGS, SWEEP[1]]
    page.find("[data-view=devices]").click()
    assert page.texts("#capabilities tbody th") == ["Name", "cl_one"]


def test_changes_since_an_earlier_run(page):
    page.open("view=changes")
    assert page.texts("#view-changes h3") == ["Regressions (1)", "Fixes (1)"]
    page.open("view=tests&changed=1")
    assert (page.leaves(), page.texts("#tree td small")) == ([ALIAS, SWEEP[3]], ["was pass", "was fail"])


def test_text_stays_text(page, out):
    page.open(f"test={LOG}")
    assert NASTY[:-2] in page.find("dialog").text
    assert page.browser.find_elements("css selector", "img, [href^=javascript]") == []
    assert "owned" not in page.browser.title
    assert ElementTree.parse(out / "junit.xml").find(".//testcase").get("time") == "0.2500"


def test_the_page_fits_a_phone_and_follows_the_dark(page):
    send = page.browser.execute_cdp_cmd
    send("Emulation.setDeviceMetricsOverride", {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False})
    send("Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": "dark"}]})
    for view in "findings", "tests", "changes", "devices", "about":
        page.open(f"view={view}")
        assert page.browser.execute_script("return document.documentElement.scrollWidth") <= 360
    assert page.find("body").value_of_css_property("background-color") == "rgba(15, 19, 25, 1)"
    send("Emulation.clearDeviceMetricsOverride", {})


def test_the_matrix_and_findings_need_no_script(page):
    page.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    page.open()
    shown = page.find("body").text
    page.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    assert ("2 faults" in shown, "expected 17, got 170" in shown, "Only differences" in shown) == (True, True, False)


def test_text_past_the_budget_is_left_out_and_said_to_be(tmp_path, monkeypatch):
    monkeypatch.setattr(page_data, "TEXT_BUDGET", 1000)
    report(tmp_path, make_run({(test, "snake", "*"): {"outcome": "skip", "message": test * 30} for test in SWEEP}))
    html = (tmp_path / "out/report.html").read_text()
    assert [test * 30 in html for test in SWEEP] == [True, False, False, False]
    assert "Left out to keep this page small" in html
