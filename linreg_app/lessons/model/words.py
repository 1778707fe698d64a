"""What Your model says.

Fit: plain, with the R² or the typical miss of the chart above. A warning says that the fit means
nothing, because the target is constant or no degrees of freedom are left.

Weights: a warning says that errors are missing, or not to be trusted, and why. Otherwise it is
plain, and gives the one weight's interval or counts the intervals that miss zero.

Checks: green means that no check in checks.py found anything. A warning names the first that did.
Plain means that nothing could be checked.

Predict: plain, with the interval of a new row. A warning marks an extrapolation or an interval that
is missing or not to be trusted. Red means that there is no prediction.
"""

import math

import numpy as np

from linreg_app.lessons.model import checks, meanings
from linreg_app.lessons.model.checks import Symptom
from linreg_app.lessons.model.results import Result
from linreg_app.notation import counted, listed, number, score
from linreg_app.stage import Verdict

TROUBLES = {
    "influential": "one row pulls the fit",
    "curve": "the residuals follow a curve",
    "time": "the residuals follow each other in time",
    "fan": "the residuals fan out",
    "scatter": "the rows scatter more than their uncertainties allow",
}
CURES = {
    "influential": "Look at that row in the data, and refit without it to see what depends on it.",
    "curve": "Try a feature times itself or times another, or a log.",
    "time": "Such rows tell less than independent ones, so the errors tend to be too small. "
    "A season or a trend may be missing.",
    "fan": "A log of the target often evens out a spread that grows.",
    "scatter": "Either the uncertainties are too small or the model is the wrong one.",
    "slack": "The uncertainties may be too large, or shared by all rows, as an instrument's offset "
    "is. The weights' errors come from them.",
    "lever": "If that row is wrong, no other can show it. More rows like it would help.",
    "outlier": "Look at that row in the data. Leave it out only for a reason that you can state.",
    "overlap": "Predictions are not harmed. Switch one of the overlapping features off to narrow "
    "the others' intervals.",
}


def no_errors(result: Result) -> str:
    """Why no weight has an error, if none has."""
    if result.has_errors:
        return ""
    if result.fit.df == 0:
        return "No errors can be given: fitting the weights leaves no degrees of freedom."
    return "No errors can be given: the fit is exact, so there is no scatter to measure."


def distrust(result: Result) -> str:
    return f"Do not trust the errors: {TROUBLES[doubt.kind]}." if (doubt := result.doubt) else ""


def fit(result: Result) -> Verdict:
    model, target = result.model, result.problem.dataset.target
    if np.ptp(result.problem.split.y_train) == 0:
        return Verdict(f"{target.name} does not vary, so there is nothing to explain.", "warning")
    if result.fit.df == 0:
        worth = "Nothing tests the fit" if result.has_errors else "The fit means nothing"
        claim = f"{worth}: with this many weights it would pass through any rows."
        return Verdict(claim, "warning", "Add rows, or switch features off.")
    miss = f"A typical row misses the fit by {number(math.sqrt(model.training_loss), 3)}"
    miss += f" {target.unit}" if target.unit else ""
    miss = "The fit passes through every row" if result.fit.is_perfect else miss
    if not math.isnan(validation := model.validation_r2):
        scores = f"{score(model.training_r2)} in training and {score(validation)} in validation"
        return Verdict(f"R² for {target.name} is {scores}.", more=f"{miss} in training.")
    if result.through_origin or result.fit.has_stated_errors or result.fit.is_perfect:
        return Verdict(f"{miss}.", more="The errors and R² are given with the weights.")
    r2 = result.fit.r2
    share = "over 99.9%" if r2 > 0.999 else f"{r2:.1%}"
    return Verdict(
        f"The model accounts for {share} of the variation in {target.name}.",
        more=f"That share is R². {miss}. A high R² does not make a model right: see Checks.",
    )


def weights(result: Result) -> Verdict:
    all_weights = result.weights
    if reason := no_errors(result):
        return Verdict(reason, "warning")
    if lost := [each for each in all_weights if not each.is_determined]:
        why = meanings.why_undetermined(result, lost[0])
        return Verdict(
            f"The data cannot determine the weight of {lost[0].name}: {why}.",
            "warning",
            f"So {listed([each.name for each in lost])} get no error or p-value. "
            f"{distrust(result)}",
        )
    if doubt := result.doubt:
        return Verdict(distrust(result), "warning", f"{CURES[doubt.kind]} Checks shows it.")
    more = (
        "Of intervals made this way, 95% hold the true weight. p is the chance of an estimate this "
        "far from zero if the true weight were zero. A weight does not show a cause."
    )
    if len(all_weights) == 1:
        (only,) = all_weights
        low, high = between(only.low, only.high)
        return Verdict(f"The weight of {only.name} is likely between {low} and {high}.", more=more)
    clear = sum(each.p < 0.05 for each in all_weights)
    claim = f"{clear} of the {len(all_weights)} weights"
    return Verdict(f"For {claim}, the interval keeps clear of zero.", more=more)


