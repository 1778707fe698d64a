"""How far a fit can be trusted: standard errors, and the influence of each row.

Suppose y = X w + noise, with independent noise of spread s in every row and a column of ones in X.
From sample to sample, the fitted weights then have the covariance s² (XᵀX)⁻¹. The rest follows:

    standard error of the prediction at x     s √(x (XᵀX)⁻¹ xᵀ)
    leverage h of a row x                     x (XᵀX)⁻¹ xᵀ, the share of its own y in its ŷ
    studentised residual r                    (y - ŷ) / (s √(1 - h))
    Cook's distance                           r² h / (1 - h) / the number of weights
    t of a weight                             the weight / its standard error
    variance inflation factor (VIF)           1 / (1 - R² of a feature on the other features)

With X = Q R from the fit, x (XᵀX)⁻¹ xᵀ is just ‖x R⁻¹‖². s is estimated from the residuals, as
√(Σ (y - ŷ)² / df), where the degrees of freedom df are N less the number of weights. If each row
states its own uncertainty instead, the row is divided by it, and s is 1.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import EPS, Matrix, Vector, as_matrix, as_numbers, as_rows, as_vector, row_blocks
from .least_squares import LeastSquaresFit, solve
from .numerics.qr import RFactor, r_factor
from .numerics.rank import Columns, find_rank, in_row_space

# A leverage this close to 1 is 1: the fit passes through the row, whatever its target.
FULL_LEVERAGE = 1 - 1e-10


@dataclass(frozen=True)
class Covariance:
    """(XᵀX)⁻¹, kept as the factors that it comes from."""

    factor: RFactor
    columns: Columns
    has_bias: bool

    def at(self, centred: Matrix) -> Vector:
        """x (XᵀX)⁻¹ xᵀ for each row of X - x̄. Once X is centred, the bias adds just 1 / N."""
        if len(self.columns.dependent):
            centred = centred[:, self.columns.independent]
        Q = centred @ self.columns.inverse
        variances: Vector = (self.has_bias + np.vecdot(Q, Q)) / self.factor.n_rows
        return variances


@dataclass(frozen=True)
class Inference:
    """A least-squares `fit` with its errors. A value that the data cannot give is NaN.

    `estimates`, `standard_errors`, `t` and `determined` start with the bias, if there is one. `vif`
    is (p,). `residuals`, `studentised`, `leverage` and `cooks_distance` are (N,).
    """

    fit: LeastSquaresFit
    estimates: Vector
    standard_errors: Vector
    t: Vector
    determined: NDArray[np.bool_]
    vif: Vector
    df: int
    r2: float
    adjusted_r2: float
    residual_spread: float
    f: float
    chi2: float | None
    is_perfect: bool
    residuals: Vector
    studentised: Vector
    leverage: Vector
    cooks_distance: Vector
    _covariance: Covariance
    _noise: float

    @property
    def model_df(self) -> int:
        return self.fit.rank

    @property
    def has_stated_errors(self) -> bool:
        return self.chi2 is not None

    @property
    @np.errstate(divide="ignore", invalid="ignore")
    def externally_studentised(self) -> Vector:
        """Each residual, studentised by the spread of the other rows' residuals."""
        others = np.maximum(self.df - self.studentised**2, 0)
        return self.studentised * np.sqrt((self.df - 1 or math.nan) / others)

    def mean_error(self, X: ArrayLike) -> Vector:
        """The standard error of the fitted value at each row of X (k, p)."""
        factor, columns = self._covariance.factor, self._covariance.columns
        centred = as_matrix(X, n_columns=len(self.vif)) - factor.x_mean
        is_determined = in_row_space(factor, columns, centred).all(axis=1)
        return np.where(is_determined, self._noise * np.sqrt(self._covariance.at(centred)), np.nan)

    def prediction_error(self, X: ArrayLike, sigma: ArrayLike | None = None) -> Vector:
        """The standard error of a new row at each of X (k, p): the fit's, and the row's own noise.

        That noise is `sigma`, one for all or (k,). A fit to stated uncertainties cannot guess it.
        """
        of_mean = self.mean_error(X)
        if sigma is None:
            return np.hypot(of_mean, math.nan if self.has_stated_errors else self._noise)
        sigma = as_numbers(sigma, "sigma")
        return np.hypot(
            of_mean, _as_sigma(sigma if sigma.ndim else [sigma] * len(of_mean), of_mean)
        )


