"""What each tab of Your model shows. A case study is made of the same."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from linreg_app import link
from linreg_app.datasets.headings import is_uncertainty
from linreg_app.lessons.model import AT, MOST_VALUES, charts, checks, meanings, tables, words
from linreg_app.lessons.model.chips import Chips
from linreg_app.lessons.model.fit_chart import fit_chart
from linreg_app.lessons.model.prediction import Input
from linreg_app.lessons.model.results import Result
from linreg_app.methods.method import Model
from linreg_app.notation import number, shortened
from linreg_app.settings import Changes, Setting
from linreg_app.stage import Button, Facts, Grid, Stage, View
from linreg_app.stage.chart import Chart
from linreg_app.stage.form import Box, Form
from linreg_app.views import compare, data
from linreg_app.views.captions import caption


def start(result: Result, in_place_of: Setting[Any] | None = None) -> Stage:
    """All that the tabs share. See `Chips` for `in_place_of`."""
    problem, shaping, model = result.problem, result.shaping, result.model
    facts: dict[str, float | str] = {
        "r2": model.training_r2,
        "validation_r2": model.validation_r2,
        "n_terms": len(shaping.formula.terms),
        "n_rows": len(problem.train_rows),
        "weight": float(model.weights[1]),
        "transform": shaping.formula.transform,
    }
    return Stage(
        caption(problem),
        words.fit(result),
        extras=[Chips(shaping.source, shaping.formula, result.through_origin, in_place_of)],
        model=model,
        report=lambda: report(result),
        # The checks cost more than the fit, and most tabs do not show them.
        facts=Facts(facts, finding=lambda: result.findings[0].kind if result.findings else "none"),
        preview=lambda: data.preview(problem),
    )


def _with(stage: Stage, form: Form, **parts: Any) -> Stage:
    return replace(stage, extras=[*stage.extras, form], **parts)


def fit(stage: Stage, result: Result) -> Stage:
    chart = fit_chart(result)
    shows_errors = result.problem.has_line or "bands" in chart.summary
    warning = words.distrust(result) if shows_errors else ""
    form = Form(meanings.equation(result), warning, buttons=_error_bars(_chips(stage)))
    return _with(stage, form, asks="Which equation fits the data best?", panels=[chart])


def _chips(stage: Stage) -> Chips:
    (chips,) = (extra for extra in stage.extras if isinstance(extra, Chips))
    return chips


def _error_bars(chips: Chips) -> list[Button]:
    """An offer to use a column that is named like them, which a student might not find."""
    formula = chips.formula
    return [
        Button(
            f"Use {shortened(column.name, 16)} as error bars",
            partial(chips.changes_to, replace(formula, uncertainty=at)),
        )
        for at, column in chips.columns.items()
        if at > len(chips.source.features) and not (formula.uncertainty or column.levels)
        if at not in formula.columns and is_uncertainty(column.name)
    ][:3]


def weights(stage: Stage, result: Result) -> Stage:
    form = Form(
        readouts=tables.summary(result), buttons=[Button("Full table", {link.VIEW: "table"})]
    )
    return _with(
        stage,
        form,
        asks="What does each weight say, and how sure is it?",
        panels=[charts.intervals(result), tables.in_words(result)],
        main_share=0.5,
        verdict=words.weights(result),
    )


def table(stage: Stage, result: Result) -> Stage:
    form = Form(readouts=tables.summary(result, 6))
    return _with(
        stage,
        form,
        asks="Which numbers go into a report?",
        panels=[tables.full(result)],
        verdict=words.weights(result),
    )


def checked(stage: Stage, result: Result) -> Stage:
    chips, formula, readouts, buttons = _chips(stage), result.shaping.formula, {}, []
    if checks.can_check(result.fit):
        highest = int(result.fit.leverage.argmax())
        leverage = number(result.fit.leverage[highest], 3)
        readouts["Highest leverage:"] = f"{shortened(result.row_name(highest), 24)} ({leverage})"
        for row in result.worst_rows:
            in_source = int(result.shaping.rows[result.problem.train_rows[row]])
            without = replace(formula, omitted=(*formula.omitted, in_source + 1))
            label = f"Refit without {result.row_name(row)}"
            buttons.append(Button(label, partial(chips.changes_to, without)))
    if formula.omitted:
        buttons[2:] = [Button("Put the rows back", {link.OMIT: None})]
    return _with(
        stage,
        Form(readouts=readouts, buttons=buttons),
        asks="Can this fit be trusted?",
        panels=_check_charts(result)[:3],
        verdict=words.checked(result),
    )


def _check_charts(result: Result) -> list[Chart]:
    """A screen has room for the first three. They start with the one that shows most."""
    drawn = [charts.against_predictions(result)]
    if checks.can_check(result.fit):
        drawn += [charts.quantiles(result), charts.influence(result)]
    order = checks.time_order(result.problem)
    for found in result.findings:
        if found.along is not None:
            drawn.append(charts.against_column(result, found.along))
        elif found.kind == "time" and order is not None:
            drawn.append(charts.in_time(result, order))
        else:
            continue
        if found == result.findings[0]:
            drawn[0], drawn[-1] = drawn[-1], drawn[0]
    return drawn


def predict(stage: Stage, result: Result) -> Stage:
    row = result.new_row
    boxes = [
        Box(each.label, each.write(value), partial(_enter, result, each), [*each.levels.values()])
        for each, value in row.values[:MOST_VALUES]
    ]
    notes = list(stage.notes)
    if len(boxes) < len(row.values):
        notes.append(f"Features after the first {MOST_VALUES} stay at their medians.")
    panels: list[Chart | Grid] = [fit_chart(result, with_new_row=not row.refusal)]
    if not row.refusal:
        panels.append(tables.prediction(result))
    predicted = math.nan if row.refusal else float(result.model.predict(row.x[None])[0])
    return _with(
        stage,
        Form(meanings.equation(result), boxes=boxes),
        asks="What does the model predict for a new row?",
        notes=notes,
        panels=panels,
        facts=Facts(stage.facts, prediction=predicted),
        verdict=words.predicted(result),
    )


def _enter(result: Result, asked: Input, text: str) -> Changes:
    others = [pair for pair in result.settings.get(AT, ()) if pair[0] != asked.column]
    return {AT: (*others[1 - MOST_VALUES :], (asked.column, asked.read(text)))}


def report(result: Result) -> list[Chart | Grid]:
    """Every tab, and every weight."""
    everything = len(result.estimates)
    panels: list[Chart | Grid] = [
        fit_chart(result),
        charts.intervals(result),
        tables.full(result, everything),
        tables.in_words(result, everything),
        tables.as_a_whole(result),
        *_check_charts(result),
        tables.findings(result),
    ]
    if checks.can_check(result.fit):
        panels.append(tables.worst_rows(result))
    if result.settings.get(AT) or result.settings.get(link.VIEW) == "predict":
        panels += (
            [] if result.new_row.refusal else [tables.given(result), tables.prediction(result)]
        )
    return panels


def _model(result: Result) -> Model:
    return result.model


# The views that come last on any page that is made of these.
LAST_VIEWS: dict[str, View[Result]] = {
    "checks": View("Checks", checked),
    "predict": View("Predict", predict),
    "table": View("Full table", table, is_listed=False),
    # scikit-learn's fit is given no uncertainties, so it would solve another problem.
    "compare": replace(
        compare.view(_model),
        when=lambda result: not result.fit.has_stated_errors,
    ),
}
