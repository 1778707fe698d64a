"""Why no penalty saves a polynomial past the end of a time series, and where one does help."""

import numpy as np

from linreg_app import link
from linreg_app.datasets import cached
from linreg_app.datasets.problem import Holdout
from linreg_app.datasets.terms import Power
from linreg_app.lessons.lasso import ALPHA, results
from linreg_app.lessons.lasso.results import Fit
from linreg_app.lessons.overfitting import TRAIN_ROWS
from linreg_app.lessons.overfitting.results import obstacle
from linreg_app.lessons.overfitting.setup import set_up
from linreg_app.lessons.overfitting.words import WEAK_SCORE, WIDE_GAP
from linreg_app.settings import Changes

TRIED_SEEDS = range(1, 9)


def extrapolates(fit: Fit) -> bool:
    return fit.setup.has_powers and fit.model.problem.holdout.kind == "time"


def runs_wild(fit: Fit) -> bool:
    """Whether the powers above the square cause most of a validation loss that is a failure."""
    problem, weights = fit.model.problem, fit.model.weights[1:]
    if not extrapolates(fit):
        return False
    is_high = [isinstance(term, Power) and term.exponent > 2 for term in problem.columns]
    errors = problem.split.y_val - fit.model.predict(problem.split.X_val)
    without = errors + problem.split.X_val @ (weights * is_high)
    return bool(np.mean(errors**2) > max(2 * np.mean(without**2), problem.split.y_val.var()))


def helpful_settings(fit: Fit) -> Changes:
    """Validation rows among the training rows, and so few of those that least squares overfits."""
    n_rows = max(len(fit.model.problem.columns) + 5, int(TRAIN_ROWS.low))
    for seed in TRIED_SEEDS:
        changes: Changes = {link.SPLIT: "random", link.SEED: seed, TRAIN_ROWS: n_rows, ALPHA: None}
        settings = fit.settings.changed(changes)
        whole = cached.pose(fit.model.problem.dataset, Holdout("random", seed))
        if not obstacle(whole):
            found = results.outcome(results.fit(settings, set_up(settings, whole)))
            if found.here > max(WEAK_SCORE, found.plain + WIDE_GAP, found.curve.max() - WIDE_GAP):
                return changes
    raise ValueError("On this data the penalty helped on none of the splits that were tried.")
