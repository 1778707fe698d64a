"""Starts the app and uses it in Chromium. The benchmarks use this too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
expect.set_options(timeout=30_000)


@dataclass
class Server:
    url: str
    process: subprocess.Popen


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(*flags, script=ROOT / "app.py", port=None, base_path="", env=None):
    port = port or free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(script), *flags]
    command += [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    command += [f"--server.baseUrlPath={base_path}", "--browser.gatherUsageStats=false"]
    process = subprocess.Popen(
        command, cwd=Path(script).parent, env=os.environ | (env or {}), stdout=subprocess.DEVNULL
    )
    url = f"http://127.0.0.1:{port}/{base_path}".rstrip("/")
    try:
        wait_until_healthy(url, process)
        yield Server(url, process)
    finally:
        process.terminate()
        process.wait(30)


def wait_until_healthy(url, process):
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        try:
            with urllib.request.urlopen(f"{url}/_stcore/health", timeout=5):
                return
        except OSError:
            time.sleep(0.02)
    raise RuntimeError(f"No server came up at {url}.")


@contextmanager
def launch_chromium():
    path = shutil.which("chromium")
    if path is None:
        if os.environ.get("CI"):
            raise RuntimeError("chromium is not on PATH.")
        import pytest

        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


class Student:
    """One browser profile. Each gesture returns once the page has answered it."""

    def __init__(self, browser, url, **context_options):
        self.url, self.faults = url, []
        options = {"viewport": {"width": 1280, "height": 720}} | context_options
        self.page = browser.new_context(**options).new_page()
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        # A pattern, because a function would be asked about each of a page's hundred files.
        self.page.context.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), self._refuse)

    def _refuse(self, route):
        self.faults.append(f"asked another host for {route.request.url}")
        route.abort()

    def open(self, link=""):
        self.page.goto(f"{self.url}/{link}")
        return self.settle()

    def follow(self, link):
        """Open a link to another page without a reload, as a step of the course does."""
        if not self.page.url.startswith(self.url):
            return self.open(link)
        title = self.page.title()
        self.page.evaluate(
            "(url) => { history.pushState({}, '', url);"
            "dispatchEvent(new PopStateEvent('popstate')); }",
            f"{self.url}/{link}",
        )
        expect(self.page).not_to_have_title(title)
        return self.settle()

    def go_to(self, title):
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(title)
        return self.settle()

    def settle(self):
        self.page.wait_for_function(
            """() => document.querySelector("h1")
                && document.querySelector("[data-test-script-state=notRunning]")
                && !document.querySelector(".stage.busy")
                && [...document.querySelectorAll("[class*=st-key-stage-]")].every((host) =>
                    host.querySelector(".stage[data-drawn]"))
                && [...document.querySelectorAll(".figure")].every((plot) => plot._fullLayout)
                && !document.querySelector(".rings:not([style])")
                && document.fonts.status === "loaded" """
        )
        expect(self.page.get_by_test_id("stException")).to_have_count(0)
        return self

    def slider(self, label):
        """Words in brackets may follow its label."""
        return self.page.get_by_role("slider", name=re.compile(rf"^{label}( \(.*\))?$"))

    def nudge(self, label, key="ArrowRight"):
        self.slider(label).press(key)
        return self.settle()

    def type(self, label, text):
        box = self.page.get_by_label(f"Type a value: {label.lower()}").first
        box.fill(str(text))
        box.press("Enter")
        return self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        return self.settle()

    def view(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()
        return self.settle()

    def pick_dataset(self, name):
        before = self.caption
        self.page.get_by_role("combobox", name="Dataset").click()
        self.page.get_by_role("option", name=name).click()
        expect(self.page.locator(".stage .caption")).not_to_have_text(before)
        return self.settle()

    @property
    def verdict(self):
        return self.page.locator(".stage .verdict").inner_text()

    @property
    def caption(self):
        return self.page.locator(".stage .caption").text_content()

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    @property
    def drawing(self):
        """All that the charts show now, for telling whether they changed."""
        return self.page.evaluate(
            """() => [...document.querySelectorAll(".trace path, .marks path")]
                .map((path) => path.getAttribute("d") + path.getAttribute("transform")).join()"""
        )
