"""The terms that a student chooses: on the chips, in the link and in the other lessons."""

import random
from dataclasses import replace

import numpy as np
import pytest

from linreg_app.datasets.dataset import Variable
from linreg_app.lessons import all_settings
from tests.app.harness import LESSONS, open_link, table
from tests.app.modelling import Modeller, form, names
from tests.app.test_every_combination import AWKWARD, assert_drawable, views

x, z, noise = np.random.default_rng(0).uniform(1, 5, (3, 30))
GROUPS = list("abc") * 10
MINE = table(x * z + noise, x=x, z=z, group=GROUPS)


@pytest.mark.parametrize(
    ("transform", "function", "name"),
    [
        ("log", np.log, "ln x"),
        ("sqrt", np.sqrt, "√x"),
        ("square", np.square, "x²"),
        ("inverse", np.reciprocal, "1/x"),
    ],
)
def test_a_feature_and_the_target_take_each_transform(transform, function, name):
    student = Modeller(upload=MINE).chip("alone", 1).chip("transform", 1, transform)
    stage = student.chip("transform", 0, transform).stage
    assert names(stage) == [name]
    expected = np.polyfit(function(x), function(MINE.target.values), 1)[::-1]
    assert stage.model.weights == pytest.approx(expected)


def test_a_product_brings_its_parts_follows_their_form_and_leaves_with_them():
    student = Modeller(upload=MINE).chip("alone", 1).chip("times", 1, 3).chip("times", 1, 1)
    student.chip("transform", 1, "log")
    levels = ["group: b", "group: c"]
    assert names(student.stage) == ["ln x", *levels, "(ln x)²", *(f"ln x × {g}" for g in levels)]
    in_c = np.log(x) * (np.array(GROUPS) == "c")
    assert student.stage.model.problem.split.X_train[:, -1] == pytest.approx(in_c)
    assert names(student.chip("remove", 0, "log1xlog1").stage)[3] == "ln x × group: b"
    assert names(student.chip("switch", 1).stage) == levels
    with pytest.raises(ValueError, match="needs one feature"):
        student.chip("switch", 3)
    assert student.chip("reset").address == {"data": "upload"}


def test_a_row_that_a_transform_cannot_take_is_listed_on_every_page():
    upload = table([1, 2, 4, 3, 6, 5, 8], x=[0, 1, 2, -3, 4, 5, 6])
    for page in ("model", "fit", "descent"):
        stage = open_link(f"{page}?terms=log1", upload)
        assert stage.model.problem.split.y_train.tolist() == [2, 4, 6, 5, 8]
        why = "Left out where x is zero or less, which has no log: row 1 and row 4."
        assert why in stage.notes


def test_terms_that_cannot_be_fitted_are_refused_with_the_cause():
    negative = table(noise, x=-x)
    with pytest.raises(ValueError, match="x is zero or less"):
        Modeller(upload=negative).chip("transform", 1, "log")
    stage = open_link("model?terms=log1", negative)
    assert names(stage) == ["x"] and "terms are not used" in stage.notes[0]
    with pytest.raises(ValueError, match="beyond the lessons' arithmetic"):
        Modeller(upload=table(noise, x=1e40 * x)).chip("times", 1, 1)
    many = [f"n{row}" for row in range(60)]
    with pytest.raises(ValueError, match="3,599 columns"):
        Modeller(upload=table(range(60), a=many, b=many)).chip("times", 1, 2)


@pytest.mark.parametrize("text", ["np.log(x)", "1+2", "exp1", "1x2x3", "0", "log", "99", "log3"])
def test_a_term_that_is_not_on_the_list_leaves_the_usual_ones(text):
    assert names(open_link(f"model?terms={text}", MINE)) == ["x", "z", "group: b", "group: c"]


def test_the_address_of_an_upload_holds_no_name_value_or_row():
    student = Modeller(upload=MINE).chip("name", 1, "salary").chip("unit", 1, "€")
    student.chip("transform", 1, "log").view("predict").enter(0, "4.25").view("checks")
    student.click(form(student.stage).buttons[0].label)
    assert student.address == {"data": "upload", "terms": "log1_2_3", "view": "checks"}
    column = student.stage.model.problem.columns[0]
    assert (column.label, student.stage.facts["n_rows"]) == ("ln salary (salary in €)", 29)


