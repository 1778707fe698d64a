"""A stage with the teacher's question, and with its result hidden while the class predicts it."""

from dataclasses import dataclass, replace
from typing import Any

from linreg_app.link import ANY_NUMBER, HIDE, QUESTION
from linreg_app.notation import as_python, number
from linreg_app.settings import Changes, Scope, Settings, column_name, flag, several
from linreg_app.stage.extras import Extra, Gesture
from linreg_app.stage.parts import Stage, Verdict

MOST_CHOICES = 5
MOST_CHOICE_LENGTH = 60

CHOICES = several("choices", column_name("choice"), 2, MOST_CHOICES, "~").of(Scope.PAGE)
WANTS_NUMBER = flag("numeric").of(Scope.PAGE)
# The student's answer: a number, or the place of a choice, counted from 1.
GUESS = replace(ANY_NUMBER, name="guess", scope=Scope.PAGE)
SETTINGS = (CHOICES, WANTS_NUMBER, GUESS)


def answers(written: str) -> Changes:
    """From "a number", or choices with | between them. Raises ValueError for anything else."""
    if written.strip().lower() == "a number":
        return {WANTS_NUMBER: True, CHOICES: None}
    choices = tuple(filter(None, map(str.strip, written.split("|"))))
    if not 2 <= len(choices) <= MOST_CHOICES or max(map(len, choices)) > MOST_CHOICE_LENGTH:
        raise ValueError(
            f"answers are “a number”, or 2 to {MOST_CHOICES} choices of up to "
            f"{MOST_CHOICE_LENGTH} characters with | between them"
        )
    return {WANTS_NUMBER: None, CHOICES: choices}


def written_answers(settings: Settings) -> str:
    return " | ".join(settings.get(CHOICES, ())) or "a number" * settings.get(WANTS_NUMBER, False)


@dataclass(frozen=True)
class Prediction(Extra):
    """Takes an answer while the result is hidden, and then shows it beside the result."""

    choices: tuple[str, ...]
    wants_number: bool
    guess: float | None
    is_open: bool
    can_reveal: bool = True
    name = "prediction"
    place = "top"

    @classmethod
    def of(cls, settings: Settings) -> Prediction:
        choices = tuple(text[:MOST_CHOICE_LENGTH] for text in settings.get(CHOICES, ()))
        wants_number, guess = not choices and settings.get(WANTS_NUMBER, False), settings.get(GUESS)
        is_answer = wants_number or guess in range(1, len(choices) + 1)
        return cls(choices, wants_number, guess if is_answer else None, settings.get(HIDE, False))

    @property
    def said(self) -> str:
        if self.guess is None:
            return ""
        return self.choices[int(self.guess) - 1] if self.choices else number(self.guess, 8)

    def message(self) -> dict[str, Any]:
        return vars(self) | {"said": self.said}

    def respond(self, settings: Settings, gesture: Gesture) -> Changes:
        if gesture["kind"] == "reveal":
            return {HIDE: None} if self.can_reveal else {}
        try:
            return {GUESS: GUESS.parse(as_python(str(gesture["text"])))} if self.is_open else {}
        except ValueError as error:
            raise ValueError(f"Your answer must be {error}.") from None


def with_question(stage: Stage, settings: Settings) -> Stage:
    question, prediction = settings.get(QUESTION, ""), Prediction.of(settings)
    if not prediction.is_open:
        extras = [prediction] * bool(prediction.said)
        return replace(stage, question=question, extras=[*extras, *stage.extras])
    return Stage(
        stage.caption,
        Verdict("The result is hidden. Make your prediction, then reveal it."),
        panels=stage.preview(),
        asks=stage.asks,
        notes=stage.notes,
        sliders=[slider for slider in stage.sliders if not slider.is_result],
        extras=[prediction],
        side_bar=stage.side_bar,
        question=question,
        is_hidden=True,
    )
