"""The Your data page, as a student uses it. In the tables, " / " ends a line."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.driver import serve
from tests.tables.workbooks import xlsx

LINE = "x,y / 1,3 / 2,5 / 3,7"


def upload(student, content, name="mine.csv"):
    if isinstance(content, str):
        content = content.replace(" / ", "\n").encode()
    # The page swaps in an empty file box once it has taken the file.
    box = student.page.locator("input[type=file]").element_handle()
    box.set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
    student.page.wait_for_function("box => !box.isConnected", arg=box)
    return student.settle()


def choose(student, label, option):
    box = student.page.get_by_role("combobox", name=label).first
    # A list closes when the page scrolls, so the scroll must be over before it opens.
    box.scroll_into_view_if_needed()
    box.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)))")
    box.click()
    student.page.get_by_role("option", name=option, exact=True).click()
    return student.settle()


def shown(student):
    return expect(student.page.get_by_test_id("stMain"))


def exact_line(student):
    student.press("Next: fit a line").press("Reveal the exact line")
    return student.verdict


@pytest.fixture
def here(student):
    return student.open("data")


def test_the_raw_scripps_file_gives_its_802_months(here, shared_data):
    upload(here, (shared_data / "co2/monthly_in_situ_co2_mlo.csv").read_bytes())
    for sentence in (
        "802 rows used, 14 of 816 left out",
        "Skipped 61 lines above the table",
        "Read -99.99 as missing in “CO2” (14 rows)",
    ):
        shown(here).to_contain_text(sentence)
    expect(here.page.get_by_role("button", name="Next: fit a line")).to_be_in_viewport(ratio=1)
    assert "802" in here.go_to("Fit a line").caption


def test_the_page_says_what_is_wrong_with_the_columns(here):
    kelvin = "celsius,kelvin,y / 0.1,273.25,1 / 0.2,273.35,3 / 0.3,273.45,2 / 0.4,273.55,5"
    for text, *sentences in [
        (kelvin, "kelvin repeats celsius"),
        ("x,y / 5,2 / 5,2 / 5,2", "x does not vary", "3 rows used"),
        ("x,y / 1,2 / 2, / 3,6 / ,7 / 5,10", "3 rows used, 2 of 5", "“y”: line 3", "“x”: line 5"),
        ("on,y / 2024-01-01,1 / 2024-01-03,4 / 2024-01-04,2", "as days since 2024-01-01"),
        ("group,y / a,1 / a,3 / b,5 / b,7 / c,9 / c,11", "reference level is “a”"),
    ]:
        upload(here, text)
        for sentence in sentences:
            shown(here).to_contain_text(sentence)


def test_the_upload_and_the_choices_survive_reruns_and_other_pages(here):
    upload(here, "y,x / 3,1 / 5,2 / 7,3")
    choose(here, "Target", "x")
    here.go_to("Gradient descent").nudge("Epochs").go_to("Your data")
    expect(here.page.get_by_role("combobox", name="Target")).to_have_value("x")
    shown(here).to_contain_text("3 rows used")
    choose(here, "Target", "y")
    assert "y = 1 + 2" in exact_line(here)


def test_a_failed_upload_leaves_the_previous_data(here):
    upload(upload(here, LINE), b"%PDF-1.4 ...", "essay.pdf")
    shown(here).to_contain_text("essay.pdf was not used. This is a document")
    shown(here).to_contain_text("mine.csv is ready")
    assert "y = 1 + 2" in exact_line(here)


def test_a_doubt_is_named_and_the_other_reading_is_one_choice_away(here):
    here.page.get_by_role("button", name="Paste cells").click()
    here.page.get_by_role("textbox").fill("x\ty\n1\t1,125\n2\t2,250\n3\t3,375")
    here.press("Read these cells")
    shown(here).to_contain_text("Please check. Read the comma as a thousands mark in y")
    choose(here, "Decimal mark", "Comma: 1.234,5")
    shown(here).not_to_contain_text("Please check")
    assert "1.125" in exact_line(here)


def test_a_change_to_the_reading_can_be_undone(here):
    upload(here, "x,y / 1,3 / 2,-999 / 3,7 / 4,9")
    shown(choose(here, "Meaning", "A real value")).to_contain_text("4 rows used")
    shown(here.press("Undo my changes")).to_contain_text("3 rows used")
    here.press("Share")
    expect(here.page.get_by_role("dialog")).to_contain_text("cannot travel with a link")


def test_a_sheet_can_be_chosen_even_if_the_first_is_refused(here):
    sheets = {"List": [[n] for n in range(9)], "A": [["x", "y"], [1, 2]], "B": [[1, 2], [3, 5]]}
    upload(here, xlsx(sheets), "book.xlsx")
    shown(here).to_contain_text("one column")
    choose(here, "Sheet to try", "A")
    shown(here).to_contain_text("1 row used")
    choose(here, "Sheet", "B")
    shown(here).to_contain_text("2 rows used")


def test_a_choice_with_no_features_waits_for_one(here):
    upload(here, LINE)
    here.page.get_by_role("button", name="Clear all").click()
    shown(here).to_contain_text("Choose at least one feature")
    choose(here, "Features", "x")
    shown(here).to_contain_text("3 rows used")


def test_hostile_names_stay_text(here):
    image, link = "![i](http://127.0.0.1/i.png)", "” [l](http://127.0.0.1/) `` <b>$x$</b>"
    rows = [f"{n},{2 * n},{n * n},{image}{n % 2}" for n in range(8)]
    upload(here, " / ".join([f"{image},{link},y,**g**", *rows]), "*a* :red[b] `www.127.0.0.1.csv")
    shown(here).to_contain_text("*a* :red[b] `www.127.0.0.1.csv is ready")
    shown(here).to_contain_text(f"<b>$x$</b> repeats {image}")
    marked_up = here.page.get_by_test_id("stMain").locator("img, a[href], b, em, .katex")
    expect(marked_up).to_have_count(0)


def test_two_browsers_never_see_each_others_data(here, new_student):
    upload(here, "secret,y / 1,3 / 2,5 / 3,7", "private.csv").go_to("Fit a line")
    address = here.page.evaluate("location.href")
    assert "secret" not in address and "private" not in address
    other = new_student().open("?data=upload")
    assert "private" not in other.caption
    upload(other.go_to("Your data"), "theirs,y / 1,1 / 2,4 / 3,9 / 4,7")
    shown(other).not_to_contain_text("secret")
    shown(here.go_to("Your data")).to_contain_text("private.csv is ready: 3 rows used")
    shown(here).not_to_contain_text("theirs")


def test_uploads_share_a_budget_that_an_ended_session_gives_back(new_student):
    most_of_it = " / ".join(["x,y", *(f"{n},{n % 7}" for n in range(1_000))])
    with serve("--server.disconnectedSessionTTL=1", env={"LINREG_UPLOAD_MEMORY_MB": "1"}) as small:
        first, second = (new_student(small.url).open("data") for _ in range(2))
        for name in "one.csv", "two.csv":  # A session's own earlier upload is not in its way.
            shown(upload(first, most_of_it, name)).to_contain_text(f"{name} is ready")
        shown(upload(upload(second, LINE), most_of_it)).to_contain_text("no room")
        shown(second).to_contain_text("3 rows used")

        first.go_to("Lasso").page.close()
        deadline = time.monotonic() + 60
        while second.page.get_by_text("no room").count() and time.monotonic() < deadline:
            time.sleep(3)
            upload(second, most_of_it)
        shown(second).to_contain_text("1,000 rows used")
