"""Gestures go by our own socket where it is passed, and through Streamlit where it is not."""

import json

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

DEAREST = "lasso?rows=180&features=200&draws=1&mode=added&truth=dense&noise=2&alpha=1e-7"


def watch(student):
    """What the page sends, by the last part of each socket's address."""
    sent = {"stream": [], "gestures": []}
    student.page.on(
        "websocket", lambda socket: socket.on("framesent", sent[socket.url.split("/")[-1]].append)
    )
    return sent


def block(student):
    student.page.route_web_socket("**/gestures", lambda socket: socket.close())


def opened(student, link):
    sent = watch(student)
    student.open(link)
    for _ in range(600):
        if sent["gestures"]:
            return sent
        student.page.wait_for_timeout(50)
    pytest.fail("The page never named its desk.")


def test_a_gesture_reruns_nothing_and_still_reaches_the_address_and_the_next_page(student):
    sent = opened(student, "descent")
    reruns = len(sent["stream"])
    assert student.type("Learning rate", "0.03").verdict.startswith("Diverged")
    assert len(sent["stream"]) == reruns and student.query == {"rate": "0.03"}
    student.page.emulate_media(color_scheme="dark")
    student.page.wait_for_timeout(500)
    assert student.settle().verdict.startswith("Diverged")
    assert student.go_to("Lasso").go_to("Gradient descent").verdict.startswith("Diverged")


def test_without_the_socket_the_same_gestures_give_the_same_page(new_student):
    quick, slow = new_student(), new_student()
    block(slow)
    for student in quick, slow:
        student.open("overfitting?features=40").type("Number of features", 7).press("30 draws")
    assert (slow.verdict, slow.query, slow.drawing) == (quick.verdict, quick.query, quick.drawing)


def test_a_gesture_that_changes_the_data_brings_the_side_bar_up_to_date(student):
    opened(student, "overfitting")
    student.page.locator("summary", has_text="Data settings").click()
    seed = student.press("New draw").query["seed"]
    expect(student.page.get_by_role("spinbutton", name="Seed")).to_have_value(seed)


@pytest.mark.parametrize("has_socket", [True, False])
def test_long_work_shows_its_progress_and_is_dropped_when_the_student_moves_on(student, has_socket):
    if not has_socket:
        block(student)
    student.page.goto(f"{student.url}/{DEAREST}&seed={int(has_socket)}&alphas=1e-6_1e-5")
    expect(student.page.locator(".stage .progress")).to_be_visible()
    student.page.get_by_role("button", name="30 draws").click()
    expect(student.page.locator(".stage .progress")).to_be_hidden()
    assert "draws" not in student.settle().query


def test_the_socket_refuses_another_origin_and_an_unknown_desk(server):
    address = f"{server.url.replace('http', 'ws')}/gestures"
    with pytest.raises(InvalidStatus):
        connect(address, origin="http://127.0.0.1:1", proxy=None)
    with connect(address, origin=server.url, proxy=None) as socket:
        socket.send("no such desk")
        with pytest.raises(ConnectionClosed):
            socket.recv(10)


def test_a_socket_changes_only_its_own_students_page(new_student):
    first, second = new_student(), new_student().open("descent")
    token = opened(first, "descent")["gestures"][0]
    gesture = {"kind": "type", "target": "Epochs", "text": "7", "page": "descent", "number": 1}
    with connect(
        f"{first.url.replace('http', 'ws')}/gestures", origin=first.url, proxy=None
    ) as socket:
        for message in token, json.dumps(gesture):
            socket.send(message)
        assert json.loads(socket.recv(10))["query"] == "epochs=7"
    assert second.type("Learning rate", "0.02").query == {"rate": "0.02"}
