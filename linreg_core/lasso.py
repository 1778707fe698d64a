"""The Lasso: the bias and weights that minimise ‖y - Xw - b‖² / 2N + alpha ‖w‖₁.

Call x · (y - ŷ) / N a feature's correlation with the residual. A weight is worth its penalty only
if that reaches alpha, so at the minimum

    a feature with a weight has a correlation of exactly ±alpha, with the sign of the weight;
    every other feature has a smaller one, and a weight of exactly 0.

Start at an alpha so large that every weight is 0, and lower it. The first condition is a linear
equation, so the weights move in straight lines until a feature joins or a weight returns to 0. Such
an alpha is a knot. Going from knot to knot gives the exact fit at any alpha. The method is called
least-angle regression (LARS), or a homotopy. ‖w‖₁ stands for Σ |wⱼ|.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import EPS, Matrix, Vector, as_alphas, as_rows, check_not_negative
from .model import LinearFit, PenaltyPath
from .numerics.lars import NEAR_REPEAT, Homotopy
from .numerics.qr import RFactor, r_factor
from .steps import Steps, finish

# The least alpha that rounding cannot drown, as a share of the correlation that a feature can have.
FAINTEST_ALPHA = 1e-9


@dataclass(frozen=True)
class LassoPath(PenaltyPath):
    """A path on which a weight that is not worth its penalty is exactly 0."""


@dataclass(frozen=True)
class LassoKnots:
    """The `weights` (k, p) at the falling `alphas` (k,), and the means that give the bias."""

    alphas: Vector
    weights: Matrix
    x_mean: Vector
    y_mean: float

    @property
    def alpha_max(self) -> float:
        """The smallest alpha that makes every weight zero."""
        return float(self.alphas[0])

    def path(self, alphas: ArrayLike) -> LassoPath:
        """The model at each of these alphas, read off the line between the knots on either side."""
        alphas, smallest = as_alphas(alphas), self.alphas[-1]
        if alphas.min() < smallest:
            raise ValueError(
                f"alpha {alphas.min():g} is below {smallest:g}, where these knots end."
            )
        below = np.searchsorted(-self.alphas, -alphas)
        above = np.maximum(below - 1, 0)
        gap = self.alphas[above] - self.alphas[below]
        share = np.divide(alphas - self.alphas[below], gap, out=0 * gap, where=gap > 0)
        weights = self.weights[below] + share[:, None] * (self.weights[above] - self.weights[below])
        return LassoPath(alphas, weights, self.y_mean - weights @ self.x_mean)

    def at(self, alpha: float) -> LinearFit:
        """The model at one alpha."""
        check_not_negative(alpha, "alpha")
        path = self.path([alpha])
        return LinearFit(float(path.biases[0]), path.weights[0])


def lasso_knots(X: ArrayLike, y: ArrayLike, smallest_alpha: float) -> LassoKnots:
    """The exact path for every alpha from `smallest_alpha` up. X is (N, p) and y is (N,)."""
    return finish(lasso_knots_in_steps(X, y, smallest_alpha))


def lasso_knots_in_steps(X: ArrayLike, y: ArrayLike, smallest_alpha: float) -> Steps[LassoKnots]:
    """The same, a knot at a time."""
    check_not_negative(smallest_alpha, "alpha")
    return follow_alpha(r_factor(*as_rows(X, y)), float(smallest_alpha))


def lasso_path(X: ArrayLike, y: ArrayLike, alphas: ArrayLike | None = None) -> LassoPath:
    """The Lasso at each alpha: by default 100, from `alpha_max` down to a thousandth of it."""
    factor = r_factor(*as_rows(X, y))
    alphas = choose_alphas(factor, alphas)
    return find_knots(factor, alphas.min()).path(alphas)


def alpha_max(X: ArrayLike, y: ArrayLike) -> float:
    """max |(x - x̄) · (y - ȳ)| / N over the features: the smallest alpha that zeroes them all."""
    return largest_correlation(r_factor(*as_rows(X, y)))


def find_knots(factor: RFactor, smallest_alpha: float) -> LassoKnots:
    return finish(follow_alpha(factor, smallest_alpha))


def follow_alpha(factor: RFactor, smallest_alpha: float) -> Steps[LassoKnots]:
    """Lower alpha from where the first weight moves. The last knot is at `smallest_alpha`."""
    alphas, weights = [largest_correlation(factor)], [0 * factor.spread]
    if (gap := alphas[0] - smallest_alpha) > 0:
        lasso = Homotopy(factor, factor.z[None, :], smallest_alpha)
        # Every feature may join. Each knot then closes a share of the gap down to smallest_alpha.
        lasso.admit(slice(None), extra_alpha=gap)
        end = min(max(smallest_alpha / alphas[0], FAINTEST_ALPHA), 1 - EPS)
        for share_left in lasso.knots():
            gap *= share_left
            alphas.append(min(smallest_alpha + gap, alphas[-1]))
            weights.append(lasso.weights())
            # Knots come about evenly in log alpha.
            yield math.log(max(alphas[-1] / alphas[0], end)) / math.log(end)
    return LassoKnots(np.array(alphas), np.array(weights), factor.x_mean.copy(), factor.y_mean)


def lasso_by_count(factor: RFactor, targets: Matrix, alpha: float) -> Steps[Matrix]:
    """The weights (p, p) with the first feature, the first two, and so on, each from the last.

    A new feature starts with a penalty that just keeps its weight at 0, which then moves to alpha.
    `targets` holds a z = Qᵀy for each count, or one for them all.
    """
    m, p = factor.R.shape
    if m < p and factor.spread.any():
        # Only alpha chooses among the many perfect fits, so keep it above rounding.
        narrowest = factor.spread[factor.spread > 0].min()
        alpha = max(alpha, FAINTEST_ALPHA * narrowest * math.hypot(*factor.z))
    lasso, weights = Homotopy(factor, targets, alpha), np.empty((p, p))
    # Until a feature nearly repeats the earlier ones there is one best fit, however it is reached.
    is_new = np.abs(factor.R.diagonal()) >= NEAR_REPEAT * factor.spread[:m]
    n_unique = np.append(is_new, False).argmin()
    for feature in range(p):
        lasso.admit(feature)
        if feature < len(targets):
            lasso.aim_at(target=feature)
        for _ in lasso.knots(most_flips=p if feature < n_unique else 0):
            pass
        weights[feature] = lasso.weights()
        yield (feature + 1) / p
    return weights


def choose_alphas(factor: RFactor, alphas: ArrayLike | None) -> Vector:
    """The given alphas, checked, or else the default ones."""
    if alphas is None:
        return largest_correlation(factor) * np.logspace(0, -3, 100)
    return as_alphas(alphas)


def largest_correlation(factor: RFactor) -> float:
    """While every weight is zero. No alpha from there up moves a weight."""
    return float(np.abs(factor.z @ factor.R).max(initial=0))
