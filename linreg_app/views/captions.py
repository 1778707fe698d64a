"""The details under a page's title: the data, its split, and the rows that were left out."""

from linreg_app.datasets.problem import Problem
from linreg_app.datasets.shaping import OTHER_LEVELS, named_columns
from linreg_app.notation import counted, listed
from linreg_app.stage.chart import MOST_POINTS

MOST_NAMED_ROWS = 3


def caption(problem: Problem, *settings: str) -> str:
    dataset, n_train, n_val = problem.dataset, len(problem.train_rows), len(problem.val_rows)
    how = {
        "time": " by time" if dataset.time is not None else " in file order",
        "column": " as the data's own column says",
    }.get(problem.holdout.kind, "" if dataset.synthetic else " at random")
    rows = f"{n_train:,} rows train, {n_val:,} validate{how}"
    parts = [dataset.name, rows if n_val else f"all {counted(n_train, 'row')} fitted"]
    if n_left_out := sum(map(len, dataset.left_out.values())):
        parts.append(f"{counted(n_left_out, 'other row')} of the file left out")
    if dataset.shaping and not dataset.shaping.refusal:
        parts.append("with the terms chosen on Your model")
    if n_train + n_val > MOST_POINTS:
        parts.append(f"charts draw a sample of {MOST_POINTS} and the outermost rows")
    return " · ".join(filter(None, [*parts, *settings]))


def left_out_of_file(problem: Problem) -> list[str]:
    """For a report, whose reader has not seen the list on Your data."""
    notes = []
    for reason, lines in problem.dataset.left_out.items():
        where = _first_few([f"line {line}" for line in lines[:MOST_NAMED_ROWS]], len(lines))
        notes.append(f"Left out {counted(len(lines), 'row')} with {reason}: {where}.")
    return notes


def _first_few(names: list[str], n_rows: int) -> str:
    return listed(names + [f"{n_rows - len(names):,} more"] * (n_rows > len(names)))


def left_out(problem: Problem) -> list[str]:
    """A sentence for each reason for which the student's formula leaves rows out."""
    if not (shaping := problem.dataset.shaping):
        return []
    if shaping.refusal:
        return [f"The chosen terms are not used. {shaping.refusal}"]
    notes, labels = [], shaping.source.row_labels
    for reason, rows in shaping.left_out.items():
        if reason == OTHER_LEVELS:
            number, level = shaping.formula.only
            category = named_columns(shaping.source, shaping.formula)[number]
            notes.append(f"Only the rows where {category.name} is {category.levels[level - 1]}.")
            continue
        names = labels.names(rows[:MOST_NAMED_ROWS])
        notes.append(f"Left out {reason}: {_first_few(names, len(rows))}.")
    return notes
