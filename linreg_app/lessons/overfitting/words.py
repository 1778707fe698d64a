"""What Overfitting says. The first claim that holds is made.

Overfitting (red): training R² is better than validation R², and either a smaller model of the same
    problem validates better, or the gap is wide and there are under 5 training rows to a feature.
Worse than the mean (red): validation R² is below 0.
Underfitting (amber): a larger model of the same problem validates better.
A wide gap (amber): validation R² is more than 0.1 below training R².
No overfitting yet (plain): real data with all its features, and 10 or more rows to each of them.
More than it needs (amber): a smaller model of the same problem validates as well.
A weak fit (plain): one of the two scores is below 0.5.
A good fit (green): both are 0.5 or more, with no wide gap, and no other size is to be preferred.

With a new problem at each count, no two counts are compared. See `is_better` for "better".
"""

from linreg_app.datasets.terms import Mapped, Term
from linreg_app.lessons.overfitting.results import Scores
from linreg_app.lessons.overfitting.setup import Setup
from linreg_app.notation import counted, score, shortened
from linreg_app.stage import Verdict

WIDE_GAP = 0.1
WEAK_SCORE = 0.5
FEW_ROWS, MANY_ROWS = 5, 10


def is_better(r2: float, other: float) -> bool:
    """By 0.02, or near 1 by a quarter of what is left unexplained, but by enough to be seen."""
    return bool(r2 - other > min(0.02, max(0.25 * (1 - r2), 0.002)))


def simplest(scores: Scores, setup: Setup) -> int:
    """The least count on the slider that no other one beats."""
    reachable = scores.validation[setup.n_seasons :]
    best = reachable.max()
    return setup.n_seasons + next(
        at for at, r2 in enumerate(reachable, 1) if not is_better(best, r2)
    )


def definitions(term: Term) -> list[str]:
    """What the u in a term's name stands for, if it has one."""
    if isinstance(term, Mapped):
        return [f"{term.name} is {shortened(term.x.name, 24)}, rescaled"]
    return [told for part in term.parts for told in definitions(part)]


def _size(count: int, setup: Setup) -> str:
    return f"degree {count - setup.n_seasons}" if setup.has_powers else counted(count, "feature")


def verdict(scores: Scores, count: int, setup: Setup) -> Verdict:
    train, validation = scores.train[count - 1], scores.validation[count - 1]
    median = "" if scores.band is None else "median "
    trains, validates = f"{median}training R²", f"{median}validation R²"
    both = f"{trains} is {score(train)} and {validates} is {score(validation)}"
    gap = f"{trains} is {score(train)}, but {validates} is {score(validation)}"

    least = count if setup.fresh else simplest(scores, setup)
    best_smaller = scores.validation[count - 1 if setup.fresh else setup.n_seasons : count].max()
    best_larger = scores.validation[count - 1 : count if setup.fresh else None].max()
    is_wide, rows_each = train - validation > WIDE_GAP, setup.n_rows / count
    more = _more(scores, count, least, setup)

    overfits = is_better(best_smaller, validation) or (is_wide and rows_each < FEW_ROWS)
    if overfits and is_better(train, validation):
        return Verdict(f"Overfitting: {gap}.", "bad", more)
    if validation < 0:
        text = f"Worse than the mean: {validates} is {score(validation)}, which is below zero."
        return Verdict(text, "bad", more)
    if is_better(best_larger, validation):
        larger_one = "a higher degree" if setup.has_powers else "more features"
        rises = f"{score(validation)} here, and reaches {score(best_larger)} with {larger_one}"
        return Verdict(f"Underfitting: {validates} is {rises}.", "warning", more)
    if is_wide:
        return Verdict(f"A wide gap: {gap}.", "warning", more)
    is_all = setup.can_pair and not setup.n_products and count == len(setup.problem.columns)
    if is_all and rows_each >= MANY_ROWS and not is_better(best_smaller, validation):
        why = f"{rows_each:,.0f} training rows to each feature leave little room to fit noise"
        return Verdict(f"No overfitting yet: {why}. Add products, or cut the rows.", more=more)
    if least < count:
        as_good = f"{validates} is as good with {_size(least, setup)}"
        return Verdict(f"More than it needs: {as_good}.", "warning", more)
    if min(train, validation) < WEAK_SCORE:
        return Verdict(f"A weak fit: {both}.", more=more)
    return Verdict(f"A good fit: {both}.", "good", more)


def _more(scores: Scores, count: int, least: int, setup: Setup) -> str:
    def at(count: int) -> str:
        train, validation = score(scores.train[count - 1]), score(scores.validation[count - 1])
        return f"{median}R² is {train} in training and {validation} in validation"

    median = "" if scores.band is None else "median "
    told = [f"With {_size(count, setup)}, {at(count)}."]
    if least != count:
        told.append(
            f"The simplest model that no other beats has {_size(least, setup)}: {at(least)}."
        )
    if count >= setup.n_rows:
        told.append("Many fits are perfect here, and this is the one with the smallest weights.")
    if setup.fresh:
        told.append("Each count is a new problem, so its scores cannot be held against another's.")
    return " ".join(told)
