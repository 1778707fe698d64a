"""The steps of a numpy script that works out a page's numbers again.

No text of the user's enters the code: the script reads the columns' names from its data.
"""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from linreg_app.datasets.problem import SEASON_NAMES, Powers, Problem
from linreg_app.exports import recipes
from linreg_app.results import cached, descent
from linreg_app.results.model import ByHand, Descent, Model, Penalised
from linreg_app.stage import Swept

# Past this many products, the plain loop over every row would run for minutes.
MOST_LOOP_WORK = 10**10


@dataclass(frozen=True)
class Step:
    about: str
    code: str


def steps(model: Model, swept: Swept | None) -> list[Step]:
    whole = swept.problem if swept else model.problem
    return [
        _load(whole),
        *([_powers(whole.powers)] if whole.powers else []),
        *_fit(model, whole, swept),
        _report(model),
    ]


def _source(*functions: Callable[..., object]) -> str:
    return "\n\n".join(map(inspect.getsource, functions))


def _lines(*lines: str) -> str:
    return "\n".join(line.strip("\n") for line in lines if line)


def _array(name: str, values: Iterable[float]) -> str:
    numbers = ", ".join(repr(float(value)) for value in values)
    if len(numbers) > 70:
        wrapped = textwrap.fill(numbers, 96, break_on_hyphens=False)
        numbers = f"\n{textwrap.indent(wrapped, '    ')}\n"
    return f"{name} = np.array([{numbers}])"


def _load(problem: Problem) -> Step:
    code = _lines(
        """
import csv

import numpy as np

Matrix = Vector = np.ndarray


def load(path):
    with open(path, encoding="utf-8-sig") as file:
        header = next(csv.reader(file))
        table = np.loadtxt(file, delimiter=",", ndmin=2)
    return header[:-1], table[:, :-1], table[:, -1]


names, X, y = load("training.csv")""",
        '_, X_val, y_val = load("validation.csv")' if len(problem.split.y_val) else "",
    )
    about = "The data. The last column is the target."
    if any(column.reference for column in problem.columns):
        about += " A category has a column of 0s and 1s for each level but its first."
    return Step(about, code)


def _powers(powers: Powers) -> Step:
    about = f"More features from the one: x mapped to -1…1, and its powers up to {powers.degree}."
    columns, names, seasons = "u, *higher", '"u"', ""
    if powers.n_seasons:
        about += " Sines and cosines follow the seasons."
        columns, names = "u, *seasons, *higher", ", ".join(f'"{n}"' for n in ("u", *SEASON_NAMES))
        seasons = (
            "    turn = 2 * np.pi * (x % 1)\n"
            "    seasons = [np.sin(turn), np.cos(turn), np.sin(2 * turn), np.cos(2 * turn)]"
        )
    code = _lines(
        f"""
low, high, degree = X.min(), X.max(), {powers.degree}


def expand(x):
    u = (2 * x - low - high) / (high - low)
    higher = [u**power for power in range(2, degree + 1)]""",
        seasons,
        f"""
    return np.hstack([{columns}])


X, X_val = expand(X), expand(X_val)
names = [{names}]
names += [f"u^{{power}}" for power in range(2, degree + 1)]""",
    )
    return Step(about, code)


def _fit(model: Model, whole: Problem, swept: Swept | None) -> Iterator[Step]:
    method = model.method
    is_full_rank = cached.exact(whole).rank == len(whole.columns)
    solver = recipes.least_squares if is_full_rank else recipes.shortest_least_squares
    exact = solver.__name__
    needed: list[Callable[..., object]] = [recipes.mean_and_spread, solver]
    if isinstance(method, Descent):
        needed = [] if model.scaling == "raw" else [recipes.mean_and_spread]
    elif isinstance(method, Penalised):
        needed.append(recipes.lasso)
    yield Step("The tools.", _source(*needed, recipes.scores))

    if model.scaling != "raw":
        yield _scale(model)
    fits = {exact: f"{exact}(X, y)"}
    if isinstance(method, Penalised):
        yield Step("The Lasso's penalty.", f"alpha = {method.alpha!r}")
        fits = {"lasso": "lasso(X, y, alpha)"} | fits
    if swept:
        yield from _sweep(model, swept, fits)

    if isinstance(method, Descent):
        yield _descend(model, method)
    elif isinstance(method, ByHand):
        yield Step(
            "The bias and weights that were set by hand, and the best that any could do.",
            _lines(
                _array("weights", model.weights),
                f"exact = {exact}(X, y)",
                'print("Best possible loss:", scores(exact, X, y)[0])',
            ),
        )
    else:
        yield Step("The fit.", f"weights = {next(iter(fits.values()))}")


