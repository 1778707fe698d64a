"""How long a chip on Your model takes to answer, beside statsmodels doing the same sums.

Run it with `python -m benchmarks.model`. An answer is all that the server does for a gesture: the
new terms, the fit, its checks, the open view and the message. No formula is timed twice.
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import statsmodels.api as sm

from benchmarks.timing import print_table
from linreg_app.datasets.dataset import Dataset, Variable
from linreg_app.lessons import all_lessons, read_link
from linreg_app.lessons.lesson import staged
from linreg_app.settings import Settings
from linreg_app.stage import Stage, gestures, message
from pages.model import build

SIZES = ((200, 5), (100_000, 20))
VIEWS = ("fit", "weights", "checks", "predict")
CHIPS = {
    "switch": ("switch", 2, ""),
    "log of a feature": ("transform", 3, "log"),
    "product": ("times", 4, 5),
    "log of the target": ("transform", 0, "log"),
}


def upload(n_rows: int, n_features: int) -> Dataset:
    """A few values are negative, so that a log also has rows to leave out."""
    random = np.random.default_rng(n_rows)
    X = 3 + random.normal(size=(n_features, n_rows))
    y = random.random(n_features) @ X + random.normal(size=n_rows)
    features = tuple(Variable(f"x{j}", column) for j, column in enumerate(X))
    return Dataset("upload", Variable("y", y), features)


def opened(settings: Settings, own: Dataset) -> Stage:
    return staged(build, settings, all_lessons()["model"].data.open(settings, own).pose())


def answer(stage: Stage, settings: Settings, own: Dataset, chip: tuple[object, ...]) -> bytes:
    gesture = dict(zip(("action", "column", "value"), chip, strict=True))
    changes = gestures.respond(stage, settings, {"kind": "chip", "target": "chips", **gesture})
    return message.encode(opened(settings.changed(changes), own), dragging=False)


def peer(own: Dataset) -> None:
    X = sm.add_constant(np.column_stack([feature.values for feature in own.features]))
    fit = sm.OLS(own.target.values, X).fit()
    _ = fit.conf_int(), fit.pvalues, fit.get_influence().cooks_distance


def milliseconds(work: Callable[[], object]) -> float:
    """Of processor time, which other work on the machine disturbs least."""
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


def measure(size: tuple[int, int], view: str) -> list[str]:
    own, settings = upload(*size), read_link({"data": "upload", "view": view})
    stage = opened(settings, own)
    times = [milliseconds(partial(answer, stage, settings, own, chip)) for chip in CHIPS.values()]
    theirs = min(milliseconds(partial(peer, own)) for _ in range(2))
    return [f"{size[0]:,} × {size[1]}", view, *(f"{ms:.0f}" for ms in (*times, theirs))]


if __name__ == "__main__":
    header = ["Data", "View", *(f"{name}, ms" for name in CHIPS), "statsmodels' sums alone, ms"]
    print_table(header, (measure(size, view) for size in SIZES for view in VIEWS))
