"""One Chromium and one server for each worker, and students who share nothing but a warm cache."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import LAPTOP, Student, installed, serve
from tests.browser.tabs import Tabs

__all__ = ["browser", "new_student", "playwright", "server", "student", "tabs"]

CHROMIUM_FLAGS = [
    # A profile's tabs share a process, and so the scripts that it has compiled.
    "--process-per-site",
    # No page lives long enough to repay the optimising compilers.
    "--js-flags=--max-opt=1 --no-flush-bytecode",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    # An emulated graphics card only costs time.
    "--disable-gpu",
    "--disable-software-rasterizer",
]


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def browser(playwright):
    path = installed("chromium")
    with playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture(scope="session")
def tabs(browser, server):
    return Tabs(browser, server.url)


@pytest.fixture
def new_student(tabs, server):
    """Each has a profile to themselves. Any script error or outside request fails the test."""
    students = []

    def open_tab(url=server.url, viewport=LAPTOP, has_touch=False, **media):
        page = borrowed.enter_context(tabs.borrow(url, has_touch))
        page.set_viewport_size(viewport)
        page.emulate_media(**{"color_scheme": "light", "reduced_motion": "no-preference"} | media)
        students.append(student := Student(page, url))
        borrowed.enter_context(student.watching_for_faults())
        return student

    with ExitStack() as borrowed:
        yield open_tab
    assert [fault for student in students for fault in student.faults] == []


@pytest.fixture
def student(new_student):
    return new_student()
