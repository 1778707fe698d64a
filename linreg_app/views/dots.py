"""A dot plot: one dot for each value, piled up where values are close."""

import numpy as np

from linreg_app.stage.chart import Axis
from linreg_core import IntVector, Vector


def stacked(axis: Axis, values: Vector, n_piles: int = 40) -> tuple[Vector, IntVector]:
    """Where each dot stands along the axis, and how high in its pile. Far values go to the edge."""
    fractions = np.clip(axis.fraction(values), 0.02, 0.98)
    piles = np.floor(fractions * n_piles)
    order = np.argsort(piles, kind="stable")
    heights = np.empty(len(values), dtype=np.intp)
    heights[order] = 1 + np.arange(len(values)) - np.searchsorted(piles[order], piles[order])
    places = axis.low + fractions * (axis.high - axis.low)
    return 10**places if axis.log else places, heights
