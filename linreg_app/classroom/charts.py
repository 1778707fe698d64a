"""A class's answers to a question: bars for choices, and dots for numbers."""

from collections.abc import Sequence

import numpy as np

from linreg_app.notation import counted, number, shortened
from linreg_app.stage.chart import BLUE, RED, Axis, Chart, packed, plain, points
from linreg_app.views.dots import stacked
from linreg_core import IntVector, Vector


def _votes(choices: Sequence[str], given: Vector) -> IntVector:
    return np.bincount(given.astype(int), minlength=len(choices) + 1)[1:]


def tally(choices: Sequence[str], given: Vector) -> str:
    """What stays in the teacher's bar once the result has taken the chart's place."""
    if len(given) == 0:
        return ""
    if not choices:
        return f", median {number(float(np.median(given)))}"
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
    names = {"tickvals": at, "ticktext": [plain(shortened(text, 26)) for text in choices]}
    bars = {"type": "bar", "name": "", "showlegend": False, "x": at, "y": packed(votes)}
    bars |= {"marker": {"color": BLUE}, "text": list(map(str, votes)), "textposition": "outside"}
    x = Axis("", -0.6, len(choices) - 0.4, options=names | {"showgrid": False, "zeroline": False})
    return Chart(
        title, summary, x, Axis("students", 0, 1.2 * votes.max(), options=_whole(votes)), [bars]
    )


def _whole(counts: IntVector) -> dict[str, int]:
    return {"dtick": 1} if counts.max() < 7 else {}


def _dots(title: str, summary: str, given: Vector) -> Chart:
    """The axis holds what is near the median, so that one absurd answer cannot squash the rest."""
    # The lower of two middle values, since their mean would lie halfway to the absurd one.
    sizes = given[np.argsort(np.abs(given))]
    middle = np.quantile(given, 0.5, method="nearest") if len(given) > 2 else sizes[0]
    distances = np.abs(given - middle)
    reach = max(10 * np.quantile(distances, 0.5, method="lower"), 2 * abs(middle)) or 10.0
    is_near = distances <= reach
    x = Axis.around("answer", given[is_near], margin=0.12)
    across, up = stacked(x, given)
    traces = [points("", across[is_near], up[is_near], BLUE, size=14)]
    if not is_near.all():
        name = f"{np.count_nonzero(~is_near)} off the chart"
        traces.append(points(name, across[~is_near], up[~is_near], RED, "square-open", 14))
    y = Axis("students", 0, max(6, up.max() + 1.0), options=_whole(up))
    return Chart(title, summary, x, y, traces)
