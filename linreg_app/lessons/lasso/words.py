"""What the Lasso's page says of validation R². The first claim that holds is made.

Too much penalty (red): every weight is zero, and a smaller alpha validates better.
Every weight is zero (plain): and no smaller alpha validates better.
High powers run wild (amber): the score is below 0 past the end of a time series, and leaving out
    the powers above the square would at least halve the loss.
The penalty hurts (amber): least squares validates better, and scores 0 or more.
Too much or too little penalty (amber): another alpha scores above 0, and over 0.1 higher.
Worse than the mean (red): the score is below 0.
The penalty helps: it validates better than least squares. Green if it scores 0.5 or more.
Little difference (plain): neither validates better.

"Better" is as on Overfitting.
"""

import numpy as np

from linreg_app.lessons.lasso.extrapolation import runs_wild
from linreg_app.lessons.lasso.results import Fit, Outcome
from linreg_app.lessons.overfitting.words import WEAK_SCORE, WIDE_GAP, is_better
from linreg_app.notation import counted, number, rounded, score
from linreg_app.stage import Verdict
from linreg_app.stage.parts import Tone
from linreg_core import CrossValidation, RidgeSVD


def verdict(fit: Fit, found: Outcome) -> Verdict:
    return Verdict(*_claim(fit, found), _more(fit, found))


def _claim(fit: Fit, found: Outcome) -> tuple[str, Tone]:
    here, plain = found.here, found.plain
    scores = f"{'median ' * found.is_median}validation R² is {score(here)}"
    against = f"{scores}, against {score(plain)} for least squares"
    smaller = found.curve[found.alphas < fit.alpha].max(initial=plain)
    larger = found.curve[found.alphas > fit.alpha].max(initial=-np.inf)
    best = max(smaller, larger)

    if not found.is_median and not fit.model.weights[1:].any():
        if is_better(smaller, here):
            return "Too much penalty: every weight is zero, so it only predicts the mean.", "bad"
        return "Every weight is zero, and no smaller alpha validates better.", "plain"
    if runs_wild(fit):
        return (
            f"High powers run wild past the training rows, even with this penalty: {scores}.",
            "warning",
        )
    if plain >= 0 and is_better(plain, here):
        return f"The penalty hurts: {against}.", "warning"
    if best > max(here + WIDE_GAP, 0):
        amount, other = ("much", "smaller") if smaller >= larger else ("little", "larger")
        return (
            f"Too {amount} penalty: {scores}, and a {other} alpha reaches {score(best)}.",
            "warning",
        )
    if here < 0:
        return f"Worse than the mean: {against}.", "bad"
    if is_better(here, plain):
        return f"The penalty helps: {against}.", "good" if here >= WEAK_SCORE else "plain"
    return f"Little difference: {against}.", "plain"


def _more(fit: Fit, found: Outcome) -> str:
    model, weights = fit.model, fit.model.weights[1:]
    told = [
        f"{'In the one draw whose weights are shown, at' if found.is_median else 'At'} alpha "
        f"{fit.alpha:g}, {np.count_nonzero(weights == 0)} of {counted(len(weights), 'weight')} "
        f"are zero, and R² is {score(model.training_r2)} in training and "
        f"{score(model.validation_r2)} in validation.",
        f"Least squares has a {'median ' * found.is_median}validation R² of {score(found.plain)}.",
    ]
    if isinstance(fits := fit.method.fits(model.problem, model.scaling), RidgeSVD):
        told.append(
            f"Ridge has {fits.degrees_of_freedom(fit.alpha):.2f} effective degrees of freedom."
        )
    return " ".join(told)


def chosen(result: CrossValidation, fit: Fit) -> Verdict:
    """It names an alpha that was tried, and passes no judgement."""
    best, simplest = rounded(result.alpha, 2), rounded(result.simplest_alpha, 2)
    folds = "One draw's folds" if fit.setup.many else "The held-out folds"
    return Verdict(
        f"{folds} have their lowest mean loss at alpha {best:g}.",
        more=f"That loss is {number(result.losses.min())}. The largest alpha within one standard "
        f"error of it is {simplest:g}. The validation rows play no part in the choice.",
    )
