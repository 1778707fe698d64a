"""The course: plans of short steps, each of which is a link to a page and a few words."""

from linreg_app.lessons.lesson import Lesson
from linreg_app.settings import Scope, whole, words
from linreg_app.stage import question

MOST_STEPS = 100

PLAN = words("plan", 200).of(Scope.STUDENT)
PART = whole("part", 1, MOST_STEPS).of(Scope.STUDENT)
CLASS = words("class", 20).of(Scope.STUDENT)

LESSON = Lesson("The course", (PLAN, PART, CLASS, *question.SETTINGS))
