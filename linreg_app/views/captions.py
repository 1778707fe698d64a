"""The line under a page's title: the data, its split, and anything odd about its columns."""

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.datasets.terms import distinct
from linreg_app.notation import counted
from linreg_app.stage.chart import MOST_POINTS


def caption(problem: Problem, *settings: str) -> str:
    n_train, n_val = len(problem.split.y_train), len(problem.split.y_val)
    how = "" if problem.dataset.synthetic else " at random"
    if problem.holdout.kind == "time":
        how = " by time" if problem.dataset.time is not None else " in file order"
    rows = f"{n_train:,} rows train, {n_val:,} validate{how}"
    parts = [problem.dataset.name, rows if n_val else f"all {counted(n_train, 'row')} fitted"]
    if n_train + n_val > MOST_POINTS:
        parts.append(f"charts draw a sample of {MOST_POINTS}")
    return " · ".join(filter(None, [*parts, *settings, *_oddities(problem)]))


def _oddities(problem: Problem) -> list[str]:
    fit, names = cached.exact(problem), [column.name for column in problem.columns]
    if len(names) >= len(problem.split.y_train) > 1 and not fit.constant:
        return ["more weights than rows"]
    found = [f"{names[column]} does not vary" for column in fit.constant]
    for column, sources in fit.redundant.items():
        repeated = names[sources[0]] if len(sources) == 1 else f"{len(sources)} other features"
        # That high powers of a feature run together says nothing about the data.
        if len(distinct([problem.columns[at].inputs for at in (column, *sources)])) > 1:
            found.append(f"{names[column]} repeats {repeated}")
    return found if len(found) <= 2 else [found[0], f"{len(found) - 1} more columns add nothing"]
