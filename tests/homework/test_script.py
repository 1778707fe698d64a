"""An exported script, run in a clean process, gives the numbers of the page that it came from."""

import io
import json
import os
import re
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

from linreg_app.exports.bundle import bundle
from linreg_app.lessons import read_link
from linreg_app.lessons.model.results import Result
from linreg_app.lessons.overfitting import results as sweeps
from linreg_app.methods import descent, lasso
from linreg_app.methods.least_squares import minimum_norm_least_squares
from linreg_app.methods.method import r2_or_nan
from linreg_core import Lasso, least_squares, loss
from tests.app.harness import open_link, parse, table

RUNNER = """
import ast, inspect, json, sys
sys.modules["linreg_core"] = sys.modules["linreg_app"] = sys.modules["sklearn"] = None
with open(sys.argv[1], encoding="utf-8") as file:
    code = file.read()
if sys.argv[1].endswith("ipynb"):
    cells = [cell["source"] for cell in json.loads(code)["cells"] if cell["cell_type"] == "code"]
else:
    cells = [code]
found = {}
for cell in cells:
    # A student's Python may be older than the app's, and then it evaluates annotations.
    ast.parse(cell, feature_version=(3, 9))
    exec(cell, found)
    list(map(inspect.get_annotations, filter(inspect.isfunction, found.values())))
print(json.dumps([found["weights"].tolist(), found["results"], found.get("curve")]))
"""


def unzip(stage, folder):
    zipfile.ZipFile(io.BytesIO(bundle(stage, stage.model, "http://host/"))).extractall(folder)


def run(stage, folder, name="regression.py"):
    unzip(stage, folder)
    command = [sys.executable, "-I", "-X", "utf8", "-W", "error", "-c", RUNNER, name]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    *printed, numbers = done.stdout.splitlines()
    return "\n".join(printed), *json.loads(numbers)


def assert_reproduces(stage, folder, name="regression.py", digits=6):
    _, weights, results, curve = run(stage, folder, name)
    model, split, share = stage.model, stage.model.problem.split, 10.0**-digits
    sizes = np.append(1, np.abs(split.X_train).max(axis=0) + 1e-300)
    room = (
        share * np.abs(model.weights) + 1e-3 * share * np.abs(model.weights * sizes).max() / sizes
    )
    assert (np.abs(weights - model.weights) <= room).all(), (weights, model.weights)
    if isinstance(model.method, lasso.Lasso):
        assert np.array_equal(np.equal(weights, 0), model.weights == 0)

    parts = {"Training": (split.X_train, split.y_train), "Validation": (split.X_val, split.y_val)}
    for rows, (X, y) in parts.items():
        if len(y):
            error, r2 = loss(y, model.predict(X)), r2_or_nan(y, model.predict(X))
            expected = pytest.approx([error, error**0.5, r2], 10 * share, share, nan_ok=True)
            assert results[rows] == expected

    if swept := stage.swept:
        drawn = [
            sweeps.scores(swept.problem, model.scaling, swept.fresh, method)
            for method in swept.methods
        ]
        expected = np.column_stack([r2 for each in drawn for r2 in (each.train, each.validation)])
        np.testing.assert_allclose(curve, expected[: swept.most], 10 * share, share)


@pytest.mark.parametrize(
    "link",
    [
        "fit?weight=2&bias=-1",
        "fit?exact=1&calendar=1&holdout=1",
        "fit?view=points&edits=3~121_4_30~7_1_-9",
        "fit?data=bikeshare&weight=10",
        "fit?data=synthetic&rows=20&features=50&exact=1",
        "descent",
        "descent?rate=0.05&epochs=100000",
        "descent?rate=1000&gradient=sum",
        "descent?gradient=sum&rate=0.0002&start=5_-3&scaling=centred&epochs=3000",
        "descent?calendar=1&rate=2e-7&epochs=1000",
        "descent?data=bikeshare&holdout=1",
        "descent?data=synthetic&rows=10&features=30",
        "overfitting",
        "overfitting?rows=30&features=60&count=45",
        "overfitting?mode=added&count=12&draws=1",
        "overfitting?data=co2&degree=6",
        "overfitting?features=1&rows=20",
        "overfitting?data=bikeshare&count=5",
        "lasso",
        "lasso?rows=20&features=40&alpha=1e-60",
        "lasso?features=12&noise=0&truth=sparse&alpha=1e-9",
        "lasso?features=5&alpha=100",
        "lasso?data=co2",
        "lasso?data=co2&seasons=0&alpha=1e-9",
        "lasso?features=1&rows=20&alpha=1e-7",
        "lasso?data=bikeshare",
        "bikeshare?use=month_registered_total",
        "bikeshare?terms=1_log5_3_3xlog5_1x3_inverse6&transform=log",
        "model?terms=sqrt1_sqrt1xsqrt1&transform=square&holdout=1&origin=1",
        "descent?terms=log1&transform=sqrt&scaling=standardised",
        "overfitting?data=co2&terms=sqrt1&degree=4&transform=inverse",
    ],
)
def test_script_reproduces_a_built_in_page(link, tmp_path):
    assert_reproduces(open_link(link), tmp_path)


