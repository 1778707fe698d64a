"""A penalty on all of a problem's columns: its fit at one alpha, its path, and how it validates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linreg_app import progress
from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.lasso import ALPHA, PENALTY, STANDARDISE
from linreg_app.lessons.overfitting.results import redrawn
from linreg_app.lessons.overfitting.setup import Setup
from linreg_app.methods.lasso import Lasso
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.methods.method import Model
from linreg_app.methods.penalised import Fits, Penalised, power_of_ten_below
from linreg_app.methods.ridge import Ridge
from linreg_app.notation import rounded
from linreg_app.pieces import in_turn, resumed
from linreg_app.settings import Settings
from linreg_core import (
    CrossValidation,
    IntVector,
    Matrix,
    PenaltyPath,
    Steps,
    Vector,
    folds,
)
from linreg_core.numerics.qr import RFactor, merge, r_factor

type Kind = type[Penalised]
KINDS: dict[str, Kind] = {"lasso": Lasso, "ridge": Ridge}
# For synthetic data, which opens at the middle one.
PRESETS: dict[Kind, tuple[float, ...]] = {Lasso: (0.01, 0.001, 0.0001), Ridge: (1.0, 0.1, 0.01)}
FOLDS = 5
PATH_POINTS = 36
TRIED_ALPHAS = 80


@dataclass(frozen=True)
class Fit:
    settings: Settings
    setup: Setup
    method: Penalised
    model: Model

    @property
    def alpha(self) -> float:
        return self.method.alpha


def fit(settings: Settings, setup: Setup) -> Fit:
    problem, kind = setup.problem, KINDS[settings.get(PENALTY, "lasso")]
    # The penalty weighs all weights alike, which is fair only if the features share a scale.
    scaling = "standardised" if setup.is_real and settings.get(STANDARDISE, True) else "raw"
    alpha = settings.get(ALPHA)
    if alpha is None:
        alpha = best_alpha(problem, scaling, kind) if setup.is_real else PRESETS[kind][1]
    return Fit(settings, setup, kind(alpha), kind(alpha).fit(problem, scaling))


def facts(method: Penalised, model: Model) -> dict[str, float | str]:
    n_kept = int(np.count_nonzero(model.weights[1:]))
    return {**method.penalty(), "n_kept": n_kept, "n_zero": len(model.problem.columns) - n_kept}


@cached.cached
def tried_alphas(problem: Problem, scaling: str, kind: Kind) -> Vector:
    """From the largest down."""
    return np.geomspace(*kind.alpha_range(problem, scaling)[::-1], TRIED_ALPHAS)


@dataclass(frozen=True)
class Path:
    """Weights (k, p) of the scaled features at rising `alphas`, and the columns by importance."""

    alphas: Vector
    weights: Matrix
    order: IntVector


def path(model: Model, method: Penalised) -> Path:
    """Over a range that goes down to the method's alpha."""
    smallest, _ = method.alpha_range(model.problem, model.scaling)
    lowest = replace(method, alpha=min(smallest, power_of_ten_below(method.alpha)))
    return _path(model.problem, model.scaling, lowest)


@cached.cached
def _path(problem: Problem, scaling: str, lowest: Penalised) -> Path:
    fits, (smallest, largest) = lowest.fits(problem, scaling), lowest.alpha_range(problem, scaling)
    # A feature matters if it holds a large share of all the weight while the penalty is strong.
    sizes = np.abs(fits.path(np.geomspace(smallest, largest, PATH_POINTS)).weights)
    shares = sizes / np.maximum(sizes.sum(axis=1, keepdims=True), 1e-300)
    order = np.argsort(-(np.linspace(0, 1, PATH_POINTS) ** 4) @ shares, kind="stable")
    alphas = np.geomspace(lowest.alpha, largest, PATH_POINTS)
    return Path(alphas, fits.path(alphas).weights, order)


