import numpy as np

from linreg_app.datasets.advice import advise
from linreg_app.datasets.selection import select
from linreg_app.tables import read_table
from tests.app.harness import table

A, B, NOISE = np.random.default_rng(0).normal(size=(3, 30))


def test_ordinary_data_needs_no_advice():
    assert advise(table(A + B + NOISE, a=A, b=B, g=["p", "q", "r"] * 10)) == []


def test_kelvin_repeats_celsius():
    celsius, kelvin = [0.1, 0.2, 0.3, 0.4, 0.5], [273.25, 273.35, 273.45, 273.55, 273.65]
    (advice,) = advise(table([1, 3, 2, 5, 4], celsius=celsius, kelvin=kelvin))
    assert advice.startswith("“kelvin” repeats “celsius”.")


def test_a_combination_and_a_recoded_category_are_named():
    first, second = advise(table(NOISE, a=A, b=B, c=A - 2 * B, g=["p", "q"] * 15, h=[0, 1] * 15))
    assert first.startswith("“c” is a combination of “a” and “b”.")
    assert second.startswith("“h” repeats “g”.")


def test_constant_columns_are_named():
    of_target, of_feature = advise(table([2, 2, 2], x=[5, 5, 5]))
    assert "“y” does not vary" in of_target and "“x” does not vary" in of_feature


def test_a_fit_with_as_many_weights_as_rows_is_not_taken_for_a_giveaway():
    (advice,) = advise(table([1, 5, 2], a=[1, 2, 4], b=[3, 1, 9]))
    assert "3 rows and 3 weights" in advice


def test_the_total_of_riders_gives_away_the_casual_ones(shared_data):
    days = read_table((shared_data / "bikeshare/day.csv").read_bytes(), "day.csv")
    (advice,) = advise(select(days, "day", "casual", ["temp", "registered", "hum", "cnt"]).dataset)
    assert "“casual” follows exactly from “registered” and “cnt”" in advice


def test_a_sum_that_holds_only_up_to_rounding_is_a_giveaway():
    parts = {"a": A.round(2), "b": B.round(2), "c": NOISE.round(2)}
    (advice,) = advise(table((A + B).round(2), **parts))
    assert "follows to within its rounding from “a” and “b”," in advice
    assert advise(table((A + B + 0.03 * NOISE[::-1]).round(2), **parts)) == []


def test_levels_spelt_nearly_alike_are_named():
    (advice,) = advise(table(NOISE, sex=["Male", "male", "Female"] * 10))
    assert "“Male” and “male” count as different levels" in advice


def test_categories_that_share_one_rare_row_are_told_by_those_levels():
    wiring = ["old", "new"] * 14 + ["new", "bare"]
    for cellar in ["dry"] * 29 + ["wet"], ["dry"] * 15 + ["damp"] * 14 + ["wet"]:
        (advice,) = advise(table(NOISE, wiring=wiring, cellar=cellar))
        assert advice.startswith("“wet” in “cellar” and “bare” in “wiring” mark the same row.")


def test_a_category_that_groups_another_follows_from_it():
    town, land = [*"abcdef"] * 5, [*"pppqqq"] * 5
    assert advise(table(NOISE, town=town, land=land))[0].startswith("“land” follows from “town”.")
    assert advise(table(NOISE, land=land, town=town))[0].startswith("Some levels of “town” follow")
