"""NIST's certified problems and the textbooks' tables."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import linreg_core as core

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST += [f"Wampler{number}" for number in range(1, 6)]


def nist(shared_data, name, copies=1):
    """The file's text, its rows, and each coefficient's certified value and error."""
    text = (shared_data / "nist" / f"{name}.dat").read_text()
    found = re.findall(r"^ +B(\d+) +(\S+) +(\S+)", text, re.M)
    certified = {int(k): (float(value), float(error)) for k, value, error in found}
    rows = np.tile(np.loadtxt(text.splitlines()[60:]), (copies, 1))
    X = rows[:, 1:] if name == "Longley" else core.polynomial(rows[:, 1], max(certified))
    return text, X, rows[:, 0], certified


@pytest.mark.parametrize("copies", [1, 200])
@pytest.mark.parametrize("name", NIST)
def test_certified_coefficients(shared_data, name, copies):
    """Copying the rows leaves the answer alone, but takes it through the route for large tables."""
    _, X, y, certified = nist(shared_data, name, copies)
    model = core.LinearRegression(fit_intercept=0 in certified).fit(X, y)
    found = [[model.intercept_, *model.coef_][k] for k in certified]
    digits = 7 if name == "Filip" else 12
    np.testing.assert_allclose(
        found, [value for value, _ in certified.values()], rtol=10.0**-digits
    )


@pytest.mark.parametrize("name", NIST)
def test_certified_errors_and_statistics(shared_data, name):
    text, X, y, certified = nist(shared_data, name)
    result = core.infer(X, y, fit_intercept=0 in certified)
    labels = "Standard Deviation", "R-Squared", r"Regression +\d+ +\S+ +\S+"
    statistics = [float(re.search(rf"^ *{label} +([\dI]\S+)", text, re.M)[1]) for label in labels]
    np.testing.assert_allclose(
        [*result.standard_errors, result.residual_spread, result.r2, result.f],
        [*(error for _, error in certified.values()), *statistics],
        rtol=1e-6 if name == "Filip" else 1e-9,
    )


def test_bostons_printed_errors_intervals_and_inflation(shared_data):
    table = pd.read_csv(shared_data / "textbook" / "Boston.csv")
    result = core.infer(table[["lstat"]], table["medv"])
    assert result.standard_errors == pytest.approx([0.563, 0.039], abs=5e-4)
    assert result.leverage.argmax() == 374
    errors = np.concatenate([result.mean_error([[10]]), result.prediction_error([[10]])])
    tops = result.fit.predict([[10]]) + stats.t.ppf(0.975, result.df) * errors
    assert tops == pytest.approx([25.63256, 37.27907], abs=1e-5)
    features = table.drop(columns="medv").filter(regex="^[a-z]")
    vif = dict(zip(features, core.infer(features, table["medv"]).vif, strict=True))
    assert [vif["tax"], vif["rad"]] == pytest.approx([9.002158, 7.445301], abs=1e-6)


def test_hoggs_line_through_error_bars(shared_data):
    table = pd.read_csv(shared_data / "textbook" / "hogg_error_bars.csv")
    result = core.infer(table[["x"]], table["y"], sigma=table["sigma_y"])
    found = [*result.estimates, *result.standard_errors, result.chi2, result.df]
    assert found == pytest.approx([34.0477, 2.23992, 18.2462, 0.10778, 18.6808, 14], rel=1e-5)


def test_leave_one_out_on_auto_finds_nothing_past_degree_2(shared_data):
    table = pd.read_csv(shared_data / "textbook" / "Auto.csv", na_values="?").dropna()
    result = core.leave_one_out_by_count(core.polynomial(table["horsepower"], 10), table["mpg"])
    printed = [24.231514, 19.248213, 19.334984, 19.424430, 19.033215]
    assert result.losses[:5] == pytest.approx(printed, abs=2e-6)
    assert result.simplest == 2


def test_ridge_on_the_prostate_data(shared_data):
    folder = shared_data / "textbook"
    models = json.loads((folder / "published.json").read_text())["models"]
    title = next(title for title in models if title.endswith("Lasso"))
    X, y, trains = textbook_rows(folder, title, models[title])
    svd = core.ridge_svd(X[trains], y[trains])
    fit = svd.at(24)
    found = [fit.bias, *fit.weights[[0, 1, 4]], core.loss(y[~trains], fit.predict(X[~trains]))]
    assert found == pytest.approx([2.46417, 0.42098, 0.23879, 0.22712, 0.49036], abs=5e-6)
    assert svd.degrees_of_freedom(24) == pytest.approx(5, abs=0.005)


def test_least_absolute_error_ignores_the_outlier_in_anscombes_third_set(shared_data):
    table = pd.read_csv(shared_data / "textbook" / "anscombe.csv").query("dataset == 'III'")
    fit = core.least_absolute(table[["x"]], table["y"])
    assert [fit.bias, *fit.weights, fit.total_error] == pytest.approx([4.01, 0.345, 4.265])


def textbook_rows(folder, title, entry):
    """The features, the target and which rows train."""
    table = pd.read_csv(folder / entry["file"], sep="\t" if title.startswith("ESL") else ",")
    if title.startswith("Anscombe"):
        table = table[table["dataset"] == title.split()[-1]]
    X = table[entry["terms"][1:]]
    if title.startswith("ESL"):
        return (X - X.mean()) / X.std(), table[entry["y"]], table["train"] == 1
    return X, table[entry["y"]], np.ones(len(X), dtype=bool)


def test_textbook_tables_to_their_printed_digits(shared_data):
    folder = shared_data / "textbook"
    models = json.loads((folder / "published.json").read_text())["models"]
    assert len(models) == 10
    for title, entry in models.items():
        X, y, trains = textbook_rows(folder, title, entry)
        is_lasso = title.endswith("Lasso")
        scaling = core.fit_scaling(X[trains], "standardised" if is_lasso else "raw")
        model = core.Lasso(0.2092) if is_lasso else core.LinearRegression()
        model.fit(scaling.apply(X[trains]), y[trains])

        weights = scaling.to_original([model.intercept_, *model.coef_])
        found = dict(zip(entry["terms"], weights, strict=True))
        found["r2"] = model.score(scaling.apply(X[trains]), y[trains])
        if not trains.all():
            found["test_mse"] = core.loss(y[~trains], model.predict(scaling.apply(X[~trains])))

        printed = entry["published"] | entry["published"]["coef"]
        computed = entry["computed"] | entry["computed"]["coef"]
        for name in found.keys() & printed.keys():
            assert found[name] == pytest.approx(computed[name], abs=1e-9), (title, name)
            if not any(note.startswith(f"coef {name}:") for note in entry["differences"]):
                places = len(printed[name].partition(".")[2])
                assert round(found[name], places) == float(printed[name]), (title, name)
