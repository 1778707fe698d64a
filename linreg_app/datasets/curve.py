"""Synthetic data whose truth is a curve, so that a line is too stiff for it."""

from dataclasses import dataclass

import numpy as np

from linreg_app.datasets.dataset import Dataset, SyntheticSpec, Variable
from linreg_core import Vector

# Fewer held-out rows than this would score a fit mostly by luck.
LEAST_HELD_OUT = 60


@dataclass(frozen=True)
class CurveSpec(SyntheticSpec):
    """`rows` for training, and as many again held out, or `LEAST_HELD_OUT` if that is more."""

    rows: int = 15
    noise: float = 0.25
    # A typical draw: its validation error is near the median of many, at every degree.
    seed: int = 143


def curved_truth(x: Vector) -> Vector:
    """A rise and a fall between 0 and 1. No polynomial is exactly this."""
    return np.sin(5 * x)


def draw_curve(spec: CurveSpec) -> Dataset:
    """The training rows, followed by the held-out rows."""
    random = np.random.default_rng(spec.seed)
    # One x in each of equal stretches, so that a handful of rows still shows the whole curve.
    spread_out = (random.permutation(spec.rows) + random.random(spec.rows)) / spec.rows
    x = np.r_[spread_out, random.random(max(spec.rows, LEAST_HELD_OUT))]
    return Dataset(
        name=f"Synthetic curve, noise {spec.noise:g}, seed {spec.seed}",
        target=Variable("y", curved_truth(x) + spec.noise * random.standard_normal(len(x))),
        features=(Variable("x", x),),
        credit="Drawn at random by the dashboard",
        private=False,
        key=repr(spec),
        synthetic=spec,
    )
