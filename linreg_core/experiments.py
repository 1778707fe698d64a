"""Score against the number of features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import IntVector, Matrix, Vector
from .lasso import solve
from .splits import Split
from .summary import Summary, summarise


@dataclass(frozen=True)
class ScoreCurve:
    n_features: IntVector
    train: Vector
    validation: Vector


@dataclass(frozen=True)
class ScoreBands:
    n_features: IntVector
    train: Matrix
    validation: Matrix


@dataclass(frozen=True)
class Sweep:
    train: Summary
    validation: Summary
    known: Matrix

    def scores(self, alpha: float = 0.0) -> ScoreCurve:
        R, p = self.train.R, len(self.known)
        targets = self.train.z - self.known @ R.T
        W = self.known.copy()
        if alpha:
            W += solve(R, targets, alpha, np.tri(p))
        else:
            for k in range(p):
                W[k, : k + 1] = np.linalg.lstsq(R[:, : k + 1], targets[k], rcond=1e-11)[0]
        train, validation = (
            1
            - rows.loss(self.train.bias_for(W), W)
            / rows.loss(rows.bias_for(self.known), self.known)
            for rows in (self.train, self.validation)
        )
        return ScoreCurve(np.arange(1, p + 1), train, validation)


def prepare_sweep(split: Split, fresh: bool = False) -> Sweep:
    p = split.X_train.shape[1]
    known = np.zeros((p, p))
    if fresh and split.true_weights is not None:
        known = np.triu(known + split.true_weights, 1)
    return Sweep(
        summarise(split.X_train, split.y_train), summarise(split.X_val, split.y_val), known
    )


def score_vs_features(split: Split, alpha: float = 0.0) -> ScoreCurve:
    return prepare_sweep(split).scores(alpha)


def score_bands(
    sweeps: Sequence[Sweep], alpha: float, progress: Callable[[float], object] | None = None
) -> ScoreBands:
    curves = []
    for sweep in sweeps:
        curves.append(sweep.scores(alpha))
        if progress:
            progress(len(curves) / len(sweeps))
    return ScoreBands(
        curves[0].n_features,
        np.percentile([curve.train for curve in curves], [10, 50, 90], axis=0),
        np.percentile([curve.validation for curve in curves], [10, 50, 90], axis=0),
    )
