"""Your model says what statsmodels computes, and its verdicts are true."""

import re
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from linreg_app.datasets.dataset import Clock, Variable
from linreg_app.paths import DATA_FOLDER
from linreg_app.stage import Grid
from tests.app.harness import charts, open_link, table, trace, unpacked
from tests.app.modelling import Modeller, cells, form, read

x, z, noise = np.random.default_rng(1).normal(size=(3, 40))
y, sigma = 1 + 2 * x + 0.1 * z + noise, 1 + z**2 / 4
LINE, PLANE = table(y, x=x), table(y, x=x, z=z)
WITH_BARS = replace(LINE, spare=(Variable("sigma", sigma),))


def ols(*columns):
    return sm.OLS(y, sm.add_constant(np.column_stack(columns))).fit()


def xy(each):
    return unpacked(each["x"]), unpacked(each["y"])


def numbers_in(text):
    return [read(found) for found in re.findall(r"−?\d[\d,]*\.?\d*(?:×10[⁻⁰¹²³⁴-⁹]+)?", text)]


@pytest.mark.parametrize(
    ("link", "upload", "theirs"),
    [
        ("terms=1_2_1x2", PLANE, ols(x, z, x * z)),
        ("origin=1", PLANE, sm.OLS(y, np.c_[x, z]).fit()),
        (
            "sigma=2",
            WITH_BARS,
            sm.WLS(y, sm.add_constant(x), sigma**-2).fit(cov_type="fixed scale"),
        ),
    ],
)
def test_the_full_table_is_that_of_statsmodels(link, upload, theirs):
    stage = open_link(f"model?view=table&{link}", upload)
    rows = list(cells(stage).values())
    expected = np.c_[theirs.params, theirs.bse, theirs.conf_int(), theirs.tvalues]
    assert np.array([[*map(read, row[:5])] for row in rows]) == pytest.approx(expected, rel=6e-4)
    assert [row[5] for row in rows] == [
        "< 0.001" if p < 0.001 else f"{p:.3f}" for p in theirs.pvalues
    ]
    r2, adjusted, *_ = form(stage).readouts.values()
    assert [read(r2), read(adjusted)] == pytest.approx([theirs.rsquared, theirs.rsquared_adj], 1e-5)


def test_the_fit_as_a_whole():
    theirs, shown = ols(x), form(open_link("model?view=table", LINE)).readouts
    assert read(shown["residual spread"]) == pytest.approx(theirs.scale**0.5, 1e-5)
    assert numbers_in(shown["F(1, 38)"])[0] == pytest.approx(theirs.fvalue, 1e-5)
    assert read(shown["correlation"]) == pytest.approx(stats.pearsonr(x, y)[0], 1e-5)


def test_the_bands_and_the_prediction_are_those_of_statsmodels():
    chart = charts(open_link("model", LINE))[0]
    band, edges, _, fit = map(xy, chart.traces[:4])
    theirs = ols(x).get_prediction(sm.add_constant(fit[0]))
    low, high = theirs.conf_int().T
    assert band[1] == pytest.approx(np.r_[low, high[::-1]], abs=1e-4)
    assert fit[1] == pytest.approx(theirs.predicted_mean, abs=1e-4)
    of_new_row = theirs.conf_int(obs=True).T.ravel()
    assert edges[1][~np.isnan(edges[1])] == pytest.approx(of_new_row, abs=1e-4)

    stage = Modeller("model?view=predict", PLANE).enter(0, "1,5").enter(1, "−1").stage
    theirs = ols(x, z).get_prediction([[1, 1.5, -1]])
    expected = np.r_[theirs.predicted_mean, theirs.conf_int()[0], theirs.conf_int(obs=True)[0]]
    shown = [value for (cell,) in cells(stage).values() for value in numbers_in(cell)]
    assert shown == pytest.approx(expected, 1e-4)
    assert numbers_in(stage.verdict.text) == pytest.approx(expected[3:], 1e-2)
    dot, interval = charts(stage)[0].marks
    assert np.r_[dot.y, interval.y] == pytest.approx(expected[[0, 3, 4]])


