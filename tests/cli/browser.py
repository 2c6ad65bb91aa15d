"""Tests of pages in local files, in each browser that is installed.

SP_BROWSERS=chromium, or firefox, leaves the other out."""
import os
import sys
import unittest

from browser_chromium import Chromium
from browser_firefox import Firefox
from support import CliTest

WANTED = os.environ.get("SP_BROWSERS", "chromium,firefox").split(",")
running = {}


def stop_browsers():
    while running:
        running.popitem()[1].close()


class BrowserTest(CliTest):
    """Any test fails if its page logs anything, or asks for anything but itself."""

    driver = Chromium

    @classmethod
    def setUpClass(cls):
        name = cls.driver.__name__
        if name.lower() not in WANTED or not cls.driver.is_installed():
            raise unittest.SkipTest(f"{name} is not installed, or not in SP_BROWSERS")
        if name not in running:  # the classes of a file share each browser
            running[name] = cls.driver()
            unittest.addModuleCleanup(stop_browsers)
        cls.browser = running[name]

    def tearDown(self):
        self.browser.value("0")
        self.assertEqual(self.browser.problems, [])
        local = ("data:", "blob:", self.browser.address)
        self.assertEqual([url for url in self.browser.requests if not url.startswith(local)], [])


def in_each_browser(tests):
    """Adds a twin of a class of tests to its module, which runs them in Firefox."""
    name = f"{tests.__name__}InFirefox"
    twin = type(name, (tests,), {"driver": Firefox, "__module__": tests.__module__})
    setattr(sys.modules[tests.__module__], name, twin)
    return tests
