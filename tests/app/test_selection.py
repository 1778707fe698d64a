"""From a file to the numbers that a lesson fits. In the tables, " / " ends a line."""

import numpy as np
import pytest

from linreg_app.datasets import cached
from linreg_app.datasets.headings import is_uncertainty
from linreg_app.datasets.problem import Holdout
from linreg_app.datasets.selection import select, suggest
from linreg_app.tables import TableError, read_table
from linreg_core import least_squares


def read(text):
    return read_table(text.replace(" / ", "\n").encode(), "mine.csv")


def suggested(text):
    table = read(text)
    return select(table, "mine.csv", *suggest(table))


@pytest.mark.parametrize(
    ("text", "bias", "weights"),
    [
        ("x,y / 10,25 / 20,45 / 30,65 / 40,85", 5, [2]),
        ("x;y / 1;0,125 / 2;0,25 / 3;0,375 / 4;0,5", 0, [0.125]),
        ("t,y / 4000000000,1 / 4000000100,2 / 4000000200,3 / 4000000300,4", -39999999, [0.01]),
        ("Sepal.Length,mass [kg] / 1,2 / 2,4 / 3,7", -2 / 3, [2.5]),
        ("x,y / 1,2 / 2, / 3,6 / ,7 / 5,10", 0, [2]),
        ("group,y / a,1 / a,3 / b,5 / b,7 / c,9 / c,11", 2, [4, 8]),
        ("x,y / 5,2 / 5,2 / 5,2", 2, [0]),
        ("x,y / 1,2", 2, [0]),
        ("day,y / 2024-02-28,1 / 2024-03-01,5 / 2024-03-02,7", 1, [2]),
    ],
)
def test_the_suggested_columns_give_the_line_worked_out_by_hand(text, bias, weights):
    split = cached.pose(suggested(text).dataset, Holdout()).split
    fit = least_squares(split.X_train, split.y_train)
    assert [fit.bias, *fit.weights] == pytest.approx([bias, *weights], abs=1e-9)


def test_rows_are_left_out_only_for_the_columns_in_use():
    table = read("x,z,y / 1,,2 / 2,1, / 3,,6 / ,1,7 / 5,,10 / ask,1,3 / 7,,14")
    selection = select(table, "mine", "y", ["x"])
    assert selection.dataset.target.values.tolist() == [2, 6, 10, 14]
    assert {reason: lines.tolist() for reason, lines in selection.left_out.items()} == {
        "no value in “y”": [3],
        "something other than a number in “x”": [7],
        "no value in “x”": [5],
    }


@pytest.mark.parametrize(
    ("labels", "levels"),
    [
        (["b", "C", "a"], ("a", "b", "C")),
        (["site 10", "site 2", "site 1"], ("site 1", "site 2", "site 10")),
        (["Jun", "May", "Jan"], ("Jan", "May", "Jun")),
        (["Sunday", "Monday", "Friday"], ("Monday", "Friday", "Sunday")),
    ],
)
def test_levels_stand_in_their_natural_order_with_the_reference_first(labels, levels):
    table = read(" / ".join(["g,y", *(f"{label},{n}" for n, label in enumerate(labels)), "gone,"]))
    (feature,) = select(table, "mine", "y", ["g"]).dataset.features
    assert feature.levels == levels
    assert [levels[int(code)] for code in feature.values] == labels


@pytest.mark.parametrize(
    ("moments", "unit", "values"),
    [
        (["2012-01-03", "2012-01-01"], "days since 2012-01-01", [2, 0]),
        (["2012-01-01 06:00", "2012-01-01 12:30"], "hours since 2012-01-01 06:00:00", [0, 6.5]),
        (["2012-01-01 06:00", "2012-01-01 06:01"], "seconds since 2012-01-01 06:00:00", [0, 60]),
    ],
)
def test_dates_enter_the_fit_in_a_stated_unit(moments, unit, values):
    (feature,) = suggested(f"at,y / {moments[0]},1 / {moments[1]},2").dataset.features
    assert (feature.unit, feature.values.tolist()) == (unit, values)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("year,y / 2003,1 / 2002,5 / 2001,2", [2003, 2002, 2001]),
        ("on,y / 2024-01-01,1 / 2024-01-02,5 / 2024-01-04,2", [0, 1, 3]),
        ("born,y / 1990-01-01,1 / 1980-01-02,5 / 2000-01-04,2", None),
        ("x,y / 1,1 / 2,5 / 3,2", None),
    ],
)
def test_only_rows_in_order_of_time_are_a_time_series(text, time):
    found = suggested(text).dataset.time
    assert (found if found is None else found.tolist()) == time


