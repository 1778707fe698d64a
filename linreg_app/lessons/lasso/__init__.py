"""A penalty on the weights gives up some training score for a better validation score."""

from linreg_app.lessons import overfitting
from linreg_app.lessons.lesson import Lesson
from linreg_app.settings import HUGE, number, several
from linreg_app.stage.controls import MOST_PINS
from linreg_core import textbook

ALPHA = number("alpha", 1 / HUGE, HUGE)
ALPHAS = several("alphas", ALPHA, 1, MOST_PINS)

LESSON = Lesson("Lasso", (ALPHA, ALPHAS), overfitting.LESSON.data, code=(textbook.lasso,))
