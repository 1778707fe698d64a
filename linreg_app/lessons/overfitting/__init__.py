"""More features always help in training, and not always after it."""

from linreg_app.datasets.dataset import SyntheticSpec
from linreg_app.datasets.problem import MOST_DEGREE
from linreg_app.lessons.data import DataUse
from linreg_app.lessons.lesson import Lesson
from linreg_app.settings import Settings, choice, flag, whole
from linreg_core import r2_score, textbook

MODE = choice("mode", "fresh", "added")
COUNT = whole("count", 1, 1000)
DEGREE = whole("degree", 1, MOST_DEGREE)
SEASONS = flag("seasons")
DRAWS = flag("draws")
PAIRS = flag("pairs")
TRAIN_ROWS = whole("trainrows", 5, 2_000_000)


def _usual_draw(settings: Settings) -> SyntheticSpec:
    # With dense truth every added feature helps, so there would be no rise and fall to see.
    return SyntheticSpec(features=99, sparse=settings.get(MODE) == "added")


LESSON = Lesson(
    "Overfitting",
    (MODE, COUNT, DEGREE, SEASONS, DRAWS, PAIRS, TRAIN_ROWS),
    DataUse("synthetic", _usual_draw, must_validate=True),
    code=(r2_score, textbook.normal_equation),
)
