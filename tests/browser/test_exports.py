"""Charts that save as pictures, tables that copy, and scripts that fail to download."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from linreg_app.exports.report import report
from linreg_app.stage import Grid, Stage, Verdict
from linreg_app.stage.chart import BLUE, GREEN, Axis, Chart, Mark, legend_only, line, points
from tests.app.harness import open_link

AWKWARD = "<b>R&D;</b> &lt; $x$ %{y} 東京"
PASTE = """() => {
    const box = document.body.appendChild(document.createElement("textarea"));
    box.onpaste = ({ clipboardData: data }) => {
        const html = new DOMParser().parseFromString(data.getData("text/html"), "text/html");
        const texts = (row) => [...row.cells].map((cell) => cell.textContent);
        const rows = [...html.querySelector("table").rows].map(texts);
        window.pasted = [rows, data.getData("text/plain")];
    };
    box.focus();
}"""


def saved(page, kind):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Save as {kind}").click()
    return started.value.path().read_bytes()


def words_of(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()) for text in texts]


def pasted(page):
    page.evaluate(PASTE)
    page.keyboard.press("Control+V")
    return page.evaluate("window.pasted")


@pytest.fixture
def open_panels(new_student, tmp_path):
    """Any charts and tables, drawn by the dashboard's code in a report."""

    def opened(*panels):
        stage, path = Stage("", Verdict(""), panels), tmp_path / "report.html"
        path.write_bytes(report("", stage, open_link("fit").model, ""))
        page = new_student().page
        page.goto(path.as_uri())
        page.wait_for_selector(".figure .main-svg")
        return page

    return opened


def test_a_picture_has_its_marks_where_its_points_are(open_panels):
    x, y = Axis("x", 0, 10), Axis("y", 0, 10)
    ring = points("", [3], [8], BLUE, "circle-open", 40)
    traces = [ring, legend_only(line("The marks", [], [], BLUE, "dash"))]
    page = open_panels(Chart("Title", "", x, y, traces, (Mark("dots", [3], [8], GREEN, 6),)))
    page.get_by_role("button", name="Save the chart").click()
    assert "The marks" in words_of(saved(page, "SVG"))

    pixels = np.asarray(Image.open(io.BytesIO(saved(page, "PNG"))).convert("RGB"), float)
    above_legend = pixels[: int(0.8 * len(pixels))]

    def centre(colour, opacity):
        on_white = opacity * np.array(ImageColor.getrgb(colour)) + 255 * (1 - opacity)
        return np.argwhere(np.abs(above_legend - on_white).max(axis=2) < 12).mean(axis=0)

    assert pixels.shape[1] == 2400
    assert centre(GREEN, 0.85) == pytest.approx(centre(BLUE, 0.8), abs=3)


def test_a_dark_page_saves_dark_ink_on_white_by_keyboard_alone(new_student):
    page = new_student(color_scheme="dark").open("?view=points").page
    button = page.get_by_role("button", name="Save the chart")
    button.press("Enter")
    with page.expect_download() as started:
        page.keyboard.press("Enter")
    grey = np.asarray(Image.open(started.value.path()).convert("L"))
    assert np.median(grey) == 255 and grey[:120].min() < 40
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(button).to_be_focused()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_quiet_buttons_can_be_read(new_student, theme):
    student = new_student(color_scheme=theme)
    for link, name in (("", "Save the chart"), ("descent?view=weights", "Copy")):
        shot = student.open(link).page.get_by_role("button", name=name).first.screenshot()
        colours = np.asarray(Image.open(io.BytesIO(shot)).convert("RGB")) / 255
        linear = np.where(colours < 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)
        luminance = linear @ [0.2126, 0.7152, 0.0722] + 0.05
        assert luminance.max() / luminance.min() >= 4.5


def test_labels_can_be_edited_on_a_phone_and_are_kept(new_student):
    phone = new_student(viewport={"width": 390, "height": 760}, has_touch=True)
    page = phone.open("descent").page
    button = page.get_by_role("button", name="Save the chart").first
    button.tap()
    page.get_by_label("Title", exact=True).fill("Figure 2")
    page.get_by_label("Vertical axis").fill(AWKWARD)
    expect(page.get_by_role("button", name="Close", exact=True)).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Close", exact=True).tap()
    phone.type("Epochs", 60)
    button.tap()
    assert {"Figure 2", AWKWARD} <= set(words_of(saved(page, "SVG")))


