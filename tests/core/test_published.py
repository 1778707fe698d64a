"""NIST's certified problems and the textbooks' tables."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import linreg_core as core

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST += [f"Wampler{number}" for number in range(1, 6)]


@pytest.mark.parametrize("copies", [1, 200])
@pytest.mark.parametrize("name", NIST)
def test_certified_coefficients(shared_data, name, copies):
    """Copying the rows leaves the answer alone, but takes it through the route for large tables."""
    text = (shared_data / "nist" / f"{name}.dat").read_text()
    certified = {int(k): float(value) for k, value in re.findall(r"^ +B(\d+) +(\S+)", text, re.M)}
    rows = np.tile(np.loadtxt(text.splitlines()[60:]), (copies, 1))
    X = rows[:, 1:] if name == "Longley" else core.polynomial(rows[:, 1], max(certified))

    model = core.LinearRegression(fit_intercept=0 in certified).fit(X, rows[:, 0])
    found = [[model.intercept_, *model.coef_][k] for k in certified]
    digits = 7 if name == "Filip" else 12
    np.testing.assert_allclose(found, list(certified.values()), rtol=10.0**-digits)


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
