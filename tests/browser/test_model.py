"""From a file to the published result, in at most six actions after the upload."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_upload import upload

PENDULUM = "L,T / 0.2,0.90 / 0.4,1.27 / 0.6,1.55 / 0.8,1.80 / 1.0,2.00"


def act(student, action):
    """One click, one choice from a list, or one typed value."""
    page = student.page
    match action.split(":"):
        case ["tab", name]:
            student.view(name)
        case ["menu", name]:
            page.locator(".menu").get_by_role("button", name=name, exact=True).click()
        case ["list", label, option]:
            page.get_by_label(label, exact=True).select_option(label=option)
        case ["type", label, text]:
            page.get_by_role("textbox", name=label, exact=True).fill(text)
            page.keyboard.press("Enter")
        case [name]:
            page.locator(".stage").get_by_role("button", name=name, exact=True).first.click()
    student.settle()


# After Next, each action with what is on the screen once it is done.
REPORTS = {
    "Boston, a line": {
        "Change lstat": [],
        "Only this feature": ["medv = (34.55 ± 0.56) + (−0.950 ± 0.039) × lstat"],
        "tab:Predict": [],
        "type:lstat:10": ["24.474 to 25.633", "12.828 to 37.279"],
        # The 375th row of data, under the header.
        "tab:Checks": ["Highest leverage:line 376"],
    },
    "Boston, a product": {
        "Change lstat": [],
        "Only this feature": [],
        "menu:age": [],
        "tab:Weights": ["0.00416 ± 0.00185"],
        "Full table": ["2.244", "0.025"],
    },
    "Boston, all": {"tab:Weights": [], "Full table": ["9.0022", "7.4453"]},
    "Advertising": {
        "Newspaper": [],
        "Change TV": [],
        "menu:Radio": [],
        "tab:Weights": [],
        "Full table": ["6.75022", "0.019101", "0.02886", "0.0010864", "5.242×10⁻⁵", "0.967791"],
    },
    "mammals": {
        "Change body": [],
        "menu:log": [],
        "Change brain": [],
        "menu:log:": [],
        "tab:Weights": ["2.135 ± 0.096", "0.752 ± 0.028", "0.9208", "0.751% higher for 1% more"],
    },
    "hogg_error_bars": {
        "More": ["Use sigma_y as error bars"],
        "list:Uncertainty of the target:sigma_y": [],
        "tab:Weights": [],
        "Full table": ["34.0477", "18.246", "2.23992", "0.10778", "18.6807", "on 14 degrees"],
    },
    "pendulum": {
        "Change T": [],
        "menu:square": [],
        "More": [],
        "Through the origin": ["T² = (4.018 ± 0.011) × L"],
    },
}


@pytest.mark.parametrize("report", REPORTS)
def test_a_published_result_is_six_actions_from_the_upload(student, report, request):
    name, steps = report.partition(",")[0], REPORTS[report]
    content = PENDULUM
    if name != "pendulum":
        content = (request.getfixturevalue("shared_data") / "textbook" / f"{name}.csv").read_bytes()
    upload(student.open("data"), content).press("Next: your model")
    expect(student.page.locator(".equation")).to_be_visible()
    assert 1 + len(steps) <= 6
    for action, results in steps.items():
        act(student, action.removesuffix(":"))
        for result in results:
            expect(student.page.locator(".stage")).to_contain_text(result, timeout=5000)


def test_names_stay_text_and_out_of_the_address_and_come_back_after_a_reload(student):
    upload(student.open("data"), PENDULUM).go_to("Your model")
    for action in ("Change L", "type:Name:<b>length</b>", "type:Unit:m", "menu:square root"):
        act(student, action)
    assert student.query == {"data": "upload", "terms": "sqrt1"}
    student.page.reload()
    expect(student.page.locator(".equation")).to_contain_text("√(<b>length</b>)")
    student.go_to("Fit a line")
    expect(student.page.locator(".xtitle").first).to_have_text("√(<b>length</b>) (√m)")


def test_the_keyboard_opens_and_closes_a_menu_and_a_refusal_says_why(student):
    page = student.open("model").page
    page.get_by_role("button", name="Change years since 2010").press("Enter")
    expect(page.get_by_role("group", name="Use it as")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("group", name="Use it as")).to_have_count(0)
    assert "needs one feature" in student.press("years since 2010").verdict
    act(student, "tab:Predict")
    act(student, "type:years since 2010, or a date:soon")
    assert student.verdict.startswith("years since 2010 must be a number, or a date")


@pytest.mark.parametrize("width", [390, 1280])
def test_a_long_equation_is_whole_and_leaves_the_chart_in_view(new_student, width):
    page = new_student(viewport={"width": width, "height": 720}).open("model?data=bikeshare").page
    equation = page.locator(".equation")
    expect(equation).to_contain_text("holiday")
    assert equation.evaluate("(text) => text.scrollHeight - text.clientHeight") <= 1
    expect(page.locator(".figure").first).to_be_in_viewport(ratio=1)


def test_on_a_phone_each_weights_sentence_is_whole(new_student):
    phone = new_student(viewport={"width": 390, "height": 720})
    grid = phone.open("bikeshare?terms=3_5&view=words").page.locator(".grid")
    expect(grid).to_contain_text("riders")
    assert grid.evaluate("(grid) => grid.scrollWidth - grid.clientWidth") <= 1


def test_a_transformed_targets_chip_is_named_by_the_text_that_it_shows(student):
    chip = student.open("model?transform=square").page.locator(".chip.target button")
    expect(chip).to_contain_text("²")
    expect(chip).to_have_accessible_name(f"Change {chip.text_content()}")
