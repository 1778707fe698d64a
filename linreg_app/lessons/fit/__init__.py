"""Set a line by hand, then see the exact one."""

from linreg_app.lessons.lesson import Lesson
from linreg_app.settings import HUGE, Scope, flag, number, whole
from linreg_core import loss, textbook

WEIGHT = number("weight", -HUGE, HUGE).of(Scope.ROWS)
BIAS = number("bias", -HUGE, HUGE).of(Scope.ROWS)
POINT = whole("point", 1, 2_000_000).of(Scope.ROWS)
EXACT = flag("exact")
ABSOLUTE = flag("absolute")
ALONE = flag("alone")

LESSON = Lesson(
    "Fit a line",
    (WEIGHT, BIAS, POINT, EXACT, ABSOLUTE, ALONE),
    code=(loss, textbook.normal_equation),
)
