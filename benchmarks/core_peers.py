"""What the core is timed against: the same jobs, done with numpy, scikit-learn and statsmodels."""

from collections.abc import Iterator

import numpy as np
from sklearn import linear_model
from statsmodels.regression.linear_model import OLS

from linreg_core import Matrix, Split, Vector, with_ones


def _problems(split: Split, fresh: bool) -> Iterator[tuple[int, Vector, Vector]]:
    """Each count of features with its training and validation targets."""
    for count in range(1, split.X_train.shape[1] + 1):
        y_train, y_val = split.y_train, split.y_val
        if fresh and split.true_weights is not None:
            y_train = y_train - split.X_train[:, count:] @ split.true_weights[count:]
            y_val = y_val - split.X_val[:, count:] @ split.true_weights[count:]
        yield count, y_train, y_val


def _r2(y: Vector, y_hat: Vector) -> float:
    errors, centred = y - y_hat, y - y.mean()
    return float(1 - (errors @ errors) / (centred @ centred))


def lstsq_sweep(split: Split, fresh: bool) -> list[tuple[float, float]]:
    train, val, scores = with_ones(split.X_train), with_ones(split.X_val), []
    for count, y_train, y_val in _problems(split, fresh):
        w = np.linalg.lstsq(train[:, : count + 1], y_train)[0]
        scores.append(
            (_r2(y_train, train[:, : count + 1] @ w), _r2(y_val, val[:, : count + 1] @ w))
        )
    return scores


def lasso_sweep(split: Split, fresh: bool, alpha: float) -> list[tuple[float, float]]:
    scores = []
    for count, y_train, y_val in _problems(split, fresh):
        train, val = split.X_train[:, :count], split.X_val[:, :count]
        model = linear_model.Lasso(alpha).fit(train, y_train)
        scores.append((model.score(train, y_train), model.score(val, y_val)))
    return scores


def lars_path(X: Matrix, y: Vector, smallest_alpha: float) -> object:
    centred = X - X.mean(axis=0)
    return linear_model.lars_path(centred, y - y.mean(), method="lasso", alpha_min=smallest_alpha)


def descent_loop(
    X: Matrix, y: Vector, learning_rate: float, epochs: int, w: Vector
) -> tuple[Matrix, Vector]:
    """The plain loop, keeping its history. X has the column of ones first."""
    weights, losses = np.empty((epochs, len(w))), np.empty(epochs)
    for epoch in range(epochs):
        errors = y - X @ w
        weights[epoch], losses[epoch] = w, np.mean(errors**2)
        w = w - learning_rate * (-2 / len(y) * errors @ X)
    return weights, losses


def statsmodels_report(X: Matrix, y: Vector) -> object:
    """Errors, F, leverage and Cook's distance. It leaves out VIF, which costs a fit a feature."""
    fit = OLS(y, with_ones(X)).fit()
    influence = fit.get_influence()
    return fit.bse, fit.tvalues, fit.fvalue, fit.rsquared_adj, influence.cooks_distance


def leave_one_out_refits(X: Matrix, y: Vector) -> Vector:
    A, errors = with_ones(X), np.empty(X.shape)
    for row in range(len(y)):
        others, targets = np.delete(A, row, axis=0), np.delete(y, row)
        for count in range(1, X.shape[1] + 1):
            w = np.linalg.lstsq(others[:, : count + 1], targets)[0]
            errors[row, count - 1] = y[row] - A[row, : count + 1] @ w
    return np.mean(errors**2, axis=0)
