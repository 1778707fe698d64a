"""The test set's seal: whether it is open, and how often it has been."""

from linreg_app.lessons.variance import OPENED, OPENINGS, SEALED
from linreg_app.lessons.variance.study import Study
from linreg_app.settings import Changes
from linreg_app.stage import Button


def _model_name(study: Study) -> str:
    """It is open for one model of one split, so any other finds it sealed again."""
    holdout = study.line.holdout
    return f"{study.degree}_{study.column + 1}_{holdout.kind}_{holdout.seed}"


def is_open(study: Study) -> bool:
    return len(study.test_rows) > 0 and study.settings.get(OPENED) == _model_name(study)


def openings(study: Study) -> int:
    """To use the test rows with the others is to open it too."""
    settings = study.settings
    has_been_seen = settings.get(OPENED) is not None or not settings.get(SEALED, True)
    return max(settings.get(OPENINGS, 0), int(has_been_seen))


def open_button(study: Study) -> Button:
    changes: Changes = {OPENED: _model_name(study), OPENINGS: openings(study) + 1}
    return Button("Open the test set", {} if is_open(study) else changes)


def all_rows_switch(study: Study) -> Button:
    is_sealed = len(study.test_rows) > 0
    changes: Changes = {
        SEALED: False if is_sealed else None,
        OPENED: None,
        OPENINGS: openings(study) + is_sealed,
    }
    return Button("Use all rows", changes, not is_sealed)
