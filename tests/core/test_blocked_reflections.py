"""Only large tables put off their reflections, so here small and awkward ones are made to."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linreg_core as core
from linreg_core.numerics import householder
from tests.core.oracles import AWKWARD, awkward_problem, optimality_gap, seeds, worst_gap_by_count


@settings(max_examples=30)
@given(st.sampled_from(list(AWKWARD)), seeds, st.sampled_from([5, 16, 40]))
def test_blocks_of_reflections_keep_the_lasso_optimal_and_find_the_same_rank(kind, seed, n):
    X, y = awkward_problem(kind, seed, n, p=25)
    expected = core.least_squares(X, y)
    with patch.multiple(householder, SMALL_TABLE=0, BLOCK=5):
        assert worst_gap_by_count(X, y, alpha=1e-4) < 1e-6
        fit = core.least_squares(X, y)
    assert fit.rank == expected.rank
    assert_allclose(fit.predict(X), expected.predict(X), atol=1e-5)


@pytest.mark.parametrize("alpha", [0.03, 1e-5])
def test_the_lasso_is_optimal_on_a_table_large_enough_for_blocks(alpha):
    split = core.make_linear_data(240, 0, 245, 2, seed=0)
    X, y = split.X_train, split.y_train
    assert 2 * X.size > householder.SMALL_TABLE
    fit = core.lasso_knots(X, y, alpha).at(alpha)
    assert optimality_gap(X, y, fit.bias, fit.weights, alpha) < 1e-6
    assert worst_gap_by_count(X, y, alpha) < 1e-6
