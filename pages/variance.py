"""A model can be too stiff or too flexible, and rows that it has not seen tell which."""

from random import randint

from linreg_app import link
from linreg_app.datasets.problem import Problem
from linreg_app.lessons.overfitting import DEGREE
from linreg_app.lessons.variance import SLOPES, errors, exported, fit_charts, seal, views, words
from linreg_app.lessons.variance.study import Study, obstacle, set_up
from linreg_app.settings import Settings
from linreg_app.stage import Button, Option, Slider, Stage, Verdict, View, open_view
from linreg_app.ui import show
from linreg_app.views import compare

VIEWS: dict[str, View[Study]] = {
    "sample": View("One sample", views.one_sample),
    "samples": View("Many samples", views.many_samples),
    "folds": View("Folds", views.in_folds),
    "rows": View("More rows", views.more_rows),
    "test": View("Test set", views.test_set),
    "compare": compare.view(exported.model),
}


def build(settings: Settings, plain: Problem) -> Stage:
    study = set_up(settings, plain)
    names = {at + 1: column.name for at, column in enumerate(plain.columns)}
    lists = [] if plain.has_line else [Option("Feature", link.FEATURE, study.column + 1, names)]
    if reason := obstacle(study.line):
        return Stage(
            words.about(study), Verdict(reason, "warning"), [fit_charts.rows(study)], lists=lists
        )

    scored, degree = errors.by_degree(study.powers), study.degree
    slider = Slider("Degree", DEGREE, degree, study.degrees, (SLOPES,), bounded=True)
    new_draw = Button("New draw", lambda: {link.SEED: randint(0, int(link.SEED.high))})
    stage = Stage(
        words.about(study),
        words.one_sample(study, scored),
        asks="How flexible should the curve be?",
        sliders=[slider] if len(study.degrees) > 1 else [],
        lists=lists,
        buttons=[new_draw] if plain.dataset.synthetic else [],
        facts={
            "degree": degree,
            "status": words.status(scored, degree),
            "training_error": float(scored.train[degree - 1]),
            "validation_error": float(scored.validation[degree - 1]),
            "openings": seal.openings(study),
        },
        preview=lambda: [fit_charts.rows(study)],
    )
    return open_view(stage, VIEWS, settings, study)


if __name__ == "__main__":
    show.lesson("variance", build)
