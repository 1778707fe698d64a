"""What Overfitting says."""

from linreg_app.lessons.overfitting.results import Scores
from linreg_app.lessons.overfitting.setup import Setup
from linreg_app.notation import counted, score
from linreg_app.stage import Verdict

# Scores that differ by less than this are not worth a verdict.
CLEAR_DIFFERENCE = 0.02


def _size(count: int, setup: Setup) -> str:
    features = counted(count, "feature")
    if setup.has_powers and count > setup.n_seasons:
        return f"degree {count - setup.n_seasons}" + f" ({features})" * (setup.n_seasons > 0)
    return features


def verdict(scores: Scores, count: int, setup: Setup) -> Verdict:
    train, validation = scores.train[count - 1], scores.validation[count - 1]
    peak = int(scores.validation.argmax()) + 1
    best = scores.validation[peak - 1]
    median = "" if scores.band is None else "median "
    here = (
        f"with {_size(count, setup)}, {median}training R² is {score(train)} and "
        f"validation R² is {score(validation)}"
    )
    at_peak = f"validation is best, {score(best)}, with {_size(peak, setup)}"
    if count >= len(setup.problem.train_rows):
        many = "Many fits are perfect here, and this is the one with the smallest weights"
        return Verdict(f"{many}: {here}; {at_peak}.", "warning")
    if best - validation <= CLEAR_DIFFERENCE:
        return Verdict(f"About as good as it gets: {here}; {at_peak}.", "good")
    if count > peak:
        return Verdict(f"Overfitting: {here}; {at_peak}.", "bad")
    # A new problem with fewer features has less signal in it, and no model could do better.
    cause = "Noise is much of this problem" if setup.fresh else "Underfitting"
    return Verdict(f"{cause}: {here}; {at_peak}.", "warning")
