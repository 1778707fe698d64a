"""Numbers with their errors, and what each weight means in the data's own units."""

import math

from linreg_app.datasets import cached
from linreg_app.datasets.terms import Feature, Level, Product, Term, Transformed
from linreg_app.datasets.transforms import LOG
from linreg_app.lessons.model.results import Estimate, Result
from linreg_app.notation import listed, number

NOTHING = "–"
MOST_WRITTEN_TERMS = 200


def optional(value: float, digits: int = 4) -> str:
    return NOTHING if math.isnan(value) else "∞" if math.isinf(value) else number(value, digits)


def p_value(p: float) -> str:
    return NOTHING if math.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"


def with_error(value: float, error: float, digits: int) -> str:
    """Both to the same decimal place: the error's second digit, or the value's `digits`-th."""
    if not error > 0:
        return number(value, digits + 1)
    first, of_error = (math.floor(math.log10(size)) for size in (max(abs(value), error), error))
    places = max(1 - of_error, digits - 1 - first)
    if places > 9 or first > 9:
        return f"{number(value, min(first + places + 1, 15))} ± {number(error, 2)}"
    return f"{value:z,.{max(places, 0)}f} ± {error:,.{max(places, 0)}f}".replace("-", "−")


def equation(result: Result) -> str:
    """Whole, in the data's names. A straight line has room for its errors too."""
    problem, digits = result.problem, cached.extent(result.problem).digits
    parts = []
    for each in result.estimates[: 1 + MOST_WRITTEN_TERMS]:
        times = "" if each.column is None else f"\u00a0×\u00a0{_in_equation(result, each.column)}"
        if problem.has_line and each.error > 0:
            parts.append(f"+ ({with_error(each.value, each.error, digits - 1)}){times}")
        else:
            parts.append(
                f"{'−' if each.value < 0 else '+'}\u00a0{number(abs(each.value), digits)}{times}"
            )
    if len(parts) < len(result.estimates):
        parts.append("+ … (the report has all the terms)")
    right = " ".join(parts)
    right = right[2:] if right[0] == "+" else "−" + right[2:]
    return f"{problem.dataset.target.name} = {right}"


def _in_equation(result: Result, at: int) -> str:
    """A date means nothing as a number until it says what it counts."""
    column, variables = result.problem.columns[at], result.problem.dataset.variables
    return column.label if any(variables[each].clock for each in column.features) else column.name


def meaning(result: Result, estimate: Estimate) -> str:
    """It completes "The prediction is …", with the other features held still."""
    if not estimate.is_determined:
        return f"not determined: {why_undetermined(result, estimate)}"
    if estimate.column is None:
        return f"{_amount(result, estimate.value)} where every term is 0"
    column, weight = result.problem.columns[estimate.column], estimate.value
    if isinstance(column, Product):
        amount, other = sorted(column.parts, key=lambda part: isinstance(part, Level))
        where = (
            f"in {other.level}" if isinstance(other, Level) else f"for each unit of {other.name}"
        )
        return f"a further {_change_by_step(result, amount, weight)}, {where}"
    if isinstance(column, Level):
        return f"{_change(result, weight)} than {column.reference}{_condition(result, column)}"
    return f"{_change_by_step(result, column, weight)}{_condition(result, column)}"


def _change_by_step(result: Result, term: Term, weight: float) -> str:
    """A step in a log is a factor in the data."""
    if isinstance(term, Transformed) and term.transform is LOG:
        factor, step = (1.01, "for 1% more") if _is_log(result) else (2, "for twice the")
        return f"{_change(result, weight * math.log(factor))} {step} {term.base.name}"
    return f"{_change(result, weight)} {_step(result, term)}"


def why_undetermined(result: Result, estimate: Estimate) -> str:
    fit, columns, at = result.fit.fit, result.problem.columns, estimate.column
    if at in fit.constant:
        return "it does not vary"
    if len(result.estimates) > len(result.problem.train_rows):
        return "there are more weights than rows"
    if at is None:
        return "it shifts with the other undetermined weights"
    twins = fit.redundant.get(at) or [later for later, of in fit.redundant.items() if at in of]
    return f"it cannot be told apart from {listed([columns[j].name for j in twins], 2)}"


def _is_log(result: Result) -> bool:
    return result.shaping.formula.transform == "log"


def _amount(result: Result, value: float) -> str:
    if _is_log(result) and abs(value) < 200:
        return f"{number(math.exp(value), 3)} {result.shaping.measured.unit}".strip()
    unit = "on the log scale" if _is_log(result) else result.problem.dataset.target.unit
    return f"{number(value, 3)} {unit}".strip()


def _change(result: Result, change: float) -> str:
    way = "lower" if change < 0 else "higher"
    if _is_log(result) and abs(change) < 200:
        return f"{number(100 * abs(math.expm1(change)), 3)}% {way}"
    return f"{_amount(result, abs(change))} {way}"


def _step(result: Result, term: Term) -> str:
    if term.name in result.phrases:
        return result.phrases[term.name]
    if isinstance(term, Level):
        return f"for {term.level} than for {term.reference}"
    if isinstance(term, Feature):
        if result.problem.dataset.variables[term].clock and " since " in term.unit:
            return f"for each {term.unit.split()[0].removesuffix('s')} later"
        if term.unit and " " not in term.unit:
            return f"per {term.unit} of {term.name}"
    return f"per unit of {term.name}"


def _zero(result: Result, term: Term) -> str:
    """Dates count from the first of them."""
    is_date = isinstance(term, Feature) and result.problem.dataset.variables[term].clock
    return (term.detail.partition(" since ")[2] if is_date else "") or "0"


def _condition(result: Result, term: Term) -> str:
    """A term that is also in a square or a product has this weight only where that adds nothing."""
    places: dict[str, None] = {}
    for column in result.problem.columns:
        if isinstance(column, Product | Transformed) and term in column.parts:
            other = next((part for part in column.parts if part != term), term)
            if isinstance(other, Level):
                places[f"{other.category.name} is {other.reference}"] = None
            else:
                places[f"{other.name} is {_zero(result, other)}"] = None
    return f", where {listed(list(places), 2)}" if places else ""
