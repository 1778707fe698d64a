"""A dataset as a formula leaves it: its terms, its target, and the rows that can take them."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from linreg_app.datasets.dataset import Dataset, Shaping, Variable, is_workable
from linreg_app.datasets.formula import TARGET_NUMBER, Factor, Factors, Formula
from linreg_app.datasets.headings import with_units
from linreg_app.datasets.terms import Feature, Product, Term, Transformed
from linreg_app.datasets.transforms import TRANSFORMS
from linreg_core import Vector

# As for a file. Products of categories could otherwise fill the server's memory.
MOST_COLUMNS, MOST_CELLS = 1_000, 20_000_000
BY_HAND, OTHER_LEVELS = "by hand", "at another level"


def shaped(source: Dataset, formula: Formula) -> Dataset:
    """A formula that cannot be fitted leaves the data as it is, and `shaping.refusal` says why."""
    source = with_units(source)
    if formula == Formula():
        return source
    return source.results.get((source.key, formula), lambda: _shaped_or_refused(source, formula))


def shaping_of(dataset: Dataset) -> Shaping:
    """Of any dataset, whether or not the student has changed it."""
    return dataset.shaping or Shaping(
        dataset, resolved(dataset, Formula()), np.arange(dataset.n_rows), dataset.target
    )


def named_columns(source: Dataset, formula: Formula) -> dict[int, Variable]:
    """The target, the features and the spare columns, by the numbers that a formula gives them."""
    columns = dict(enumerate((source.target, *source.features, *source.spare)))
    for number, name, unit in formula.names:
        if number in columns:
            columns[number] = replace(columns[number], name=name, unit=unit)
    return columns


def resolved(source: Dataset, formula: Formula) -> Formula:
    """With its terms spelt out, and without whatever this dataset has no column for."""
    columns = named_columns(source, formula)
    numeric = {number for number, column in columns.items() if not column.levels}
    uncertainty = formula.uncertainty if formula.uncertainty in numeric else 0
    category, level = formula.only or (0, 0)
    only = formula.only if category in columns and level <= len(columns[category].levels) else ()
    free = columns.keys() - {uncertainty, *only[:1]}

    def is_possible(term: Factors) -> bool:
        needs_numbers = (f.column for f in term if f.transform or term.count(f) > 1)
        return all(f.column in free for f in term) and numeric.issuperset(needs_numbers)

    usual = [(Factor(at + 1),) for at in range(len(source.features))]
    asked = dict.fromkeys(tuple(sorted(term)) for term in formula.terms)
    terms = [*filter(is_possible, asked)] or [*filter(is_possible, usual)] or usual
    omitted = tuple(row for row in formula.omitted if row <= source.n_rows)
    return replace(formula, terms=(*terms,), uncertainty=uncertainty, only=only, omitted=omitted)


def term_of(factors: Factors, features: dict[int, Feature]) -> Term:
    first, *others = (
        Transformed(features[column], TRANSFORMS[transform]) if transform else features[column]
        for column, transform in factors
    )
    if not others:
        return first
    if first == others[0]:
        return Transformed(first, TRANSFORMS["square"])
    return Product(first, others[0])


def _shaped_or_refused(source: Dataset, formula: Formula) -> Dataset:
    key = repr((source.key, formula))
    try:
        return replace(_shape(source, resolved(source, formula)), key=key)
    except ValueError as error:
        return replace(source, shaping=replace(shaping_of(source), refusal=str(error)), key=key)


def _shape(source: Dataset, formula: Formula) -> Dataset:
    columns = named_columns(source, formula)
    is_kept, left_out = np.ones(source.n_rows, bool), {}
    for reason, fails in _reasons(columns, formula):
        if (fails & is_kept).any():
            left_out[reason] = np.flatnonzero(fails & is_kept)
            is_kept &= ~fails
            if is_kept.sum() < 2:
                raise ValueError(f"Fewer than two rows remain once those are left out {reason}.")
    rows = np.flatnonzero(is_kept)
    cut = rows if left_out else slice(None)
    columns = {number: replace(each, values=each.values[cut]) for number, each in columns.items()}
    _check_sizes(columns, formula)

    measured = target = columns[TARGET_NUMBER]
    if transform := TRANSFORMS.get(formula.transform):
        name, unit = transform.name(target.name), transform.unit(target.name, target.unit)
        target = Variable(name, np.asarray(transform.apply(target.values), float), unit)
    features = {
        number: Feature(at, columns[number].name, columns[number].unit)
        for at, number in enumerate(formula.columns)
    }
    labels = source.row_labels
    return Dataset(
        source.name,
        target,
        tuple(columns[number] for number in features),
        time=None if source.time is None else source.time[cut],
        credit=source.credit,
        private=source.private,
        seasonal=source.seasonal and formula.terms == ((Factor(1),),) and not transform,
        terms=tuple(term_of(factors, features) for factors in formula.terms),
        labels=replace(labels, values=labels.values[cut]),
        spare=tuple(each for number, each in columns.items() if number and number not in features),
        uncertainty=_uncertainty(columns, formula) if formula.uncertainty else None,
        shaping=Shaping(source, formula, rows, measured, left_out),
        left_out=source.left_out,
    )


def _reasons(
    columns: dict[int, Variable], formula: Formula
) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    """Each reason to leave a row out, worded to follow "left out", and the rows that it fits."""
    if formula.only:
        yield OTHER_LEVELS, columns[formula.only[0]].values != formula.only[1] - 1
    omitted = np.zeros(len(columns[TARGET_NUMBER].values), bool)
    omitted[np.array(formula.omitted, int) - 1] = True
    yield BY_HAND, omitted
    for number, name in (Factor(TARGET_NUMBER, formula.transform), *formula.factors):
        column = columns[number]
        yield f"where {column.name} has no value", np.isnan(column.values)
        if transform := TRANSFORMS.get(name):
            reason = f"where {column.name} is {transform.refuses}, which has no {transform.label}"
            yield reason, ~transform.takes(column.values)
    if formula.uncertainty:
        sigma, name = _uncertainty(columns, formula), columns[formula.uncertainty].name
        yield f"where {name} gives no positive uncertainty", ~((sigma > 0) & np.isfinite(sigma))


def _uncertainty(columns: dict[int, Variable], formula: Formula) -> Vector:
    """A transform f stretches an uncertainty by its slope: σ becomes |f′(y)| σ."""
    sigma = columns[formula.uncertainty].values
    if not formula.transform:
        return sigma
    with np.errstate(all="ignore"):
        slope = TRANSFORMS[formula.transform].derivative(columns[TARGET_NUMBER].values)
        return np.abs(slope) * sigma


def _check_sizes(columns: dict[int, Variable], formula: Formula) -> None:
    def largest(factor: Factor) -> float:
        values = columns[factor.column].values
        transform = TRANSFORMS.get(factor.transform)
        return float(np.abs(transform.apply(values) if transform else values).max())

    for term in ((Factor(TARGET_NUMBER, formula.transform),), *formula.terms):
        is_made = len(term) > 1 or term[0].transform
        if is_made and not is_workable(size := math.prod(map(largest, term))):
            name = columns[term[0].column].name
            raise ValueError(
                f"That makes numbers of about {size:.0e} from {name}, which is beyond the "
                "lessons' arithmetic. Write the column in another unit."
            )
    width = sum(math.prod(columns[f.column].width for f in term) for term in formula.terms)
    n_cells = width * len(columns[TARGET_NUMBER].values)
    if width > MOST_COLUMNS or n_cells > MOST_CELLS:
        raise ValueError(
            f"These terms would make {width:,} columns and {n_cells:,} cells, and the limits are "
            f"{MOST_COLUMNS:,} and {MOST_CELLS:,}."
        )
