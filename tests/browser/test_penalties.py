"""Ridge and the Lasso, as a student uses them."""

import numpy as np
from playwright.sync_api import expect

from tests.app.claims import prepared_prostate
from tests.browser.test_upload import upload


def test_the_prostate_ridge_is_reached_from_an_upload(student):
    columns = prepared_prostate()
    columns["lpsa"] = columns.pop("lpsa")
    rows = [",".join(map(str, row)) for row in np.column_stack(list(columns.values()))]
    upload(student.open("data"), "\n".join([",".join(columns), *rows]), "prostate.csv")
    student.go_to("Lasso").press("Ridge").type("Ridge alpha", 24).view("Table")
    side_bar = student.page.get_by_test_id("stSidebar")
    side_bar.locator("summary", has_text="Data settings").click()
    side_bar.get_by_text("own column").click()
    side_bar.locator("summary", has_text="Rows and features").click()
    side_bar.get_by_text("Standardise the features").click()
    for value in ("2.4642", "0.42098", "0.23879", "0.22712", "0.49036"):
        expect(student.page.locator(".stage")).to_contain_text(value)


def test_co2_fails_and_one_click_shows_where_the_penalty_helps(student):
    assert "High powers run wild" in student.open("lasso?data=co2").verdict
    student.press("Show where it helps")
    expect(student.page.locator(".stage .verdict")).to_contain_text("The penalty helps")
    helped = student.settle().verdict
    student.page.reload()
    assert student.settle().verdict == helped


def test_the_fit_leaves_the_diamonds_corner_as_alpha_falls(student):
    assert "at a corner" in student.open("lasso?data=bikeshare&view=zeros").verdict
    before = student.drawing
    assert "a side" in student.nudge("Lasso alpha", "Home").verdict
    assert student.drawing != before
    assert "no corners" in student.press("Ridge").verdict
