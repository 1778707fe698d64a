"""Random links and uploads for Overfitting and Lasso, and scores worked out with plain numpy."""

import re
from itertools import count

import numpy as np
import pytest

from linreg_app import progress
from linreg_app.paths import ROOT
from tests.app.harness import open_link, table


def in_slices(address, monkeypatch, upload=None):
    """The stage, and why each slice ended. Each report takes a tick of the clock."""
    monkeypatch.setattr(progress, "thread_time", count().__next__)
    stops = []
    for _ in range(2000):
        try:
            with progress.time_slice(5):
                return open_link(address, upload), stops
        except progress.Unfinished as stop:
            stops.append(stop)
    raise AssertionError("The work never ends.")


def numbers_in(text):
    return re.findall(r"(?<![\w^])−?\d[\d,.]*(?:×10\S+)?", text)


def r2(y, y_hat):
    return 1 - np.mean((y - y_hat) ** 2) / np.var(y)


def fit_scores(X, y, X_val, y_val):
    """Training and validation R² of least squares, with minimum norm."""
    mean = X.mean(axis=0)
    weights = np.linalg.lstsq(X - mean, y - y.mean(), rcond=1e-12)[0]
    return [r2(t, y.mean() + (rows - mean) @ weights) for rows, t in ((X, y), (X_val, y_val))]


def beats(one, other):
    return one - other > np.clip((1 - one) / 4, 0.002, 0.02)


def random_case(draw):
    """Parameters of a link, and an upload or None."""
    source = draw.choice(["synthetic", "synthetic", "co2", "bikeshare", "upload", "upload"])
    parameters = {"seed": draw.randrange(100), "split": draw.choice(["time", "random"])}
    if draw.random() < 0.4:
        parameters |= {"trainrows": draw.choice([5, 12, 25, 60]), "pairs": draw.randrange(2)}
    if source == "upload":
        return parameters, random_upload(np.random.default_rng(draw.randrange(10**6)))
    first = draw.randrange(1960, 2016)
    return parameters | {
        "data": source,
        "years": f"{first}_{first + draw.choice([1, 4])}",
        "seasons": draw.randrange(2),
        "rows": draw.choice([8, 30, 100]),
        "features": draw.choice([1, 3, 12, 40]),
        "noise": draw.choice([0, 0.05, 0.2, 2]),
        "mode": draw.choice(["fresh", "added"]),
        "truth": draw.choice(["dense", "sparse"]),
        "draws": int(draw.random() < 0.15),
    }, None


def random_upload(random):
    n_rows, n_features = random.choice([10, 40, 300]), random.choice([1, 2, 6, 15])
    X = random.normal(size=(n_features, n_rows)) * 10.0 ** random.integers(-1, 3, (n_features, 1))
    signal = np.sin(X[0] / X[0].std()) + X[-1] / X[-1].std()
    y = random.choice([0, 1, 5]) * signal + random.normal(size=n_rows)
    features = {f"x{at}": values for at, values in enumerate(X)}
    if random.random() < 0.3:
        features["group"] = random.choice(["a", "b", "c"], n_rows).tolist()
    return table(y, **features)


def prepared_prostate():
    """As in The Elements of Statistical Learning: the features standardised over all 97 rows."""
    path = ROOT.parent / "shared/data/textbook/prostate.data"
    if not path.exists():
        pytest.skip("the textbook's data is absent")
    names, rows = path.read_text().split()[:10], np.loadtxt(path, skiprows=1)[:, 1:]
    X = rows[:, :8]
    X[:] = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    return dict(zip(names, rows.T, strict=True))
