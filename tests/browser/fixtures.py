"""One Chromium and one server for each worker, and students who share nothing but a warm cache."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import LAPTOP, Student, installed, serve
from tests.browser.tabs import Tabs

__all__ = ["browser", "new_student", "playwright", "server", "student", "tabs"]

USUAL_MEDIA = {"media": "screen", "color_scheme": "light", "reduced_motion": "no-preference"}
JAVASCRIPT_FLAGS = [
    # No page lives long enough to repay the optimising compilers.
    "--max-opt=1 --no-flush-bytecode",
    # Collect garbage seldom and in one go. The usual way spends time to keep its pauses short.
    "--min-semi-space-size=32 --max-semi-space-size=32 --initial-old-space-size=300",
    "--no-incremental-marking --no-memory-reducer --no-parallel-scavenge",
]
UNWANTED_FEATURES = [
    "PaintHolding",  # Playwright's own list has this, and ours replaces it.
    "ScriptStreaming",  # It parses a script again although the process has compiled it.
    "RenderDocument",  # It builds a new frame for each page.
    "PartitionAllocMemoryReclaimer",  # It returns memory that the next page asks for again.
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
]
CHROMIUM_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    # The rest only save time. A profile's tabs share a process, and so its compiled scripts.
    "--process-per-site",
    "--disable-site-isolation-trials",
    f"--js-flags={' '.join(JAVASCRIPT_FLAGS)}",
    f"--disable-features={','.join(UNWANTED_FEATURES)}",
    # No emulated graphics card, no bars around the window, and fewer helper processes.
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-lcd-text",
    "--kiosk",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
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
        # The watch ends after the tab is wiped, to hear an error that follows the last step.
        watch = borrowed.enter_context(ExitStack())
        page = borrowed.enter_context(tabs.borrow(url, has_touch))
        page.set_viewport_size(viewport)
        page.emulate_media(**USUAL_MEDIA | media)
        students.append(student := Student(page, url))
        watch.enter_context(student.watching_for_faults())
        return student

    with ExitStack() as borrowed:
        yield open_tab
    faults = [fault for student in students for fault in student.faults]
    assert not faults, "\n".join(faults)


@pytest.fixture
def student(new_student):
    return new_student()
