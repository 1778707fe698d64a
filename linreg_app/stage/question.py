"""A stage with the teacher's question, and with its result hidden while the class predicts it."""

from dataclasses import replace

from linreg_app.link import HIDE, QUESTION
from linreg_app.settings import Settings
from linreg_app.stage.controls import Button
from linreg_app.stage.parts import Stage, Verdict


def with_question(stage: Stage, settings: Settings) -> Stage:
    stage = replace(stage, question=settings.get(QUESTION, ""))
    if not settings.get(HIDE):
        return stage
    return Stage(
        stage.caption,
        Verdict("The result is hidden. Make your prediction, then reveal it."),
        panels=stage.preview(),
        asks=stage.asks,
        notes=stage.notes,
        sliders=[slider for slider in stage.sliders if not slider.is_result],
        buttons=[Button("Reveal the result", {HIDE: None})],
        side_bar=stage.side_bar,
        question=stage.question,
        is_hidden=True,
    )
