"""A class's answers to a question: bars for choices, and dots for numbers."""

import textwrap
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from linreg_app.notation import counted, number
from linreg_app.stage.chart import BLUE, RED, Axis, Chart, packed, plain, points
from linreg_app.views.dots import stacked
from linreg_core import IntVector, Vector

# What a projector has room for under the bars.
LETTERS_ACROSS = 100


def _votes(choices: Sequence[str], given: Vector) -> IntVector:
    return np.bincount(given.astype(int), minlength=len(choices) + 1)[1:]


def tally(choices: Sequence[str], given: Vector) -> str:
    """What stays in the teacher's bar once the result has taken the chart's place."""
    if len(given) == 0:
        return ""
    if not choices:
        near = given[_is_near(given)]
        left_out = f" without {len(given) - len(near)} far off" * (len(near) < len(given))
        return f", median {number(float(np.median(near)))}{left_out}"
    return ": " + ", ".join(
        f"{n} {text}" for text, n in zip(choices, _votes(choices, given), strict=True)
    )


def answers(choices: Sequence[str], given: Vector) -> Chart:
    title, summary = (
        "What the class predicts",
        counted(len(given), "answer") + tally(choices, given),
    )
    if not choices:
        return _dots(title, summary, given)
    votes, at = _votes(choices, given), list(range(len(choices)))
    lines = (textwrap.wrap(text, LETTERS_ACROSS // len(choices)) for text in choices)
    names = {"tickvals": at, "ticktext": ["<br>".join(map(plain, each)) for each in lines]}
    bars = {"type": "bar", "name": "", "showlegend": False, "x": at, "y": packed(votes)}
    bars |= {"marker": {"color": BLUE}, "text": list(map(str, votes)), "textposition": "outside"}
    x = Axis("", -0.6, len(choices) - 0.4, options=names | {"showgrid": False, "zeroline": False})
    return Chart(
        title, summary, x, Axis("students", 0, 1.2 * votes.max(), options=_whole(votes)), [bars]
    )


def _whole(counts: IntVector) -> dict[str, int]:
    return {"dtick": 1} if counts.max() < 7 else {}


def _is_near(given: Vector) -> NDArray[np.bool_]:
    """Those near the median set the axis, so that one absurd answer cannot squash the rest."""
    # The lower of two middle values, since their mean would lie halfway to the absurd one.
    sizes = given[np.argsort(np.abs(given))]
    middle = np.quantile(given, 0.5, method="nearest") if len(given) > 2 else sizes[0]
    distances = np.abs(given - middle)
    reach = max(10 * np.quantile(distances, 0.5, method="lower"), 2 * abs(middle)) or 10.0
    return np.asarray(distances <= reach)


def _dots(title: str, summary: str, given: Vector) -> Chart:
    is_near = _is_near(given)
    x = Axis.around("answer", given[is_near], margin=0.12)
    across, up = stacked(x, given)
    traces = [points("", across[is_near], up[is_near], BLUE, size=14)]
    if not is_near.all():
        name = f"{np.count_nonzero(~is_near)} off the chart"
        traces.append(points(name, across[~is_near], up[~is_near], RED, "square-open", 14))
    y = Axis("students", 0, max(6, up.max() + 1.0), options=_whole(up))
    return Chart(title, summary, x, y, traces)
