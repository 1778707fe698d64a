import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from linreg_core.summary import summarise
from linreg_core.tableau import Tableau
from linreg_core.triangles import invert_triangle, solve_triangle
from tests.core.oracles import plain_problem, seeds


@given(seeds, st.lists(st.integers(0, 7), min_size=1, max_size=30))
def test_after_any_switches_the_top_rows_give_least_squares_on_the_features_in_use(seed, switches):
    X, y = plain_problem(seed, n=20, p=8)
    tableau, slots = Tableau(summarise(X, y)), {}
    for feature in switches:
        if feature in slots:
            tableau.remove(slots.pop(feature))
        else:
            slots[feature] = tableau.add(feature, (-1) ** feature, *tableau.prepare(feature))

    expected, centred = np.zeros(8), X - X.mean(axis=0)
    expected[list(slots)] = np.linalg.lstsq(centred[:, list(slots)], y)[0]
    assert_allclose(tableau.by_feature(tableau.z @ tableau.W), expected, atol=1e-11)
    assert_allclose(tableau.R.T @ tableau.R, centred.T @ centred / 20, atol=1e-12)
    tableau.invert_afresh()
    assert_allclose(tableau.by_feature(tableau.z @ tableau.W), expected, atol=1e-11)


@given(seeds, st.sampled_from([0, 1, 32, 33, 100]))
def test_back_substitution_solves_a_triangle_of_any_size(seed, size):
    random = np.random.default_rng(seed)
    T, B = np.triu(random.normal(size=(size, size))) + 9 * np.eye(size), random.random((size, 3))
    assert_allclose(T @ solve_triangle(T, B), B, atol=1e-12)
    assert_allclose(T @ invert_triangle(T), np.eye(size), atol=1e-12)
