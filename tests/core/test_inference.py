import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx
from scipy import stats
from statsmodels.regression.linear_model import OLS, WLS
from statsmodels.stats.outliers_influence import variance_inflation_factor

import linreg_core as core
from tests.core.oracles import awkward_problem, plain_problem, seeds

shapes = st.sampled_from([(4, 1), (9, 4), (40, 6), (300, 5)])
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@given(seeds, shapes, st.booleans())
def test_errors_and_diagnostics_are_statsmodels(seed, shape, has_bias):
    X, y = plain_problem(seed, *shape)
    design = core.with_ones if has_bias else np.asarray
    ours, theirs = core.infer(X, y, has_bias), OLS(y, design(X)).fit()
    influence, new = theirs.get_influence(), theirs.get_prediction(design(X[:3] + 1))
    for found, expected in [
        (ours.estimates, theirs.params),
        (ours.standard_errors, theirs.bse),
        (ours.t, theirs.tvalues),
        ([ours.df, ours.model_df], [theirs.df_resid, theirs.df_model]),
        ([ours.r2, ours.adjusted_r2], [theirs.rsquared, theirs.rsquared_adj]),
        ([ours.f, ours.residual_spread**2], [theirs.fvalue, theirs.scale]),
        (ours.residuals, theirs.resid),
        (ours.leverage, influence.hat_matrix_diag),
        (ours.studentised, influence.resid_studentized_internal),
        (ours.externally_studentised, influence.resid_studentized_external),
        (ours.cooks_distance, influence.cooks_distance[0]),
        (ours.mean_error(X[:3] + 1), new.se_mean),
        (ours.prediction_error(X[:3] + 1), new.se_obs),
    ]:
        assert_allclose(found, expected, rtol=1e-7, atol=1e-10)
    assert ours.determined.all() and ours.chi2 is None and not ours.is_perfect


@given(seeds)
def test_inflation_factors_are_statsmodels(seed):
    X, y = plain_problem(seed)
    X[:, 0] += 5 * X[:, 1]
    expected = [variance_inflation_factor(core.with_ones(X), j) for j in range(1, 5)]
    assert_allclose(core.infer(X, y).vif, expected)


@given(seeds, shapes, st.booleans())
def test_stated_uncertainties_weight_the_fit_and_are_not_rescaled(seed, shape, has_bias):
    X, y = plain_problem(seed, *shape)
    sigma = 10 ** np.random.default_rng(seed).uniform(-1, 1, len(y))
    A = core.with_ones(X) if has_bias else X
    ours = core.infer(X, y, has_bias, sigma)
    theirs = WLS(y, A, sigma**-2).fit(cov_type="fixed scale")
    influence = OLS(y / sigma, A / sigma[:, None]).fit().get_influence()
    of_mean = np.sqrt(np.vecdot(A @ theirs.cov_params(), A))
    for found, expected in [
        (ours.estimates, theirs.params),
        (ours.standard_errors, theirs.bse),
        ([ours.chi2, ours.r2], [theirs.ssr, theirs.rsquared]),
        (ours.residual_spread**2, theirs.ssr / theirs.df_resid),
        (ours.leverage, influence.hat_matrix_diag),
        (ours.cooks_distance, influence.cooks_distance[0]),
        (ours.prediction_error(X, sigma), np.hypot(of_mean, sigma)),
        (ours.prediction_error(X, 2), np.hypot(of_mean, 2)),
    ]:
        assert_allclose(found, expected, rtol=1e-6, atol=1e-10)
    assert ours.has_stated_errors and np.isnan(ours.prediction_error(X)).all()


@pytest.mark.parametrize("is_stated", [False, True])
def test_95_percent_intervals_cover_95_percent(is_stated):
    random, truth, covered = np.random.default_rng(0), np.array([3, 1, -2]), []
    X = random.normal(size=(8, 2))
    sigma = random.uniform(0.2, 2, 8) if is_stated else np.full(8, 0.7)
    width = stats.norm.ppf(0.975) if is_stated else stats.t.ppf(0.975, 8 - 1 - 3)
    mean = core.with_ones(X) @ truth
    for y in mean + sigma * random.normal(size=(2000, 8)):
        result = core.infer(X[1:], y[1:], sigma=sigma[1:] if is_stated else None)
        (y_hat,) = result.fit.predict(X[:1])
        misses = [*(result.estimates - truth), y_hat - mean[0], y_hat - y[0]]
        of_new_row = result.prediction_error(X[:1], sigma[0] if is_stated else None)
        errors = np.concatenate([result.standard_errors, result.mean_error(X[:1]), of_new_row])
        covered.append(np.abs(misses) < width * errors)
    assert np.mean(covered, axis=0) == approx(0.95, abs=0.015)