def best_alpha(problem: Problem, scaling: str, kind: Kind) -> float:
    return rounded(cross_validation(problem, scaling, kind).alpha, 2)


def cross_validation(problem: Problem, scaling: str, kind: Kind) -> CrossValidation:
    n_folds = min(FOLDS, len(problem.train_rows))
    factors = [partial(_fold_factor, problem, scaling, n_folds, at) for at in range(n_folds)]
    fits = [partial(_fold_losses, problem, scaling, kind, n_folds, at) for at in range(n_folds)]
    pieces: list[Callable[[], object]] = [*factors, *fits]
    losses = np.array(in_turn(pieces, "Cross-validating…")[n_folds:])
    return CrossValidation(losses, tried_alphas(problem, scaling, kind))


@cached.cached
def _fold_losses(problem: Problem, scaling: str, kind: Kind, n_folds: int, at: int) -> Vector:
    alphas = tried_alphas(problem, scaling, kind)

    def start() -> Steps[Vector]:
        parts = [_fold_factor(problem, scaling, n_folds, each) for each in range(n_folds)]
        solve = kind(alphas[-1]).solve(merge(parts[:at] + parts[at + 1 :]))
        return _scored(solve, parts[at], alphas)

    return resumed(problem, (_fold_losses, scaling, kind, at), start)


@cached.cached
def _fold_factor(problem: Problem, scaling: str, n_folds: int, at: int) -> RFactor:
    """Folds are stretches of a time series, and otherwise random training rows."""
    progress.report(0, "Fitting…")
    X, y, rows = problem.split.X_train, problem.split.y_train, np.arange(len(problem.train_rows))
    if problem.holdout.kind != "time" and not problem.dataset.synthetic:
        rows = np.random.default_rng(problem.holdout.seed).permutation(rows)
    rows = rows[folds(len(rows), n_folds)[at].validation]
    return r_factor(cached.scaling(problem, scaling).apply(X[rows]), y[rows])


def _scored(solve: Steps[Fits], rows: RFactor, alphas: Vector) -> Steps[Vector]:
    fits = yield from solve
    return _losses(rows, fits.path(alphas))


def _losses(rows: RFactor, models: PenaltyPath) -> Vector:
    return rows.loss(models.biases, models.weights)


@dataclass(frozen=True)
class Outcome:
    """Validation R² at one alpha, of least squares, and at other `alphas`. It may be a median."""

    here: float
    plain: float
    alphas: Vector
    curve: Vector
    is_median: bool = False


def outcome(fit: Fit, draw: int = 0) -> Outcome:
    problem, scaling = fit.model.problem, fit.model.scaling
    trial = _trial(problem, scaling, fit.method.widest(problem, scaling), draw)
    here = 1 - _losses(trial.rows, trial.fits.path([fit.alpha]))[0] / trial.variance
    return Outcome(here, trial.plain, tried_alphas(problem, scaling, type(fit.method)), trial.curve)


def median(draws: Sequence[Outcome]) -> Outcome:
    here, plain, *curve = np.median(
        [[each.here, each.plain, *each.curve] for each in draws], axis=0
    )
    return Outcome(here, plain, draws[0].alphas, np.array(curve), is_median=True)


@dataclass(frozen=True)
class _Trial:
    """All of a draw that no alpha changes: its fits, its validation rows and its other scores."""

    fits: Fits
    rows: RFactor
    variance: float
    plain: float
    curve: Vector


@cached.cached
def _trial(problem: Problem, scaling: str, widest: Penalised, draw: int) -> _Trial:
    drawn = redrawn(problem, draw)
    fits, split = widest.fits(drawn, scaling), cached.scaled(drawn, scaling)
    rows, variance = r_factor(split.X_val, split.y_val), float(split.y_val.var())
    curve = 1 - _losses(rows, fits.path(tried_alphas(problem, scaling, type(widest)))) / variance
    return _Trial(fits, rows, variance, LeastSquares().fit(drawn).validation_r2, curve)
