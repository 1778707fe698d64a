"""Columns that a student should be told about before they trust a weight."""

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem
from linreg_app.datasets.terms import distinct


@cached.cached
def oddities(problem: Problem) -> list[str]:
    fit, names = cached.exact(problem), [column.name for column in problem.columns]
    if len(names) >= len(problem.split.y_train) > 1 and not fit.constant:
        return ["There are more weights than rows."]
    found = [f"{names[column]} does not vary." for column in fit.constant]
    for column, sources in fit.redundant.items():
        repeated = names[sources[0]] if len(sources) == 1 else f"{len(sources)} other features"
        # That high powers of a feature run together says nothing about the data.
        if len(distinct([problem.columns[at].inputs for at in (column, *sources)])) > 1:
            found.append(f"{names[column]} repeats {repeated}.")
    return found if len(found) <= 2 else [found[0], f"{len(found) - 1} more columns add nothing."]
