"""The model to take away: the fit to the training rows, with the open view's table and its code.

No test row is ever among its data.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from linreg_app.datasets.curve import curved_truth
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.variance import errors, learning, samples, validation
from linreg_app.lessons.variance.study import Study
from linreg_app.methods.least_squares import LeastSquares, minimum_norm_least_squares
from linreg_app.methods.method import Method, Model, Sheet
from linreg_app.methods.steps import Step, Tool, lines
from linreg_app.notation import number
from linreg_app.stage import Grid, Stage
from linreg_core import Matrix, Vector


@dataclass(frozen=True)
class WorkedTable:
    """`code` works out the `columns` again as `table`, a row at a time, using these `tools`."""

    title: str
    columns: Mapping[str, ArrayLike]
    code: str
    tools: Sequence[Tool] = ()

    @property
    def rows(self) -> Matrix:
        return np.array(list(self.columns.values()), float).T

    def grid(self) -> Grid:
        texts = [[number(value, 8) for value in row] for row in self.rows]
        return Grid(self.title, list(self.columns), texts)


@dataclass(frozen=True)
class Tabulated(LeastSquares):
    # Made only when a file is asked for.
    table: Callable[[], WorkedTable] = field(compare=False)

    def tools(self, problem: Problem) -> list[Tool]:
        used: list[Tool] = [minimum_norm_least_squares, polynomial_fit, error, *self.table().tools]
        return [*used, *super().tools(problem)]

    def steps(self, model: Model) -> list[Step]:
        table = self.table()
        shown = f"""
print({", ".join(table.columns)!r})
for row in table:
    print(*(f"{{value:16.10g}}" for value in row))"""
        code = lines("u, u_val, table = X[:, 0], X_val[:, 0], []", table.code, shown)
        return [*super().steps(model), Step(f"{table.title}.", code)]

    def sheets(self, model: Model) -> list[Sheet]:
        table = self.table()
        return [Sheet(table.title, "errors.csv", list(table.columns), lambda: [table.rows])]


def polynomial_fit(u: Vector, y: Vector, degree: int) -> Vector:
    """The weights of 1, u, u² and so on."""
    return minimum_norm_least_squares(u[:, None] ** np.arange(1, degree + 1), y)


def error(weights: Vector, u: Vector, y: Vector) -> float:
    """The mean squared error of a polynomial."""
    return float(np.mean((y - np.polyval(weights[::-1], u)) ** 2))


def model(study: Study, method: Method | None = None) -> Model:
    weights = errors.by_degree(study.powers).fit(study.degree)
    return Model(study.powers.first(study.degree), method or LeastSquares(), weights)


def with_table(stage: Stage, study: Study, table: Callable[[Study], WorkedTable]) -> Stage:
    """The table goes into the script, a CSV file and the report."""
    return replace(
        stage,
        model=model(study, Tabulated(lambda: table(study))),
        report=lambda: [*stage.panels, table(study).grid()],
    )


def _each_degree(study: Study) -> str:
    return f"for degree in range(1, {len(study.degrees) + 1}):"


def by_degree(study: Study) -> WorkedTable:
    scored = errors.by_degree(study.powers)
    return WorkedTable(
        "Errors by degree",
        {"degree": study.degrees, "training": scored.train, "validation": scored.validation},
        f"""{_each_degree(study)}
    w = polynomial_fit(u, y, degree)
    table.append([degree, error(w, u, y), error(w, u_val, y_val)])""",
    )


def many_samples(study: Study) -> WorkedTable:
    many, truth, n_samples = samples.many(study), study.truth, samples.N_SAMPLES
    columns: dict[str, ArrayLike] = {"degree": study.degrees, "variance": many.variance}
    grid = f"grid = np.linspace(u.min(), u.max(), {len(many.x)})"
    fits = f"""{_each_degree(study)}
    fits = np.array([np.polyval(polynomial_fit(*each, degree)[::-1], grid) for each in samples])
    table.append([degree, fits.var(axis=0).mean()])"""
    if truth is None or many.parts is None:
        drawn = f"samples = list(resampled(u, y, seed={study.seed}, n_samples={n_samples}))"
        return WorkedTable(
            "Variance by degree", columns, lines(grid, drawn, fits), [samples.resampled]
        )
    low, high = many.x[[0, -1]].tolist()
    line = study.line.dataset.true_weights
    function = "curved_truth(x)" if line is None else f"np.polyval({line[::-1].tolist()}, x)"
    code = f"""