@pytest.mark.parametrize("link", ["fit", "descent", "overfitting?data=co2", "lasso?features=9"])
def test_notebook_reproduces_the_page(link, tmp_path):
    assert_reproduces(open_link(link), tmp_path, "regression.ipynb")


def uploads():
    random = np.random.default_rng(3)
    a, b, noise = random.normal(size=(3, 40))
    celsius, start = a.round(1), 1.7e9 + 1000 * random.random(40)
    group = random.choice(["north", "south", "west"], 40).tolist()
    return {
        "timestamps": table(3 * np.arange(40) + noise, t=4e9 + 100 * np.arange(40)),
        "kelvin": table(a + noise, celsius=celsius, kelvin=celsius + 273.15, b=b),
        "durations": table(b + noise, start=start, length=b, end=start + b),
        "units": table(a + b + noise, tiny=1e-9 * a, huge=1e9 * b, twice=2e9 * b),
        "constant": table(a + noise, same=[0.3, 0.1 + 0.2] * 20, a=a, zero=[0] * 40),
        "groups": table(a + noise, group=group, a=a, again=group),
    }


@pytest.mark.parametrize("name", uploads())
@pytest.mark.parametrize(
    "page", ["fit?exact=1", "descent", "overfitting", "lasso?alpha=0.001", "model"]
)
def test_script_reproduces_an_awkward_upload(page, name, tmp_path):
    # A timestamp is stored to a ten-millionth of a second, so sums of them agree no better.
    digits = 4 if name == "durations" else 6
    assert_reproduces(open_link(page, uploads()[name]), tmp_path, digits=digits)


@pytest.mark.parametrize(
    ("link", "name"),
    [
        ("model?data=bikeshare&terms=3_5_3x5_7&transform=log&at=5_20", None),
        ("model?data=bikeshare&terms=5&sigma=7&transform=sqrt", None),
        ("model?data=bikeshare&terms=5&transform=square&at=30", None),
        ("model?data=bikeshare&terms=5&transform=inverse", None),
        ("model?origin=1&terms=square1&years=2019_2019", None),
        ("model?data=upload", "kelvin"),
        ("model?data=upload", "timestamps"),
    ],
)
def test_script_prints_the_errors_checks_and_prediction_of_the_page(link, name, tmp_path):
    stage = open_link(link, name and uploads()[name])
    printed, *_ = run(stage, tmp_path)
    result = Result(read_link(parse(link)[1]), stage.model.problem)
    fit, found = result.fit, result.intervals(result.new_row.x[None])

    def after(start):
        return next(line for line in printed.splitlines() if line.startswith(start))[len(start) :]

    def numbers(text):
        return [float(each) for each in re.findall(r"-?\d[\d.]*(?:e[-+]\d+)?|nan|inf", text)]

    rows = printed.partition("t and p\n")[2].splitlines()
    for row, each in zip(rows, result.estimates, strict=False):
        expected = [each.value, each.error, each.low, each.high, each.t, each.p]
        assert numbers(row)[:6] == pytest.approx(expected, 1e-4, 1e-12, nan_ok=True)
    whole = [fit.r2, fit.adjusted_r2, fit.residual_spread, fit.f]
    assert numbers(after("R² ")) == pytest.approx(whole, 1e-5)
    assert numbers(after("VIF:")) == pytest.approx(fit.vif, 1e-5)
    for label, values in (("leverage", fit.leverage), ("Cook's distance", fit.cooks_distance)):
        assert numbers(after(f"The highest {label}"))[0] == pytest.approx(values.max(), 1e-5)
    for label, ends in (("the mean", found.of_mean), ("a new row", found.of_new_row)):
        expected = pytest.approx(ends[:, 0], 1e-5, nan_ok=True)
        assert numbers(after(f"95% interval of {label}")) == expected
    assert ("not in its own units" in printed) == ("transform=" in link)
    if "transform=" in link:
        expected = pytest.approx(result.as_measured(found.predicted), 1e-5)
        assert numbers(after("Prediction, as measured:")) == expected
        for label, ends in (("the median", found.of_mean), ("a new row", found.of_new_row)):
            measured = result.as_measured(ends[:, 0])
            expected = pytest.approx([measured.min(), measured.max()], 1e-5, nan_ok=True)
            assert numbers(after(f"As measured, 95% interval of {label}")) == expected


