"""Uses a page as its reader would."""

from selenium import webdriver
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

# The page draws a new address in an event of its own, which comes before `hashchange`.
OPEN = """const [fragment, done] = arguments;
if (new URL(`#${fragment}`, location).hash === location.hash) return done();
addEventListener("hashchange", () => done(), { once: true });
location.hash = fragment;"""


class Reader:
    def __init__(self, browser, file):
        self.browser, self._address = browser, file.as_uri()

    def load(self, fragment=""):
        self.browser.get("about:blank")
        self.browser.get(f"{self._address}#{fragment}" if fragment else self._address)

    def open(self, fragment=""):
        """As from the address bar. It is quicker than loading, if the page is there already."""
        if self.browser.current_url.partition("#")[0] != self._address:
            return self.load(fragment)
        return self.browser.execute_async_script(OPEN, fragment)

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def click(self, selector):
        self.find(selector).click()

    def follow(self, words):
        self.browser.find_element("partial link text", words).click()

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        found = self.run(f"{script}.map(e => e.innerText || e.textContent)", selector)
        return [" ".join(text.split()) for text in found]

    def text(self, selector):
        return " ".join(self.texts(selector))

    def choose(self, name, value):
        Select(self.find(f"[name={name}]")).select_by_value(value)

    def press(self, *keys):
        webdriver.ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def wait(self, condition):
        return WebDriverWait(self.browser, 30, 0.02).until(lambda _: condition())

    def back(self):
        before = self.run("return history.state")
        self.run("history.back()")
        self.wait(lambda: self.run("return history.state") != before)

    def focused(self, attribute="href"):
        return self.run("return document.activeElement.getAttribute(arguments[0])", attribute)

    def size(self, width, height):
        window = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", window)
        self.run("dispatchEvent(new Event('resize'))")

    def listed(self):
        """The ids of the findings in the list."""
        return self.run("return [...document.querySelectorAll('main > :not([hidden]) .id')].map(e => e.textContent)")

    def calls(self):
        self.click("dialog details:has(.calls) summary")
        return self.wait(lambda: self.text(".calls"))