@given(st.sampled_from(["repeats", "dummies", "ties", "sums"]), seeds, st.sampled_from([5, 9, 40]))
def test_a_weight_has_an_error_just_when_every_best_fit_agrees_on_it(kind, seed, n):
    X, y = awkward_problem(kind, seed, n, p=5)
    X, y = X[:, np.ptp(X, axis=0) > 0], y + np.random.default_rng(seed).normal(size=n)
    result, A = core.infer(X, y), core.with_ones(X)
    pseudo_inverse = np.linalg.pinv(A, rcond=1e-10)
    assert list(result.determined) == list(np.diag(pseudo_inverse @ A) > 1 - 1e-9)
    expected = result.residual_spread * np.linalg.norm(pseudo_inverse, axis=1)
    assert_allclose(result.standard_errors, np.where(result.determined, expected, np.nan))
    assert_allclose(result.leverage, np.diag(A @ pseudo_inverse))
    assert_allclose(result.mean_error(X), result.residual_spread * np.sqrt(result.leverage))


def test_kelvin_beside_celsius_leaves_the_other_weights_and_sound_predictions_their_errors():
    X, y = plain_problem(seed=0, p=2)
    both, plain = core.infer(np.column_stack([X, X[:, 0] + 273.15]), y), core.infer(X, y)
    assert list(both.determined) == [False, False, True, False]
    assert both.standard_errors[2] == approx(plain.standard_errors[2])
    assert both.vif == approx([np.inf, plain.vif[1], np.inf])
    found = both.mean_error([[2000, 1, 2273.15], [20, 1, 293]])
    assert_allclose(found, [*plain.mean_error([[2000, 1]]), np.nan])


def test_a_constant_column_has_no_error_and_changes_no_other():
    X, y = plain_problem(seed=0, p=2)
    result = core.infer(np.column_stack([X, np.full(30, 0.1)]), y)
    assert_allclose(result.standard_errors, [*core.infer(X, y).standard_errors, np.nan])
    assert np.isnan(result.vif[2])
    assert list(np.isnan(result.mean_error([[0, 0, 0.1], [0, 0, 0.2]]))) == [False, True]


def test_with_no_degrees_of_freedom_only_stated_uncertainties_give_errors():
    result = core.infer([[1], [3]], [2, 7])
    assert (result.df, result.r2, list(result.leverage)) == (0, 1, [1, 1])
    scalars = result.f, result.adjusted_r2, result.residual_spread
    assert np.isnan([*result.standard_errors, *result.t, *result.cooks_distance, *scalars]).all()
    assert core.infer([[1], [3]], [2, 7], sigma=[3, 4]).standard_errors[1] == approx(5 / 2)


@pytest.mark.parametrize("slope", [0, 0.3])
def test_rounding_is_not_taken_for_residuals(slope):
    x = np.arange(10)[:, None] / 7
    result = core.infer(x, 0.1 + slope * x[:, 0])
    assert result.is_perfect and not result.standard_errors.any()
    assert np.isnan([*result.t, *result.studentised, *result.externally_studentised]).all()
    assert np.isnan(result.r2) == (slope == 0)


def test_a_row_alone_in_its_category_has_no_studentised_residual():
    result = core.infer(core.one_hot("aaabbc", "abc"), [1, 2, 4, 5, 7, 9])
    assert result.leverage == approx([1 / 3] * 3 + [1 / 2] * 2 + [1])
    assert list(np.isnan(result.cooks_distance)) == [False] * 5 + [True]


def test_with_no_features_the_error_is_that_of_the_mean():
    y = plain_problem(seed=0)[1]
    assert core.infer(np.empty((30, 0)), y).standard_errors == approx([stats.sem(y)])


@given(seeds)
def test_units_and_offsets_do_not_change_t(seed):
    X, y = plain_problem(seed)
    scale = 10.0 ** np.random.default_rng(seed).integers(-40, 40, size=4)
    moved, plain = core.infer((X + 1e6) * scale, 1e30 * y), core.infer(X, y)
    assert_allclose([*moved.t[1:], *moved.leverage], [*plain.t[1:], *plain.leverage], atol=1e-6)


def test_diagnostics_take_less_memory_than_the_rows():
    X, y = plain_problem(seed=0, n=40_000, p=20)
    tracemalloc.start()
    core.infer(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes
