"""The Your data page, as a student uses it. In the tables, " / " ends a line."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import free_port, serve
from tests.tables.workbooks import xlsx

LINE = "x,y / 1,3 / 2,5 / 3,7"


def upload(student, content, name="mine.csv"):
    if isinstance(content, str):
        content = content.replace(" / ", "\n").encode()
    # The page swaps in an empty file box once it has taken the file.
    box = student.settle().page.locator("input[type=file]").element_handle()
    box.set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
    student.page.wait_for_function("box => !box.isConnected", arg=box)
    return student.settle()


def choose(student, label, option):
    box = student.page.get_by_role("combobox", name=label).first
    # A list closes when the page scrolls, so the scroll must be over before it opens.
    box.hover()
    box.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)))")
    box.click()
    student.page.get_by_role("option", name=option, exact=True).click()
    return student.settle()


def shown(student):
    return expect(student.page.get_by_test_id("stMain"))


def exact_line(student):
    student.go_to("Fit a line").press("Reveal the exact line")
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
    expect(here.page.get_by_role("button", name="Next: your model")).to_be_in_viewport(ratio=1)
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
    shown(here).to_contain_text("essay.pdf was not used. This is a PDF document")
    shown(here).to_contain_text("mine.csv is ready")
    assert "y = 1 + 2" in exact_line(here)


def test_a_doubt_is_named_and_the_other_reading_is_one_click_away(here):
    here.page.get_by_role("button", name="Paste cells").click()
    here.page.get_by_role("textbox").fill("x\ty\n1\t1,125\n2\t2,250\n3\t3,375")
    here.press("Read these cells")
    shown(here).to_contain_text("Please check. Read the comma as a thousands mark in y")
    shown(here).not_to_contain_text("is ready")
    other_reading = here.page.get_by_role("button", name="Decimal comma")
    expect(other_reading).to_be_in_viewport(ratio=1)
    other_reading.click()
    shown(here).not_to_contain_text("Please check")
    assert "1.125" in exact_line(here)


def test_a_change_to_the_reading_can_be_undone(here):
    upload(here, "x,y / 1,3 / 2,-999 / 3,7 / 4,9")
    shown(choose(here, "Meaning", "Keep as a value")).to_contain_text("4 rows used")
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
    marked_up = here.page.get_by_test_id("stMain").locator(
        "img, a[href], b:not(.legend b), em, .katex"
    )
    expect(marked_up).to_have_count(0)


def test_two_browsers_never_see_each_others_data(here, new_student):
    upload(here, "secret,y / 1,3 / 2,5 / 3,7", "private.csv").go_to("Fit a line")
    address = here.page.evaluate("location.href")
    assert "secret" not in address and "private" not in address
    other = new_student().open("?data=upload")
    shown(other).to_contain_text("Add the file")
    shown(other).not_to_contain_text("private")
    # Nor does another tab of the same browser.
    neighbour = here.page.context.new_page()
    neighbour.goto(address)
    expect(neighbour.get_by_test_id("stMain")).to_contain_text("Add the file")
    upload(other.go_to("Your data"), "theirs,y / 1,1 / 2,4 / 3,9 / 4,7")
    shown(other).not_to_contain_text("secret")
    shown(here.go_to("Your data")).to_contain_text("private.csv is ready: 3 rows used")
    shown(here).not_to_contain_text("theirs")


def slow_descent(student):
    """Leaves the student on a lesson, with a target and a rate that are not the defaults."""
    choose(upload(student, "y,x / 3,1 / 5,2 / 8,3"), "Target", "x")
    expect(student.page.get_by_role("img", name="x against y")).to_be_visible()
    student.settle().go_to("Gradient descent").type("Learning rate", 0.004)
    return student.caption, student.verdict, student.query


def is_back_at(student, screen):
    expect(student.page.locator(".stage .verdict")).to_have_text(screen[1])
    return (student.settle().caption, student.verdict, student.query) == screen


def test_an_upload_and_its_settings_survive_reloads(here):
    screen = slow_descent(here)
    for _ in range(2):
        here.page.reload()
        assert is_back_at(here, screen)
    token = here.page.evaluate("sessionStorage['linreg ']")
    assert len(token) > 30 and token not in here.page.url


def test_a_duplicated_tab_starts_with_the_upload_and_cannot_change_the_originals(here):
    upload(here, LINE, "first.csv")
    with here.page.expect_popup() as opened:  # Like a duplicate, it copies the sessionStorage.
        here.page.evaluate("window.open(location.href)")
    original, here.page = here.page, opened.value
    shown(here).to_contain_text("first.csv is ready")
    shown(upload(here, "a,b / 1,1 / 2,4", "second.csv")).to_contain_text("second.csv is ready")
    here.page = original
    original.reload()
    shown(here).to_contain_text("first.csv is ready")


def test_an_upload_outlives_a_lost_connection_and_its_session(new_student):
    with serve("--server.disconnectedSessionTTL=0") as forgetful:
        student = new_student(forgetful.url)
        student.page.add_init_script(
            "window.sockets = []; window.WebSocket = class extends WebSocket {"
            "  constructor(...given) { super(...given); sockets.push(this); } }"
        )
        screen = slow_descent(student.open("data"))
        token = student.page.evaluate("sessionStorage['linreg ']")
        student.page.evaluate("sockets.forEach((socket) => socket.close())")
        student.page.wait_for_function("old => sessionStorage['linreg '] !== old", arg=token)
        assert is_back_at(student, screen)


def test_after_a_restart_the_page_asks_for_the_file_and_then_carries_on(new_student):
    port = free_port()
    with serve(port=port) as server:
        student = new_student(server.url).open("data")
        screen = slow_descent(student)
    with serve(port=port):
        student.page.reload()
        shown(student).to_contain_text("no longer holds mine.csv")
        expect(student.page.locator(".stage")).to_have_count(0)
        assert student.query == screen[2]
        student.press("Add the file")
        expect(student.page.get_by_role("heading", level=1)).to_have_text("Your data")
        upload(student, "y,x / 3,1 / 5,2 / 8,3").go_to("Gradient descent")
        assert is_back_at(student, screen)


def start_a_slow_upload(student, folder):
    rows = "".join(f'{n},"{n % 97},5 kg"\n' for n in range(900_000))
    (file := folder / "long.csv").write_text(f"x,y\n{rows}")
    student.page.locator("input[type=file]").set_input_files(file)
    # The address changes once the server has the file, and before it reads it.
    student.page.wait_for_function("location.search.includes('data=upload')")


def test_share_during_the_reading_loses_nothing(here, tmp_path):
    start_a_slow_upload(here, tmp_path)
    here.page.get_by_role("button", name="Share").dispatch_event("click")
    shown(here).to_contain_text("900,000 rows used")
    here.settle()


def test_a_lesson_opened_during_the_reading_waits_for_the_file(here, tmp_path):
    start_a_slow_upload(here, tmp_path)
    here.page.get_by_role("link", name="Fit a line").dispatch_event("click")
    expect(here.page.locator(".stage .caption")).to_contain_text("long.csv")


@pytest.mark.parametrize("megabytes", [50.1, 59])
def test_a_file_over_the_limit_is_refused_in_words(here, tmp_path, megabytes):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(int(megabytes * 2**20))
    upload(here, LINE).page.locator("input[type=file]").set_input_files(tmp_path / "huge.csv")
    shown(here).to_contain_text("huge.csv was not used. It is larger than 50 MB")
    shown(upload(here, LINE, "next.csv")).not_to_contain_text("huge.csv")


def test_a_refused_change_is_explained_beside_its_control(here):
    box = upload(here, LINE).page.get_by_label("First line of data")
    box.fill("99")
    box.press("Enter")
    message = here.page.get_by_test_id("stAlert").filter(has_text="That was not changed")
    assert 0 < message.bounding_box()["y"] - box.bounding_box()["y"] < 100
    expect(box).to_have_value("2")


def test_a_sample_opens_on_its_target_its_plot_and_a_next_button_that_nothing_covers(here):
    here.press("Penguins")
    expect(here.page.locator(".figure .point")).to_have_count(342)
    expect(here.page.locator(".figure")).to_be_in_viewport(ratio=1)
    expect(here.page.get_by_role("combobox", name="Target")).to_be_in_viewport(ratio=1)
    button = here.page.get_by_role("button", name="Next: your model").bounding_box()
    toolbar = here.page.get_by_test_id("stElementToolbar").bounding_box()
    assert toolbar["y"] > button["y"] + button["height"]
    here.press("Next: your model")
    expect(here.page.get_by_role("heading", level=1)).to_have_text("Your model")
    shown(here).to_contain_text("Kristen Gorman")


def test_a_new_file_opens_on_the_models_first_tab_with_its_doubt_on_one_line(here):
    here.press("Cars").press("Next: your model").view("Predict").go_to("Your data")
    upload(here, "x\ty / 1\t1,125 / 2\t2,250 / 3\t3,375 / 4\t5,100")
    here.press("Next: your model")
    expect(here.page.get_by_role("heading", level=1)).to_have_text("Your model")
    assert here.settle().query == {"data": "upload"}
    assert here.page.get_by_text("Reading your file left").bounding_box()["height"] < 40


def test_a_full_server_refuses_until_a_student_has_left(new_student):
    most_of_it = " / ".join(["x,y", *(f"{n},{n % 7}" for n in range(9_000))])
    with serve(env={"LINREG_UPLOAD_MEMORY_MB": "1"}) as small:
        first, second = (new_student(small.url).open("data") for _ in range(2))
        for name in "one.csv", "two.csv":  # A tab's own earlier upload is not in its way.
            upload(first, f"{most_of_it} / {len(name)},{ord(name[0]) % 7}", name)
            shown(first).to_contain_text(f"{name} is ready")
        shown(upload(upload(second, LINE), most_of_it)).to_contain_text("no room")
        shown(second).to_contain_text("3 rows used")

        first.go_to("Lasso").page.goto("about:blank")
        shown(upload(second, most_of_it)).to_contain_text("9,000 rows used")
        shown(first.open("lasso?data=upload")).to_contain_text("no longer holds two.csv")


def test_a_teacher_settles_a_course_files_doubt_with_the_file_that_the_page_gives(
    new_student, tmp_path
):
    (tmp_path / "flats.csv").write_text("area;rent\n1;2.050 €\n2;2.150 €\n4;2.350 €\n", "utf-8")
    with serve(env={"LINREG_COURSE_FOLDER": str(tmp_path)}) as server:
        teacher = new_student(server.url).open("?data=course:flats").press("See how it was read")
        with teacher.page.expect_download() as sent:
            teacher.page.get_by_role("button", name="Decimal comma").click()
        sent.value.save_as(tmp_path / sent.value.suggested_filename)
        student = new_student(server.url).open("?data=course:flats&exact=1")
        assert "1,950" in student.verdict
        shown(student).not_to_contain_text("Please check")