def _scale(model: Model) -> Step:
    constant = list(cached.exact(model.problem).constant)
    code = _lines(
        "mean, spread = mean_and_spread(X)",
        "spread[:] = 1" if model.scaling == "centred" else "",
        "X = (X - mean) / spread",
        f"X[:, {constant}] = 0  # These do not vary, but for rounding." if constant else "",
        "X_val = (X_val - mean) / spread" if len(model.problem.split.y_val) else "",
    )
    return Step(f"The features are {model.scaling}, by the training rows alone.", code)


def _sweep(model: Model, swept: Swept, fits: dict[str, str]) -> Iterator[Step]:
    about, truth, target = "The problem with only the first k features.", "", "y"
    if swept.fresh and swept.problem.split.true_weights is not None:
        about += " Each k is a new problem, whose target owes nothing to the later features."
        truth = 'true_weights = np.loadtxt("true_weights.csv", skiprows=1, ndmin=1)\n\n\n'
        target = "y - X[:, k:] @ true_weights[k:]"
    yield Step(about, f"{truth}def first(k, X, y):\n    return X[:, :k], {target}")

    calls = ", ".join(call.replace("X, y", "*training") for call in fits.values())
    methods = ", then of least squares" if len(fits) > 1 else ""
    title = f"Features, training R², validation R²{' of the Lasso' * bool(methods)}{methods}"
    yield Step(
        "R² against the number of features.",
        f"""print("{title}")
curve = []
for k in range(1, {swept.most} + 1):
    training, validation = first(k, X, y), first(k, X_val, y_val)
    fits = [{calls}]
    curve.append([scores(w, *rows)[2] for w in fits for rows in (training, validation)])
    print(f"{{k:4}}", *(f"{{r2:12.6f}}" for r2 in curve[-1]))""",
    )
    count = len(model.problem.columns)
    if count < len(swept.problem.columns):
        yield Step(
            "The number of features that the page's model uses.",
            f"X, y = first({count}, X, y)\nX_val, y_val = first({count}, X_val, y_val)",
        )


def _descend(model: Model, method: Descent) -> Step:
    epochs = int(descent.run(model.problem, model.scaling, method).trace.epochs[-1])
    about = f"Gradient descent, with the {method.gradient} form of the gradient."
    if epochs < method.epochs:
        about += f" It diverges, and stops at epoch {epochs:,}, before the numbers overflow."
    gradient, limit = "-2 / N * (target - y_hat) @ A", "N"
    if method.gradient == "sum":
        gradient, limit = "A.T @ (y_hat - target)", "2"
    shortcut = """
# A few rotated rows have the same squared error as all N, and make the loop far quicker.
triangle = np.linalg.qr(np.column_stack([A, target]), "r")
A, target = triangle[:, :-1], triangle[:, -1]"""
    is_long = epochs * len(model.problem.split.y_train) * len(model.weights) > MOST_LOOP_WORK
    code = _lines(
        f"learning_rate, epochs = {method.learning_rate!r}, {epochs}",
        _array("weights", method.start),
        "N = len(y)",
        "A, target = np.column_stack([np.ones(N), X]), y  # The weight of the ones is the bias.",
        shortcut if is_long else "",
    )
    loop = f"""

losses = []
for epoch in range(epochs):
    y_hat = A @ weights
    losses.append(np.sum((target - y_hat) ** 2) / N)
    gradient = {gradient}
    weights = weights - learning_rate * gradient

print("Largest stable rate:", {limit} / np.linalg.eigvalsh(A.T @ A).max())"""
    return Step(about, code + loop)


def _report(model: Model) -> Step:
    own_units = """
own_units = weights[1:] / spread
weights = np.append(weights[0] - mean @ own_units, own_units)"""
    shown = '"Training": scores(weights, X, y)'
    if len(model.problem.split.y_val):
        shown += ', "Validation": scores(weights, X_val, y_val)'
    code = _lines(
        f"results = {{{shown}}}",
        """
for rows, (loss, rmse, r2) in results.items():
    print(f"{rows}: loss {loss:.10g}, RMSE {rmse:.10g}, R² {r2:.10g}")""",
        own_units if model.scaling != "raw" else "",
        """
for name, weight in zip(["bias", *names], weights):
    print(f"{weight:20.12g}  {name}")""",
    )
    return Step("The scores, and the weights in the data's own units.", code)
