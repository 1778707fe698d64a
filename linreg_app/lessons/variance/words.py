"""What Bias and variance says.

One error is *clearly* above another if it is higher by a tenth, and by a hundredth of the line's
error besides (the lower of training and validation), so that rounding makes no gap.

- About right (good): validation error is not clearly above its lowest.
- A wide gap (warning): the same, but one of the two errors is clearly above ten times the other.
- Overfitting (bad): validation error is clearly above its lowest, which is at a lower degree.
- Underfitting (warning): it is, the lowest is at a higher degree, and none lower is clearly better.
- An unlucky degree (warning): both a lower and a higher degree are clearly better.
- A good balance (good): the expected error is not clearly above its lowest.
- Mostly bias (warning), Mostly variance (bad): it is, and that part is the larger of the two.
- … chooses degree d: the lowest within one standard error of the best. Good with the slider at d.
- More rows help (good): validation error is clearly above what it is with all the rows.
- The errors have met (plain): it is not, and neither error is clearly above the other.
- The errors stay apart (warning): it is not, and one of them is.
- The test error is …: that of the drawn fit. Good at the first opening, and a warning after it.
"""

from functools import partial

from linreg_app.lessons.variance.errors import Errors, Tested
from linreg_app.lessons.variance.learning import N_PICKS, Learning
from linreg_app.lessons.variance.samples import N_SAMPLES, Samples, SlopeErrors
from linreg_app.lessons.variance.study import Study
from linreg_app.lessons.variance.validation import Scheme, Validated
from linreg_app.notation import counted, number
from linreg_app.stage import Verdict
from linreg_app.stage.parts import Tone
from linreg_app.views.captions import caption

WIDE_GAP = 10

short = partial(number, digits=3)

STATUSES: dict[str, tuple[str, Tone]] = {
    "right": ("About right: no degree validates clearly better.", "good"),
    "gap": ("A wide gap: an outlier, a drift or too few rows can do that.", "warning"),
    "underfitting": ("Underfitting: a higher degree validates better.", "warning"),
    "overfitting": ("Overfitting: a lower degree validates better.", "bad"),
    "unlucky": ("An unlucky degree: both a lower and a higher one validate better.", "warning"),
}


def about(study: Study) -> str:
    n_test = len(study.test_rows)
    return caption(study.line, f"{counted(n_test, 'row')} put aside for the test" * (n_test > 0))


def is_clearly_above(error: float, other: float, line_error: float) -> bool:
    return bool(error > 1.1 * other + 0.01 * line_error)


def status(errors: Errors, degree: int) -> str:
    # The lower of the two, because one outlier in the other set would make every gap look small.
    line_error = min(errors.train[0], errors.validation[0])
    is_worse_than = partial(is_clearly_above, errors.validation[degree - 1], line_error=line_error)
    if not is_worse_than(errors.validation.min()):
        # One outlier can swamp the errors, and then every degree validates alike.
        low, high = sorted([errors.train[degree - 1], errors.validation[degree - 1]])
        return "gap" if is_clearly_above(high, WIDE_GAP * low, line_error) else "right"
    if degree > errors.best:
        return "overfitting"
    return "unlucky" if is_worse_than(errors.validation[:degree].min()) else "underfitting"


def one_sample(study: Study, errors: Errors) -> Verdict:
    degree = study.degree
    claim, tone = STATUSES[status(errors, degree)]
    train, validation = short(errors.train[degree - 1]), short(errors.validation[degree - 1])
    return Verdict(
        f"{claim} The error is {train} in training and {validation} in validation.",
        tone,
        f"Validation error is lowest, {short(errors.validation.min())}, at degree {errors.best}. "
        "Each error is the mean of the squared residuals."
        + " The validation rows come later, so a drift in time counts as error."
        * study.in_time,
    )


def _how_sampled(study: Study) -> str:
    if study.truth:
        return f"Each of the {N_SAMPLES} samples has the training rows' x, and new noise."
    return (
        f"Each of the {N_SAMPLES} samples picks from the training rows at random, with repeats."
        + " That treats the rows as independent, which a time series' seldom are." * study.in_time
    )


def _part(size: float, whole: float) -> str:
    return "almost 0" if 0 < size < 1e-3 * whole else short(size)


