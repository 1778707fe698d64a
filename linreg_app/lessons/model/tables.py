"""The tables of Your model."""

import math

import numpy as np

from linreg_app.datasets import cached
from linreg_app.lessons.model import chances, checks, words
from linreg_app.lessons.model.meanings import NOTHING, meaning, optional, p_value, with_error
from linreg_app.lessons.model.results import Estimate, Result
from linreg_app.notation import number
from linreg_app.stage import Grid

MOST_ROWS = 100


def _titled(result: Result, title: str, most: int) -> str:
    """A doubt is in the title, so that it goes wherever the table is copied."""
    if len(result.estimates) > most:
        title += f" (the first {most}; the report has all)"
    return f"{title}. {doubt}" if (doubt := words.distrust(result)) else title


def in_words(result: Result, most: int = MOST_ROWS) -> Grid:
    digits, dataset = cached.extent(result.problem).digits, result.problem.dataset
    is_log = result.shaping.formula.transform == "log"
    target = result.shaping.measured if is_log else dataset.target
    rows = [
        [
            each.name,
            with_error(each.value, each.error, digits - 1).replace(" ", "\u00a0"),
            p_value(each.p).replace(" ", "\u00a0"),
            meaning(result, each),
        ]
        for each in result.in_reading_order[:most]
    ]
    title = "Weights" if result.problem.has_line else "Weights, each with the others held still"
    header = ["", "estimate\u00a0±\u00a0error", "p", f"The prediction of {target.name} is"]
    return Grid(_titled(result, title, most), header, rows, ends_in_words=True)


def full(result: Result, most: int = MOST_ROWS) -> Grid:
    digits, columns = 3 + cached.extent(result.problem).digits, result.problem.columns

    def row(each: Estimate) -> list[str]:
        ends = (optional(end, digits - 2) for end in (each.low, each.high))
        return [
            each.name if each.column is None else columns[each.column].label,
            number(each.value, digits),
            optional(each.error, 5),
            *ends,
            optional(each.t),
            p_value(each.p),
            NOTHING if each.column is None else optional(result.fit.vif[each.column], 5),
        ]

    ratio = "z" if result.fit.has_stated_errors else "t"
    header = ["", "estimate", "standard error", "95% from", "to", ratio, "p", "VIF"]
    width = len(header) - result.problem.has_line
    rows = [row(each)[:width] for each in result.estimates[:most]]
    return Grid(_titled(result, "Weights and their errors", most), header[:width], rows)


def summary(result: Result, digits: int = 4) -> dict[str, str]:
    """The fit as a whole. Without a bias, R² is measured from zero and not from the mean."""
    fit, split = result.fit, result.problem.split
    about = " about zero" * result.through_origin
    shown = {f"R²{about}": _r2(fit.r2, digits), "adjusted": _r2(fit.adjusted_r2, digits)}
    if fit.chi2 is not None:
        shown["χ²"] = f"{number(fit.chi2, digits + 1)} on {fit.df:,} degrees of freedom"
    elif result.has_errors:
        shown["residual spread"] = number(fit.residual_spread, digits)
        if fit.model_df:
            p = p_value(chances.beyond_f(fit.f, fit.model_df, fit.df))
            p = p if p.startswith("<") else f"= {p}"
            shown[f"F({fit.model_df}, {fit.df})"] = f"{number(fit.f, digits)}, p {p}"
    if result.problem.has_line and np.ptp(split.X_train) and np.ptp(split.y_train):
        shown["correlation"] = _r2(np.corrcoef(split.X_train[:, 0], split.y_train)[0, 1], digits)
    return shown


def _r2(value: float, places: int) -> str:
    return NOTHING if math.isnan(value) else f"{value:z.{places}f}".replace("-", "−")


def as_a_whole(result: Result) -> Grid:
    rows = [["rows fitted", f"{len(result.problem.train_rows):,}"], *summary(result, 6).items()]
    if result.fit.has_stated_errors:
        rows.append(["each row counts by", "1 / its uncertainty²"])
    return Grid("The fit as a whole", ["", ""], rows, narrow=True)


def findings(result: Result) -> Grid:
    found = [words.finding(result, each) for each in result.findings]
    return Grid("What the checks found", [""], [[s] for s in found or [words.checked(result).text]])


def worst_rows(result: Result) -> Grid:
    fit = result.fit
    measures = fit.residuals, fit.studentised, fit.leverage, checks.influence(fit)
    rows = [
        [result.row_name(row), *(optional(values[row]) for values in measures)]
        for row in result.worst_rows
    ]
    header = ["", "residual", "studentised", "leverage", "Cook's distance"]
    return Grid("The rows that matter most", header, rows)


def given(result: Result) -> Grid:
    rows = [[each.label, each.write(value)] for each, value in result.new_row.values]
    return Grid("The values that the prediction is for", ["", ""], rows, narrow=True)


def prediction(result: Result) -> Grid:
    """For a transformed target, also in the data's units, where the mean becomes a median."""
    found = result.intervals(result.new_row.x[None])
    parts = [found.predicted, found.of_mean[:, 0], found.of_new_row[:, 0]]
    scales = [(result.problem.dataset.target.label, "mean", parts)]
    if result.shaping.formula.transform:
        measured = [np.sort(result.as_measured(part)) for part in parts]
        scales.insert(0, (result.shaping.measured.label, "median", measured))
    digits = 1 + cached.extent(result.problem).digits
    rows = [
        [heading, NOTHING if np.isnan(part).any() else " to ".join(number(v, digits) for v in part)]
        for label, centre, values in scales
        for heading, part in zip(
            [f"Predicted {label}", f"95% interval of the {centre}", "95% interval of a new row"],
            values,
            strict=True,
        )
    ]
    return Grid("The prediction", ["", ""], rows, narrow=True)
