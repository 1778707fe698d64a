"""The pages show the lessons' known answers."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso

from linreg_app.datasets import builtin
from linreg_app.datasets.problem import Holdout, pose
from tests.app.harness import charts, open_link, table, trace


def test_lesson_1_on_the_built_in_table():
    stage = open_link("descent")
    assert stage.model.method.start == (0.01624345363663242, -0.006117564136500754)
    assert stage.model.weights == pytest.approx([0.2357, 2.3153], abs=5e-5)
    assert stage.verdict.text.startswith("Crawling") and "0.02935" in stage.verdict.text
    assert "bias is 0.2357 and should be −0.2268" in stage.verdict.text
    assert open_link("fit?exact=1").model.weights == pytest.approx([-0.2268, 2.3852], abs=5e-5)


def test_lesson_3_on_the_built_in_table():
    stage = open_link("bikeshare")
    problem, model = stage.model.problem, stage.model
    weights = dict(zip((c.name for c in problem.columns), model.weights[1:], strict=True))
    assert problem.split.X_train.shape == (584, 18) and len(problem.split.y_val) == 147
    assert weights["working day"] == pytest.approx(-792.12, abs=0.005)
    assert weights["temperature"] == pytest.approx(32.26, abs=0.005)
    for X, y, r2 in (
        (problem.split.X_train, problem.split.y_train, 0.73175),
        (problem.split.X_val, problem.split.y_val, 0.69745),
    ):
        assert 1 - np.mean((y - model.predict(X)) ** 2) / y.var() == pytest.approx(r2, abs=5e-6)
    assert "53 days" in stage.verdict.text


def test_the_built_in_bikeshare_table_agrees_with_its_publishers(shared_data):
    days = np.genfromtxt(shared_data / "bikeshare" / "day.csv", delimiter=",", names=True)
    ours = {feature.name: feature.values for feature in builtin.bikeshare().features}
    assert np.array_equal(builtin.bikeshare().target.values, days["casual"])
    assert np.array_equal(ours["working day"], days["workingday"])
    assert np.array_equal(ours["month"] + 1, days["mnth"])
    assert (ours["temperature"] + 8) / 47 == pytest.approx(days["temp"], abs=1e-6)
    assert np.count_nonzero(ours["weather"] == days["weathersit"]) == 719


def test_the_sum_form_at_rate_001_takes_the_mean_forms_steps_at_05():
    mean = open_link("descent?data=synthetic&epochs=7").model
    summed = open_link("descent?data=synthetic&epochs=7&gradient=sum&rate=0.01").model
    assert mean.method.learning_rate == 0.5 and summed.weights == pytest.approx(mean.weights)


def test_other_data_opens_standardised_at_half_the_largest_stable_rate():
    model = open_link("descent?data=bikeshare").model
    X = model.problem.split.X_train
    limit = 1 / np.linalg.eigvalsh(np.corrcoef(X.T))[-1]
    assert model.scaling == "standardised"
    assert model.method.learning_rate == pytest.approx(limit / 2, rel=5e-3)


@pytest.mark.parametrize("mode", ["fresh", "added"])
def test_the_fit_that_is_drawn_has_the_score_that_is_plotted(mode):
    stage = open_link(f"overfitting?mode={mode}&count=40")
    split = stage.model.problem.split
    r2 = 1 - np.mean((split.y_val - stage.model.predict(split.X_val)) ** 2) / split.y_val.var()
    assert trace(charts(stage)[0], "Validation")[1][39] == pytest.approx(r2, rel=1e-5)


def test_a_score_below_the_axis_is_marked():
    counts, _ = trace(charts(open_link("overfitting"))[0], "Off the chart")
    assert 99 in counts


def test_the_lasso_page_standardises_real_features_on_the_training_rows():
    model = open_link("lasso?data=bikeshare&alpha=20").model
    X, y = model.problem.split.X_train, model.problem.split.y_train
    peer = Lasso(alpha=20, tol=1e-12).fit((X - X.mean(0)) / X.std(0), y)
    assert model.weights[1:] == pytest.approx(peer.coef_ / X.std(0), abs=1e-6)


@pytest.mark.parametrize("data", ["synthetic", "co2", "bikeshare"])
def test_the_alpha_slider_ends_where_every_weight_is_zero(data):
    *_, before, last = open_link(f"lasso?data={data}").sliders[0].stops
    assert open_link(f"lasso?data={data}&alpha={before}").model.weights[1:].any()
    assert not open_link(f"lasso?data={data}&alpha={last}").model.weights[1:].any()


def test_validation_rows_do_not_shape_the_encoding():
    problem = pose(table(range(10), group=[*"bcbcbcbc", "a", "d"]), Holdout("time"))
    assert [column.label for column in problem.columns] == ["group: c (against b)"]
    assert not problem.split.X_val.any()


@pytest.mark.parametrize("scaling", ["raw", "centred", "standardised"])
def test_descents_weights_are_in_original_units_under_every_scaling(scaling):
    upload = table([25, 45, 65, 85], x=[10, 20, 30, 40])
    stage = open_link(f"descent?scaling={scaling}&rate=0.001&epochs=100000&view=weights", upload)
    assert stage.model.weights == pytest.approx([5, 2])
    assert [row[2:4] for row in stage.panels[0].rows] == [["5", "5"], ["2", "2"]]


def test_the_equation_of_timestamps_keeps_the_digits_that_it_needs():
    upload = table([1, 2, 3, 4], t=4e9 + np.arange(0, 400, 100))
    stage = open_link("fit?exact=1", upload)
    assert "y = −39,999,999 + 0.01 × t" in stage.verdict.text
    assert np.array_equal(trace(charts(stage)[0], "Exact")[0].round(), [4e9 - 15, 4e9 + 315])


def test_the_page_names_a_redundant_and_a_constant_column():
    celsius = [0.1, 0.2, 0.3, 0.4, 0.5]
    upload = table(
        [1, 3, 2, 5, 4], celsius=celsius, kelvin=[273.25, 273.35, 273.45, 273.55, 273.65]
    )
    stage = open_link("fit?exact=1", upload)
    assert "kelvin repeats celsius" in stage.caption
    assert stage.model.weights[1:] == pytest.approx([4, 4])
    assert "x does not vary" in open_link("fit", table([2, 2, 2], x=[5, 5, 5])).caption


def test_the_bias_is_the_reference_level_which_is_named():
    stage = open_link("fit?view=weights", table([1, 3, 5, 7, 9, 11], group=list("aabbcc")))
    assert [list(row) for row in stage.panels[1].rows] == [
        ["bias", "2"],
        ["group: b (against a)", "4"],
        ["group: c (against a)", "8"],
    ]


def test_a_columns_name_is_only_text_to_plotly():
    name = "<a href='x'>%{y} $x$</a>"
    chart = charts(open_link("fit", table([2, 4, 7], **{name: [1, 2, 3]})))[0]
    title = chart.figure()["layout"]["xaxis"]["title"]["text"]
    assert not set("<$") & set(title) and "%{" not in title


def test_large_data_is_fitted_whole_and_drawn_as_a_sample():
    x = np.random.default_rng(0).normal(size=20_000)
    y = 3 * x + np.sin(1000 * x)
    stage = open_link("fit?exact=1", table(y, x=x))
    assert stage.model.weights[::-1] == pytest.approx(np.polyfit(x, y, 1))
    assert "sample of 800" in stage.caption


@pytest.mark.parametrize("settings", ["", "calendar=1", "data=bikeshare", "gradient=sum"])
def test_the_largest_stable_rate_as_shown_is_stable(settings):
    shown = open_link(f"descent?{settings}").verdict.text.rsplit(" ", 1)[1].rstrip(".")
    rate = float(shown.replace("×10", "e").translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")))
    assert "Diverged" not in open_link(f"descent?{settings}&rate={rate}").verdict.text
    assert "Diverged" in open_link(f"descent?{settings}&rate={1.002 * rate}").verdict.text


def test_predictions_beyond_the_axis_are_marked_at_its_edge():
    stage = open_link("overfitting")
    chart, split = charts(stage)[1], stage.model.problem.split
    y_hat = stage.model.predict(split.X_val)
    n_off = np.count_nonzero((y_hat < chart.x.low) | (y_hat > chart.x.high))
    assert n_off and len(trace(chart, f"{n_off} off the chart")[0]) == n_off


def test_typed_values_may_have_a_comma_unless_it_is_ambiguous():
    rate, epochs = open_link("descent").sliders
    assert rate.type("0,025")[rate.setting] == 0.025
    assert rate.type("2.462×10⁻⁷")[rate.setting] == 2.462e-7
    assert epochs.type("10,000")[epochs.setting] == 10_000
    with pytest.raises(ValueError, match=r"written as 1250 or 1\.250"):
        rate.type("1,250")
