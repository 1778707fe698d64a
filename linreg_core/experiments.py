"""How the score changes as a model is given more features."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import IntVector, Matrix, Vector, as_rows, as_vector, check_not_negative
from .dependence import find_dependence
from .homotopy import LEEWAY, Homotopy
from .metrics import check_target_varies
from .shortest import idle_directions
from .splits import Split
from .summary import Summary, summarise


@dataclass(frozen=True)
class ScoreCurve:
    """R² of models that use the first 1, 2, … p features."""

    n_features: IntVector
    train: Vector
    validation: Vector


@dataclass(frozen=True)
class ScoreBands:
    """R² over many draws. Each is (3, p): the 10th percentile, the median and the 90th."""

    n_features: IntVector
    train: Matrix
    validation: Matrix


@dataclass(frozen=True)
class Sweep:
    """A split, summarised, ready to be scored at any alpha.

    With `true_weights`, each count of features is a problem of its own: its target is y less
    what the later features put into y. The problems share X, the bias and the noise.
    """

    train: Summary
    validation: Summary
    true_weights: Vector | None

    def scores(self, alpha: float = 0.0) -> ScoreCurve:
        """R² at each count of features, for the Lasso or, at alpha 0, for least squares."""
        check_not_negative(alpha, "alpha")
        y_means, targets = self._targets(self.train)
        if alpha == 0:
            weights = _least_squares_by_count(self.train, targets)
        else:
            weights = lasso_by_count(self.train, float(alpha), self.true_weights)
        biases = y_means - weights @ self.train.x_mean

        def r2(rows: Summary, y_means: Vector, targets: Matrix, name: str) -> Vector:
            variances = np.vecdot(targets, targets)
            check_target_varies(variances.min(), name)
            errors = weights @ rows.R.T - targets
            losses = (biases + weights @ rows.x_mean - y_means) ** 2 + np.vecdot(errors, errors)
            scores: Vector = 1 - losses / variances
            return scores

        return ScoreCurve(
            n_features=np.arange(1, len(weights) + 1),
            train=r2(self.train, y_means, targets, "training"),
            validation=r2(self.validation, *self._targets(self.validation), "validation"),
        )

    def _targets(self, rows: Summary) -> tuple[Vector, Matrix]:
        """The summary's ȳ (p,) and z (p, m) for the problem at each count."""
        whole = np.append(rows.y_mean, rows.z)
        targets = np.tile(whole, (len(rows.x_mean), 1))
        if self.true_weights is not None:
            put_in = (np.vstack([rows.x_mean, rows.R]) * self.true_weights).T
            targets[:-1] -= np.cumsum(put_in[:0:-1], axis=0)[::-1]
        return targets[:, 0], targets[:, 1:]


def _least_squares_by_count(summary: Summary, targets: Matrix) -> Matrix:
    """Row k of the result (p, p) is the shortest best fit of targets[k] by k + 1 features."""
    dependence = find_dependence(summary)
    kept, last_column = dependence.kept, np.arange(len(targets))[:, None]
    # The first columns span the first directions, so one basis serves every count.
    coordinates = dependence.along(targets) * (kept <= last_column)
    if len(kept) == len(targets):
        return coordinates @ dependence.W

    weights = np.zeros((len(targets), len(targets)))
    weights[:, kept] = coordinates @ dependence.W
    # The shortest weights have nothing along the directions that change no prediction.
    idle = idle_directions(dependence)
    return weights - ((weights @ idle.T) * (dependence.others <= last_column)) @ idle


@np.errstate(over="ignore")
def lasso_by_count(summary: Summary, alpha: float, true_weights: Vector | None = None) -> Matrix:
    """Row k of the result (p, p) is the Lasso with k + 1 features, walked to from the row before.

    With `true_weights`, its target leaves out what the later features put in.
    """
    m, p = summary.R.shape
    if m < p and summary.spread.any():
        # Of the many perfect fits, alpha alone picks one, and it must stand above rounding to.
        narrowest = summary.spread[summary.spread > 0].min()
        alpha = max(alpha, LEEWAY * narrowest * math.hypot(*summary.z))
    lasso, weights = Homotopy(summary, alpha), np.empty((p, p))
    later = None if true_weights is None else true_weights.copy()
    for k in range(p):
        lasso.admit(k)
        if later is not None:
            later[k] = 0
            lasso.leave_out(later)
        for _ in lasso.walk(short_cuts=k):
            pass
        weights[k] = lasso.weights()
    return weights


def prepare_sweep(split: Split, fresh: bool = False) -> Sweep:
    """Do all the work that depends on the number of rows.

    `fresh` poses a new problem at each count, which takes the true weights of synthetic data.
    """
    X_train, y_train = as_rows(split.X_train, split.y_train, "_train")
    X_val, y_val = as_rows(split.X_val, split.y_val, "_val")
    p = X_train.shape[1]
    if p == 0 or X_val.shape[1] != p:
        raise ValueError(
            f"X_train has {p} features and X_val has {X_val.shape[1]}. "
            "They must have the same ones, and at least one."
        )
    true_weights = None
    if fresh:
        if split.true_weights is None:
            raise ValueError("A new problem at each count needs the true weights of the data.")
        true_weights = as_vector(split.true_weights, "true_weights", length=p).copy()
    return Sweep(summarise(X_train, y_train), summarise(X_val, y_val), true_weights)


def score_vs_features(split: Split, alpha: float = 0.0) -> ScoreCurve:
    """Add the features of one problem in turn. At alpha 0 the fit is least squares."""
    return prepare_sweep(split).scores(alpha)


def score_bands(
    sweeps: Sequence[Sweep], alpha: float, progress: Callable[[float], object] | None = None
) -> ScoreBands:
    """The spread of the scores over many draws. `progress` is told the fraction done."""
    if len({len(sweep.train.x_mean) for sweep in sweeps}) != 1:
        raise ValueError("Bands need at least one sweep, and the same features in every sweep.")
    curves = []
    for sweep in sweeps:
        curves.append(sweep.scores(alpha))
        if progress is not None:
            progress(len(curves) / len(sweeps))
    scores = [(curve.train, curve.validation) for curve in curves]
    bands = np.percentile(scores, [10, 50, 90], axis=0)
    return ScoreBands(curves[0].n_features, train=bands[:, 0], validation=bands[:, 1])
