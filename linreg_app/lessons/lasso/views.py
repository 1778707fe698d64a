"""What each tab of the Lasso's page shows, beside the scores."""

from dataclasses import replace

from linreg_app.datasets import cached
from linreg_app.lessons.lasso import ALPHA, charts, results
from linreg_app.lessons.lasso.results import Fit
from linreg_app.stage import Button, Grid, Stage
from linreg_app.stage.chart import Chart
from linreg_app.views import data, weights


def sweep(fit: Fit) -> Chart:
    return charts.sweep(fit.scores, fit.plain, fit.pinned, len(fit.model.problem.train_rows))


def preview(fit: Fit) -> list[Chart]:
    """What the Lasso is compared with, less any pin that would give its result away."""
    others = {alpha: scores for alpha, scores in fit.pinned.items() if alpha != fit.alpha}
    return [charts.sweep(None, fit.plain, others, len(fit.model.problem.train_rows))]


def path(fit: Fit) -> Chart:
    return charts.path(results.path(fit.model.problem, fit.alpha), fit.model, fit.alpha)


def folds(stage: Stage, fit: Fit) -> Stage:
    chart = charts.cross_validation(results.cross_validation(fit.model.problem), fit.alpha)
    use_it = Button(f"Use {fit.best_alpha:g}", {ALPHA: fit.best_alpha})
    return replace(stage, panels=[sweep(fit), chart], buttons=[*stage.buttons, use_it])


def fitted(fit: Fit) -> Chart:
    return data.fitted(fit.model, fit.setup.plain, "The Lasso's fit")


def found_weights(fit: Fit) -> Chart | Grid:
    """Against the true ones where those are known. In a table, those that are kept come first."""
    problem, found = fit.model.problem, fit.model.weights
    exact, truth = cached.exact_weights(problem), problem.split.true_weights
    if truth is not None:
        return charts.found_against_true(found[1:], exact[1:], truth)
    columns = {"Lasso": found, "Least squares": exact}
    table = weights.table(problem, "Weights, in the data's own units", columns)
    bias, *rows = table.rows
    return replace(table, rows=[bias, *sorted(rows, key=lambda row: row[1] == "0")])