def test_users_text_stays_whole_and_stays_text_in_a_picture(open_panels):
    long = "the depth of the water at the harbour's mouth, in metres"
    traces = [points(AWKWARD + "!", [1], [1], BLUE)]
    chart = Chart(AWKWARD + "\x01?", "", Axis(long, 0, 2), Axis(AWKWARD, 0, 2), traces, hint="drag")
    page = open_panels(chart)
    page.get_by_role("button", name="Save the chart").click()
    svg = saved(page, "SVG")
    assert {AWKWARD, AWKWARD + "!", AWKWARD + " ?", long} <= set(words_of(svg))
    assert not re.search(rb"drag|<b>|href|rgba", svg)


def test_what_moves_in_a_drag_is_where_plotly_would_draw_it(open_panels):
    def chart(y):
        traces = [line("A", [1, 5, 9], y, BLUE), points("B", [2, 4, 6], y, GREEN)]
        return Chart("", "", Axis("", 0, 10), Axis.log_around("", 1, 100), traces)

    page = open_panels(chart([2, 30, 4]), chart([50, 3, 70]))
    moved, wanted, released, redraws = page.evaluate(
        """async () => {
            const [first, second] = [...document.querySelectorAll(".chart")].map((c) => c.view);
            const shown = async ({ plot }) => {
                await new Promise(requestAnimationFrame);
                const told = (p) => p.getAttribute("transform") ?? p.getAttribute("d");
                return [...plot.querySelectorAll(".trace path")].map(told).join();
            };
            const before = first.revision;
            first.update({ ...second.chart, dragging: true });
            const [moved, redraws] = [await shown(first), first.revision - before];
            first.update({ ...second.chart, dragging: false });
            return [moved, await shown(second), await shown(first), redraws];
        }"""
    )
    moved_to, wanted_at = (np.array(re.findall(r"[\d.]+", text), float) for text in (moved, wanted))
    assert redraws == 0 and len(moved_to) == 12 and moved_to == pytest.approx(wanted_at, abs=0.02)
    assert released == wanted


def test_a_table_copies_as_a_table_without_the_clipboard_api(student):
    student.page.add_init_script("delete Navigator.prototype.clipboard")
    page = student.open("descent?view=weights").page
    shown = [row.locator("th, td").all_text_contents() for row in page.locator(".grid tr").all()]
    page.get_by_role("button", name="Copy", exact=True).press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_focused()
    assert len(shown) >= 3
    assert pasted(page) == [shown, "\n".join(map("\t".join, shown))]


def test_a_copied_name_is_neither_markup_nor_a_formula(open_panels):
    page = open_panels(Grid("", ["", "w"], [[AWKWARD, "−1"], ["=1+\t1", "2"]]))
    page.get_by_role("button", name="Copy").first.click()
    rows, text = pasted(page)
    assert rows == [["", "w"], [AWKWARD, "−1"], ["\u2060=1+ 1", "2"]]
    assert text.endswith("\n\u2060=1+ 1\t2")


@pytest.mark.parametrize("name", ["plotly.js", "stage.js", "overlay.js"])
def test_one_failed_download_is_tried_again(student, name):
    student.page.route(f"**/{name}", lambda route: route.abort(), times=1)
    assert student.open().drawing
    student.faults[:] = [fault for fault in student.faults if "imported module" not in fault]


def test_charts_that_cannot_be_downloaded_say_so_and_can_be_asked_for_again(student):
    page = student.page
    page.route("**/plotly.js", lambda route: route.abort())
    page.goto(f"{student.url}/descent")
    expect(page.locator(".chart").first).to_contain_text("could not be downloaded")
    page.unroute("**/plotly.js")
    page.get_by_role("button", name="Try again").first.click()
    assert student.settle().drawing
    expect(page.locator(".stage")).not_to_contain_text("ownload")


@pytest.mark.parametrize("name", ["chart.js", "guide.js"])
def test_a_lesson_that_cannot_be_downloaded_says_so_and_shows_no_dead_controls(student, name):
    student.page.route(f"**/{name}*", lambda route: route.abort())
    student.page.goto(f"{student.url}/?plan=line&part=1")
    expect(student.page.get_by_role("alert")).to_contain_text("could not be downloaded")
    expect(
        student.page.locator(".stage :is(button, summary, .working, input):visible")
    ).to_have_count(0)
    student.faults[:] = [fault for fault in student.faults if "imported module" not in fault]
