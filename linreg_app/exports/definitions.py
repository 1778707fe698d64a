"""What the short names in an equation stand for."""

from collections.abc import Iterator, Sequence

from linreg_app.datasets.terms import Level, Mapped, Term, Wave
from linreg_app.notation import number


def definitions(terms: Sequence[Term]) -> list[str]:
    """One for each of the terms, and of those that they are made from, that needs it."""
    return list(dict.fromkeys(filter(None, map(_definition, _with_parts(terms)))))


def _with_parts(terms: Sequence[Term]) -> Iterator[Term]:
    for term in terms:
        yield from _with_parts(term.parts)
        yield term


def _definition(term: Term) -> str:
    match term:
        case Mapped(x, low, high):
            # High powers magnify any rounding of these two.
            middle, half = (low + high) / 2, (high - low) / 2
            moved = f"{x.name} {'+' if middle < 0 else '−'} {number(abs(middle), 12)}"
            return f"{term.name} = ({moved}) / {number(half, 12)}"
        case Wave(years, turns, is_sine):
            angle = f"{2 * turns}π × {years.name}"
            return f"{term.name} = {'sin' if is_sine else 'cos'}({angle}), in radians"
        case Level(category, reference=reference):
            return (
                f"{category.name}: a level is 1 in its own rows and otherwise 0, "
                f"so {reference} has no term"
            )
    return ""