def test_each_group_has_its_own_line_and_stated_errors_are_drawn():
    groups = np.where(z > 0, "up", "down")
    chart = charts(open_link("model?terms=1_2_1x2", table(y, x=x, group=groups.tolist())))[0]
    lines = [xy(each) for each in chart.traces if each.get("line", {}).get("width") == 3]
    for level, drawn in zip(["down", "up"], lines, strict=True):
        rows = groups == level
        assert trace(chart, level)[1] == pytest.approx(y[rows], abs=1e-5)
        assert np.polyfit(*drawn, 1) == pytest.approx(np.polyfit(x[rows], y[rows], 1), 1e-4)
    (bars,) = (t for t in charts(open_link("model?sigma=2", WITH_BARS))[0].traces if "error_y" in t)
    assert unpacked(bars["error_y"]["array"]) == pytest.approx(sigma, 1e-6)


def test_a_transform_of_the_target_stretches_its_uncertainties():
    upload = replace(WITH_BARS, target=Variable("y", y + 20))
    stage = open_link("model?sigma=2&transform=square", upload)
    expected = np.polyfit(x, (y + 20) ** 2, 1, w=1 / (2 * (y + 20) * sigma))
    assert stage.model.weights == pytest.approx(expected[::-1])


def test_the_charts_of_the_checks_and_of_the_intervals():
    theirs = ols(x, z)
    measures = theirs.get_influence()
    residuals, quantiles, influence = charts(open_link("model?view=checks", PLANE))
    near = {"rel": 1e-5, "abs": 1e-6}
    assert np.array(xy(residuals.traces[0])) == pytest.approx(
        np.array([theirs.fittedvalues, y - theirs.fittedvalues]), **near
    )
    normal = stats.norm.ppf((np.arange(40) + 0.5) / 40)
    assert np.array(xy(quantiles.traces[1])) == pytest.approx(
        np.array([normal, np.sort(measures.resid_studentized_internal)]), **near
    )
    assert np.array(xy(influence.traces[1])) == pytest.approx(
        np.array([measures.hat_matrix_diag, measures.cooks_distance[0]]), **near
    )
    chart, ends = charts(open_link("model?view=weights", PLANE))[0], theirs.conf_int()
    drawn = np.vstack([np.c_[xy(t)] for t in chart.traces[1:] if t["mode"] == "lines"])
    drawn = drawn[~np.isnan(drawn[:, 0])]
    in_order = drawn[np.argsort(-drawn[:, 1], kind="stable"), 0].reshape(3, 2)
    assert in_order == pytest.approx(ends / np.abs(ends).max(axis=1, keepdims=True), **near)


@pytest.mark.parametrize(
    ("link", "name", "sentence"),
    [
        ("terms=1", "x", "{:.3g} higher per unit of x"),
        ("terms=1&transform=log", "x", "{:.3g}% higher per unit of x"),
        ("terms=log1", "ln x", "{:.3g} higher for twice the x"),
        ("terms=log1&transform=log", "ln x", "{:.3g}% higher for 1% more x"),
    ],
)
def test_a_weights_sentence_is_what_the_model_predicts(link, name, sentence):
    upload = table(np.exp(y / 4), x=np.exp(x))
    stage = open_link(f"model?view=weights&{link}", upload)
    after = 1.01 * 3 if "1%" in sentence else 6 if "twice" in sentence else 4
    before, after = (
        open_link(f"model?view=predict&{link}&at=1_{value}", upload).facts["prediction"]
        for value in (3, after)
    )
    change = 100 * (np.exp(after - before) - 1) if "%" in sentence else after - before
    assert cells(stage)[name][2] == sentence.format(change)


def test_a_weight_in_a_product_says_where_it_holds():
    upload = table(y, x=x, group=["a", "b"] * 20)
    rows = cells(open_link("model?view=weights&terms=1_2_1x2", upload))
    assert rows["x"][2].endswith("per unit of x, where group is a")
    assert rows["group: b"][2].endswith("than a, where x is 0")


def test_a_weight_that_the_data_cannot_determine_gets_no_error():
    stage = open_link("model?view=weights", table(y, z=z, celsius=x, kelvin=x + 273.15))
    rows = cells(stage)
    assert "±" in rows["z"][0] and "±" not in rows["kelvin"][0] and rows["kelvin"][1] == "–"
    assert stage.verdict.text.endswith("celsius: it cannot be told apart from kelvin.")


def test_a_fit_with_no_degrees_of_freedom_gets_no_errors():
    for view in ("weights", "predict"):
        stage = open_link(f"model?view={view}", table([1, 3], x=[1, 2]))
        assert "no degrees of freedom" in stage.verdict.text and "±" not in str(cells(stage))


