"""Taking a result away and checking one's code, as a student does them."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.homework.students import TASKS, train


def download(student, label, folder):
    with student.page.expect_download() as started:
        student.page.get_by_role("button", name=label).click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def paste(student, text):
    before = student.verdict
    student.page.get_by_label("Your weights or losses").fill(str(text))
    student.page.get_by_role("button", name="Check", exact=True).click()
    expect(student.page.locator(".stage .verdict")).not_to_have_text(before)
    return student.settle()


def test_files_are_of_the_settings_now_on_the_screen(student, tmp_path):
    student.open("descent").type("Epochs", 321).press("Take it away")
    with zipfile.ZipFile(download(student, "Script and notebook", tmp_path)) as files:
        assert re.search(r"epochs.*\b321\b", files.read("regression.py").decode())
        assert "/descent?epochs=321" in files.read("README.txt").decode()
    lines = {"Loss history": 1 + 322, "Weights": 1 + 2, "Predictions": 1 + 120}
    for label, count in lines.items():
        assert len(download(student, label, tmp_path).read_bytes().splitlines()) == count


def test_the_link_in_a_file_joins_no_class(student, tmp_path):
    student.open("model?view=weights&class=1234567").press("Take it away")
    with zipfile.ZipFile(download(student, "Script and notebook", tmp_path)) as files:
        assert files.read("README.txt").decode().endswith("/model?view=weights\n")


@pytest.mark.parametrize(("link", "n_charts"), [("?weight=1", 1), ("lasso?features=20", 2)])
def test_report_draws_its_charts_and_marks_offline(student, new_student, tmp_path, link, n_charts):
    verdict = student.open(link).verdict
    path = download(student.press("Take it away"), "Report", tmp_path)

    reader = new_student()
    reader.page.context.set_offline(True)
    asked = []
    reader.page.on("request", lambda request: asked.append(request.url))
    reader.page.goto(path.as_uri())
    expect(reader.page.locator(".figure:has(.trace)")).to_have_count(n_charts)
    expect(reader.page.locator(".marks path")).not_to_have_count(0)
    assert reader.verdict == verdict
    reader.page.emulate_media(media="print")
    expect(reader.page.locator("img.printed[src]:visible")).to_have_count(n_charts)
    assert [url for url in asked if not url.startswith("data:")] == [path.as_uri()]


def test_escape_closes_the_dialog_after_a_file_that_was_slow_to_make(student, tmp_path):
    page = student.open().press("Take it away").page
    # Only a button that is disabled for longer than a frame loses the keyboard's focus.
    page.evaluate(
        """() => { const send = WebSocket.prototype.send;
            WebSocket.prototype.send = function (data) {
                setTimeout(() => send.call(this, data), 400); }; }"""
    )
    download(student, "Weights", tmp_path)
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0, timeout=3000)


@pytest.mark.parametrize(("link", "data"), [("variance", "curve"), ("model?data=co2", "co2")])
def test_the_dialog_leads_to_predict_with_the_same_data(student, link, data):
    page = student.open(link).press("Take it away").page
    page.get_by_role("button", name="Predict a new row").click()
    expect(page.get_by_role("tab", name="Predict", selected=True)).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert student.settle().query == {"data": data, "view": "predict"}


def test_hidden_result_cannot_be_taken_away(student):
    button = student.open("descent?hide=1").page.get_by_role("button", name="Take it away")
    expect(button).to_be_disabled()
    student.press("Reveal the result")
    expect(button).to_be_enabled()


def test_checker_lists_the_numbers_that_it_left_out(student):
    paste(student.open("check"), "m: 2.3153\nc: 0.2357\nR-squared: 0.8975")
    assert "agree with ours" in student.verdict
    row = student.page.get_by_role("row", name="r squared 0.8975 not used")
    expect(row).to_be_in_viewport(ratio=1)


def test_checking_lesson_one(student, tmp_path):
    student.open("check")
    expect(student.page.locator(".stage")).not_to_contain_text("2.315")
    assert len(download(student, "Download the data", tmp_path).read_bytes().splitlines()) == 121
    paste(student, repr(train(TASKS["co2"], update="bias first")[1]))
    assert "the bias updated before" in student.verdict
    for part in ("textarea", ".stage .chart", ".stage .verdict"):
        expect(student.page.locator(part)).to_be_in_viewport(ratio=1)

    paste(student, train(TASKS["co2"], extra=30)[0])
    assert "differ" in student.verdict or "close" in student.verdict
    assert "agree" in student.type("Epochs", 80).verdict
    assert student.query == {"epochs": "80"}
    assert "agree" in student.go_to("Lasso").go_to("Check my code").verdict
