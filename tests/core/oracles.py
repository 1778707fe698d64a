"""Independent answers to check the core against, and awkward problems to put to it."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from linreg_core import fit_scaling, polynomial, seasonal
from linreg_core.lasso import lasso_by_count
from linreg_core.numerics.qr import r_factor
from linreg_core.steps import finish

seeds = st.integers(0, 2**32 - 1)


def _whole_numbers(values):
    """Python's unbounded integers, and the power of two that they are to be divided by."""
    ratios = [value.as_integer_ratio() for value in np.ravel(values).astype(float).tolist()]
    scale = max(below for _, below in ratios)
    numbers = np.array([above * (scale // below) for above, below in ratios], dtype=object)
    return numbers.reshape(np.shape(values)), scale


def _solve_exactly(A, b):
    """A solution of the consistent system A x = b, as numerators and their denominator.

    This is Bareiss's elimination, in which every division is exact. It also gives the rank.
    """
    table, pivots, last = np.column_stack([A, b]), {}, 1
    for column in range(len(A)):
        row = next((i for i in range(len(A)) if table[i, column] and i not in pivots), None)
        if row is not None:
            rest, kept = table[:, column:], table[row, column:].copy()
            rest[:] = (kept[0] * rest - np.outer(rest[:, 0], kept)) // last
            rest[row], pivots[row], last = kept, column, kept[0]
    x = np.zeros(len(A), dtype=object)
    x[list(pivots.values())] = table[list(pivots), -1]
    return x, last, len(pivots)


def exact_least_squares(X, y, ridge_alpha=0):
    """The bias and the shortest best weights, with no rounding until the end."""
    table, scale = _whole_numbers(np.column_stack([X, y]))
    n, sums, alpha = len(table), table.sum(axis=0), Fraction(ridge_alpha)
    centred = (n * table.T @ table - np.outer(sums, sums)) * alpha.denominator
    gram, moments = centred[:-1, :-1], centred[:-1, -1]
    gram[np.diag_indices_from(gram)] += n * scale**2 * alpha.numerator
    weights, denominator, rank = _solve_exactly(gram, moments)
    if rank < len(gram):
        # The shortest solution is the one that is a combination of the Gram matrix's columns.
        amounts, denominator, _ = _solve_exactly(gram @ gram, moments)
        weights = gram @ amounts
    bias = (sums[-1] * denominator - sums[:-1] @ weights) / (n * scale * denominator)
    return bias, (weights / denominator).astype(float)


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
