"""Gradient descent as a student might write it, sharing no code with the product."""

import io

import numpy as np

from linreg_app.checker import arrays
from linreg_app.checker.diagnosis import diagnose
from linreg_app.checker.printed import read
from linreg_app.checker.search import Task
from linreg_app.checker.verdict import verdict
from linreg_app.datasets import builtin
from linreg_app.datasets.dataset import SyntheticSpec
from linreg_app.datasets.problem import Holdout, pose
from linreg_app.methods.descent import Descent

LOSSES = {
    "mse": lambda errors: np.mean(errors**2),
    "half": lambda errors: np.mean(errors**2) / 2,
    "rmse": lambda errors: np.sqrt(np.mean(errors**2)),
    "sse": lambda errors: np.sum(errors**2),
    "half sse": lambda errors: np.sum(errors**2) / 2,
}
FACTORS = {
    "2/N": lambda n: 2 / n,
    "1/N": lambda n: 1 / n,
    "4/N": lambda n: 4 / n,
    "1": lambda n: 1,
    "2": lambda n: 2,
}
RESCALINGS = {
    "centre": lambda X: X - X.mean(axis=0),
    "standardise": lambda X: (X - X.mean(axis=0)) / X.std(axis=0),
    "pandas": lambda X: (X - X.mean(axis=0)) / X.std(axis=0, ddof=1),
    "min-max": lambda X: (X - X.min(axis=0)) / np.ptp(X, axis=0),
}


def seeded(size):
    return np.random.RandomState(1).normal(0, 0.01, size)


def task(dataset, rate, epochs, scaling="raw", gradient="mean", start=None):
    problem = pose(dataset, Holdout())
    start = seeded(len(problem.columns) + 1) if start is None else start
    return Task(problem, scaling, Descent(rate, epochs, tuple(map(float, start)), gradient))


TASKS = {
    "co2": task(builtin.co2(), 0.01, 50),
    "line": task(builtin.synthetic(SyntheticSpec(rows=15)), 0.02, 40),
    "five": task(builtin.synthetic(SyntheticSpec(rows=20, features=5)), 0.005, 120),
    "bikeshare": task(builtin.bikeshare(), 0.0005, 60, "standardised"),
}


def train(
    task,
    factor="2/N",
    loss="mse",
    sign=-1,
    bias="first",
    update="together",
    extra=0,
    record="before",
    start=None,
    rescale=None,
    dtype=float,
):
    """The weights and the losses, from the file that the page offers."""
    file = io.StringIO(arrays.as_csv(task.problem, task.scaling).decode())
    table = np.loadtxt(file, delimiter=",", skiprows=1).astype(dtype)
    X, y = table[:, :-1], table[:, -1]
    X = RESCALINGS[rescale](X) if rescale else X
    n, p = X.shape
    draws = seeded(p + (bias != "none")) if start is None else np.broadcast_to(start, p + 1)
    draws = draws.astype(dtype)
    b, w = {"last": (draws[-1], draws[:-1]), "none": (0, draws[-p:])}.get(
        bias, (draws[0], draws[1:])
    )
    step = sign * task.method.learning_rate * FACTORS[factor](n)

    def errors():
        return X @ w + b - y

    losses = [LOSSES[loss](errors())] if record == "both" else []
    with np.errstate(all="ignore"):
        for _ in range(task.method.epochs + extra):
            old = errors()
            if update == "weights first":
                w = w + step * (X.T @ old)
                b = b + step * errors().sum()
            else:
                b = b if bias in ("none", "frozen") else b + step * old.sum()
                w = w + step * (X.T @ (errors() if update == "bias first" else old))
            losses.append(LOSSES[loss](old if record == "before" else errors()))
    weights = {"last": np.append(w, b), "none": w}.get(bias, np.append(b, w))
    return weights, np.array(losses)


def check(task, text, knows_start=False):
    pastes = read(str(text), len(task.method.start))
    return verdict(task, diagnose(task, pastes, knows_start), knows_start)


def said(told):
    """The verdict with its More unfolded."""
    return f"{told.text} {told.more}"
