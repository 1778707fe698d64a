from pathlib import Path

import pytest

from tests.browser.conftest import new_student, student
from tests.browser.driver import launch_chromium, serve

__all__ = ["new_student", "student"]


def pytest_collection_modifyitems(items):
    """These go first: once tests/browser has opened its Playwright, no other event loop can run."""
    items.sort(key=lambda item: Path(__file__).parent not in item.path.parents)


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def server():
    with serve() as running:
        yield running