@np.errstate(divide="ignore", invalid="ignore")
def infer(
    X: ArrayLike, y: ArrayLike, fit_intercept: bool = True, sigma: ArrayLike | None = None
) -> Inference:
    """Fit X (N, p) to y (N,), whose rows may each state an uncertainty, `sigma` (N,)."""
    X, y = as_rows(X, y)
    n, p = X.shape
    scales, unit = (None, 1.0) if sigma is None else _row_scales(_as_sigma(sigma, y))
    factor = r_factor(X, y, fit_intercept, scales)
    columns = find_rank(factor)
    fit = solve(X, y, factor, columns, fit_intercept, scales)
    covariance = Covariance(factor, columns, bool(fit_intercept))

    residuals, leverage = y - factor.y_mean, np.empty(n)
    for rows in row_blocks(n, p + 1, least=p):
        centred = X[rows] - factor.x_mean
        residuals[rows] -= centred @ fit.weights
        leverage[rows] = covariance.at(centred)
    scaled = residuals if scales is None else residuals * scales
    leverage *= 1 if scales is None else scales**2
    leverage[leverage > FULL_LEVERAGE] = 1

    n_weights = fit.rank + covariance.has_bias
    df, explained = n - n_weights, n * np.sum(columns.targets[0, : fit.rank] ** 2)
    rounding = factor.rounding @ np.abs(fit.weights) + 4 * EPS * np.abs(y).max()
    is_perfect = bool(df == 0 or scaled @ scaled <= n * rounding**2)
    unexplained = np.float64(0 if is_perfect else scaled @ scaled)
    spread, r2 = np.sqrt(unexplained / df), explained / (explained + unexplained)
    noise = float(spread) if sigma is None else unit

    determined, variances = _weight_variances(covariance)
    estimates = np.append(fit.bias, fit.weights)[0 if fit_intercept else 1 :]
    errors = noise * np.sqrt(np.where(determined, variances, np.nan))
    vif = np.where(determined, n * variances, np.inf)[covariance.has_bias :] * factor.spread**2
    studentised = _ratio(scaled, spread * np.sqrt(1 - leverage))
    return Inference(
        fit=fit,
        estimates=estimates,
        standard_errors=errors,
        t=_ratio(estimates, errors),
        determined=determined,
        vif=vif,
        df=df,
        r2=float(r2),
        adjusted_r2=float(1 - (1 - r2) * (df + fit.rank) / df),
        residual_spread=float(spread / unit),
        f=float(explained / fit.rank / spread**2),
        chi2=None if sigma is None else float(unexplained / unit / unit),
        is_perfect=is_perfect,
        residuals=residuals,
        studentised=studentised,
        leverage=leverage,
        cooks_distance=studentised**2 * leverage / (1 - leverage) / n_weights,
        _covariance=covariance,
        _noise=noise,
    )


def _weight_variances(covariance: Covariance) -> tuple[NDArray[np.bool_], Vector]:
    """Whether the data determines each weight, and the diagonal of (XᵀX)⁻¹ where it does."""
    factor, columns = covariance.factor, covariance.columns
    determined, variances = np.zeros(len(factor.spread), dtype=bool), 0 * factor.spread
    # A column that helps to make another could hand it any part of its weight.
    determined[columns.independent] = ~columns.coefficients.any(axis=1)
    variances[columns.independent] = np.vecdot(columns.inverse, columns.inverse) / factor.n_rows
    if not covariance.has_bias:
        return determined, variances
    # The bias is the prediction at x = 0. A constant column has no weight, so it cannot move that.
    origin = -factor.x_mean[None, :] * (factor.spread > 0)
    of_bias = in_row_space(factor, columns, origin).all()
    return np.append(of_bias, determined), np.append(covariance.at(origin), variances)


def _row_scales(sigma: Vector) -> tuple[Vector, float]:
    """unit / sigma and that unit, chosen so that the scales have a mean square of 1."""
    unit = float(sigma.min() / np.sqrt(np.mean((sigma.min() / sigma) ** 2)))
    return unit / sigma, unit


def _as_sigma(sigma: ArrayLike, rows: Vector) -> Vector:
    sigma = as_vector(sigma, "sigma", length=len(rows))
    if (sigma <= 0).any():
        row = (sigma <= 0).argmax()
        raise ValueError(f"An uncertainty must be above 0, but sigma[{row}] is {sigma[row]:g}.")
    return sigma


def _ratio(values: Vector, errors: Vector) -> Vector:
    """An error of 0 leaves only rounding to compare, which says nothing."""
    return np.where(errors > 0, values / errors, np.nan)
