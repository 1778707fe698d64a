"""What a student should know about a choice of columns before trusting its fit."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

import numpy as np

from linreg_app.datasets.dataset import Dataset, Variable
from linreg_app.notation import counted, listed, number
from linreg_app.tables.wording import quoted
from linreg_core import Matrix, Vector, least_squares, one_hot

MOST_SENTENCES = 5  # Of one kind.
CHECKED_ROWS = 2_000  # Enough to find a formula, which is then tried on every row.


def advise(dataset: Dataset) -> list[str]:
    """Plain sentences on constant and redundant columns, and on a target that is given away."""
    target, features = dataset.target, dataset.features
    advice = []
    if _is_constant(target):
        advice.append(
            f"The target {quoted(target.name)} does not vary, so there is nothing to fit."
        )
    if constant := [quoted(feature.name) for feature in features if _is_constant(feature)]:
        verb = "does not vary, so it" if len(constant) == 1 else "do not vary, so they"
        advice.append(f"{listed(constant)} {verb} cannot help to predict the target.")
    for feature in features:
        if twins := _twin_levels(feature.levels):
            advice.append(
                f"In {quoted(feature.name)}, {listed([*map(quoted, twins)])} count as different "
                "levels. If they mean the same, spell them alike in the file."
            )
    varying = [feature for feature in features if not _is_constant(feature)]
    if not varying:
        return advice

    X, owners = _encode(varying)
    if X.shape[1] + 1 >= dataset.n_rows:
        return [
            *advice,
            f"With {counted(dataset.n_rows, 'row')} and {counted(X.shape[1] + 1, 'weight')} "
            "to choose (the bias included), a perfect fit means nothing. Add rows or use fewer "
            "features.",
        ]
    sources = _sources(X, [*owners, target.name], target)
    given_away = sources.pop(target.name, [])
    by_name = {feature.name: feature for feature in varying}
    for name, earlier in list(sources.items())[:MOST_SENTENCES]:
        overlap = _overlap(by_name[name], [by_name[other] for other in earlier])
        advice.append(
            f"{overlap} The fit shares the weight among them, so none of their weights means much "
            "alone."
        )
    how, score = ("exactly", "1") if given_away else ("to within its rounding", "all but 1")
    if given_away := given_away or _rounded_sources(X, owners, target.values):
        advice.append(
            f"The target {quoted(target.name)} follows {how} from "
            f"{listed([*map(quoted, given_away)])}, so R² will be {score}. If it was "
            f"calculated from {'that' if len(given_away) == 1 else 'them'}, the answer is given "
            "away: choose other features."
        )
    return advice


def _overlap(feature: Variable, earlier: list[Variable]) -> str:
    """Two categories may be unrelated but for one level, such as a rare one in the same row."""
    name, others = quoted(feature.name), listed([quoted(other.name) for other in earlier])
    if len(earlier) > 1:
        return f"{'A level of ' * (len(feature.levels) > 2)}{name} is a combination of {others}."
    if not (feature.levels or earlier[0].levels):
        return f"{name} repeats {others}."
    (own, own_codes, own_sizes), (other, codes, sizes) = (
        np.unique(v.values, return_inverse=True, return_counts=True) for v in (feature, earlier[0])
    )
    pairs, n_rows = np.unique(own_codes * len(other) + codes, return_counts=True)
    if len(pairs) == len(own) == len(other):
        return f"{name} repeats {others}."
    mine, theirs = np.divmod(pairs, len(other))
    twins = np.flatnonzero((n_rows == own_sizes[mine]) & (n_rows == sizes[theirs]))
    if len(pairs) == len(other) and not len(twins):
        return f"{name} follows from {others}."
    if not len(twins):
        return f"Some levels of {name} follow from {others}."
    at = twins[0]
    return (
        f"{_level(feature, own[mine[at]])} and {_level(earlier[0], other[theirs[at]])} mark the "
        f"same {'row' if n_rows[at] == 1 else counted(int(n_rows[at]), 'row')}."
    )


def _level(feature: Variable, value: float) -> str:
    label = quoted(feature.levels[int(value)]) if feature.levels else number(value)
    return f"{label} in {quoted(feature.name)}"


def parts_of_target(target: Variable, features: Sequence[Variable]) -> list[str]:
    """The features that the target is a plain sum, difference or copy of."""
    if not features or len(features) + 2 >= len(target.values) or _is_constant(target):
        return []
    X, owners = _encode(features)
    names = _sources(X, [*owners, target.name], target).get(target.name)
    tolerance = 1e-5 if names else 0.01
    if not (names := names or _rounded_sources(X, owners, target.values)):
        return []
    weights = least_squares(X[:, np.isin(owners, names)], target.values).weights
    return names if np.allclose(np.abs(weights), 1, rtol=tolerance) else []


def _rounded_sources(X: Matrix, owners: list[str], y: Vector) -> list[str]:
    """The features that give y with no more error than rounding it, and each of them, explains."""
    n_rows, n_columns = X.shape
    step = _last_place(y[:CHECKED_ROWS])
    if n_rows < n_columns + 10 or not 0 < step <= y.std() / 10:  # A close fit could be luck.
        return []
    some = slice(None, None, 1 + n_rows // (CHECKED_ROWS + 2 * n_columns))
    fit = least_squares(X[some], y[some])
    matters = np.abs(fit.weights) * X[some].std(axis=0) > step
    # Rounding to a step adds an error of variance step²/12, once for each rounded number.
    expected = step * np.sqrt((1 + matters.sum()) / 12)
    if np.std(y - X @ fit.weights) > min(1.3 * expected, y.std() / 30):
        return []
    return list(dict.fromkeys(compress(owners, matters)))


def _last_place(values: Vector) -> float:
    """0.01 for numbers written with two decimals, and 0 for those that were not rounded."""
    return next((10.0**-n for n in range(10) if np.array_equal(values.round(n), values)), 0)


def _twin_levels(levels: Sequence[str]) -> list[str]:
    """The first levels that differ only in case, spacing or a full stop, as Male and male do."""
    spellings = defaultdict(list)
    for level in levels:
        spellings["".join(level.casefold().split()).rstrip(".")].append(level)
    return next((twins for twins in spellings.values() if len(twins) > 1), [])


def _is_constant(variable: Variable) -> bool:
    return bool(variable.values.min() == variable.values.max())


def _encode(features: Sequence[Variable]) -> tuple[Matrix, list[str]]:
    """The columns that a fit would see, and the feature that each comes from."""
    blocks = [
        one_hot(f.values, range(len(f.levels))) if f.levels else f.values[:, None] for f in features
    ]
    owners = [f.name for f, block in zip(features, blocks, strict=True) for _ in block.T]
    return np.hstack(blocks), owners


def _sources(X: Matrix, owners: list[str], target: Variable) -> dict[str, list[str]]:
    """For each redundant feature, the earlier ones that make it up.

    The target joins as a last column: it is given away exactly when that column is redundant.
    """
    fit = least_squares(np.column_stack([X, target.values]), target.values)
    sources: dict[str, dict[str, None]] = {}
    for column, earlier in fit.redundant.items():
        names = (owners[at] for at in earlier if owners[at] != owners[column])
        sources.setdefault(owners[column], {}).update(dict.fromkeys(names))
    return {name: list(earlier) for name, earlier in sources.items() if earlier}