def many_samples(study: Study, samples: Samples, line_error: float) -> Verdict:
    at, parts = study.degree - 1, samples.parts
    variance = samples.variance[at]
    if parts is None:
        against_line = f", against {short(samples.variance[0])} for a line" if at else ""
        scatter = f"The fits scatter, with a variance of {short(variance)}{against_line}."
        return Verdict(
            scatter if variance else "All the fits are the same: their variance is 0.",
            more=f"{_how_sampled(study)} Bias cannot be measured without a known truth.",
        )
    bias2, expected = parts.bias2[at], parts.expected[at]
    sizes = f"Bias² is {_part(bias2, expected)} and variance is {_part(variance, expected)}."
    more = (
        f"With noise of {short(parts.noise)}, they add up to an expected error of "
        f"{short(expected)}. {_how_sampled(study)}"
    )
    if not is_clearly_above(expected, parts.expected.min(), line_error):
        return Verdict(
            f"A good balance: no degree can expect clearly less error. {sizes}", "good", more
        )
    if bias2 > variance:
        return Verdict(f"Mostly bias: the fits miss the truth alike. {sizes}", "warning", more)
    return Verdict(f"Mostly variance: each fit follows its own noise. {sizes}", "bad", more)


def slopes(study: Study, errors: SlopeErrors) -> Verdict:
    source = (
        "The formula is given the true noise. From one sample's residuals, which also hold any "
        f"curve that the line misses, it would give {short(errors.estimated)}."
        if study.truth
        else "The formula assumes a straight truth and even noise, and the samples do not."
    )
    return Verdict(
        f"The slopes spread by {short(errors.spread)}. That spread is what the formula's standard "
        f"error, {short(errors.formula)}, estimates.",
        more=f"{_how_sampled(study)} So few give the spread to about one part in eight. {source}",
    )


def folds_question(scheme: Scheme) -> str:
    if scheme.forward:
        return "Which degree best predicts later rows?"
    return "Which degree best predicts held-out rows?"


def folds(study: Study, scheme: Scheme, result: Validated) -> Verdict:
    method = "Leave-one-out" if scheme.leaves_one_out else "Cross-validation"
    why = f"the simplest within one standard error of the best, degree {result.best}"
    why = "which has the lowest held-out error" if result.chosen == result.best else why
    first = enumerate(result.errors[: max(5, study.degree, result.best)], start=1)
    return Verdict(
        f"{method} chooses degree {result.chosen}, {why}.",
        "good" if study.degree == result.chosen else "plain",
        f"Held-out error on {counted(scheme.n_rows, 'row')}, by degree: "
        + "; ".join(f"{degree}: {number(error, 8)}" for degree, error in first)
        + ".",
    )


def order_notes(study: Study, scheme: Scheme) -> list[str]:
    peeks = study.in_time and not scheme.forward
    return ["Leave-one-out also fits later rows, so it does not test a forecast."] * peeks


def more_rows(curve: Learning, degree: int, at: int) -> Verdict:
    train, validation = curve.train[at, degree - 1], curve.validation[at, degree - 1]
    last = curve.validation[-1, degree - 1]
    above = partial(is_clearly_above, line_error=min(curve.train[-1, 0], curve.validation[-1, 0]))
    more = (
        f"Each error is the median over up to {N_PICKS} random picks of that many training rows, "
        "and the fit that is drawn is one of them. More rows lower variance, and leave bias."
    )
    if above(validation, last):
        fall = f"from {short(validation)} here to {short(last)} with all of them"
        return Verdict(f"More rows help: validation error falls {fall}.", "good", more)
    both = f"{short(train)} in training and {short(validation)} in validation"
    if above(validation, train) or above(train, validation):
        return Verdict(f"The errors stay apart: {both}.", "warning", more)
    return Verdict(f"The errors have met, so more rows add little: {both}.", more=more)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def no_test_set(study: Study) -> Verdict:
    if study.can_seal:
        return Verdict("All rows are in use, so there is no test set.", "warning")
    if study.line.holdout.kind == "column":
        return Verdict("The data's own column marks no row for a test set.", "warning")
    return Verdict("There are too few rows to put a test set aside.", "warning")


def sealed(openings: int) -> Verdict:
    more = "No fit, scaling or choice on this page has used the test rows."
    if openings == 0:
        return Verdict(
            "The test set has never been opened. Choose a degree, then open it.", more=more
        )
    return Verdict(
        f"The test set is sealed again, but it has been opened {_times(openings)}.", "warning"
    )


def opened(tested: Tested, validation: float, openings: int) -> Verdict:
    error = f"The test error is {short(tested.error)}"
    more = (
        f"Validation error is {short(validation)}. A degree that was chosen for its low validation "
        f"error was partly chosen for luck. The test has {counted(len(tested.y), 'row')}."
    )
    if openings == 1:
        return Verdict(
            f"{error}. The set has been opened once, so this is the error to report.", "good", more
        )
    return Verdict(
        f"{error}, but the set has been opened {_times(openings)}. If it guided your choice, "
        "expect worse on new rows.",
        "warning",
        more,
    )
