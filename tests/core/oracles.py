"""Independent answers to check the core against, and awkward problems to put to it."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from linreg_core import fit_scaling, polynomial, seasonal
from linreg_core.lasso import lasso_by_count
from linreg_core.numerics.qr import r_factor
from linreg_core.steps import finish

seeds = st.integers(0, 2**32 - 1)


def fractions(values):
    return np.vectorize(Fraction, otypes=[object])(np.asarray(values, dtype=float))


def _solve_exactly(A, b):
    """One solution of the consistent system A x = b, by elimination in fractions."""
    table, pivots = np.column_stack([A, b]), []
    for column in range(A.shape[1]):
        row = next((i for i in range(len(A)) if table[i, column] and i not in dict(pivots)), None)
        if row is not None:
            table[row] /= table[row, column]
            for other in set(range(len(A))) - {row}:
                table[other] -= table[other, column] * table[row]
            pivots.append((row, column))
    x = np.zeros(A.shape[1], dtype=object)
    for row, column in pivots:
        x[column] = table[row, -1]
    return x


def exact_least_squares(X, y, ridge_alpha=0):
    """The bias and the shortest best weights, with no rounding until the end."""
    X, y = fractions(X), fractions(y)
    x_mean, y_mean = X.sum(axis=0) / len(y), y.sum() / len(y)
    gram, moments = (X - x_mean).T @ (X - x_mean), (y - y_mean) @ (X - x_mean)
    gram += fractions(ridge_alpha * np.eye(len(gram)))
    # The shortest solution is the one that is a combination of the Gram matrix's columns.
    weights = gram @ _solve_exactly(gram @ gram, moments)
    return float(y_mean - x_mean @ weights), weights.astype(float)


def optimality_gap(X, y, bias, weights, alpha):
    """How far the Lasso's conditions for a minimum are from holding, as a share of alpha."""
    residuals = y - bias - X @ weights
    correlations = residuals @ (X - X.mean(axis=0)) / len(y)
    gaps = np.where(
        weights != 0, np.abs(correlations - alpha * np.sign(weights)), np.abs(correlations) - alpha
    )
    return max(gaps.max(), abs(residuals.mean())) / alpha


def worst_gap_by_count(X, y, alpha):
    """The largest optimality gap among the fits of a Lasso sweep, which shows only its scores."""
    factor = r_factor(X, y)
    fits = finish(lasso_by_count(factor, factor.z[None, :], alpha))
    assert not np.triu(fits, 1).any()
    return max(
        optimality_gap(X[:, :count], y, factor.bias_for(weights), weights[:count], alpha)
        for count, weights in enumerate(fits, start=1)
    )


def plain_problem(seed, n=30, p=4):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n, p)) + random.normal(size=p)
    return X, X @ random.normal(size=p) + random.normal(size=n) + 3


def _repeats(random, n, p):
    X = random.random((n, p // 2 + 1))
    X[:, -1] = 0.1
    return X[:, random.integers(X.shape[1], size=p)] * random.choice([1, 1, -1, 2], size=p)


def _dummies(random, n, p):
    return np.hstack([np.eye(k)[random.integers(k, size=n)] for k in (2, 3, p)])


def _ties(random, n, p):
    return random.integers(-1, 2, size=(n, p)).astype(float)


def _sums(random, n, p):
    return random.integers(5, size=(n, 4)) @ random.integers(-1, 3, size=(4, p)) / 2


def _powers(random, n, p):
    x = random.uniform(-1, 1, n)
    return np.hstack([polynomial(x, min(p, 15)), seasonal(5 * x, 2)])


def _standardised_powers(random, n, p):
    X = _powers(random, n, p)
    return fit_scaling(X, "standardised").apply(X)


AWKWARD = {
    "uniform": lambda random, n, p: random.random((n, p)),
    "repeats": _repeats,
    "dummies": _dummies,
    "ties": _ties,
    "sums": _sums,
    "powers": _powers,
    "standardised powers": _standardised_powers,
}


def awkward_problem(kind, seed, n, p):
    """Features of one of the AWKWARD kinds, and a target of whole numbers, which invites ties."""
    random = np.random.default_rng(seed)
    X = AWKWARD[kind](random, n, p)
    y = X @ random.integers(-1, 2, size=X.shape[1]) + random.normal(size=n) * random.integers(2)
    return X, np.round(y)
