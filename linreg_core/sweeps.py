"""Overfitting: R² on training and on validation rows as a model gets 1, 2, … p features.

A sweep fits the training rows once for each count of features, and scores each fit on both sets of
rows. One more feature never lowers the training R² of least squares, but can lower the other.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from .arrays import (
    IntVector,
    Matrix,
    Vector,
    as_rows,
    as_vector,
    check_choice,
    check_not_negative,
)
from .lasso import lasso_by_count
from .least_squares import leading_fits
from .model import check_target_varies
from .numerics.qr import RFactor, r_factor
from .numerics.rank import find_rank
from .ridge import ridge_by_count
from .steps import Steps, finish
from .validation import Split

type Penalty = Literal["lasso", "ridge"]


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
    """A split, factorised, ready to be scored at any alpha.

    With `true_weights`, each count of features is a problem of its own: its target is y less
    what the later features put into y. The problems share X, the bias and the noise.
    """

    train: RFactor
    validation: RFactor
    true_weights: Vector | None

    def scores(self, alpha: float = 0.0, penalty: Penalty = "lasso") -> ScoreCurve:
        """R² at each count of features, with a penalty or, at alpha 0, for least squares."""
        return finish(self.scores_in_steps(alpha, penalty))

    def scores_in_steps(self, alpha: float = 0.0, penalty: Penalty = "lasso") -> Steps[ScoreCurve]:
        """The same, with the Lasso a count at a time."""
        check_not_negative(alpha, "alpha")
        check_choice(penalty, "penalty", get_args(Penalty.__value__))
        counts = np.arange(1, len(self.train.spread) + 1)
        # Row k holds the true weights of the features after the first k + 1.
        later: Matrix = np.zeros((1, len(counts)))
        if self.true_weights is not None:
            later = self.true_weights * (counts > counts[:, None])
        targets = self.train.z - later @ self.train.R.T
        if alpha == 0:
            weights = leading_fits(find_rank(self.train, targets), counts)
        elif penalty == "ridge":
            weights = ridge_by_count(self.train, targets, float(alpha))
        else:
            weights = yield from lasso_by_count(self.train, targets, float(alpha))
        # Putting the later features' part in the model is the same as taking it from y.
        weights += later

        def r2(part: RFactor, name: str) -> Vector:
            variances = np.sum((part.z - later @ part.R.T) ** 2, axis=1)
            check_target_varies(variances.min(), name)
            scores: Vector = 1 - part.loss(self.train.bias_for(weights), weights) / variances
            return scores

        return ScoreCurve(counts, r2(self.train, "training"), r2(self.validation, "validation"))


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
    return Sweep(r_factor(X_train, y_train), r_factor(X_val, y_val), true_weights)


def score_vs_features(split: Split, alpha: float = 0.0, penalty: Penalty = "lasso") -> ScoreCurve:
    """Add the features of one problem in turn. At alpha 0 the fit is least squares."""
    return prepare_sweep(split).scores(alpha, penalty)


def score_bands(
    sweeps: Sequence[Sweep],
    alpha: float,
    progress: Callable[[float], object] | None = None,
    penalty: Penalty = "lasso",
) -> ScoreBands:
    """The spread of the scores over many draws. `progress` is told the fraction done."""
    if len({len(sweep.train.x_mean) for sweep in sweeps}) != 1:
        raise ValueError("Bands need at least one sweep, and the same features in every sweep.")
    curves = []
    for sweep in sweeps:
        curves.append(sweep.scores(alpha, penalty))
        if progress:
            progress(len(curves) / len(sweeps))
    scores = [(curve.train, curve.validation) for curve in curves]
    bands = np.percentile(scores, [10, 50, 90], axis=0)
    return ScoreBands(curves[0].n_features, train=bands[:, 0], validation=bands[:, 1])
