"""The exact fit of any dataset, with its errors, its checks and its predictions."""

from linreg_app.lessons.lesson import Lesson
from linreg_app.link import ANY_NUMBER
from linreg_app.settings import Scope, flag, several
from linreg_core import infer

MOST_VALUES = 100
ORIGIN = flag("origin")
# Each is a column's number, and the value to predict for.
AT = several("at", several("value", ANY_NUMBER, 2, 2), 1, MOST_VALUES, "~").of(Scope.TABLE)

LESSON = Lesson("Your model", (ORIGIN, AT), code=(infer,))
