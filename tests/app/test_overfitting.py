"""The overfitting page shows its known answers."""

import random
from urllib.parse import urlencode

import numpy as np
import pytest

from linreg_app.paths import ROOT
from linreg_core import make_linear_data
from tests.app.claims import beats, fit_scores, in_slices, numbers_in, r2, random_case
from tests.app.harness import charts, open_link, table, trace, unpacked
from tests.homework.test_script import assert_reproduces


@pytest.mark.parametrize("mode", ["fresh", "added"])
def test_the_fit_that_is_drawn_has_the_score_that_is_plotted(mode):
    stage = open_link(f"overfitting?mode={mode}&count=40")
    split = stage.model.problem.split
    r2 = 1 - np.mean((split.y_val - stage.model.predict(split.X_val)) ** 2) / split.y_val.var()
    assert trace(charts(stage)[0], "Validation")[1][39] == pytest.approx(r2, rel=1e-5)


def test_a_score_below_the_axis_is_marked():
    counts, _ = trace(charts(open_link("overfitting"))[0], "Off the chart")
    assert 99 in counts


def test_predictions_beyond_the_axis_are_marked_at_its_edge():
    stage = open_link("overfitting?mode=added")
    chart, split = charts(stage)[1], stage.model.problem.split
    y_hat = stage.model.predict(split.X_val)
    n_off = np.count_nonzero((y_hat < chart.x.low) | (y_hat > chart.x.high))
    assert n_off and chart.traces[-1]["name"] == f"{n_off} off the chart"
    assert len(chart.marks[2].x) == n_off and chart.x.low < min(chart.marks[2].x)
    assert chart.marks[1].x == pytest.approx(chart.x.near(y_hat))
    assert chart.marks[1].y == pytest.approx(split.y_val)


@pytest.mark.parametrize(("query", "most"), [("", 33), ("mode=added", 1), ("data=bikeshare", 1)])
def test_the_figure_of_the_fit_stays_still_while_the_count_is_dragged(query, most):
    def drawn(count):
        figure = charts(open_link(f"overfitting?{query}&count={count}"))[1].figure()
        return str([figure["layout"], [t for t in figure["data"] if t.get("meta") != "legend"]])

    assert len(set(map(drawn, range(1, 100)))) <= most


@pytest.mark.parametrize(
    ("query", "claim", "tone"),
    [
        ("features=200&mode=added&truth=dense&count=99", "Overfitting", "bad"),
        ("count=22", "A good fit", "good"),
        ("data=co2&years=2015_2019&seasons=0&degree=1", "Worse than the mean", "bad"),
        ("mode=added&count=4", "Underfitting", "warning"),
        ("data=bikeshare", "No overfitting yet", "plain"),
        ("data=bikeshare&pairs=1", "Overfitting", "bad"),
        ("data=bikeshare&trainrows=24", "Overfitting", "bad"),
    ],
)
def test_a_fit_is_judged_by_both_scores_and_their_gap(query, claim, tone):
    verdict = open_link(f"overfitting?{query}").verdict
    assert (verdict.text.partition(":")[0], verdict.tone) == (claim, tone)


def test_on_auto_degree_15_is_told_of_degree_2():
    path = ROOT.parent / "shared/data/textbook/Auto.csv"
    if not path.exists():
        pytest.skip("the textbook's data is absent")
    cars = np.genfromtxt(path, delimiter=",", names=True, usecols=("mpg", "horsepower"))
    cars = cars[np.isfinite(cars["horsepower"])]
    verdict = open_link("overfitting", table(cars["mpg"], horsepower=cars["horsepower"])).verdict
    assert verdict.tone != "good" and "degree 2" in verdict.text


