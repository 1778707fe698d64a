"""A penalty on the weights gives up some training score for a better validation score."""

from dataclasses import replace

from linreg_app.lessons import overfitting
from linreg_app.lessons.lesson import Lesson
from linreg_app.settings import HUGE, choice, flag, number, several, whole
from linreg_app.stage.controls import MOST_PINS
from linreg_core import textbook

PENALTY = choice("penalty", "lasso", "ridge")
ALPHA = number("alpha", 1 / HUGE, HUGE)
ALPHAS = several("alphas", ALPHA, 1, MOST_PINS)
# Those of the penalty that is not in use, which come back with it.
OTHER_ALPHA, OTHER_ALPHAS = replace(ALPHA, name="otheralpha"), replace(ALPHAS, name="otheralphas")
STANDARDISE = flag("standardise")
# The two features of Why zeros?, each counted from 1.
ACROSS, UP = whole("across", 1, 2000), whole("up", 1, 2000)

LESSON = Lesson(
    "Lasso and Ridge",
    (PENALTY, ALPHA, ALPHAS, OTHER_ALPHA, OTHER_ALPHAS, STANDARDISE, ACROSS, UP),
    overfitting.LESSON.data,
    code=(textbook.lasso, textbook.ridge),
)
