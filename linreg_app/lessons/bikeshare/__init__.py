"""A real case: how many casual riders will a day bring?"""

from linreg_app.datasets.builtin import RIDER_COUNTS, RIDER_FEATURES
from linreg_app.datasets.problem import Holdout
from linreg_app.lessons.data import DataUse
from linreg_app.lessons.lesson import Lesson
from linreg_app.settings import choice, several
from linreg_core import one_hot, textbook

OFFERED = (*RIDER_FEATURES, *RIDER_COUNTS)
USE = several("use", choice("feature", *OFFERED), 1, len(OFFERED))

LESSON = Lesson(
    "Bikeshare",
    (USE,),
    DataUse("bikeshare", fixed=Holdout("time")),
    code=(one_hot, textbook.normal_equation),
)
