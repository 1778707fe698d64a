"""How well a model does, in a table and on an axis."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from linreg_app.methods.method import Model, r2_or_nan
from linreg_app.notation import number, score
from linreg_app.stage import Grid
from linreg_app.stage.chart import RED, Axis, Trace, points
from linreg_core import IntVector, Vector, loss, rmse

SCORE_AXIS = Axis("R²", -0.25, 1.05)


def below_axis(curves: Sequence[tuple[Vector | IntVector, Vector]]) -> list[Trace]:
    """A row of arrows where scores are too low to draw."""
    x, scores = map(np.concatenate, zip(*curves, strict=True))
    low = scores < SCORE_AXIS.low
    if not low.any():
        return []
    bottom = np.full(low.sum(), SCORE_AXIS.low + 0.03)
    return [
        points(f"Off the chart, to {score(scores.min())}", x[low], bottom, RED, "triangle-down", 11)
    ]


def table(models: Mapping[str, Model], digits: int = 4) -> Grid:
    """Loss, RMSE and R² of each named model, for training beside validation."""
    split = next(iter(models.values())).problem.split
    parts = {"Training": (split.X_train, split.y_train), "Validation": (split.X_val, split.y_val)}
    predictions = {
        name: [(y, model.predict(X)) for X, y in parts.values() if len(y)]
        for name, model in models.items()
    }
    shown = partial(number, digits=digits)
    measures = (("loss", loss, shown), ("RMSE", rmse, shown), ("R²", r2_or_nan, score))
    rows = [
        [f"{name} {measure}", *(show(compute(*pair)) for pair in pairs)]
        for measure, compute, show in measures
        for name, pairs in predictions.items()
    ]
    return Grid("Scores", ["", *(parts if len(split.y_val) else ["All rows"])], rows, narrow=True)
