"""More features always help in training, and not always after it."""

from random import randint

from linreg_app import link, verdicts
from linreg_app.captions import caption
from linreg_app.figures import data
from linreg_app.figures import scores as figures
from linreg_app.notation import counted
from linreg_app.results import by_hand
from linreg_app.stage import Button, Slider, Stage, Swept
from linreg_app.ui import compare, controls, show, state, sweep_choice
from linreg_core import r2_score, textbook

choice = sweep_choice.open_lesson("Overfitting")
problem, recipe, powers = choice.problem, choice.problem.dataset.recipe, choice.problem.powers
n_rows = len(problem.train_rows)
most = len(problem.columns) if recipe else min(len(problem.columns), n_rows - 1)


def build() -> Stage:
    view, tabs = controls.tabs({"scores": "Scores and fit"} | compare.TAB)
    if powers:
        degree = min(state.get(link.DEGREE, powers.degree), powers.degree)
        count, title = degree + powers.n_seasons, f"The curve of degree {degree}"
        slider = Slider("Degree", link.DEGREE, degree, range(1, powers.degree + 1), bounded=True)
    else:
        count = min(state.get(link.COUNT, most), most)
        title = f"The fit with {counted(count, 'feature')}"
        slider = Slider("Number of features", link.COUNT, count, range(1, most + 1), bounded=True)

    scores = choice.scores("raw", alpha=0.0).first(most)
    model = by_hand.exact_model(problem.first(count, choice.fresh))

    buttons = choice.buttons()
    if recipe:
        buttons.append(Button("New draw", lambda: {link.SEED: randint(0, int(link.SEED.high))}))
    if recipe and not powers and n_rows < link.FEATURES.high:
        is_wide = most > n_rows
        features = n_rows - 1 if is_wide else min(2 * n_rows, link.FEATURES.high)
        changes: link.Changes = {link.FEATURES: features, link.COUNT: None}
        buttons.append(Button("More features than rows", changes, is_wide))
    stage = Stage(
        caption(model.problem, choice.description),
        verdicts.overfitting(scores, count, problem, choice.fresh),
        panels=[
            figures.overfitting(scores, count, n_rows),
            data.fitted(model, choice.plain, title),
        ],
        sliders=[slider] if len(slider.stops) > 1 else [],
        buttons=buttons,
        tabs=tabs,
        model=model,
        swept=Swept(problem, choice.fresh, most),
        preview=lambda: data.preview(choice.plain),
    )
    return compare.instead(stage, model) if view == "compare" else stage


show.stage(problem.dataset, build, with_progress=True)
show.lesson("overfitting", problem.dataset, r2_score, textbook.normal_equation)
