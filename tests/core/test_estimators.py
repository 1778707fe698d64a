import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import linreg_core as core
from tests.core.oracles import plain_problem

ESTIMATORS = [core.LinearRegression, core.GradientDescentRegressor, core.Lasso, core.LassoCV]
ESTIMATORS += [core.Ridge, core.RidgeCV]
EXCEPTIONS = {"check_dtype_object": "A dict in X raises ValueError, like every other bad array."}


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit")
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_scikit_learns_checks_pass_but_for_the_listed_exceptions(estimator):
    results = check_estimator(estimator(), on_fail=None, on_skip=None)
    assert {r["check_name"] for r in results if r["status"] == "failed"} <= EXCEPTIONS.keys()
    assert sum(r["status"] == "passed" for r in results) > 40


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (core.LinearRegression(), linear_model.LinearRegression()),
        (core.GradientDescentRegressor(0.1, 2000), linear_model.LinearRegression()),
        (core.Lasso(0.1), linear_model.Lasso(0.1, tol=1e-12)),
        (core.Ridge(3), linear_model.Ridge(3)),
        (core.RidgeCV([0.1, 1, 10]), linear_model.RidgeCV()),
        (core.LassoCV(), linear_model.LassoCV(tol=1e-12)),
    ],
)
def test_a_cross_validated_pipeline_scores_as_scikit_learns_does(ours, theirs):
    X, y = plain_problem(seed=0, n=60)
    scores = [cross_val_score(make_pipeline(StandardScaler(), m), X, y) for m in (ours, theirs)]
    assert_allclose(*scores, atol=1e-8)


def test_a_grid_search_finds_the_cross_validated_alpha():
    split = core.make_linear_data(60, 0, 30, 0.2, seed=0, n_useful=3)
    X, y, alphas = split.X_train, split.y_train, [0.1, 0.01, 0.001]
    search = GridSearchCV(core.Lasso(), {"alpha": alphas}, scoring="neg_mean_squared_error")
    search.fit(X, y)
    ours = core.cross_validate_lasso(X, y, alphas=alphas)
    assert search.best_params_["alpha"] == ours.alpha
    assert_allclose(-search.cv_results_["mean_test_score"], ours.losses)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_data_frames_are_accepted_and_their_columns_must_match(estimator):
    X, y = plain_problem(seed=0, p=2)
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1] > 0, "c": pd.array(range(30), dtype="Int64")})
    model, plain = estimator().fit(frame, pd.Series(y)), frame.to_numpy(dtype=float)
    assert list(model.feature_names_in_) == ["a", "b", "c"]
    assert_allclose(model.predict(frame), estimator().fit(plain, y).predict(plain))
    with pytest.raises(ValueError, match="was fitted on"):
        model.predict(frame[["b", "a", "c"]])


@pytest.mark.parametrize("has_a_repeat", [False, True])
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_fitting_needs_less_memory_than_the_rows_take(estimator, has_a_repeat):
    X, y = plain_problem(seed=0, n=40_000, p=20)
    if has_a_repeat:
        X[:, 1] = X[:, 0]
    tracemalloc.start()
    try:
        estimator().fit(X, y)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < X.nbytes


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_fitting_leaves_the_rows_as_they_were(estimator):
    X, y = plain_problem(seed=0)
    estimator().fit(X, y)
    assert all(map(np.array_equal, (X, y), plain_problem(seed=0), strict=True))


def test_the_core_loads_only_numpy_and_the_standard_library():
    program = (
        "import sys, numpy, numpy.random; before = set(sys.modules); import linreg_core;"
        "linreg_core.LassoCV(2).fit([[1], [2], [4]], [1, 2, 3]).predict([[1]]);"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    root = Path(core.__file__).parents[1]
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=root, text=True).split()
    assert set(loaded) - sys.stdlib_module_names - {"numpy"} == {"linreg_core"}
