"""What the Lasso's page says."""

import numpy as np

from linreg_app.lessons.lasso.results import Fit
from linreg_app.lessons.overfitting.words import is_better
from linreg_app.notation import counted, score
from linreg_app.stage import Verdict


def verdict(fit: Fit) -> Verdict:
    model, scores, plain = fit.model, fit.scores, fit.plain
    weights = model.weights[1:]
    loses = is_better(plain.validation[-1], scores.validation[-1]) or scores.validation[-1] < 0
    median = "" if scores.band is None else "median "
    runs_wild = fit.setup.has_powers and model.problem.holdout.kind == "time"
    why = " (high powers run wild past the training rows)" if runs_wild and loses else ""
    return Verdict(
        f"At alpha {fit.alpha:g} the Lasso sets {np.count_nonzero(weights == 0)} of "
        f"{counted(len(weights), 'weight')} to zero, and its {median}validation R² is "
        f"{score(scores.validation[-1])} against {score(plain.validation[-1])} for least squares"
        f"{why}; "
        f"cross-validation picks alpha {fit.best_alpha:g}.",
        "warning" if loses else "plain",
    )
