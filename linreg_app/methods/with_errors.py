"""Least squares with its standard errors, and perhaps no bias or with stated uncertainties."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.dataset import Shaping
from linreg_app.datasets.problem import Problem
from linreg_app.datasets.shaping import shaping_of
from linreg_app.datasets.transforms import TRANSFORMS
from linreg_app.methods.method import Method, Model, Peer, Sheet
from linreg_app.methods.steps import Step, Tool, array, lines
from linreg_core import Inference, Matrix, Vector, infer

ERRORS = """share = stated**-2.0 / np.sum(stated**-2.0)
weights, root, is_determined = fit_with_errors(X, y, stated, has_bias)
df = len(y) - root.shape[1]
residuals = (y - weights[0] - X @ weights[1:]) / stated
spread = np.sqrt(residuals @ residuals / df) if df else np.nan"""
TABLE = """errors = np.where(is_determined, noise * np.linalg.norm(root, axis=1), np.nan)
t, tail = t_tails(t_df)
critical = np.interp(-0.05, -tail, t)
print("Estimate, standard error, 95% interval, t and p")
for name, w, error in list(zip(["bias", *names], weights, errors))[1 - has_bias :]:
    ratio = w / error if error > 0 else np.nan
    row = [w, error, w - critical * error, w + critical * error, ratio]
    print(*(f"{value:14.7g}" for value in [*row, np.interp(abs(ratio), t, tail)]), "", name)

total = np.sum(((y - has_bias * share @ y) / stated) ** 2)
with np.errstate(all="ignore"):
    unexplained = residuals @ residuals / total
    adjusted_r2 = 1 - unexplained * (len(y) - has_bias) / df
    f = (1 / unexplained - 1) * df / (root.shape[1] - has_bias)
print(f"R² {1 - unexplained:.7g}, adjusted {adjusted_r2:.7g}, spread {spread:.7g}, F {f:.7g}")"""
CHECKS = """leverage = np.sum(((root[0] + X @ root[1:]) / stated[:, None]) ** 2, axis=1)
with np.errstate(all="ignore"):
    studentised = residuals / (spread * np.sqrt(1 - leverage))
    cooks_distance = studentised**2 * leverage / (1 - leverage) / root.shape[1]
    variances = np.where(is_determined, np.sum(root**2, axis=1), np.inf)[1:]
    vif = variances * np.sum(((X - has_bias * share @ X) / stated[:, None]) ** 2, axis=0)
for name, values in [("leverage", leverage), ("Cook's distance", np.nan_to_num(cooks_distance))]:
    print(f"The highest {name} is {values.max():.7g}, in training row {values.argmax() + 1}")
print("VIF:", *(f"{value:.7g}" for value in vif))"""
PREDICTION = """prediction = weights[0] + new_row @ weights[1:]
of_mean = noise * np.linalg.norm(root[0] + new_row @ root[1:])
# The data cannot determine the prediction for a row that would add to the rank of X.
with_it = np.vstack([X, new_row]), np.append(y, 0), np.append(stated, stated[0])
if not is_determined.all() and fit_with_errors(*with_it, has_bias)[1].shape != root.shape:
    of_mean = np.nan
of_new_row = np.hypot(of_mean, noise * np.median(stated))
print(f"Prediction: {prediction:.7g}")
for name, error in [("the mean", of_mean), ("a new row", of_new_row)]:
    reach = critical * error
    print(f"95% interval of {name}: {prediction - reach:.7g} to {prediction + reach:.7g}")"""
AS_MEASURED = """def as_measured(values):
    with np.errstate(all="ignore"):
        return {inverse}


