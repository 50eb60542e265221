"""The system's Firefox and WebKit, through WebDriver: Playwright drives only its own builds."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.browser import trios
from tests.support.processes import ROOT

_ELEMENTS = {"button": "button", "textbox": "input", "region": "section"}
# WebDriver cannot search by accessible name.
_FIND = """const [selector, name] = arguments
    return [...document.querySelectorAll(selector)].find(each => each.getClientRects().length &&
        (each.ariaLabel ?? (each.labels?.[0] ?? each).textContent).trim() == name)"""
_SETTLED = """const table = document.querySelector('[aria-label=Table]')
    const slides = each => 'translate' in each.effect.getKeyframes()[0]
    if (!table || table.querySelector('.card:not(.up)') || document.getAnimations().some(slides))
        return
    return [...table.querySelectorAll('.card')].map(card => card.ariaLabel)"""


def _program(*names):
    """Given its path, Selenium downloads nothing."""
    path = os.pathsep.join((os.environ["PATH"], str(ROOT / ".tools/geckodriver/bin")))
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    assert found, f"{names[0]} was not found. scripts/test installs it."
    return found


@contextmanager
def firefox(folder: Path):
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("intl.accept_languages", "en-GB")
    options.set_preference("network.dns.disabled", True)  # It can reach no other host.
    service = webdriver.FirefoxService(_program("geckodriver"), env=_environment(folder))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit(folder: Path):
    command = [_program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = _environment(folder) | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            env |= {"GDK_BACKEND": "x11", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            service = webdriver.WebKitGTKService(_program("WebKitWebDriver"), env=env)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


def _environment(folder):
    return os.environ | {"HOME": str(folder), "LC_ALL": "C.UTF-8", "LANGUAGE": "en"}


class Visitor:
    """Finds things by role and name. Its methods block, so call them in a thread."""

    def __init__(self, driver):
        self.driver = driver
        self.until = WebDriverWait(driver, 30, 0.05, [StaleElementReferenceException]).until

    def by(self, role, name):
        selector = f"{_ELEMENTS.get(role, 'none')}, [role={role}]"
        return self.until(lambda d: d.execute_script(_FIND, selector, name), f"no {role} {name}")

    def press(self, name):
        self.until(lambda _: self.by("button", name).click() or True)

    def reads(self, text):
        self.until(lambda d: text in d.execute_script("return document.body.innerText"), text)

    def sets(self):
        """Those on my table, once its cards are face up and still."""
        return self.until(lambda d: trios(d.execute_script(_SETTLED) or ()), "no set")

    def tap(self, names):
        for name in names:
            self.press(name)

    def wake(self):
        """Has the page read the server's clock again, after time was skipped."""
        self.driver.execute_script("dispatchEvent(new Event('pageshow'))")
