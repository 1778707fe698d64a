"""Back, a reload, a lost connection or a stray finger never costs the student their work."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_gestures import PHONE, swipe


def go_back(student):
    before = student.page.url
    student.page.go_back()
    student.page.wait_for_url(lambda url: url != before)
    student.page.wait_for_timeout(300)
    return student.settle()


def test_back_from_another_page_finds_the_question_still_hidden(student):
    student.open("descent?rate=0.03&hide=1&question=Why&view=contours&step=4")
    asked = student.query
    go_back(student.go_to("Fit a line"))
    expect(student.page.locator(".verdict")).to_contain_text("hidden")
    assert student.query == asked and "/descent" in student.page.url


def test_back_undoes_the_first_change_on_a_bare_address(student):
    untouched = student.open("descent").verdict
    go_back(student.type("Epochs", 900))
    expect(student.page.locator(".verdict")).to_have_text(untouched)


def test_picking_the_dataset_that_is_already_shown_makes_it_follow(student):
    student.open().page.get_by_role("combobox", name="Dataset").click()
    student.page.get_by_role("option", name="CO₂").click()
    student.page.wait_for_url("**data=co2")
    assert "CO₂" in student.settle().go_to("Overfitting").caption


@pytest.mark.parametrize("seed", range(2))
def test_a_random_walk_finds_each_datasets_settings_as_they_were_left(student, seed):
    draw, box = random.Random(seed), student.page.get_by_label("Type a value: epochs")
    student.open("descent?data=co2")
    now = {"page": "Gradient descent", "data": "CO₂", "CO₂": 50, "Synthetic": 100, "Bikeshare": 100}
    earlier = []
    for _ in range(24):
        action = draw.choice(["page", "data", "data", "set", "set", "back", "reload"])
        if action == "reload":
            student.page.reload()
            student.settle().page.wait_for_timeout(300)
        elif action == "back":
            if earlier:
                now = earlier.pop()
                go_back(student)
        else:
            earlier.append(now)
            if action == "data":
                other = draw.choice(sorted({"CO₂", "Synthetic", "Bikeshare"} - {now["data"]}))
                now = now | {"data": other}
                student.pick_dataset(other)
            elif now["page"] != "Gradient descent":
                now = now | {"page": "Gradient descent"}
                student.go_to("Gradient descent")
            elif action == "page":
                now = now | {"page": draw.choice(["Fit a line", "Overfitting", "Lasso"])}
                student.go_to(now["page"])
            else:
                now = now | {now["data"]: now[now["data"]] + 1}
                student.type("Epochs", now[now["data"]])
        expect(student.page.get_by_role("heading", level=1)).to_contain_text(now["page"])
        expect(student.page.locator(".stage .caption")).to_contain_text(now["data"])
        if now["page"] == "Gradient descent":
            expect(box).to_have_value(str(now[now["data"]]))


def test_a_value_typed_with_the_network_down_arrives_when_it_is_back(student):
    sockets, is_down = [], False

    def connect(socket):
        if is_down:
            socket.close()
        else:
            sockets.append((socket, socket.connect_to_server()))

    student.page.route_web_socket("**/_stcore/stream", connect)
    student.open("descent").type("Epochs", 77).type("Learning rate", "0.02")
    is_down = True
    for end in sockets[-1]:
        end.close()
    expect(student.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)
    box = student.page.get_by_label("Type a value: learning rate")
    box.fill("0.03")
    box.press("Enter")
    is_down = False
    expect(student.page.locator(".verdict")).to_contain_text("Diverged")
    assert box.input_value() == "0.03" and student.settle().query == {
        "epochs": "77",
        "rate": "0.03",
    }


def test_a_scroll_that_starts_on_a_slider_leaves_it_alone(new_student):
    student = new_student(**PHONE).open("descent")
    slider = student.slider("Learning rate")
    box, before = slider.bounding_box(), slider.input_value()
    x, y = box["x"] + 0.95 * box["width"], box["y"] + box["height"] / 2
    swipe(student, (x, y), (x - 4, y - 90))
    assert student.query == {} and slider.input_value() == before


def test_play_after_typing_plays_the_typed_run(student):
    student.open("descent?step=2").page.get_by_label("Type a value: learning rate").fill("0.02")
    student.press("Play")
    assert student.query == {"rate": "0.02"}
    expect(student.page.get_by_role("button", name="Pause")).to_be_visible()


def test_a_bad_value_is_explained_while_paused(student):
    assert student.open("descent?step=2").type("Epochs", "many").verdict.startswith("Epochs must")


def test_copy_takes_the_question_as_typed_with_no_clipboard_interface(new_student):
    student = new_student()
    student.page.context.grant_permissions(["clipboard-read"])
    student.page.add_init_script("navigator.clipboard.writeText = undefined")
    student.open("descent?rate=0.03").press("Share")
    student.page.get_by_label("A question for the class").fill("Up & down?")
    student.page.get_by_role("button", name="Copy the link").click()
    copied = student.page.evaluate("navigator.clipboard.readText()")
    assert copied == f"{student.url}/descent?rate=0.03&question=Up+%26+down%3F"


def test_the_title_leaves_room_to_reopen_the_side_bar(student):
    student.open("descent").page.get_by_test_id("stSidebar").hover()
    student.page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").click()
    student.page.wait_for_function(
        """() => { const box = (part) => document.querySelector(part)?.getBoundingClientRect();
            const { x } = box("h1");
            return x < 90 && box("[data-testid=stExpandSidebarButton]")?.right <= x; }"""
    )


def test_escape_closes_the_dialog_after_a_download(student):
    student.open().press("Take it away")
    with student.page.expect_download():
        student.page.get_by_role("button", name=re.compile("Weights")).click()
    student.settle().page.keyboard.press("Escape")
    expect(student.page.get_by_role("dialog")).to_have_count(0)
