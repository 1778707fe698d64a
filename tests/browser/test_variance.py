"""Bias and variance, as a student uses it."""

from playwright.sync_api import expect

from tests.browser.test_upload import upload


def test_autos_leave_one_out_errors_are_the_textbooks(student, shared_data):
    upload(student.open("data"), (shared_data / "textbook/Auto.csv").read_bytes(), "Auto.csv")
    student.go_to("Bias and variance").view("Folds")
    for name, option in (("Feature", "horsepower"), ("Method", "Leave one out")):
        student.page.locator(".stage").get_by_label(name, exact=True).select_option(label=option)
        student.settle()
    assert "Leave-one-out chooses degree 2," in student.press("Use all rows").verdict
    printed = "1: 24.231514; 2: 19.248213; 3: 19.334984; 4: 19.42443; 5: 19.033214"
    expect(student.page.locator(".stage .outcome")).to_contain_text(printed)


def test_an_uploads_openings_are_counted_across_degrees_and_a_reload(student):
    parts = ["train", "train", "validate", "test"]
    rows = (f"{x},{(x - 9) ** 2 + x * 7 % 5},{parts[x % 4]}" for x in range(40))
    upload(student.open("data"), " / ".join(["x,y,part", *rows]))
    student.go_to("Bias and variance").view("Test set")
    expect(student.page.locator(".stage .strip")).to_have_text(
        "Training 20Validation 10Sealed test 10"
    )
    assert "opened once" in student.settle().press("Open the test set").verdict
    assert "sealed again" in student.nudge("Degree").verdict
    student.page.reload()
    expect(student.page.locator(".stage .verdict")).to_contain_text("has been opened once")
    assert "opened twice" in student.settle().press("Open the test set").verdict
