"""A panel process, and a person at its page in headless Chromium."""

import os
import subprocess
import sys
from contextlib import contextmanager

import httpx
from selenium import webdriver
from selenium.common import StaleElementReferenceException, TimeoutException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

CLI = [sys.executable, "-m", "ue_agent_mcp"]
PATIENCE_SECONDS = 40


class Panel:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().strip()
        self.base, _, self.key = self.url.partition("#key=")
        assert self.key, process.communicate()

    def request(self, method, path, *, headers=None, **options):
        """With the key, unless `headers` replace it."""
        headers = {"Authorization": f"Bearer {self.key}"} if headers is None else headers
        return httpx.request(
            method, self.base + path, headers=headers, trust_env=False, verify=False, timeout=60, **options
        )

    def get(self, name, **query):
        return self.request("GET", f"api/{name}", params=query).json()

    def post(self, name, **body):
        return self.request("POST", f"api/{name}", json=body).json()


@contextmanager
def running_panel(project, *flags):
    command = [*CLI, "panel", "--project", str(project), "--no-open", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            panel = Panel(process)
            yield panel
        finally:
            process.terminate()
        assert "Traceback" not in (errors := process.stderr.read()), errors


@contextmanager
def chromium(browser, driver):
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # No name resolves, so the browser reaches nothing but the panel.
    flags = ["--headless", "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    flags += ["--window-size=1280,1000", "--no-proxy-server"]
    # Chromium's sandbox does not start as root, which CI is.
    for flag in flags + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as started:
        yield started


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        self.driver.get(url)
        return self

    def until(self, condition, what=""):
        __tracebackhide__ = True
        wait = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.05, [StaleElementReferenceException])
        try:
            return wait.until(lambda _: condition())
        except TimeoutException:
            raise AssertionError(f"The page never came to {what}. It says:\n{self.text('body')}") from None

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText).join('\\n')"
        return self.driver.execute_script(script, selector)

    def shows(self, selector, text):
        __tracebackhide__ = True
        self.until(lambda: text in self.text(selector), f"show {text!r} in {selector}")

    def button(self, name, within="body"):
        """By its accessible name, and only while it can be pressed."""
        script = """return [...document.querySelectorAll(arguments[1] + ' button')].find(b => b.checkVisibility()
            && (b.ariaLabel ?? b.textContent) === arguments[0] && b.ariaDisabled !== 'true')"""
        return self.driver.execute_script(script, name, within)

    def click(self, name, within="body"):
        __tracebackhide__ = True
        self.until(lambda: (found := self.button(name, within)) and not found.click(), f"offer {name!r}")

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def focus(self):
        return self.driver.switch_to.active_element.accessible_name

    def tab_to(self, name):
        self.until(lambda: self.button(name), f"offer {name!r}")
        self.until(lambda: self.focus() == name or self.press(webdriver.Keys.TAB), f"focus {name!r}")

    def steps(self):
        """The number and state of each step on screen."""
        script = "return [...document.querySelectorAll('.step')].map(s => [Number(s.dataset.step), s.dataset.state])"
        return dict(self.driver.execute_script(script))

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def errors(self):
        """Those of scripts and of the CSP, since the last look."""
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["source"] != "network"]
