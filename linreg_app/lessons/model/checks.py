"""What most needs attention in a fit.

An alarm needs both a pattern that chance seldom makes and one that is large enough to matter. Any
test finds something in a million rows, and half a dozen tests at 5% would cry wolf on clean data.
"""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.datasets.terms import Level
from linreg_app.lessons.model.chances import beyond_chi2, beyond_t
from linreg_app.methods.with_errors import inference, stated_errors
from linreg_app.stage.chart import sample
from linreg_core import Inference, IntVector, Matrix, Vector, infer

RARE = 0.01
# Of the squared residuals, the share that a parabola must account for.
LEAST_CURVE = 0.05
LEAST_FAN, LEAST_AUTOCORRELATION, LEAST_VIF, LEAST_COOK = 1.5, 0.3, 10, 1
# With fewer rows for each weight, one of them often reaches a Cook's distance of 1 by chance.
ROWS_PER_WEIGHT = 25
# The usual errors assume that none of these is there.
SPOIL_THE_ERRORS = ("influential", "curve", "time", "fan", "scatter")
BLAME_A_ROW = ("influential", "lever", "outlier")


@dataclass(frozen=True)
class Symptom:
    """`size` is in the kind's own measure, and `at` is the training row or column to blame.

    A curve or a fan runs `along` a column, or with None along the predictions.
    """

    kind: str
    size: float
    at: int = 0
    along: int | None = None


def can_check(fit: Inference) -> bool:
    return fit.df >= 2 and not fit.is_perfect


@cached.cached
def findings(problem: Problem, through_origin: bool) -> list[Symptom]:
    """The most pressing first. One trouble often brings on those that follow it."""
    fit = inference(problem, through_origin)
    if not can_check(fit):
        return []
    predicted = problem.split.y_train - fit.residuals
    is_flat = np.ptp(predicted) <= 1e-9 * np.ptp(problem.split.y_train)
    row = _worst_row(fit)
    curve = None if is_flat else _curve(problem, fit, predicted, through_origin)
    first, last = [curve], [row]
    if row and row.kind == "influential":
        # The end of a curve looks influential, and one wild row looks like a bend.
        is_to_blame = not curve or fit.studentised[row.at] ** 2 / fit.df > curve.size
        first, last = [row, curve] if is_to_blame else [curve, row], []
    found = [*first, _time(problem, fit), _fan(fit, predicted), _scatter(fit)]
    kinds = {each.kind for each in found if each}
    found += [each for each in _along_columns(problem, through_origin) if each.kind not in kinds]
    found += [_lever(fit), *last, _overlap(problem, fit), _slack(fit)]
    return [each for each in found if each]


def influence(fit: Inference) -> Vector:
    """Cook's distance, which has no bound for a row that the fit passes through come what may."""
    return np.where(fit.leverage == 1, np.inf, np.nan_to_num(fit.cooks_distance))


def time_order(problem: Problem) -> IntVector | None:
    """Of the training rows, if they were observed one after another."""
    time = problem.dataset.time
    return None if time is None else np.argsort(time[problem.train_rows], kind="stable")


def _worst_row(fit: Inference) -> Symptom | None:
    """An outlier by the Bonferroni test, or a row with a Cook's distance that chance won't give."""
    n_rows = len(fit.residuals)
    sizes, cooks = np.nan_to_num(np.abs(fit.studentised)), np.nan_to_num(fit.cooks_distance)

    def is_outlier(row: int) -> bool:
        return bool(n_rows * beyond_t(fit.externally_studentised[row], fit.df - 1) < RARE)

    row = int(cooks.argmax())
    has_many_rows = n_rows >= ROWS_PER_WEIGHT * (n_rows - fit.df)
    if cooks[row] > LEAST_COOK and (has_many_rows or is_outlier(row)):
        return Symptom("influential", float(cooks[row]), row)
    row = int(sizes.argmax())
    return Symptom("outlier", float(sizes[row]), row) if is_outlier(row) else None


def _along_columns(problem: Problem, through_origin: bool) -> list[Symptom]:
    """The predictions hide a curve or a fan in a column whose weight is small.

    A sample of rows picks the likeliest column for each, and all the rows test it. The pick had a
    try for each column, so the pattern must be that many times as rare.
    """
    fit, X = inference(problem, through_origin), problem.split.X_train
    rows = sample(len(X))
    numeric = [
        at
        for at, column in enumerate(problem.columns)
        if not any(isinstance(part, Level) for part in column.inputs)
        and fit.determined[at + (not through_origin)]
        and len(np.unique(X[rows, at])) > 2
    ]
    if not numeric or len(problem.columns) == 1:
        return []
    U, misses = _standardised(X[rows][:, numeric]), np.nan_to_num(fit.studentised[rows])
    # What is left of each square once its own straight line is taken out.
    bends = _standardised(U**2 - U * np.mean(U**3, axis=0))
    bent, wide = (
        numeric[np.abs(pattern).argmax()] for pattern in (misses @ bends, np.abs(misses) @ U)
    )
    rare = RARE / len(numeric)
    tested = [
        (bent, _curve(problem, fit, X[:, bent], through_origin, rare)),
        (wide, _fan(fit, X[:, wide], rare)),
    ]
    return [replace(found, along=at) for at, found in tested if found]


