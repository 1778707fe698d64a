"""A table's own column that says which rows train, validate and test."""

import re
from dataclasses import dataclass

import numpy as np

from linreg_app.datasets.dataset import Dataset, Variable
from linreg_app.datasets.terms import Term
from linreg_core import IntVector

ROLES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validate", "validation", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "testing", "holdout"), "test"),
}
ANSWERS = {
    **dict.fromkeys(("1", "t", "true", "y", "yes"), True),
    **dict.fromkeys(("0", "f", "false", "n", "no"), False),
}
# What may stand around a role's word, as in "is_train" and "Test set".
PADDING = re.compile(r"^(is|in)[ _.-]?|[ _.-]?(set|rows?|data)$")


@dataclass(frozen=True, eq=False)
class OwnSplit:
    """The numbers of the rows in each part. A row whose cell is empty is in none."""

    column: Variable
    train: IntVector
    validation: IntVector
    test: IntVector

    @property
    def held_out(self) -> IntVector:
        """What a lesson with no test set of its own scores."""
        return self.validation if len(self.validation) else self.test


def own_split(dataset: Dataset) -> OwnSplit | None:
    """By the first column that names some rows for training and some for another part."""
    for column in (*dataset.features, *dataset.spare):
        if named := _roles_by_value(column):
            train, validation, test = (
                np.flatnonzero(np.isin(column.values, [v for v in named if named[v] == role]))
                for role in ("train", "validation", "test")
            )
            if len(train) and len(validation) + len(test):
                return OwnSplit(column, train, validation, test)
    return None


def without_split_column(dataset: Dataset, terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """The column that splits the rows is no feature, unless there is no other."""
    marked = own_split(dataset)
    splitting = {
        term for term, each in dataset.variables.items() if marked and each is marked.column
    }
    return tuple(term for term in terms if splitting.isdisjoint(term.features)) or terms


def _role(text: str) -> str | None:
    return ROLES.get(PADDING.sub("", text.strip().casefold()))


def _roles_by_value(column: Variable) -> dict[int, str | None]:
    """Its cells name the parts, or they answer yes or no to a heading that names one."""
    if all(named := [_role(level) for level in column.levels]) and named:
        return dict(enumerate(named))
    asked = _role(column.name)
    if asked is None:
        return {}
    answers = [ANSWERS.get(level.strip().casefold()) for level in column.levels or ("0", "1")]
    is_numbered = np.isin(column.values, range(len(answers))) | np.isnan(column.values)
    if None in answers or not is_numbered.all():
        return {}
    otherwise = "test" if asked == "train" else "train"
    return {value: asked if is_yes else otherwise for value, is_yes in enumerate(answers)}
