"""What a heading tells beyond a name: a unit, as in "Period (s)", or that it holds error bars."""

import re
from collections import Counter
from dataclasses import replace

from linreg_app.datasets.dataset import Dataset, Variable

BRACKETED = re.compile(r"(.*\S)\s*[(\[]([^()\[\]]{1,20})[)\]]")
# A closed list, since brackets also hold other things: "height (father)", "score (2019)".
SYMBOL = (
    r"(?:[pnµμumcdhkMG]?(?:m|g|s|[lL]|A|V|W|Wh|J|N|Pa|Hz|K|C|F|T|Ω|Ω|[oO]hms?|mol|M|eV|cal|bar|B)|"
    r"°[CF]?|%|[$€£¥]|USD|EUR|GBP|deg|rad|ppm|ppb|rpm|bpm|mmHg|atm|psi|lbs?|oz|in|ft|mi|mph|mpg|hp|"
    r"ha|h|d|y|(?:sec|min|hr|yr|second|minute|hour|day|week|month|year|degree|gram)s?)"
    r"(?:\^?-?\d|⁻?[¹²³])?"
)
UNIT = re.compile(rf"(?:1/)?{SYMBOL}(?:[/·* ]{SYMBOL})*")
UNCERTAINTY = re.compile(
    r"(?:.*[\W_])?(?:(?i:[xyz]?(?:sigma|std?err(?:or)?|err|error|unc|uncert(?:ainty)?)[xyz]?|"
    r"std?dev|sdev|std|sd|sem|standard[ _.]deviation)|se|SE|S\.E|s\.e)(?!.rate)(?:[\W_].*)?|"
    r".*[a-z](?:Err(?:or)?|Sigma|Std|SD|SE)|σ.*|d[xy]|"
    # "Length ± 0.1 cm" names a measurement, and states its uncertainty in passing.
    r".*(?:±|\+/-)(?! ?[\d.]).*"
)


def is_uncertainty(name: str) -> bool:
    """Whether a column is named like the error bar of another: sigma_y, y_err, ±, std error."""
    return bool(UNCERTAINTY.fullmatch(name))


def with_units(dataset: Dataset) -> Dataset:
    """The same numbers. A heading stays whole if its brackets tell it from another column's."""
    columns = dataset.target, *dataset.features, *dataset.spare
    matches = [BRACKETED.fullmatch(each.name) for each in columns]
    if not any(matches):
        return dataset
    names = Counter(m[1] if m else each.name for each, m in zip(columns, matches, strict=True))

    def split(column: Variable, match: re.Match[str] | None) -> Variable:
        if match and names[match[1]] == 1 and UNIT.fullmatch(match[2]):
            is_amount = not column.levels and column.unit in ("", match[2])
            return replace(column, name=match[1], unit=match[2]) if is_amount else column
        return column

    target, *others = map(split, columns, matches, strict=True)
    features, spare = others[: len(dataset.features)], others[len(dataset.features) :]
    return replace(dataset, target=target, features=(*features,), spare=(*spare,), as_read=dataset)
