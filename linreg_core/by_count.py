"""The fit with the first feature, the first two, and so on, each made from the one before.

Both classes give `weights(counts, later)`, to be called for each run of counts in turn. Row i of
the result (k, p) uses the first counts[i] features. For a new problem at each count, row i of
`later` holds the true weights of the features after those, and the target is z - R · later[i].
"""

import math

import numpy as np

from .arrays import IntVector, Matrix
from .dependence import find_dependence
from .homotopy import Homotopy, allow_overflow
from .shortest import GrowingShortener
from .summary import Summary

# The least alpha that rounding cannot drown, as a share of the pull that a feature can have.
FAINTEST_ALPHA = 1e-9


class LeastSquaresByCount:
    """The first columns span the first directions, so one set of directions serves every count."""

    def __init__(self, summary: Summary) -> None:
        self.summary, self.dependence = summary, find_dependence(summary)
        self.shortener = GrowingShortener(self.dependence) if len(self.dependence.others) else None

    def weights(self, counts: IntVector, later: Matrix | None) -> Matrix:
        fit = self.dependence.fit(self.summary.target_without(later), counts)
        weights = self.dependence.solve(fit)
        return weights if self.shortener is None else self.shortener.shortest(counts, fit, weights)


class LassoByCount:
    """Each new feature joins the walk where the last one left it."""

    def __init__(self, summary: Summary, alpha: float) -> None:
        m, p = summary.R.shape
        if m < p and summary.spread.any():
            # Only alpha chooses among the many perfect fits, so keep it above rounding.
            narrowest = summary.spread[summary.spread > 0].min()
            alpha = max(alpha, FAINTEST_ALPHA * narrowest * math.hypot(*summary.z))
        self.lasso = Homotopy(summary, alpha)

    @allow_overflow
    def weights(self, counts: IntVector, later: Matrix | None) -> Matrix:
        lasso, weights = self.lasso, np.empty((len(counts), self.lasso.p))
        for i, count in enumerate(counts.tolist()):
            lasso.admit(feature=count - 1)
            if later is not None:
                lasso.leave_out(later[i])
            # Short cuts could go round in a circle, so there are only so many.
            for _ in lasso.walk(short_cuts=count):
                pass
            weights[i] = lasso.weights()
        return weights
