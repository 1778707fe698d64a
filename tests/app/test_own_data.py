"""The Your data page and its uploads, with no browser. In the tables, " / " ends a line."""

import gc
import weakref

import numpy as np
import pandas as pd
import pytest

from linreg_app.datasets.dataset import Variable
from linreg_app.datasets.first_look import first_look
from linreg_app.datasets.samples import SAMPLES
from linreg_app.paths import DATA_FOLDER
from linreg_app.ui.upload_plot import chart
from tests.app.harness import run_link, table, trace

FLATS = "площадь,этаж,дом,цена / 50,1,3,200 / 62,4,1,230 / 71,2,3,290 / 85,9,2,310 / 90,3,1,380"


def upload(text, encoding="utf-8", app=None):
    app = app or run_link("data")
    content = text.replace(" / ", "\n").encode(encoding)
    return run(app.file_uploader[0].set_value(("mine.csv", content, "text/csv")))


def run(changed):
    app = changed.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def control(app, label):
    widgets = [*app.selectbox, *app.multiselect, *app.button]
    return next(widget for widget in widgets if widget.label.startswith(label))


def change(app, label, value):
    return run(control(app, label).set_value(value))


def choice(app):
    return control(app, "Target").value, control(app, "Features").value


def kept(app):
    return app.session_state["browser tab"].kept


def test_a_link_to_someone_elses_upload_says_so():
    app = run_link("descent?data=upload&rate=5")
    assert app.error and app.session_state["desk"].stage is None


def test_an_upload_is_offered_under_its_own_name():
    app = run_link("fit", table([1, 2, 4], x=[1, 2, 3]))
    assert app.selectbox[0].options[-1] == "mine.csv"


def test_the_headline_accounts_for_every_row_and_each_one_left_out_is_listed():
    app = upload("name,x,y / a,1,2 / b,2, / c,3,7 / d,4,8 / e,5,12 / Total,15,29")
    assert "4 rows used, 2 of 6 left out" in app.success[0].value
    listing = next(text.value for text in app.text if "line 3" in text.value)
    assert "line 7" in listing


def test_a_doubt_withholds_the_green_headline_until_it_is_settled_either_way():
    for label, largest in ("Decimal comma", 3.375), ("It is right", 3375):
        app = upload("x\ty / 1\t1,125 / 2\t2,250 / 3\t3,375")
        assert not app.success and "1 doubt" in app.warning[0].value
        assert run(control(app, label).click()).success
        assert kept(app)["upload"].target.values.max() == largest


def test_another_encoding_keeps_the_chosen_columns_under_their_new_names():
    app = upload(FLATS, "cp1251")
    area, floor, _, _ = control(app, "Target").options
    change(change(app, "Target", area), "Features", [floor])
    assert choice(change(app, "Encoding", "cp1251")) == ("площадь", ["этаж"])


def test_another_type_or_target_keeps_the_chosen_features():
    app = change(upload(FLATS), "Features", ["дом"])
    change(change(app, "Change the type", "дом"), "Type", "text")
    assert choice(app) == ("цена", ["дом"]) and kept(app)["upload"].features[0].levels
    assert choice(change(app, "Target", "этаж")) == ("этаж", ["дом"])
    change(change(app, "Change the type", "этаж"), "Type", "text")
    assert choice(app)[1] == ["дом"]


def test_the_only_feature_changes_places_with_the_target():
    app = change(upload(FLATS), "Features", ["этаж"])
    assert choice(change(app, "Target", "этаж")) == ("этаж", ["цена"])


def test_a_replaced_upload_is_freed_although_old_buttons_named_it():
    app = upload("x\ty / 1\t1,125 / 2\t2,250 / 3\t3,375")
    first = weakref.ref(kept(app)["upload table"].table)
    for last in 7, 8:
        upload(f"x,y / 1,3 / 2,5 / 3,{last}", app=app)
    gc.collect()
    assert first() is None


@pytest.mark.parametrize(
    ("name", "headline"),
    [
        ("Penguins", "342 rows used, 2 of 344"),
        ("Cars", "392 rows used, 14 of 406"),
        ("Anscombe", "11 rows used, none"),
    ],
)
def test_a_sample_is_one_click_away_and_credited(name, headline):
    app = run(control(run_link("data"), name).click())
    assert headline in app.success[0].value
    assert SAMPLES[name].credit in app.caption[-1].value


def test_the_anscombe_sample_is_the_published_table(shared_data):
    ours = pd.read_csv(DATA_FOLDER / "anscombe.csv")
    published = pd.read_csv(shared_data / "textbook" / "anscombe.csv")
    assert pd.concat([ours.x, ours.x, ours.x, ours.x4]).tolist() == published.x.tolist()
    assert pd.concat([ours.y1, ours.y2, ours.y3, ours.y4]).tolist() == published.y.tolist()


def test_the_plot_opens_on_the_feature_with_a_far_out_value_and_names_its_line():
    rows = (f"{n},{47 if n == 5 else 1 + n % 7},{2 * n + n % 3}" for n in range(20))
    app = upload(" / ".join(["x,scale,y", "0,1,", *rows]))
    assert control(app, "Feature to plot").value == "scale"
    assert any("“scale”: 47 (line 8)" in text.value for text in app.text)


@pytest.mark.parametrize(
    ("values", "far_out"),
    [
        ([1, 2, 3, 4, 5, 6, 7, 8, 19], []),  # Quartiles 3 and 7, so the fence stands at 19.
        ([1, 2, 3, 4, 5, 6, 7, 8, 19.5], [8]),
        ([-50, 2, 3, 4, 5, 6, 7, 8, 900], [8, 0]),
        ([0, 0, 0, 0, 0, 0, 0, 0, 1], []),
        ([5, 5, 5, 5, 5, 5, 5, 5, 5], []),
    ],
)
def test_far_out_is_beyond_tukeys_outer_fences(values, far_out):
    assert first_look(table(range(9), x=values)).far_out["x"].tolist() == far_out


def test_a_far_out_value_is_drawn_however_long_the_table():
    x = np.arange(50_000.0)
    y = np.where(x == 31_337, -999, x % 10)
    far_out = first_look(table(y, x=x)).far_out.values()
    drawn = chart(Variable("x", x), Variable("y", y), np.arange(len(x)) + 2, *far_out)
    assert np.ravel(trace(drawn, "1 far-out row")).tolist() == [31_337, -999]
    assert drawn.y.low < -999 and "of 49,999 other rows" in drawn.traces[0]["name"]


def test_dropping_an_uploads_results_frees_what_its_open_lesson_held():
    app = upload(FLATS)
    lesson = run_link("fit?data=upload")
    kept(lesson).update({key: kept(app)[key] for key in ("upload", "upload table")})
    desk = run(lesson).session_state["desk"]
    caption, rows = desk.stage.caption, weakref.ref(desk.stage.model.problem)
    kept(app)["upload"].results.clear()
    gc.collect()
    assert rows() is None and desk.stage.caption == caption
