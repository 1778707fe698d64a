"""Compare the numbers from your own gradient descent with ours."""

from linreg_app.lessons.lesson import Lesson
from linreg_core import textbook

LESSON = Lesson("Check my code", code=(textbook.LinearModel,))