def test_any_name_survives_the_link_of_built_in_data():
    name = "a:b~c%3A <i>"
    student = Modeller().chip("name", 0, name).chip("unit", 0, "")
    again = all_settings()["names"].parse(student.address["names"])
    assert again == ((0, name, ""),)
    assert "names" not in student.chip("name", 0, "").chip("unit", 0, "ppm").address


def test_terms_follow_the_dataset_and_a_line_is_kept_with_its_terms():
    student = Modeller("fit?weight=2").go_to("model").chip("transform", 1, "sqrt")
    assert names(student.go_to("descent").stage) == ["√(years since 2010)"]
    assert student.go_to("overfitting").address["data"] == "co2"
    assert "weight" not in student.go_to("fit").address
    assert student.go_to("model").chip("transform", 1, "").go_to("fit").address["weight"] == "2"


def test_a_row_left_out_stays_out_under_other_terms_and_moves_no_other_row():
    before = open_link("model?data=synthetic").model.problem.split
    student = Modeller("model?data=synthetic&omit=3")
    after = student.chip("times", 1, 1).stage.model.problem.split
    assert np.array_equal(after.y_train, np.delete(before.y_train, 2))
    assert np.array_equal(after.y_val, before.y_val)


def test_a_spare_column_can_join_and_its_gaps_are_left_out():
    upload = replace(table(noise, x=x), spare=(Variable("z", np.r_[np.nan, z[1:]]),))
    stage = Modeller(upload=upload).chip("switch", 2).stage
    assert names(stage) == ["x", "z"] and stage.notes == ["Left out where z has no value: row 1."]


def test_the_rows_of_one_level_can_be_fitted_alone():
    student = Modeller(upload=MINE).chip("rows", 3, 2)
    assert np.array_equal(student.stage.model.problem.split.X_train, np.c_[x, z][1::3])
    assert student.stage.notes == ["Only the rows where group is b."]
    assert student.chip("rows", 3, 2).stage.facts["n_rows"] == 30


def test_a_feature_in_two_forms_is_drawn_against_the_feature_itself():
    chart = open_link("model?terms=1xlog1", MINE).panels[0]
    assert chart.x.title == "x"


def any_formula(draw):
    def factor():
        return draw.choice(["", "", "log", "sqrt", "square", "inverse"]) + draw.choice("1123")

    terms = ["x".join(factor() for _ in range(draw.choice([1, 1, 2]))) for _ in range(3)]
    parts = [
        "terms=" + "_".join(terms[: draw.randint(1, 3)]),
        "transform=" + draw.choice(["log", "sqrt", "square", "inverse"]),
        "origin=1",
        f"sigma={draw.randint(1, 5)}",
        f"only={draw.randint(1, 3)}_{draw.randint(1, 3)}",
        "omit=1_2_9999",
        "at=1_" + draw.choice(["0", "-1e45", "1e-45", "1e100", "2.5"]),
        "holdout=1",
    ]
    return "&".join(part for part in parts if draw.random() < 0.4)


@pytest.mark.parametrize("seed", range(120))
def test_every_view_draws_under_any_formula(seed):
    draw = random.Random(seed)
    page = draw.choice(["model"] * 6 + [*LESSONS])
    upload = draw.choice([None] * 8 + [MINE] * 4 + [*AWKWARD.values()])
    source = draw.choice(["co2", "bikeshare", "synthetic&features=3", "curve"])
    address = f"{page}?{any_formula(draw)}&data={source}"
    upload = None if page == "bikeshare" else upload
    for view in views(address, upload) if page in ("model", "bikeshare") else [""]:
        stage = open_link(f"{address}&view={view}", upload)
        assert_drawable(stage, (address, view))
    if stage.report and page in ("model", "bikeshare"):
        assert stage.report()
