"""The address holds the state, so a restart of the server loses none of it."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import free_port, serve


def screen(student):
    return student.query, student.caption, student.verdict, student.drawing


@pytest.mark.parametrize("reloads", [True, False], ids=["reload", "reconnect"])
def test_a_student_is_back_at_the_same_state_after_a_restart(new_student, reloads):
    port = free_port()
    with serve(port=port) as server:
        student = new_student(server.url, reduced_motion="reduce").open().go_to("Gradient descent")
        student.pick_dataset("Synthetic").type("Learning rate", 0.03).type("Epochs", 70)
        before = screen(student.view("Loss"))
    app = student.page.get_by_test_id("stApp")
    expect(app).not_to_have_attribute("data-test-connection-state", "CONNECTED")

    with serve(port=port):
        if reloads:
            student.page.reload()
        expect(app).to_have_attribute("data-test-connection-state", "CONNECTED", timeout=90_000)
        # The new server has never had a gesture to answer.
        expect(student.page.locator(".stage")).to_have_attribute("data-answers", "0")
        assert screen(student.settle()) == before
        assert student.type("Epochs", 5).query == before[0] | {"epochs": "5"}
        assert student.drawing != before[3]
