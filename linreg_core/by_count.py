"""The fit with the first feature, the first two, and so on, each made from the one before.

Both classes give `weights(counts, later)`, to be called for each run of counts in turn. Row i of
the result (k, p) uses the first counts[i] features. Its target is z - R · later[i], or z itself
if `later` is None.
"""

import math

import numpy as np

from .arrays import IntVector, Matrix
from .dependence import find_dependence
from .homotopy import LEEWAY, Homotopy
from .shortest import Shortener
from .summary import Summary


class LeastSquaresByCount:
    """The first columns span the first directions, so one set of directions serves every count."""

    def __init__(self, summary: Summary) -> None:
        self.summary, self.dependence = summary, find_dependence(summary)
        self.shortener = Shortener(self.dependence) if len(self.dependence.others) else None

    def weights(self, counts: IntVector, later: Matrix | None) -> Matrix:
        dependence = self.dependence
        fit = dependence.along(self.summary.target_without(later))
        weights: Matrix = (fit * (dependence.kept < counts[:, None])) @ dependence.W
        return weights if self.shortener is None else self.shortener.shorten(counts, weights)


class LassoByCount:
    """Each new feature joins the walk where the last one left it."""

    def __init__(self, summary: Summary, alpha: float) -> None:
        m, p = summary.R.shape
        if m < p and summary.spread.any():
            # Of the many perfect fits, alpha alone picks one, and it must stand above rounding to.
            narrowest = summary.spread[summary.spread > 0].min()
            alpha = max(alpha, LEEWAY * narrowest * math.hypot(*summary.z))
        self.lasso = Homotopy(summary, alpha)

    @np.errstate(over="ignore")
    def weights(self, counts: IntVector, later: Matrix | None) -> Matrix:
        lasso, weights = self.lasso, np.empty((len(counts), self.lasso.p))
        for i, count in enumerate(counts.tolist()):
            lasso.admit(feature=count - 1)
            if later is not None:
                lasso.leave_out(later[i])
            for _ in lasso.walk(short_cuts=count):
                pass
            weights[i] = lasso.weights()
        return weights