def test_script_says_why_an_interval_has_no_value_as_measured(tmp_path):
    upload = table([2.9, 7.1, 21, 52, 160, 390], dose=[1, 2, 3, 4, 5, 6])
    printed, *_ = run(open_link("model?data=upload&transform=inverse", upload), tmp_path)
    assert "a new row: nan to nan\nIt reaches below zero" in printed


def test_script_does_not_undo_the_square_of_a_target_with_both_signs(tmp_path):
    upload = table([-3, -1, 2, 4, 7], x=[1, 2, 3, 4, 5])
    printed, *_ = run(open_link("model?data=upload&transform=square", upload), tmp_path)
    assert "not in its own units" in printed and "measured" not in printed


def test_script_copes_with_a_target_and_a_feature_that_do_not_vary(tmp_path):
    assert_reproduces(open_link("fit?exact=1", table([2, 2, 2], x=[5, 5, 5])), tmp_path)


def test_long_descent_on_rotated_rows_is_the_same_descent(tmp_path, monkeypatch):
    monkeypatch.setattr(descent, "MOST_LOOP_WORK", 0)
    assert_reproduces(open_link("descent?data=bikeshare&gradient=sum&rate=0.0001"), tmp_path)
    assert "R factor" in (tmp_path / "regression.py").read_text(encoding="utf-8")


def test_script_prints_lesson_one(tmp_path):
    printed, *_ = run(open_link("descent"), tmp_path)
    assert "Largest stable rate: 0.02935" in printed
    assert [round(float(line.split()[0]), 4) for line in printed.splitlines()[-2:]] == [
        0.2357,
        2.3153,
    ]


def test_the_zips_data_is_that_of_the_pages_own_model(tmp_path):
    stage = open_link("overfitting?count=90")
    unzip(stage, tmp_path)
    train, val = (
        np.loadtxt(tmp_path / f"{use}.csv", delimiter=",", skiprows=1)
        for use in ("training", "validation")
    )
    fit = LinearRegression().fit(train[:, :-1], train[:, -1])
    assert fit.score(val[:, :-1], val[:, -1]) == pytest.approx(0.825, abs=5e-4)


def test_script_prints_any_name_on_a_windows_console(tmp_path):
    unzip(open_link("fit?exact=1", table([1, 2, 4, 5], city=["Oslo", "東京"] * 2)), tmp_path)
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [sys.executable, "regression.py"], cwd=tmp_path, env=env, capture_output=True
    )
    assert done.returncode == 0 and b"against Oslo" in done.stdout


def test_names_stay_out_of_the_code(tmp_path):
    names = ['"""\nraise SystemExit(3)\n"""', "'); import os #", "a,b\u2028{c}"]
    columns = np.random.default_rng(0).normal(size=(4, 12))
    stage = open_link("fit?exact=1", table(columns[3], **dict(zip(names, columns, strict=False))))
    printed, *_ = run(stage, tmp_path)
    assert "'); import os #" in printed
    for name in ("regression.py", "regression.ipynb"):
        code = (tmp_path / name).read_text(encoding="utf-8")
        assert "SystemExit" not in code and "import os" not in code


problems = st.tuples(st.integers(3, 25), st.integers(1, 12), st.integers(0, 10**6))


def draw(n_rows, n_features, seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, n_features)) * 10.0 ** random.integers(-2, 3, n_features)
    X[:, -1] = X[:, random.integers(n_features)]
    return X, X[:, 0] + random.normal(size=n_rows)


@given(problems)
def test_minimum_norm_least_squares_is_the_cores(shape):
    X, y = draw(*shape)
    fit = least_squares(X, y)
    expected = np.append(fit.bias, fit.weights)
    found = minimum_norm_least_squares(X, y)
    np.testing.assert_allclose(found, expected, 1e-6, 1e-8 * np.abs(expected).max())


@given(problems, st.integers(-8, 1))
def test_lasso_is_the_cores(shape, power):
    X, y = draw(*shape)
    fit = Lasso(alpha=10.0**power).fit(X, y)
    expected = np.append(fit.intercept_, fit.coef_)
    found = lasso.lasso(X, y, 10.0**power)
    np.testing.assert_allclose(found, expected, 1e-6, 1e-8 * np.abs(expected).max())