@pytest.mark.parametrize("seed", range(150))
def test_every_verdict_means_what_is_written(seed):
    draw = random.Random(seed)
    parameters, upload = random_case(draw)
    parameters |= dict.fromkeys(["count", "degree"], draw.choice([1, 2, 3, 6, 11, 15]))
    stage = open_link(f"overfitting?{urlencode(parameters)}", upload)
    verdict, model, count = stage.verdict, stage.model, len(stage.model.problem.columns)
    train, validation = stage.facts["training_r2"], stage.facts["validation_r2"]
    split, is_median = model.problem.split, "Median" in charts(stage)[0].title
    assert len(numbers_in(verdict.text)) <= 2
    assert ("median" in verdict.text) == is_median == ("one draw" in charts(stage)[1].title)
    if not is_median:
        assert train == pytest.approx(r2(split.y_train, model.predict(split.X_train)), abs=1e-5)
        assert validation == pytest.approx(r2(split.y_val, model.predict(split.X_val)), 1e-3, 1e-5)

    curve = trace(charts(stage)[0], "Validation")[1]
    first = 4 * ("seasonal" in stage.caption)
    smaller, larger = ([], []) if stage.swept.fresh else (curve[first : count - 1], curve[count:])
    beaten_by_smaller = any(beats(other, validation) for other in smaller)
    beaten_by_larger = any(beats(other, validation) for other in larger)
    gap, rows_each = train - validation, len(split.y_train) / count
    # The chart cuts off scores that are far below its axis.
    may_be_beaten = beaten_by_smaller or (len(smaller) and validation < curve[count - 1] - 1e-3)
    sound = validation >= 0 and gap <= 0.1 and not beaten_by_larger
    meanings = {
        "Overfitting": ("bad", gap > 0 and (may_be_beaten or (gap > 0.1 and rows_each < 5))),
        "Worse than the mean": ("bad", validation < 0),
        "Underfitting": ("warning", beaten_by_larger and validation >= 0),
        "A wide gap": ("warning", gap > 0.1 and validation >= 0),
        "No overfitting yet": ("plain", sound and rows_each >= 10 and not beaten_by_smaller),
        "More than it needs": ("warning", sound and any(not beats(validation, s) for s in smaller)),
        "A weak fit": ("plain", sound and min(train, validation) < 0.5),
        "A good fit": ("good", sound and min(train, validation) >= 0.5 and not beaten_by_smaller),
    }
    assert meanings[verdict.text.partition(":")[0]] == (verdict.tone, True)


def test_the_band_holds_the_middle_80_percent_of_30_draws():
    chart = charts(open_link("overfitting?rows=30&features=6&mode=added&truth=dense&draws=1"))[0]
    draws = [make_linear_data(30, 30, 6, 0.2, seed) for seed in range(7, 37)]
    scores = np.array(
        [
            [fit_scores(d.X_train[:, :k], d.y_train, d.X_val[:, :k], d.y_val) for k in range(1, 7)]
            for d in draws
        ]
    )
    (band,) = (unpacked(each["y"]) for each in chart.traces if each.get("fill"))
    low, middle, high = np.quantile(scores, [0.1, 0.5, 0.9], axis=0)
    assert band == pytest.approx([*low[:, 1], *high[::-1, 1]], abs=1e-6)
    assert trace(chart, "Training")[1] == pytest.approx(middle[:, 0], abs=1e-6)
    assert trace(chart, "Validation")[1] == pytest.approx(middle[:, 1], abs=1e-6)


def test_draws_that_are_stopped_show_their_median_so_far_and_go_on_from_there(monkeypatch):
    stage, stops = in_slices("overfitting?rows=20&features=4&seed=4321&draws=1", monkeypatch)
    titles = [charts(stop.so_far())[0].title for stop in stops if stop.so_far]
    n_draws = [int(title.split()[2]) for title in titles]
    assert n_draws == sorted(n_draws) and len(set(n_draws)) > 3 and n_draws[-1] < 30
    assert charts(stage)[0].title.startswith("Median of 30 draws")


def test_products_follow_the_features_and_the_one_just_added_is_named():
    a, b, c, y = np.random.default_rng(0).normal(size=(4, 50))
    stage = open_link("overfitting?pairs=1&split=time&count=5", table(y, a=a, b=b, c=c))
    X = np.column_stack([a, b, c, a * b, a * c, b * c])
    expected = [fit_scores(X[:40, :k], y[:40], X[40:, :k], y[40:])[1] for k in range(1, 7)]
    assert trace(charts(stage)[0], "Validation")[1] == pytest.approx(expected, abs=1e-5)
    assert stage.asks.endswith("Just added: a × c.")


def test_fewer_training_rows_are_part_of_more_and_validation_is_unchanged():
    few, more, whole = (
        open_link(f"overfitting?data=bikeshare&trainrows={rows}").model.problem
        for rows in (30, 100, 9999)
    )
    assert [len(each.train_rows) for each in (few, more, whole)] == [30, 100, 584]
    assert set(few.train_rows) < set(more.train_rows) < set(whole.train_rows)
    assert np.array_equal(few.val_rows, whole.val_rows)


def test_too_few_rows_for_the_target_to_vary_become_enough():
    upload = table(np.arange(100) % 40 == 7, x=np.arange(100))
    stage = open_link("overfitting?trainrows=5&split=time", upload)
    assert stage.sliders[1].value > 5 and np.ptp(stage.model.problem.split.y_train)


@pytest.mark.parametrize("query", ["data=bikeshare&pairs=1&count=40", "data=co2&trainrows=30"])
def test_the_script_reproduces_products_and_fewer_rows(query, tmp_path):
    assert_reproduces(open_link(f"overfitting?{query}"), tmp_path)


@pytest.mark.parametrize("degree", [1, 3])
def test_the_first_screen_says_what_u_is(degree):
    told = "u is years since 2010, rescaled"
    assert told in open_link(f"overfitting?data=co2&degree={degree}").asks
    assert charts(open_link("lasso?data=co2"))[1].traces[-1]["name"] == told