def between(low: float, high: float) -> tuple[str, str]:
    """With the digits that tell the two apart."""
    closeness = max(abs(low), abs(high)) / (high - low or math.inf)
    digits = min(3 + int(math.log10(max(closeness, 1))), 15)
    return number(low, digits), number(high, digits)


def finding(result: Result, found: Symptom) -> str:
    size = number(found.size, 3)
    row = result.row_name(found.at) if found.kind in checks.BLAME_A_ROW else ""
    along = "" if found.along is None else result.problem.columns[found.along].name
    match found.kind:
        case "influential":
            return f"One row pulls the fit: {row}, at a Cook's distance of {size}."
        case "lever":
            return f"One row sets part of the fit almost alone: {row}, at a leverage of {size}."
        case "outlier":
            return f"One row lies far from the fit: {row}, by {size} standard deviations."
        case "curve":
            where = f" along {along}" if along else ""
            return f"The residuals follow a curve{where}, so the model has the wrong shape."
        case "time":
            return f"The residuals follow each other in time, with a correlation of {size}."
        case "fan":
            ends = "high" if found.size > 1 else "low"
            times = number(max(found.size, 1 / found.size), 2)
            where = f"where {along} is {ends}" if along else f"at the {ends} end"
            return f"The residuals fan out: they are {times} times as large {where}."
        case "scatter":
            return f"The rows scatter {size} times as much as their uncertainties allow."
        case "slack":
            return f"The rows scatter only {size} times as much as their uncertainties suggest."
    name = result.problem.columns[found.at].name
    return f"Features overlap: the others nearly predict {name}, whose VIF is {size}."


def checked(result: Result) -> Verdict:
    if not checks.can_check(result.fit):
        is_exact = result.fit.is_perfect and result.fit.df
        cause = "the fit is exact" if is_exact else "there are too few rows for this many weights"
        return Verdict(f"There is nothing to check: {cause}.")
    if not result.findings:
        rows = counted(len(result.problem.train_rows), "row")
        more = f"A check can only find what {rows} can show, so look at the charts too."
        if checks.influence(result.fit)[worst := result.worst_rows[0]] > checks.LEAST_COOK:
            more += (
                f" The Cook's distance of {result.row_name(worst)} is over {checks.LEAST_COOK}, "
                "which chance often brings about in so few rows."
            )
        return Verdict("The checks find nothing that needs attention.", "good", more)
    first, *others = result.findings
    more = "\n".join([CURES[first.kind], *(f"Also: {finding(result, each)}" for each in others)])
    return Verdict(finding(result, first), "warning", more)


def predicted(result: Result) -> Verdict:
    row = result.new_row
    if row.refusal:
        return Verdict(f"There is no prediction: {row.refusal}", "bad")
    if row.outside:
        first = row.outside[0]
        return Verdict(
            f"This is an extrapolation: in the data, {first.variable.name} only runs from "
            f"{first.brief(first.low)} to {first.brief(first.high)}.",
            "warning",
            "The intervals assume that the model still holds out there, and nothing shows that.",
        )
    ends, target = result.intervals(row.x[None]).of_new_row[:, 0], result.problem.dataset.target
    if np.isnan(ends).any():
        unseen = "No interval can be given: the data cannot determine this combination of values."
        return Verdict(no_errors(result) or unseen, "warning")
    if not np.isnan(measured := np.sort(result.as_measured(ends))).any():
        ends, target = measured, result.shaping.measured
    low, high = between(*ends.tolist())
    claim = f"For a new row like this, {target.label} is likely between {low} and {high}."
    more = (
        "The interval of the mean says how well the fit is known. That of a new row adds the "
        "scatter of single rows. Both are 95% intervals."
    )
    if doubt := result.doubt:
        return Verdict(f"Do not trust the intervals: {TROUBLES[doubt.kind]}.", "warning", more)
    return Verdict(claim, more=more)