def _standardised(X: Matrix) -> Matrix:
    spread = X.std(axis=0)
    scaled: Matrix = (X - X.mean(axis=0)) / np.where(spread > 0, spread, 1)
    return scaled


def _curve(
    problem: Problem, fit: Inference, along: Vector, through_origin: bool, rare: float = RARE
) -> Symptom | None:
    """Would its square earn a place as a feature? For the predictions, this is Ramsey's RESET."""
    sigma, square = stated_errors(problem), _standardised(along) ** 2
    new_part = infer(problem.split.X_train, square, not through_origin, sigma).residuals
    if np.abs(new_part).max() < 1e-6:
        return None
    scale = 1 if sigma is None else sigma
    share = min(_cosine(new_part / scale, fit.residuals / scale) ** 2, 1 - 1e-15)
    t = math.sqrt(share / (1 - share) * (fit.df - 1))
    is_found = share > LEAST_CURVE and beyond_t(t, fit.df - 1) < rare
    return Symptom("curve", share) if is_found else None


def _time(problem: Problem, fit: Inference) -> Symptom | None:
    """The lag-1 autocorrelation, which by chance alone has a spread of 1/√N."""
    if (order := time_order(problem)) is None:
        return None
    residuals = np.nan_to_num(fit.studentised[order])
    r = _cosine(residuals[1:], residuals[:-1])
    is_rare = beyond_t(r * math.sqrt(len(order)), math.inf) / 2 < RARE
    return Symptom("time", r) if r > LEAST_AUTOCORRELATION and is_rare else None


def _fan(fit: Inference, along: Vector, rare: float = RARE) -> Symptom | None:
    """Levene's test between its lowest and highest thirds."""
    lower, upper = np.quantile(along, [1 / 3, 2 / 3])
    sizes, has_size = np.abs(fit.studentised), np.isfinite(fit.studentised)
    low, high = sizes[has_size & (along <= lower)], sizes[has_size & (along >= upper)]
    if lower == upper or min(len(low), len(high)) < 5:
        return None
    error = math.sqrt(low.var(ddof=1) / len(low) + high.var(ddof=1) / len(high)) + 1e-12
    chance = beyond_t((high.mean() - low.mean()) / error, min(len(low), len(high)) - 1)
    ratio = float((high.mean() + 1e-12) / (low.mean() + 1e-12))
    return Symptom("fan", ratio) if max(ratio, 1 / ratio) > LEAST_FAN and chance < rare else None


def _scatter(fit: Inference) -> Symptom | None:
    """More than the stated uncertainties allow."""
    is_found = fit.chi2 and fit.residual_spread > 1.1 and beyond_chi2(fit.chi2, fit.df) < RARE
    return Symptom("scatter", fit.residual_spread) if is_found else None


def _slack(fit: Inference) -> Symptom | None:
    """Far less scatter than the stated uncertainties lead one to expect."""
    is_found = fit.chi2 and fit.residual_spread < 0.5 and 1 - beyond_chi2(fit.chi2, fit.df) < RARE
    return Symptom("slack", fit.residual_spread) if is_found else None


def _lever(fit: Inference) -> Symptom | None:
    """A row that all but sets its own prediction, among rows that mostly do not."""
    row = int(fit.leverage.argmax())
    highest = float(fit.leverage[row])
    return Symptom("lever", highest, row) if highest > max(0.9, 4 * fit.leverage.mean()) else None


def _overlap(problem: Problem, fit: Inference) -> Symptom | None:
    """A square or a product overlaps its own parts by design, which is no news."""
    uses = Counter(feature for column in problem.columns for feature in column.features)
    is_own = [all(uses[each] == 1 for each in column.features) for column in problem.columns]
    vif = np.where(is_own & np.isfinite(fit.vif), fit.vif, 0)
    has_rows = fit.df >= 2 * len(vif)
    at = int(vif.argmax())
    return Symptom("overlap", float(vif[at]), at) if has_rows and vif[at] > LEAST_VIF else None


def _cosine(a: Vector, b: Vector) -> float:
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or math.inf))