x = np.interp(np.r_[u, grid], [-1, 1], [{low!r}, {high!r}])
truth, truth_on_grid = np.split({function}, [len(u)])
noise = {truth.noise!r}
samples = [(u, each) for each in redrawn(truth, noise, seed={study.seed}, n_samples={n_samples})]
{fits}
    misses = fits - truth_on_grid
    table[-1] += [np.mean(misses.mean(axis=0) ** 2), np.mean(misses**2) + noise**2]"""
    columns |= {"bias squared": many.parts.bias2, "expected error": many.parts.expected}
    tools: list[Tool] = [samples.redrawn, *[curved_truth] * (line is None)]
    return WorkedTable("Bias and variance by degree", columns, lines(grid, code), tools)


def in_folds(study: Study) -> WorkedTable:
    scheme = validation.scheme_for(study)
    result = validation.validated(study.powers, scheme)
    rows = (
        "np.arange" if scheme.seed is None else f"np.random.default_rng({scheme.seed}).permutation"
    )
    losses = f"""
    losses = []
    for held in np.array_split(rows, {scheme.n_folds}):
        fitted = np.setdiff1d(rows, held)"""
    if scheme.forward:
        size = scheme.n_rows // (scheme.n_folds + 1)
        losses = f"""
    losses = []
    for held in np.split(rows[-{size * scheme.n_folds}:], {scheme.n_folds}):
        fitted = rows[: held[0]]"""
    losses += """
        w = polynomial_fit(u_all[fitted], y_all[fitted], degree)
        losses.append(error(w, u_all[held], y_all[held]))"""
    if scheme.leaves_one_out:
        losses = "    losses = left_out_residuals(u_all, y_all, degree) ** 2"
    return WorkedTable(
        "Held-out errors by degree",
        {"degree": study.degrees, "error": result.errors, "standard error": result.standard_errors},
        lines(
            "u_all, y_all = np.r_[u, u_val], np.r_[y, y_val]",
            f"rows = {rows}(len(y_all))" * (not scheme.leaves_one_out),
            _each_degree(study),
            losses,
            "    standard_error = np.std(losses, ddof=1) / np.sqrt(len(losses))",
            "    table.append([degree, np.mean(losses), standard_error])",
        ),
        [left_out_residuals] * scheme.leaves_one_out,
    )


def left_out_residuals(u: Vector, y: Vector, degree: int) -> Vector:
    """What a fit to all the other rows misses on each row: its residual over 1 - its leverage."""
    Q: Matrix = np.linalg.qr(u[:, None] ** np.arange(degree + 1))[0]
    residuals: Vector = (y - Q @ (y @ Q)) / (1 - np.sum(Q**2, axis=1))
    return residuals


def more_rows(study: Study) -> WorkedTable:
    curve, at = learning.learning(study), study.degree - 1
    return WorkedTable(
        "Learning curve",
        {
            "rows": curve.sizes,
            "training": curve.train[:, at],
            "validation": curve.validation[:, at],
        },
        f"""
for size, n_picks in {[(size, learning.n_picks(size, curve.sizes[-1])) for size in curve.sizes]}:
    errors = []
    for pick in range(n_picks):
        rows = picked(len(y), size, pick, seed={study.seed})
        w = polynomial_fit(u[rows], y[rows], {study.degree})
        errors.append([error(w, u[rows], y[rows]), error(w, u_val, y_val)])
    table.append([size, *np.median(errors, axis=0)])""",
        [learning.picked],
    )
