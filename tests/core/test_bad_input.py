import numpy as np
import pandas as pd
import pytest

import linreg_core as core
from tests.core.oracles import plain_problem

X, y = plain_problem(seed=0, n=6, p=2)
SURFACE = core.loss_surface(X, y)

SOLVERS = {
    "least_squares": core.least_squares,
    "infer": core.infer,
    "ridge_path": core.ridge_path,
    "leave_one_out": core.leave_one_out,
    "cross_validate_by_count": core.cross_validate_by_count,
    "loss_surface": core.loss_surface,
    "lasso_path": core.lasso_path,
    "cross_validate_lasso": core.cross_validate_lasso,
    "Lasso": core.Lasso().fit,
    "score_vs_features": lambda X_, y_: core.score_vs_features(core.Split(X_, y_, X, y)),
}


def with_value(array, index, value):
    changed = array.astype(type(value))
    changed[index] = value
    return changed


BAD_ROWS = {
    r"missing value \(NaN\) at X\w*\[4, 1\]": (with_value(X, (4, 1), np.nan), y),
    r"infinite value at y\w*\[2\]": (X, with_value(y, 2, -np.inf)),
    "must have 2 dimensions": (X[:, 0], y),
    "must have 1 dimension": (X, X),
    r"has 6 rows, but y\w* has 5": (X, y[:5]),
    "no rows": (X[:0], y[:0]),
    "array of numbers.*ask": ([[1, "ask"]] * 6, y),
    "regular array": ([[1, 2]] * 5 + [[1]], y),
    "real numbers": (X + 1j, y),
    "dates": (pd.DataFrame({"day": pd.date_range("2020", periods=6)}), y),
    "Column 1 of X is too large or too small": (X * [1, 1e200], y),
    "Column 0 of X is too large or too small": (X * [1e-200, 1], y),
    "y is too large or too small": (X, y * 1e200),
}


@pytest.mark.parametrize("cause", BAD_ROWS)
@pytest.mark.parametrize("solver", SOLVERS)
def test_bad_rows_are_refused_with_their_cause(solver, cause):
    with pytest.raises(ValueError, match=cause):
        SOLVERS[solver](*BAD_ROWS[cause])


BAD_CALLS = {
    "learning_rate must be": lambda: core.descend(SURFACE, -1, 5),
    "epochs must be a whole number": lambda: core.descend(SURFACE, 0.1, 2.5),
    "start has 2 values, but 3": lambda: core.descend(SURFACE, 0.1, 5, start=[0, 0]),
    "keep must hold increasing": lambda: core.descend(SURFACE, 0.1, 5, keep=[3, 1]),
    "from 0 to 5": lambda: core.descend(SURFACE, 0.1, 5, keep=[0, 6]),
    "a bias and 2 weights": lambda: SURFACE.loss_at([1, 2]),
    "alpha must be a finite number": lambda: core.Lasso(np.nan).fit(X, y),
    "none below 0": lambda: core.lasso_path(X, y, [1, -1]),
    "where these knots end": lambda: core.lasso_knots(X, y, 0.01).at(0.001),
    "7 folds need at least 7 rows": lambda: core.cross_validate_lasso(X, y, cv=7),
    "cv must be a whole number, 2 or more": lambda: core.cross_validate_lasso(X, y, cv=1),
    "true weights": lambda: core.prepare_sweep(core.Split(X, y, X, y), fresh=True),
    "X_val and y_val have no rows": lambda: core.prepare_sweep(core.Split(X, y, X[:0], y[:0])),
    "X_val has 1": lambda: core.prepare_sweep(core.Split(X, y, X[:, :1], y)),
    "at least one sweep": lambda: core.score_bands([], 0),
    "X has 1 features, but 2": lambda: core.least_squares(X, y).predict(X[:, :1]),
    "w has 3 values, but 2": lambda: core.forward(X, [1, 2, 3]),
    "y_hat has 1 values, but 6": lambda: core.loss(y, [0]),
    "y has no rows": lambda: core.r2_score([], []),
    r"above 0, but sigma\[2\] is 0": lambda: core.infer(X, y, sigma=[1, 1, 0, 1, 1, 1]),
    "sigma has 2 values, but 6": lambda: core.infer(X, y, sigma=[1, 1]),
    "penalty must be one of": lambda: core.score_vs_features(core.Split(X, y, X, y), 1, "l2"),
    "0 or more, but it is -1": lambda: core.Ridge(-1).fit(X, y),
    "6 folds need at least 7 rows": lambda: core.folds(6, cv=6, forward=True),
    "needs at least 2 rows": lambda: core.leave_one_out(X[:1], y[:1]),
    "no features to count": lambda: core.leave_one_out_by_count(X[:, :0], y),
    "batch_size must be a whole number, 1": lambda: core.train(X, y, 0.1, 5, batch_size=0),
    "momentum must be below 1": lambda: core.train(X, y, 0.1, 5, momentum=1),
    "optimizer must be one of": lambda: core.train(X, y, 0.1, 5, optimizer="Adam"),
    "from 0 to 15": lambda: core.train(X, y, 0.1, 5, batch_size=2, keep=[16]),
    "X has 2 features, but 1": lambda: core.least_absolute(X, y),
    "kind must be one of": lambda: core.fit_scaling(X, "normalised"),
    "each only once": lambda: core.one_hot("ab", "aab"),
    "degree must be": lambda: core.polynomial(y, 0),
    "validation_share must be": lambda: core.split_rows(10, 1),
    "noise must be": lambda: core.make_linear_data(5, 5, 1, -1, 0),
}


@pytest.mark.parametrize("cause", BAD_CALLS)
def test_bad_settings_are_refused_with_their_cause(cause):
    with pytest.raises(ValueError, match=cause):
        BAD_CALLS[cause]()


@pytest.mark.parametrize("n", [1, 6])
def test_r2_of_a_constant_target_is_refused_everywhere(n):
    flat = np.full(n, 0.1)
    for score in (
        lambda: core.r2_score(flat, flat),
        lambda: core.LinearRegression().fit(X, y).score(X[:n], flat),
        lambda: core.score_vs_features(core.Split(X[:n], flat, X, y)),
        lambda: core.score_vs_features(core.Split(X[:n], flat, X, y), alpha=0.1),
        lambda: core.score_vs_features(core.Split(X, y, X[:n], flat)),
    ):
        with pytest.raises(ValueError, match="R² is undefined: the target does not vary"):
            score()
