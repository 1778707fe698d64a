"""What each tab puts on the stage."""

from dataclasses import replace

from linreg_app.lessons.overfitting import DEGREE
from linreg_app.lessons.variance import (
    CV,
    FOLD,
    LEARNED,
    SLOPES,
    error_charts,
    errors,
    exported,
    fit_charts,
    learning,
    samples,
    seal,
    validation,
    words,
)
from linreg_app.lessons.variance.strip import Stretch, Strip
from linreg_app.lessons.variance.study import Study
from linreg_app.stage import Button, Option, Slider, Stage
from linreg_app.stage.chart import BLUE, GREY, ORANGE
from linreg_app.stage.controls import clearing

SCHEMES = {"5": "5 folds", "10": "10 folds", "loo": "Leave one out"}


def one_sample(stage: Stage, study: Study) -> Stage:
    scored = errors.by_degree(study.powers)
    stage = replace(
        stage, panels=[fit_charts.fit(study, scored), error_charts.by_degree(study, scored)]
    )
    return exported.with_table(stage, study, exported.by_degree)


def many_samples(stage: Stage, study: Study) -> Stage:
    many, at = samples.many(study), study.degree - 1
    shows_slopes = study.degree == 1 and study.settings.get(SLOPES, False)
    switch = Button(
        "Slopes", {SLOPES: None} if shows_slopes else {SLOPES: True, DEGREE: 1}, shows_slopes
    )
    facts = {**stage.facts, "variance": float(many.variance[at])}
    if many.parts:
        facts |= {
            "bias2": float(many.parts.bias2[at]),
            "expected_error": float(many.parts.expected[at]),
        }
    asks = "How would another sample change the fit?"
    verdict = words.many_samples(study, many, errors.by_degree(study.powers).train[0])
    fits, beside = fit_charts.many_fits(study, many), error_charts.stacked(study, many)
    if study.degree == 1:
        slopes = samples.slope_errors(study)
        fits = fit_charts.with_slope_errors(fits, many, slopes)
        if shows_slopes:
            asks = "What does a slope's standard error mean?"
            verdict, beside = words.slopes(study, slopes), error_charts.slopes(study, many, slopes)
    buttons = [switch, *stage.buttons]
    stage = replace(
        stage, asks=asks, verdict=verdict, panels=[fits, beside], buttons=buttons, facts=facts
    )
    return exported.with_table(stage, study, exported.many_samples)


def in_folds(stage: Stage, study: Study) -> Stage:
    scheme = validation.scheme_for(study)
    result, number = validation.validated(study.powers, scheme), validation.open_fold(study, scheme)
    fold = validation.held_out(study.powers, scheme, number)
    before, after = int(fold.validation[0]), scheme.n_rows - int(fold.validation[-1]) - 1
    stretches = [
        Stretch("Training", before, BLUE),
        Stretch("Held out", len(fold.validation), ORANGE),
        Stretch("Later", after, GREY) if scheme.forward else Stretch("Training", after, BLUE),
        _test_stretch(study),
    ]
    numbers = range(1, min(scheme.n_folds, int(FOLD.high)) + 1)
    schemes = Option("Method", CV, study.settings.get(CV, "5"), SCHEMES, also=clearing(FOLD))
    stage = replace(
        stage,
        asks=words.folds_question(scheme),
        verdict=words.folds(study, scheme, result),
        panels=[
            fit_charts.one_fold(study, scheme, fold, number),
            error_charts.cross_validated(study, result),
        ],
        sliders=[*stage.sliders, Slider("Fold", FOLD, number, numbers, bounded=True)],
        main_panel=1,
        lists=[*stage.lists, schemes],
        buttons=[seal.all_rows_switch(study)] if study.can_seal else [],
        extras=[Strip(stretches)],
        notes=[*stage.notes, *words.order_notes(study, scheme)],
        facts={
            **stage.facts,
            "chosen_degree": result.chosen,
            "cv_error": float(result.errors[study.degree - 1]),
        },
    )
    return exported.with_table(stage, study, exported.in_folds)


def more_rows(stage: Stage, study: Study) -> Stage:
    larger = learning.with_most_rows(study)
    curve = learning.learning(larger)
    # The larger draw could bear a higher degree than the slider shows.
    larger = replace(larger, settings=study.settings.changed({DEGREE: study.degree}))
    at = curve.place(larger)
    slider = Slider("Training rows", LEARNED, curve.sizes[at], curve.sizes, bounded=True)
    stage = replace(
        stage,
        caption=words.about(larger),
        asks="Would more rows help?",
        verdict=words.more_rows(curve, study.degree, at),
        panels=[
            fit_charts.some_rows(larger, curve, at),
            error_charts.learning_curve(larger, curve, at),
        ],
        main_panel=1,
        sliders=[slider, *stage.sliders] if len(curve.sizes) > 1 else stage.sliders,
        facts={**stage.facts, "rows": curve.sizes[at]},
    )
    return exported.with_table(stage, larger, exported.more_rows)


def test_set(stage: Stage, study: Study) -> Stage:
    scored, openings = errors.by_degree(study.powers), seal.openings(study)
    tested = errors.on_test_rows(study) if seal.is_open(study) else None
    stretches = [
        Stretch("Training", len(study.line.train_rows), BLUE),
        Stretch("Validation", len(study.line.val_rows), ORANGE),
        _test_stretch(study, is_open=tested is not None),
    ]
    stage = replace(
        stage,
        asks="How good is your choice on unseen rows?",
        panels=[
            fit_charts.fit(study, scored, tested),
            error_charts.by_degree(study, scored, tested),
        ],
        extras=[Strip(stretches)],
    )
    stage = exported.with_table(stage, study, exported.by_degree)
    if len(study.test_rows) == 0:
        buttons = [seal.all_rows_switch(study)] if study.can_seal else []
        return replace(stage, verdict=words.no_test_set(study), buttons=buttons)
    stage = replace(stage, buttons=[seal.open_button(study), *stage.buttons])
    if tested is None:
        return replace(stage, verdict=words.sealed(openings))
    return replace(
        stage,
        verdict=words.opened(tested, scored.validation[study.degree - 1], openings),
        facts={**stage.facts, "test_error": tested.error},
    )


def _test_stretch(study: Study, is_open: bool = False) -> Stretch:
    return Stretch("Test" if is_open else "Sealed test", len(study.test_rows), fit_charts.TEST)