def test_identifiers_and_names_are_not_suggested():
    text = ",student_id,name,hours,mark / 0,71,Al,1,52 / 1,34,Bo,4,70 / 2,58,Cy,2,61 / 3,9,Di,7,88"
    assert suggest(read(text)) == ("mark", ["hours"])


@pytest.mark.parametrize(
    ("path", "target", "features", "n_rows"),
    [
        ("co2/monthly_in_situ_co2_mlo.csv", "CO2", ["Date"], 802),
        ("textbook/Advertising.csv", "Sales", ["TV", "Radio", "Newspaper"], 200),
    ],
)
def test_the_first_choice_for_real_files(shared_data, path, target, features, n_rows):
    table = read_table((shared_data / path).read_bytes(), path)
    assert suggest(table) == (target, features)
    assert select(table, path, target, features).dataset.n_rows == n_rows


def test_the_parts_of_a_total_are_not_suggested_for_predicting_it(shared_data):
    target, features = suggest(read_table((shared_data / "bikeshare/day.csv").read_bytes(), "a"))
    assert target == "cnt" and "temp" in features
    assert not {"instant", "casual", "registered"} & set(features)


@pytest.mark.parametrize(
    ("n_rows", "n_levels", "message"),
    [(1_002, 1_002, "1,001 columns"), (50_000, 500, "24,950,000")],
)
def test_too_many_levels_are_refused_by_name(n_rows, n_levels, message):
    table = read(" / ".join(["name,y", *(f"n{n % n_levels},{n}" for n in range(n_rows))]))
    with pytest.raises(TableError, match=f"{message}.*Leave out “name”"):
        select(table, "mine", "y", ["name"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y / 1 / 2", "one column"),
        ("x,y / 1, / ,2", "No row is complete"),
        ("x,y / 1e200,1 / 2e200,2", "“x” holds numbers of about 2e"),
    ],
)
def test_a_table_that_cannot_be_fitted_says_why(text, message):
    with pytest.raises(TableError, match=message):
        suggested(text)


def test_a_unit_reaches_the_label():
    dataset = suggested("x,y / s, / 1,$5 / 2,$7").dataset
    assert [dataset.features[0].label, dataset.target.label] == ["x (s)", "y ($)"]
    assert np.array_equal(dataset.target.values, [5, 7])


def test_the_rounded_parts_of_the_target_are_not_suggested():
    a, b, c = np.random.default_rng(0).normal(size=(3, 40))
    rows = [",".join(f"{value:.2f}" for value in row) for row in zip(a, b, c, a + b, strict=True)]
    assert suggest(read(" / ".join(["a,b,c,y", *rows]))) == ("y", ["c"])


def test_the_target_may_have_a_gap_and_is_no_coordinate():
    assert suggest(read("height,weight,lat / 170,65,51.2 / 180,,48.1 / 165,58,40.5"))[0] == "weight"


def test_a_short_experiments_trial_number_is_no_feature():
    table = read_table(b"Trial,mass,length\n1,10,5.2\n2,25,6.1\n3,30,6.3\n4,50,7.9\n", "s.csv")
    target, features = suggest(table)
    assert (target, list(features)) == ("length", ["mass"])


def test_rows_used_and_rows_left_out_add_up_to_the_files():
    table = read("name,x,y / Al,1,2 / Bo,,3 / name,x,y / Cy,3,7 / Di,4,8 / Total,8,20")
    selection = select(table, "mine", "y", ["x"])
    assert table.frame["name"][selection.rows].tolist() == ["Al", "Cy", "Di"]
    assert (selection.dataset.n_rows, selection.n_left_out, table.n_data_rows) == (3, 3, 6)


