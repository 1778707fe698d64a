"""A diagnosis in words: one claim, with the rest under More.

Green: a right descent with the page's settings prints these numbers. Plain: so it does, if the
student's code is as the claim supposes. Red: one known slip gives them, and no right descent that
was tried. Orange: the numbers leave the cause open.
"""

from collections.abc import Iterable

import numpy as np

from linreg_app.checker import findings
from linreg_app.checker.diagnosis import DOUBLE, Diagnosis, OtherSettings, is_adopted
from linreg_app.checker.findings import of_kind
from linreg_app.checker.printed import Paste
from linreg_app.checker.search import Explanation, Task
from linreg_app.methods.descent import Descent, surface
from linreg_app.notation import counted, listed, number, rounded_down
from linreg_app.stage import Verdict
from linreg_app.stage.parts import Tone

MOST_NAMED = 3
WAITING = Verdict(
    "Download the data, run your own gradient descent with these settings, "
    "and paste the weights or the losses that it prints."
)


def verdict(task: Task, diagnosis: Diagnosis, knows_start: bool) -> Verdict:
    paste, found = diagnosis.paste, diagnosis.explanations
    subject = _subject(paste)
    if not any(np.isfinite(numbers.values).any() for numbers in paste.given.values()):
        return Verdict(
            f"{subject} overflowed, which hides the cause. Paste your first few losses.",
            "warning",
            "Too large a learning rate, a sum in place of the mean and the wrong sign all do that.",
        )
    if found and not found[0].causes:
        return _agreement(task, diagnosis)
    if other := diagnosis.other_settings:
        return _at_other_settings(task, found, other)
    if not found:
        return _unexplained(task, diagnosis, subject, knows_start)

    causes, differ = _causes(found), f"{subject} differ from ours."
    if diagnosis.other_start_fits:
        release = " or another release of the CO₂ record" * task.problem.dataset.seasonal
        causes.append(f"right code with another start{release}")
    if len(causes) > 1:
        advice = "More digits may tell." if paste.losses else "More digits, or losses, may tell."
        more = _joined(f"They are {_or(causes)}.", _parting(diagnosis))
        return Verdict(f"{differ} Several causes fit. {advice}", "warning", more)
    conventions = of_kind(found[0].findings, "convention")
    valid = f"You also use {listed(conventions)}, which is valid." if conventions else ""
    more = _joined(valid, _parting(diagnosis))
    return Verdict(f"{differ} Likely cause: {causes[0]}.", "bad", more)


def _agreement(task: Task, diagnosis: Diagnosis) -> Verdict:
    found = diagnosis.explanations
    best = found[0]
    subject = _subject(best.paste)
    how = "to the digits given" if best.misfit <= DOUBLE else "to within rounding"
    doubts, remarks = of_kind(best.findings, "doubt"), of_kind(best.findings, "remark")
    claims = [f"{subject} agree with ours, {how}."]
    if doubts:
        claims = [*doubts, f"{subject} fit this variation, {how}."]
    elif findings.OTHER_START in best.findings:
        claims = [f"{subject} fall just as a right descent's do."]
        remarks.append("Give your starting weights for an exact check.")
    elif diagnosis.is_converged:
        claims = [
            f"{subject} agree with ours, {how}, but the run has converged, so a wrong factor in "
            "the gradient could not show."
        ]

    styles = dict.fromkeys(
        listed(of_kind(each.findings, "convention")) for each in found if not each.causes
    )
    if "" not in styles:
        shown_so = ", and ours is shown the same way" * is_adopted(best)
        claims.append(f"You use {_or(styles)}. That is valid{shown_so}.")
    limit = surface(task.problem, task.scaling).stability_limit
    if best.run.scaling == task.scaling and task.method.learning_rate * best.run.size > limit:
        stable = number(rounded_down(limit / best.run.size, 4))
        remarks.append(f"This gradient diverges above a rate of {stable}.")
    if other := diagnosis.other_settings:
        remarks.append(f"A right descent with {_settings(other.method)} prints the same.")
    if diagnosis.is_converged:
        remarks.append("Your first few losses are a surer check than a converged run's end.")
    elif hidden := _causes([each for each in found if each.causes]):
        unseen = _or(hidden) if len(hidden) <= 2 else "several slips"
        remarks.append(f"These numbers cannot rule out {unseen}.")
        if not (best.timing and best.timing.epochs[0] <= 1 < len(best.timing.epochs)):
            remarks.append("All your losses, with more digits, are a surer check.")

    tone: Tone = "plain" if doubts else "good"
    if diagnosis.losses and not best.paste.losses:
        unfit = "no known variation gives your losses with them."
        fits = "fit a known variation" if doubts else "agree with ours"
        tone, claims = "plain", [f"{subject} {fits}, but {unfit}", _parting(diagnosis), *claims]
    return Verdict(claims[0], tone, _joined(*claims[1:], *remarks))


def _at_other_settings(task: Task, found: list[Explanation], other: OtherSettings) -> Verdict:
    slip = f"If they do match, the likely cause is {_or(_causes(found))}." if found else ""
    return Verdict(
        f"{_subject(other.paste)} are those of a right descent with {_settings(other.method)}. "
        "Move the sliders to match yours.",
        "warning",
        _joined(f"The sliders are at {_settings(task.method)}.", slip),
    )


def _unexplained(task: Task, diagnosis: Diagnosis, subject: str, knows_start: bool) -> Verdict:
    gap = "are close to ours, but" if diagnosis.is_near else "differ from ours, and"
    return Verdict(
        f"{subject} {gap} no known variation gives them. Did you use {_settings(task.method)}?",
        "warning",
        _joined(
            "Results from another release of the CO₂ record differ a little." * diagnosis.is_near,
            _parting(diagnosis) or "Paste your losses to see at which epoch the two part.",
            "" if knows_start else "If you start from other weights, give them.",
        ),
    )


def _subject(paste: Paste) -> str:
    return f"Your {listed(list(paste.given))}"


def _settings(method: Descent) -> str:
    return f"rate {method.learning_rate:g} and {counted(method.epochs, 'epoch')}"


def _parting(diagnosis: Diagnosis) -> str:
    losses = diagnosis.losses
    if losses is None:
        return ""
    if losses.parts is None:
        return "" if diagnosis.explanations else "The losses themselves agree."
    at = losses.parts
    epoch, theirs, ours = int(losses.epochs[at]), losses.theirs[at], losses.ours[at]
    digits = next((n for n in range(4, 12) if number(theirs, n) != number(ours, n)), 12)
    is_first = epoch == 0 or (at and epoch - losses.epochs[at - 1] == 1)
    when = f"{'at' if is_first else 'by'} epoch {epoch:,}{', the start' * (epoch == 0)}"
    return f"The two part {when}: your loss is {shown(theirs, digits)}, ours {shown(ours, digits)}."


def shown(value: float, digits: int) -> str:
    return number(value, digits) if np.isfinite(value) else "an overflow"


def _causes(found: list[Explanation]) -> list[str]:
    """Those of the explanations that need the fewest."""
    fewest = [each for each in found if len(each.causes) == len(found[0].causes)]
    return list(dict.fromkeys(listed(of_kind(each.findings, "cause")) for each in fewest))


def _or(phrases: Iterable[str]) -> str:
    """The last is always named, since it may be that nothing is wrong."""
    *others, last = phrases
    if len(others) > MOST_NAMED:
        others = [*others[: MOST_NAMED - 1], f"{len(others) - MOST_NAMED + 1} others"]
    return "; or ".join(filter(None, ["; ".join(others), last]))


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
