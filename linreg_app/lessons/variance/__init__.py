"""A model can be too stiff or too flexible, and rows that it has not seen tell which."""

from linreg_app.datasets.dataset import Dataset
from linreg_app.lessons.data import Data, DataUse
from linreg_app.lessons.lesson import Lesson
from linreg_app.link import SPLIT
from linreg_app.settings import Scope, Settings, choice, flag, whole
from linreg_app.settings import words as text
from linreg_core import folds, leave_one_out, polynomial

SLOPES = flag("slopes")
CV = choice("cv", "5", "10", "loo")
FOLD = whole("fold", 1, 1000)
LEARNED = whole("learned", 1, 10**9)
SEALED = flag("sealed")
# Both go with the rows, since other rows make another test set.
OPENED = text("opened", 40).of(Scope.ROWS)
OPENINGS = whole("openings", 0, 10**6).of(Scope.ROWS)


class OwnSplitFirst(DataUse):
    """Rows that the data itself marks for a test are sealed without being asked."""

    def open(self, settings: Settings, own: Dataset | None = None) -> Data:
        # Data with no such column gets its usual split.
        return super().open(settings.changed({SPLIT: settings.get(SPLIT, "column")}), own)


LESSON = Lesson(
    "Bias and variance",
    (SLOPES, CV, FOLD, LEARNED, SEALED, OPENED, OPENINGS),
    OwnSplitFirst("curve", must_validate=True),
    code=(polynomial, folds, leave_one_out),
)
