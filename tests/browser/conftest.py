import pytest

from tests.browser.driver import Student, launch_chromium, serve


@pytest.fixture(scope="session")
def browser():
    with launch_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture
def new_student(browser, server):
    """Opens a browser profile of its own. Any script error or outside request fails the test."""
    students = []

    def open_browser(url=server.url, **context_options):
        students.append(Student(browser, url, **context_options))
        return students[-1]

    yield open_browser
    for student in students:
        student.page.context.close()
    assert [fault for student in students for fault in student.faults] == []


@pytest.fixture
def student(new_student):
    return new_student()
