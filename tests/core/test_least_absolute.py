from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import linprog

import linreg_core as core
from tests.core.oracles import seeds


def best_lines(x, y):
    """The least error, and each line through two points that has it, for whole numbers."""
    errors = {}
    for i, j in combinations(range(len(x)), 2):
        if run := int(x[j] - x[i]):
            rise = int(y[j] - y[i])
            line = Fraction(int(y[i] * run - rise * x[i]), run), Fraction(rise, run)
            errors[line] = Fraction(
                int(np.abs((y - y[i]) * run - rise * (x - x[i])).sum()), abs(run)
            )
    least = min(errors.values())
    return float(least), [line for line, error in errors.items() if error == least]


@settings(max_examples=300)
@given(seeds, st.integers(2, 12), st.sampled_from([2, 4, 9, 1000]), st.sampled_from([0, 0, 2010]))
def test_ties_and_uniqueness_match_exact_arithmetic_even_in_tenths(seed, n, levels, offset):
    x, y = np.random.default_rng(seed).integers(levels, size=(2, n))
    assume(np.ptp(x) > 0)
    least, lines = best_lines(x, y)
    for unit in 1, 0.1, 1e-30:
        X = (offset + x[:, None]) * unit
        fit = core.least_absolute(X, y * unit)
        errors = [fit.total_error / unit, np.abs(y - fit.predict(X) / unit).sum()]
        assert errors == approx([least, least], abs=1e-7)
        assert fit.is_unique == (len(lines) == 1)


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_a_long_table_matches_linear_programming(decimals):
    random = np.random.default_rng(decimals)
    x = random.normal(size=5000).round(decimals)
    y = (1 + 2 * x + random.standard_cauchy(5000)).round(decimals)
    dual = linprog(-y, A_eq=[np.ones(5000), x], b_eq=[0, 0], bounds=(-1, 1))
    assert core.least_absolute(x[:, None], y).total_error == approx(-dual.fun, rel=1e-11)


def test_a_constant_feature_gives_the_median_and_any_slope_would_do():
    fit = core.least_absolute([[5], [5], [5]], [1, 2, 9])
    assert (fit.bias, list(fit.weights), fit.total_error, fit.is_unique) == (2, [0], 8, False)