def test_on_co2_the_doubt_stands_beside_every_error():
    doubt = "the residuals follow each other in time"
    assert doubt in form(open_link("model")).warning
    for view in ("weights", "table", "predict"):
        assert doubt in open_link(f"model?view={view}").verdict.text
    tables = [each for each in open_link("model").report() if isinstance(each, Grid)]
    assert [doubt in each.title for each in tables[:2]] == [True, True]


def test_anscombes_four_sets_tell_four_stories():
    sets = np.genfromtxt(DATA_FOLDER / "anscombe.csv", delimiter=",", skip_header=1).T
    pairs = [(sets[0], sets[1]), (sets[0], sets[2]), (sets[0], sets[3]), (sets[4], sets[5])]
    students = [Modeller("model?view=checks", table(ys, x=xs)) for xs, ys in pairs]
    assert [each.stage.facts["finding"] for each in students] == [
        "none",
        "curve",
        "influential",
        "lever",
    ]
    assert "row 3," in students[2].stage.verdict.text and "row 8," in students[3].stage.verdict.text
    refit = students[2].click("Refit without row 3").stage
    assert refit.model.weights == pytest.approx([4.0056, 0.3454], abs=1e-4)
    assert students[2].click("Put the rows back").stage.facts["n_rows"] == 11
    assert "x does not vary." in students[3].click("Refit without row 8").stage.notes


def test_the_curve_through_the_residuals_is_their_parabola():
    bent = y + 2 * x**2
    predicted = np.polyval(np.polyfit(x, bent, 1), x)
    along, curve = trace(charts(open_link("model?view=checks", table(bent, x=x)))[0], "Their curve")
    expected = np.polyval(np.polyfit(predicted, bent - predicted, 2), along)
    assert curve == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("n_rows", "n_features"), [(6, 1), (12, 1), (30, 1), (50, 4), (400, 3)])
def test_well_behaved_data_raises_an_alarm_in_under_one_draw_in_ten(n_rows, n_features):
    random, found = np.random.default_rng(n_rows), Counter()
    for _ in range(200):
        X = random.normal(size=(n_features, n_rows))
        upload = table(
            X.sum(axis=0) + random.normal(size=n_rows), **dict(zip("abcd", X, strict=False))
        )
        found[open_link("model", replace(upload, time=np.arange(n_rows))).facts["finding"]] += 1
    assert found["none"] > 180, found


@pytest.mark.parametrize("kind", ["curve", "fan", "time", "overlap", "outlier", "scatter", "slack"])
def test_a_planted_trouble_is_the_one_that_is_named(kind):
    random, named = np.random.default_rng(2), 0
    for _ in range(20):
        a, b, error = random.uniform(1, 5, 200), *random.normal(size=(2, 200))
        b = a + b / 10 if kind == "overlap" else b
        error = {
            "curve": error + (a - 3) ** 2,
            "fan": error * a,
            "time": np.convolve(error, np.ones(5), "same"),
            "outlier": np.r_[8, error[1:]],
        }.get(kind, error)
        upload = replace(table(4 * a + error, a=a, b=b), time=np.arange(200))
        upload = replace(
            upload, spare=(Variable("sigma", np.full(200, 3 if kind == "slack" else 0.5)),)
        )
        address = "model?sigma=3" if kind in ("scatter", "slack") else "model"
        named += open_link(address, upload).facts["finding"] == kind
    assert named >= 18


@pytest.mark.parametrize(
    ("kind", "said"), [("curve", "a curve along b,"), ("fan", "as large where b is high.")]
)
def test_a_trouble_along_a_feature_of_no_weight_is_named_and_drawn(kind, said):
    random = np.random.default_rng(3)
    a, b, c = random.uniform(1, 5, (3, 200))
    error = random.normal(size=200)
    target = 9 * a + (error + (b - 3) ** 2 if kind == "curve" else error * b)
    stage = open_link("model?view=checks", table(target, a=a, b=b, c=c))
    assert stage.facts["finding"] == kind and said in stage.verdict.text
    along, misses = trace(replace(charts(stage)[0], traces=charts(stage)[0].traces[:1]), "")
    assert along == pytest.approx(b, abs=1e-4)
    theirs = sm.OLS(target, sm.add_constant(np.c_[a, b, c])).fit()
    assert misses == pytest.approx(theirs.resid, abs=1e-3)