print(f"Prediction, as measured: {{as_measured(prediction):.7g}}")
for name, error in [("the median", of_mean), ("a new row", of_new_row)]:
    ends = as_measured(prediction + critical * error * np.array([-1, 1]))
    print(f"As measured, 95% interval of {{name}}: {{ends.min():.7g}} to {{ends.max():.7g}}")
    if np.isnan(ends).any():
        print("It reaches below zero on the model's scale, which no measurement can give.")"""


@dataclass(frozen=True)
class WithErrors(Method):
    """Rows count by their uncertainties, if the dataset has any. A script predicts `new_row`."""

    through_origin: bool = False
    is_weighted: bool = False
    new_row: Callable[[], list[float]] = field(default=list, compare=False)

    @property
    def label(self) -> str:
        name = "Weighted least squares" if self.is_weighted else "Least squares"
        return f"{name} through the origin" if self.through_origin else name

    def weights(self, problem: Problem, scaling: str) -> Vector:
        fit = inference(problem, self.through_origin).fit
        return np.append(fit.bias, fit.weights)

    def objective(self, model: Model) -> tuple[str, float]:
        sigma, split = stated_errors(model.problem), model.problem.split
        if sigma is None:
            return "loss", model.training_loss
        return "χ²", float(np.sum(((split.y_train - model.predict(split.X_train)) / sigma) ** 2))

    def peer(self) -> Peer:
        return Peer("LinearRegression", {"fit_intercept": False} if self.through_origin else {})

    def tools(self, problem: Problem) -> list[Tool]:
        return [fit_with_errors, t_tails]

    def sheets(self, model: Model) -> list[Sheet]:
        if (sigma := stated_errors(model.problem)) is None:
            return []
        header = [f"uncertainty of {model.problem.dataset.target.label}"]
        return [Sheet("Uncertainties", "uncertainties.csv", header, lambda: [sigma[:, None]], True)]

    def steps(self, model: Model) -> list[Step]:
        if stated_errors(model.problem) is None:
            about = "The fit. The noise is estimated from the residuals, so t is Student's."
            stated, noise = "np.ones(len(y))", "noise, t_df = spread, max(df, 1)"
        else:
            about = "The fit. The errors come from the stated uncertainties, so t is normal."
            stated = 'np.loadtxt("uncertainties.csv", skiprows=1, ndmin=1, encoding="utf-8-sig")'
            noise = lines(
                "noise, t_df = 1.0, 1e12",
                'print(f"χ² {residuals @ residuals:.7g} on {df} degrees of freedom")',
            )
        given = f"has_bias, stated = {not self.through_origin}, {stated}"
        steps = [
            Step(about, lines(given, ERRORS, noise)),
            Step("Each weight with its error, and the fit as a whole.", TABLE),
            Step("The checks: the influence of each row, and the overlap of the features.", CHECKS),
        ]
        if new_row := self.new_row():
            steps += _prediction(new_row, shaping_of(model.problem.dataset))
        return steps


def _prediction(new_row: list[float], shaping: Shaping) -> Iterator[Step]:
    code = lines(array("new_row", new_row), PREDICTION)
    if transform := TRANSFORMS.get(shaping.formula.transform):
        scale = f"These are of the {transform.label} of the target, not in its own units."
        code = lines(code, f'print("{scale}")')
    yield Step("The row from the Predict tab, with a value for each weight.", code)
    if transform and shaping.can_be_undone:
        code = AS_MEASURED.format(inverse=transform.inverse_code.format("values"))
        yield Step("The same in the target's own units, where the mean becomes a median.", code)


def stated_errors(problem: Problem) -> Vector | None:
    """Of the training rows."""
    sigma = problem.dataset.uncertainty
    return None if sigma is None else sigma[problem.train_rows]


@cached.cached
def inference(problem: Problem, through_origin: bool) -> Inference:
    split = problem.split
    return infer(split.X_train, split.y_train, not through_origin, stated_errors(problem))


def fit_with_errors(
    X: Matrix, y: Vector, sigma: Vector, has_bias: bool
) -> tuple[Vector, Matrix, Vector]:
    """The bias and weights that minimise Σ ((y - ŷ) / sigma)², a root of their covariance
    (root @ root.T, for noise of the size of sigma), and whether the data determines each."""
    share = sigma**-2.0 / np.sum(sigma**-2.0)
    mean, y_mean = has_bias * (X[0] + share @ (X - X[0])), has_bias * share @ y
    Z = (X - mean) / sigma[:, None]
    Z[:, has_bias & (np.ptp(X, axis=0) <= 2 * np.spacing(np.abs(mean)))] = 0
    size = np.where(Z.any(axis=0), np.linalg.norm(Z, axis=0), np.inf)
    U, singular_values, axes = np.linalg.svd(Z / size, full_matrices=len(X) < X.shape[1])
    rounding = 1e-11 + np.max(np.spacing(np.abs(mean)) * np.linalg.norm(1 / sigma) / size)
    rank = min(np.count_nonzero(singular_values > 4 * rounding), len(y) - has_bias)
    root = (axes[:rank] / size).T / singular_values[:rank]

    # Moving along the null space changes no prediction, so the data cannot say how far to go.
    null_space = np.where(np.abs(axes[rank:]) > 4 * rounding, axes[rank:], 0).T
    is_determined, null_space = np.sum(null_space**2, axis=1) == 0, null_space / size[:, None]
    null_space /= np.maximum(np.linalg.norm(null_space, axis=0), 1e-300)
    root -= null_space @ np.linalg.lstsq(null_space, root * ~is_determined[:, None], rcond=1e-15)[0]
    weights = root @ (((y - y_mean) / sigma) @ U[:, :rank])

    root = np.vstack([-mean @ root, root])
    if has_bias:
        root = np.column_stack([root, np.eye(len(root), 1) / np.linalg.norm(1 / sigma)])
    is_bias_determined = np.all(np.abs(mean @ null_space) <= 1e-8 * np.abs(mean) @ abs(null_space))
    weights = np.append(y_mean - mean @ weights, weights)
    return weights, root, np.append(is_bias_determined, is_determined)


def t_tails(df: float) -> tuple[Vector, Vector]:
    """A table of t, and the chance that Student's t lies beyond ±t: the area under its density."""
    t = np.sinh(np.linspace(0, 30, 600_001))
    density = np.exp(-(df + 1) / 2 * np.log1p(t**2 / df))
    strips = np.diff(t) * (density[1:] + density[:-1]) / 2
    tail = np.cumsum(strips[::-1])[::-1]
    return t[:-1], tail / tail[0]
