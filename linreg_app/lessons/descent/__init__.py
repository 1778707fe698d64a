"""Watch gradient descent look for the line."""

from linreg_app.lessons.lesson import Lesson
from linreg_app.link import ANY_NUMBER
from linreg_app.settings import HUGE, Scope, choice, number, several, whole
from linreg_app.stage.controls import MOST_PINS
from linreg_core import textbook

MOST_EPOCHS = 100_000

RATE = number("rate", 1 / HUGE, 1000)
EPOCHS = whole("epochs", 1, MOST_EPOCHS)
SCALING = choice("scaling", "raw", "centred", "standardised")
GRADIENT = choice("gradient", "mean", "sum")
START = several("start", ANY_NUMBER, 2, 2).of(Scope.ROWS)
STEP = whole("step", 0, MOST_EPOCHS)
RATES = several("rates", RATE, 1, MOST_PINS)

LESSON = Lesson(
    "Gradient descent",
    (RATE, EPOCHS, SCALING, GRADIENT, START, STEP, RATES),
    code=(textbook.LinearModel,),
)