@pytest.mark.parametrize(
    ("last", "n_values", "target"),
    [("quality", 6, "quality"), ("smoker", 2, "alcohol"), ("batch", 6, "alcohol")],
)
def test_a_last_column_with_few_values_is_the_target_unless_it_is_a_group(last, n_values, target):
    rows = [f"{n * 7 % 50 / 9:.2f},{n * 11 % 61 / 7:.2f},{n % n_values}" for n in range(60)]
    assert suggest(read(" / ".join([f"acid,alcohol,{last}", *rows])))[0] == target


@pytest.mark.parametrize(
    "name",
    [
        "sigma_y",
        "y_err",
        "yerr",
        "yErr",
        "± ",
        "+/- (s)",
        "std error",
        "Std. Dev.",
        "SE",
        "σT",
        "T uncertainty (s)",
        "price_sd",
        "error",
    ],
)
def test_an_uncertainty_is_neither_feature_nor_target(name):
    assert suggest(read(f"L,T,{name} / 2,3,0.1 / 5,4,0.3 / 7,9,0.2")) == ("T", ["L"])


@pytest.mark.parametrize(
    "name", ["Length ± 0.1 cm", "Se", "errors", "error rate", "terrain", "semester", "PULSE", "Δx"]
)
def test_a_measurement_is_not_taken_for_an_uncertainty(name):
    assert not is_uncertainty(name)


def test_an_error_with_nothing_to_belong_to_is_the_target():
    assert suggest(read("epoch,error / 1,9 / 2,5 / 3,4")) == ("error", ["epoch"])


@pytest.mark.parametrize(
    ("labels", "features"),
    [
        (["Train", "val", "test"], ["x"]),
        (["train", "bus"], ["x", "s"]),
        (["test", "dev"], ["x", "s"]),
    ],
)
def test_labels_of_a_split_are_no_feature(labels, features):
    rows = [f"{n * n},{labels[n % len(labels)]},{n % 5}" for n in range(12)]
    assert suggest(read(" / ".join(["x,s,y", *rows]))) == ("y", features)


@pytest.mark.parametrize(
    ("header", "cells", "names"),
    [
        ("who", ["Al", "Bo", "Cy"], ["Al", "Cy"]),
        ("on", ["2024-01-01", "2024-01-02", "2024-01-04"], ["2024-01-01", "2024-01-04"]),
        ("group", ["a", "b", "a"], ["line 2", "line 4"]),
    ],
)
def test_rows_go_by_their_names_or_dates_or_lines(header, cells, names):
    table = read(f"{header},x,y / {cells[0]},1,2 / {cells[1]},2, / {cells[2]},4,7")
    assert select(table, "a", "y", ["x"]).dataset.row_labels.names(np.arange(2)) == names


def test_the_other_columns_come_along_with_their_gaps():
    text = "g,on,huge,x,y / b,2024-01-03,1e99,1,2 / c,,1,2, / ,,1,3,5 / a,2024-01-01,1,4,7"
    group, day = select(read(text), "a", "y", ["x"]).dataset.spare
    assert group.levels == ("a", "b")
    assert np.array_equal([group.values, day.values], [[1, np.nan, 0], [2, np.nan, 0]], True)
    assert str(day.clock.start + 2 * day.clock.step) == "2024-01-03 00:00:00"


def test_a_blanked_code_is_not_called_an_empty_cell():
    left_out = suggested("x,y / 1,31 / 2, / 3,-999 / 4,35").left_out
    assert {reason: lines.tolist() for reason, lines in left_out.items()} == {
        "a number that was read as missing in “y”": [4],
        "no value in “y”": [3],
    }


@pytest.mark.parametrize(("name", "answers"), [("train", "TF"), ("is_test", "01")])
def test_a_column_that_answers_whether_a_row_trains_is_no_feature(name, answers):
    rows = [f"{n * n},{n % 5},{answers[n % 2]}" for n in range(12)]
    assert suggest(read(" / ".join([f"x,score,{name}", *rows]))) == ("score", ["x"])


def test_a_time_in_no_order_is_a_result():
    assert suggest(read("age,time / 20,1185 / 31,1270 / 45,1110 / 52,1335"))[0] == "time"


def test_years_with_a_zero_for_unknown_are_no_rating():
    rows = [f"{n * 37 % 101},{2010 + n % 5 if n else 0}" for n in range(60)]
    assert suggest(read(" / ".join(["income,surveyed", *rows])))[0] == "income"
