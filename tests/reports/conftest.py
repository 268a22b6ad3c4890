"""One Chromium for all tests of the page."""

import os
import shutil

import pytest
from selenium import webdriver


@pytest.fixture(scope="session")
def chromium():
    program, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    assert program and chromedriver, "install chromium and chromium-driver"
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-dev-shm-usage"]
    flags.append("--disable-ipc-flooding-protection")  # It would drop the addresses that a test opens in a hurry.
    for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options=options, service=webdriver.ChromeService(chromedriver)) as driver:
        yield driver


@pytest.fixture
def browser(chromium):
    window = {"width": 1280, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", window)
    yield chromium
    # A script error, or a request that the page's own policy had to block, would be logged.
    assert chromium.get_log("browser") == []
