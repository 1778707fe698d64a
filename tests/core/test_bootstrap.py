import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linreg_core as core
from linreg_core.bootstrap import bootstrap_by_count
from tests.core.oracles import plain_problem, seeds


@given(seeds, st.sampled_from([200, 2500]), st.integers(1, 15))
def test_counts_give_the_fits_of_rows_that_are_repeated_so_often(seed, n, degree):
    random = np.random.default_rng(seed)
    x = random.uniform(-1, 1, n)
    A, y = core.with_ones(core.polynomial(x, degree)), 100 + np.sin(3 * x) + random.normal(size=n)
    counts = random.multinomial(n, np.full(n, 1 / n), size=2)
    for each, fits in zip(counts, bootstrap_by_count(A[:, 1:], y, counts), strict=True):
        rows = np.arange(n).repeat(each)
        for width, weights in enumerate(fits, start=2):
            expected = np.linalg.lstsq(A[rows, :width], y[rows])[0]
            assert_allclose(A @ weights, A[:, :width] @ expected, atol=1e-7)


def test_a_sample_without_the_only_row_that_fixes_a_weight_is_left_to_be_refitted():
    X, y = plain_problem(seed=0, n=10)
    X[1:, 0] = 0
    with_it, without = bootstrap_by_count(X, y, np.array([[2, 0, *[1] * 8], [0, 2, *[1] * 8]]))
    assert with_it.shape == (4, 5)
    assert without is None


def test_samples_of_dependent_columns_are_left_to_be_refitted():
    X, y = plain_problem(seed=0)
    assert bootstrap_by_count(np.hstack([X, X]), y, np.ones((2, 30), int)) == [None, None]
