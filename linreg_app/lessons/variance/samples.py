"""One model fitted to many samples: how far the fits scatter, and how far their mean is off."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from linreg_app import progress
from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.variance.errors import without_rounding
from linreg_app.lessons.variance.study import Study, kept
from linreg_app.pieces import in_turn
from linreg_core import Matrix, Vector, infer, least_squares_by_count
from linreg_core.bootstrap import Counts, bootstrap_by_count

N_SAMPLES = 30
GRID_POINTS = 120
FITTING = f"Fitting {N_SAMPLES} samples…"


@dataclass(frozen=True)
class Decomposition:
    """By degree, and averaged along x. `expected` is the error on a new row."""

    bias2: Vector
    noise: float
    expected: Vector


@dataclass(frozen=True)
class Samples:
    """`fits` is (degrees, samples, len(x)). Only a known truth gives the other `parts`."""

    x: Vector
    fits: Matrix
    variance: Vector
    parts: Decomposition | None

    @property
    def slopes(self) -> Vector:
        """Of the fits of degree 1, in the data's own units."""
        slopes: Vector = (self.fits[0, :, -1] - self.fits[0, :, 0]) / (self.x[-1] - self.x[0])
        return slopes


@dataclass(frozen=True)
class SlopeErrors:
    """`formula` is σ / √Σ(x - x̄)² with the true σ if that is known, and otherwise `estimated`."""

    spread: float
    formula: float
    estimated: float


def redrawn(truth: Vector, noise: float, seed: int, n_samples: int) -> Matrix:
    """A row of targets for each sample: the same x, with new noise."""
    draws = np.random.default_rng([seed, n_samples]).standard_normal((n_samples, len(truth)))
    # Centred, the mean of these few fits is that of endlessly many, and shows bias alone.
    draws = (draws - draws.mean(axis=0)) * np.sqrt(n_samples / (n_samples - 1))
    targets: Matrix = truth + noise * draws
    return targets


def resampled(X: Matrix, y: Vector, seed: int, n_samples: int) -> Iterator[tuple[Matrix, Vector]]:
    """The bootstrap: as many rows again, picked at random with repeats."""
    random = np.random.default_rng([seed, n_samples])
    for _ in range(n_samples):
        rows = np.sort(random.integers(len(y), size=len(y)))
        yield X[rows], y[rows]


@cached.cached
def _counts(powers: Problem, seed: int) -> Counts:
    """How often each sample picks each training row. A byte holds far more than chance gives."""
    rows = np.arange(len(powers.train_rows), dtype=float)
    picks = (picked.astype(int) for picked, _ in resampled(rows, rows, seed, N_SAMPLES))
    return np.array([np.bincount(each, minlength=len(rows)).astype(np.uint8) for each in picks])


@cached.cached
def _fits_at_once(powers: Problem, seed: int) -> list[Matrix | None]:
    counts = _counts(powers, seed)
    progress.report(0, FITTING)
    return bootstrap_by_count(powers.split.X_train, powers.split.y_train, counts)


@cached.cached
def _bootstrap_fit(powers: Problem, seed: int, sample: int) -> Matrix:
    if (weights := _fits_at_once(powers, seed)[sample]) is not None:
        return weights
    progress.report(0, FITTING)
    X, y, counts = powers.split.X_train, powers.split.y_train, _counts(powers, seed)[sample]
    return least_squares_by_count(X.repeat(counts, axis=0), y.repeat(counts))


@kept
def many(study: Study) -> Samples:
    powers, truth, x_train = study.powers, study.truth, study.line.split.X_train[:, 0]
    if truth:
        targets = redrawn(truth.function(x_train), truth.noise, study.seed, N_SAMPLES)
        weights = [least_squares_by_count(powers.split.X_train, target) for target in targets]
    else:
        pieces = [partial(_bootstrap_fit, powers, study.seed, at) for at in range(N_SAMPLES)]
        weights = in_turn(pieces, FITTING)

    x = np.linspace(x_train.min(), x_train.max(), GRID_POINTS)
    fits = study.curve(np.stack(weights, axis=1), x)
    variance = without_rounding(powers, fits.var(axis=1).mean(axis=1))
    if truth is None:
        return Samples(x, fits, variance, None)
    misses = fits - truth.function(x)
    bias2 = without_rounding(powers, np.mean(misses.mean(axis=1) ** 2, axis=1))
    expected = without_rounding(powers, np.mean(misses**2, axis=(1, 2)) + truth.noise**2)
    return Samples(x, fits, variance, Decomposition(bias2, truth.noise**2, expected))


@kept
def slope_errors(study: Study) -> SlopeErrors:
    samples, X, y = many(study), study.line.split.X_train, study.line.split.y_train
    spread = float(samples.slopes.std(ddof=1)) if samples.variance[0] else 0.0
    inference = infer(X, y)
    estimated = 0.0 if inference.is_perfect else float(inference.standard_errors[1])
    if study.truth is None:
        return SlopeErrors(spread, estimated, estimated)
    return SlopeErrors(spread, study.truth.noise / float(np.linalg.norm(X - X.mean())), estimated)
