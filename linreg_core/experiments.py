"""How the score changes as a model is given more features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import IntVector, Matrix, Vector, as_rows, as_vector, check_not_negative, row_blocks
from .by_count import LassoByCount, LeastSquaresByCount
from .metrics import check_target_varies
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
        fits = LassoByCount(self.train, float(alpha)) if alpha else LeastSquaresByCount(self.train)
        p = len(self.train.spread)
        counts, train, validation = np.arange(1, p + 1), np.empty(p), np.empty(p)
        # A run of counts at a time, because the weights of them all would be p × p. Each run reads
        # the whole triangle, so it must be long enough to be worth that.
        for run in row_blocks(p, p, least=len(self.train.z) // 8):
            later = None
            if self.true_weights is not None:
                later = self.true_weights * (counts > counts[run, None])
            weights = fits.weights(counts[run], later)
            if later is not None:
                # Putting the later features' part in the model is the same as taking it from y.
                weights += later
            biases = self.train.bias_for(weights)
            train[run] = _r2(self.train, biases, weights, later, "training")
            validation[run] = _r2(self.validation, biases, weights, later, "validation")
        return ScoreCurve(counts, train, validation)


def _r2(part: Summary, biases: Vector, weights: Matrix, later: Matrix | None, name: str) -> Vector:
    targets = part.target_without(later)
    variances = np.vecdot(targets, targets)
    check_target_varies(variances.min(), name)
    scores: Vector = 1 - part.loss(biases, weights) / variances
    return scores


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
    train, validation = summarise(X_train, y_train), summarise(X_val, y_val, only_to_score=True)
    return Sweep(train, validation, true_weights)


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
