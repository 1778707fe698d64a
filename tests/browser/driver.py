"""Starts the app and uses it in Chromium. The benchmarks use this too."""

import asyncio
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
LAPTOP = {"width": 1280, "height": 720}
expect.set_options(timeout=30_000)
_left_ports = set()
IS_SETTLED = """document.querySelector("h1")
    && document.querySelector("[data-test-script-state=notRunning]")
    && !document.querySelector(".stage.busy, .st-key-browser-tab-asked")
    && [...document.querySelectorAll("[class*=st-key-stage-]")].every((host) =>
        host.querySelector(".stage[data-drawn]"))
    && [...document.querySelectorAll(".figure")].every((plot) => plot._fullLayout)
    && !document.querySelector(".rings:not([style])")
    && document.fonts.status === "loaded" """
DRAWING = """[...document.querySelectorAll(".trace path, .marks path")]
    .map((path) => path.getAttribute("d") + path.getAttribute("transform")).join()"""


@dataclass
class Server:
    url: str
    process: subprocess.Popen


def free_port():
    """An earlier server's if it can, because a browser has compiled the scripts of that address."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", _left_ports.pop()))
        except KeyError, OSError:
            probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(*flags, script=ROOT / "app.py", port=None, base_path="", env=None):
    port = port or free_port()
    _left_ports.discard(port)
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
        _left_ports.add(port)


def wait_until_healthy(url, process):
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        try:
            with urllib.request.urlopen(f"{url}/_stcore/health", timeout=5):
                return
        except OSError:
            time.sleep(0.02)
    raise RuntimeError(f"No server came up at {url}.")


def installed(name):
    program = shutil.which(name) or shutil.which(f"/usr/sbin/{name}")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return program


@contextmanager
def launch_chromium():
    """As a student's would be, for the benchmarks."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed("chromium"))


def run(coroutine):
    """In a thread of its own, because Playwright's event loop has this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


class Student:
    """One browser tab. Each gesture returns once the page has answered it."""

    def __init__(self, page, url):
        self.page, self.url, self.faults = page, url, []

    @classmethod
    def in_new_profile(cls, browser, url, **options):
        return cls(browser.new_context(viewport=LAPTOP, **options).new_page(), url)

    @contextmanager
    def watching_for_faults(self):
        def failed(error):
            self.faults.append(str(error.error))

        def asked(request):
            if re.match(r"https?://(?!127\.0\.0\.1[:/])", request.url):
                self.faults.append(f"asked another host for {request.url}")

        profile = self.page.context
        profile.on("weberror", failed)
        profile.on("request", asked)
        yield
        profile.remove_listener("weberror", failed)
        profile.remove_listener("request", asked)

    def open(self, link=""):
        self.page.goto(f"{self.url}/{link}")
        return self.settle()

    def follow(self, link):
        """Open a link to another page without a reload, as a step of the course does."""
        if not self.page.get_by_test_id("stApp").count():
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
        self.page.wait_for_function(IS_SETTLED)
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
        return self.page.evaluate(DRAWING)
