"""What a report says."""

import json
import math
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from linreg_app.exports.report import report
from linreg_app.stage import Grid, Verdict
from tests.app.harness import LESSONS, charts, open_link, table


class Report(HTMLParser):
    def __init__(self, stage, address=""):
        super().__init__()
        self.tags, self.text = [], ""
        self.source = report("Title", stage, stage.model, address).decode()
        self.feed(self.source)
        self.body = self.source[self.source.index("<main") : self.source.index("</main>")]
        self.charts = json.loads(re.search('id="charts">(.*?)</script>', self.source)[1])["panels"]

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data if self.cdata_elem is None else ""

    @property
    def equation(self):
        return re.sub("<.*?>", "", re.search('class="equation">(.*?)</p>', self.body)[1])

    @property
    def settings(self):
        rows = re.search("<caption>Settings</caption>(.*?)</table>", self.body)[1]
        return dict(re.findall("<th>(.*?)</th><td>(.*?)</td>", rows))


def test_report_has_the_result_and_asks_for_nothing():
    stage = replace(
        open_link("descent?rate=0.02"),
        asks="Does it arrive?",
        notes=["Two rows are left out."],
        verdict=Verdict("It crawls.", more="The bias is far off."),
    )
    page = Report(stage, "http://host/descent?rate=0.02&a=1")
    for words in ("arrive?", "left out.", "It crawls.", "far off.", stage.caption, "Scripps"):
        assert words in page.text
    assert page.settings["Learning rate"] == "0.02"
    addresses = [at[name] for _, at in page.tags for name in ("href", "src") if name in at]
    assert addresses == ["http://host/descent?rate=0.02&a=1"]


def test_names_stay_text():
    name = "</script><img src=x>$title"
    stage = open_link("fit", table([1, 2, 4], **{name: [1, 2, 3]}))
    page = Report(stage, "http://host/?data=upload")
    assert name in page.text and "does not travel" in page.text
    assert [tag for tag, _ in page.tags if tag in ("script", "img")] == ["script"] * 4
    assert name in page.charts[0]["summary"]


def test_the_equation_has_every_term():
    stage = open_link("bikeshare")
    equation = Report(stage).equation
    assert len(stage.model.problem.columns) == equation.count("×") == 18


def test_a_reader_can_work_out_a_prediction_from_the_equation_and_its_definitions():
    stage = open_link("overfitting?data=co2&degree=3")
    page, problem = Report(stage), stage.model.problem
    years = float(problem.dataset.features[0].values[problem.train_rows[17]])

    def worked_out(text, known):
        for name, value in sorted(known.items(), key=lambda item: -len(item[0])):
            text = re.sub(rf"{re.escape(name)}\b( \(.*?…1\))?", f"({value})", text)
        for written, code in {"−": "-", "×": "*", "π": f"*{math.pi}", "^": "**"}.items():
            text = text.replace(written, code)
        return eval(text, {"sin": math.sin, "cos": math.cos})

    defined = re.findall("<li>(.*?) = (.*?)(?:, in radians)?</li>", page.body)
    known = {name: worked_out(text, {"years since 2010": years}) for name, text in defined}
    expected = stage.model.predict(problem.split.X_train)[17]
    assert len(known) == 5
    assert worked_out(page.equation.split(" = ")[1], known) == pytest.approx(expected, abs=5e-3)


def test_a_category_is_explained_once():
    page = Report(open_link("fit?exact=1", table([1, 3, 5, 7, 9, 11], group=list("aabbcc"))))
    assert page.text.count("so a has no term") == 1


@pytest.mark.parametrize("link", ["fit?exact=1&weight=0", "fit?view=points"])
def test_a_slider_that_did_not_make_the_model_is_no_setting_of_it(link):
    assert Report(open_link(link)).settings == {"Method": "Least squares", "Features": "raw"}


@pytest.mark.parametrize("link", [*LESSONS, "fit?view=points", "descent?view=contours"])
def test_no_chart_asks_for_a_gesture(link):
    for chart in Report(open_link(link)).charts:
        assert not re.search(r"(?i)\b(drag|click|tap|press)\b", chart["title"] + chart["hint"])


def test_one_draw_stands_apart_from_the_median_of_many():
    stage = open_link("overfitting?draws=1&features=20&seed=5")
    page = Report(stage)
    many, equation, one = page.text.split("model of one draw, with seed 5")
    assert stage.verdict.text in many and equation.strip().startswith(page.equation)
    assert f"{stage.model.validation_r2:.3f}" in one
    for chart in page.charts:
        assert re.search(r"(?i)\b(30 draws|one draw)", chart["title"]), chart["title"]


def test_a_page_can_give_its_report_more_than_the_screen_shows():
    stage = open_link("fit?exact=1")
    (chart,) = charts(stage)
    errors = Grid("With errors", ["", "w"], [["bias", "1 ± 2"], ["years since 2010", "3 ± 4"]])
    page = Report(replace(stage, report=lambda: [chart, replace(chart, title="More"), errors]))
    assert [each["title"] for each in page.charts] == [chart.title, "More"]
    assert "3 ± 4" in page.text and page.body.count("<th>bias</th>") == 1