@pytest.mark.parametrize(("text", "year"), [("2030-07-02", 2030.5), ("2015-01", 2015.0397)])
def test_the_years_of_co2_take_a_date(text, year):
    (box,) = form(Modeller("model?view=predict").enter(0, text).stage).boxes
    assert float(box.text) == pytest.approx(year - 2010)
    with pytest.raises(ValueError, match="a date written like"):
        box.enter("2030-13-01")


def test_a_log_in_a_product_is_told_as_a_factor_in_the_data():
    size, group = np.arange(1.0, 9), ["a", "b"] * 4
    upload = table(size ** np.tile([1, 3], 4), size=size, group=group)
    stage = open_link("model?view=weights&terms=log1_2_log1x2&transform=log", upload)
    assert cells(stage)["ln size × group: b"][2] == "a further 2.01% higher for 1% more size, in b"


def test_dates_are_typed_as_dates_and_levels_by_name():
    clock = Clock(datetime(2024, 1, 1), timedelta(days=1))
    day = Variable("day", np.arange(6.0), "days since 2024-01-01", clock=clock)
    upload = table([0, 12, 4, 16, 8, 20], shop=["a", "b"] * 3)
    student = Modeller("model?view=predict", replace(upload, features=(day, *upload.features)))
    assert [box.text for box in form(student.stage).boxes] == ["2024-01-03", "a"]
    stage = student.enter(0, "2024-03-01").enter(1, "b").stage
    assert stage.facts["prediction"] == pytest.approx(2 * 60 + 10)
    assert "day only runs from 2024-01-01 to 2024-01-06" in stage.verdict.text
    with pytest.raises(ValueError, match="day must be a date, written like 2024-01-03"):
        student.enter(0, "1/3/24")


def test_a_prediction_comes_back_in_the_datas_units_or_says_why_there_is_none():
    student = Modeller("model?view=predict&terms=log1&transform=log", table(np.exp(y), x=np.exp(x)))
    rows = cells(student.enter(0, "2").stage)
    expected = np.exp(ols(x).predict([[1, np.log(2)]])[0])
    assert read(rows["Predicted y"][0]) == pytest.approx(expected, 1e-4)
    assert "x is zero or less, so it has no log" in student.enter(0, "0").stage.verdict.text
    with pytest.raises(ValueError, match="x must be a number"):
        student.enter(0, "many")


@pytest.mark.parametrize("seed", range(60))
def test_each_verdict_is_true_of_a_random_upload(seed):
    random = np.random.default_rng(seed)
    n_rows, n_features = random.choice([8, 25, 150]), random.integers(1, 4)
    X = random.normal(size=(n_rows, n_features)) * 10.0 ** random.integers(-2, 4)
    target = X @ random.normal(size=n_features) / X.std() + random.standard_t(3, n_rows)
    target += random.choice([0, 2]) * (X[:, 0] / X.std()) ** 2
    upload = table(target, **dict(zip("abc", X.T, strict=False)))
    theirs = sm.OLS(target, sm.add_constant(X)).fit()
    fit, weights, checks, predict = (
        open_link(f"model?view={view}", upload) for view in ("fit", "weights", "checks", "predict")
    )
    assert all(len(numbers_in(s.verdict.text)) <= 2 for s in (fit, weights, checks, predict))
    assert numbers_in(fit.verdict.text) == pytest.approx([100 * theirs.rsquared], abs=0.1)

    finding, measures = checks.facts["finding"], theirs.get_influence()
    said = numbers_in(checks.verdict.text)
    assert (checks.verdict.tone == "good") == (finding == "none")
    of_row = {
        "influential": measures.cooks_distance[0],
        "lever": measures.hat_matrix_diag,
        "outlier": np.abs(measures.resid_studentized_internal),
    }
    if finding in of_row:
        assert said == pytest.approx([of_row[finding].argmax() + 1, of_row[finding].max()], 1e-2)
    if finding == "curve":
        named = [X[:, "abc".index(name)] for name in re.findall(r"along (.)", checks.verdict.text)]
        along = named[0] if named else theirs.fittedvalues
        assert sm.OLS(target, np.c_[theirs.model.exog, along**2]).fit().pvalues[-1] < 0.01
    if finding in ("influential", "curve", "fan"):
        assert weights.verdict.tone == predict.verdict.tone == "warning"
    elif weights.verdict.tone == "plain":
        clear = [np.sum(theirs.pvalues[1:] < 0.05), n_features]
        expected = theirs.conf_int()[1] if n_features == 1 else clear
        assert numbers_in(weights.verdict.text) == pytest.approx(expected, 1e-2)
