"""The descent page shows its known answers, and its sentences are true of them."""

import io
import random
import re
from urllib.parse import urlencode

import numpy as np
import pytest

from linreg_app import link
from linreg_app.exports import sheets
from linreg_app.lessons import read_link
from linreg_app.methods import descent
from linreg_app.notation import as_python
from linreg_app.stage import message
from tests.app.descents import by_hand, columns
from tests.app.harness import build, open_link, parse, table
from tests.app.test_every_combination import AWKWARD, assert_drawable
from tests.homework.test_script import assert_reproduces

NUMBER = r"−?\d+(?:,\d{3})*(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?"
# 120 rows in batches of 32 or 7 leave a short last one.
WAYS = [
    "rate=0.02",
    "gradient=half&rate=0.05",
    "batch=32",
    "batch=7&gradient=sum&rate=0.0001&epochs=9",
    "optimizer=momentum",
    "momentum=0.5&batch=32&gradient=half&scaling=centred",
    "optimizer=adam&rate=0.3",
    "optimizer=adam&rate=0.3&batch=7&data=bikeshare&epochs=2&holdout=1",
]


def numbers(text):
    return [float(as_python(each, whole=True)) for each in re.findall(NUMBER, text)]


def pressed(address, *actions):
    """Each action is a button's label, or more parameters."""
    settings = read_link(parse(address)[1])
    for action in actions:
        buttons = {button.label: button.changes for button in build("descent", settings).buttons}
        changes = buttons[action] if action in buttons else read_link(parse(f"?{action}")[1]).values
        settings = settings.changed(dict(changes))
    return f"descent?{urlencode(link.write_link(settings))}"


def test_lesson_1_on_the_built_in_table():
    stage = open_link("descent")
    assert stage.model.method.start == (0.01624345363663242, -0.006117564136500754)
    assert stage.model.weights == pytest.approx([0.2357, 2.3153], abs=5e-5)
    assert stage.verdict.text.startswith("Crawling")
    assert "bias is 0.236 and should be −0.227" in stage.verdict.text
    assert "0.02935" in stage.verdict.more
    assert [slider.label for slider in stage.sliders] == ["Learning rate", "Epochs"]
    assert open_link("fit?exact=1").model.weights == pytest.approx([-0.2268, 2.3852], abs=5e-5)


@pytest.mark.parametrize("form", ["gradient=sum&rate=0.01", "gradient=half&rate=1"])
def test_other_forms_of_the_gradient_take_the_same_steps_at_their_own_rate(form):
    mean = open_link("descent?data=synthetic&epochs=7").model
    other = open_link(f"descent?data=synthetic&epochs=7&{form}").model
    assert mean.method.learning_rate == 0.5 and other.weights == pytest.approx(mean.weights)


def test_other_data_opens_standardised_at_half_the_largest_stable_rate():
    model = open_link("descent?data=bikeshare").model
    X = model.problem.split.X_train
    limit = 1 / np.linalg.eigvalsh(np.corrcoef(X.T))[-1]
    assert model.scaling == "standardised"
    assert model.method.learning_rate == pytest.approx(limit / 2, rel=5e-3)


@pytest.mark.parametrize("scaling", ["raw", "centred", "standardised"])
def test_descents_weights_are_in_original_units_under_every_scaling(scaling):
    upload = table([25, 45, 65, 85], x=[10, 20, 30, 40])
    stage = open_link(f"descent?scaling={scaling}&rate=0.001&epochs=100000&view=weights", upload)
    assert stage.model.weights == pytest.approx([5, 2])
    assert [row[2:4] for row in stage.panels[0].rows] == [["5", "5"], ["2", "2"]]


@pytest.mark.parametrize("way", WAYS)
def test_the_page_the_script_and_a_separate_loop_reach_the_same_weights(way, tmp_path):
    stage = open_link(f"descent?{way}")
    A, _ = columns(stage.model)
    predicted = stage.model.predict(stage.model.problem.split.X_train)
    np.testing.assert_allclose(predicted, A @ by_hand(stage.model).weights[-1], 1e-9, 1e-9)
    assert_reproduces(stage, tmp_path, digits=9)
    assert "def training_loop(" in (tmp_path / "regression.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("way", ["batch=7&rate=1", "momentum=0.5&rate=1&epochs=5000"])
def test_the_script_of_a_diverging_loop_stops_where_the_page_does(way, tmp_path):
    assert_reproduces(open_link(f"descent?{way}"), tmp_path)


@pytest.mark.parametrize(
    "settings",
    ["", "calendar=1", "data=bikeshare", "gradient=sum", "gradient=half", "optimizer=momentum"],
)
def test_the_largest_stable_rate_as_shown_is_stable(settings):
    rate = numbers(open_link(f"descent?{settings}").verdict.more)[-1]
    for share, grows in ((1, False), (1.002, True)):
        stage = open_link(f"descent?{settings}&rate={share * rate}&epochs=3000")
        losses = by_hand(stage.model).losses
        assert stage.verdict.text.startswith("Diverged") == grows
        assert (losses[-1] > 2 * losses[:1500].max()) == grows


@pytest.mark.parametrize("settings", ["batch=8", "optimizer=adam"])
def test_no_largest_stable_rate_is_stated_where_there_is_none(settings):
    assert "largest stable" not in open_link(f"descent?{settings}").verdict.more


@pytest.mark.parametrize(
    "settings",
    [
        "data=synthetic",
        "data=synthetic&epochs=100000",
        "data=synthetic&gradient=half&optimizer=momentum&epochs=200",
        "epochs=1000",
        "scaling=standardised",
    ],
)
def test_the_slider_can_stop_on_each_state(settings):
    stops = open_link(f"descent?{settings}").sliders[0].stops
    assert len(stops) < 200
    states = {open_link(f"descent?{settings}&rate={r}&view=weights").facts["status"] for r in stops}
    assert states >= {"converged", "oscillating", "diverged"}


def test_mini_batches_hover_and_a_link_replays_them():
    first, again = (open_link("descent?batch=8&scaling=standardised&rate=0.2") for _ in range(2))
    assert first.verdict.text.startswith("Hovering")
    assert first.player.readouts == again.player.readouts


def random_stage(seed):
    draw, noise = random.Random(seed), np.random.default_rng(seed)
    settings = {
        "data": draw.choice(["co2", "synthetic"]),
        "features": draw.choice([1, 1, 3]),
        "scaling": draw.choice(["raw", "centred", "standardised"]),
        "gradient": draw.choice(["mean", "half"]),
        "optimizer": draw.choice(["plain", "momentum", "adam"]),
        "batch": draw.choice([1000, 1000, 32, 7]),
        "epochs": draw.choice([1, 5, 50, 200]),
        "rate": 10 ** draw.uniform(-3, 0.3),
    }
    upload = None
    if seed % 2:
        X = noise.normal(noise.normal(), 10 ** noise.uniform(-1, 1), (draw.choice([1, 3]), 40))
        y = X.sum(axis=0) + noise.normal(3, draw.choice([0.01, 1]), 40)
        upload, settings["data"] = table(y, **dict(zip("abc", X, strict=False))), "upload"
    return open_link(f"descent?{urlencode(settings)}", upload)


@pytest.mark.parametrize("seed", range(120))
def test_every_verdict_is_true_of_a_separate_loop(seed):
    stage = random_stage(seed)
    told, method, run = stage.verdict, stage.model.method, by_hand(stage.model)
    A, y = columns(stage.model)
    exact = np.linalg.lstsq(A, y)[0]
    least, state = np.mean((y - A @ exact) ** 2), told.text.partition(":")[0]
    shown = numbers(told.text)
    assert len(shown) <= 2 or "weight of x" in told.text
    tones = {"Converged": "good", "Diverged": "bad", "Hovering": "plain"}
    assert told.tone == tones.get(state, "warning")

    if not (method.batch_size or method.is_adam):
        rate = method.learning_rate / (2 if method.gradient == "half" else 1)
        limit = (1 + method.momentum) / np.linalg.eigvalsh(A.T @ A / len(y))[-1]
        assert (state == "Diverged") == (rate > limit)
    if state == "Diverged":
        assert not method.is_adam
        assert ("has grown" in told.text) == (not run.losses[-1] <= run.losses[0])
    elif state == "Converged":
        assert run.losses[-1] - least <= 1e-4 * np.var(y)
    elif state == "Hovering":
        assert method.batch_size and shown == pytest.approx([run.losses[-1], least], rel=5e-3)
        assert (np.diff(run.losses[len(run.losses) // 2 :]) > 0).any()
    else:
        at = abs(run.weights[-1] - exact).argmax()
        assert shown[-2:] == pytest.approx([run.weights[-1, at], exact[at]], rel=5e-3)
        if "most of the loss is gone" in told.text:
            assert run.losses[-1] - least < 0.02 * (run.losses[0] - least)
        if state == "Oscillating":
            # Some step went past the bottom, along one of the bowl's axes.
            along = (run.weights - exact) @ np.linalg.eigh(A.T @ A)[1]
            assert (along[1:] * along[:-1] < 0).any()


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("step", [0, 3, 137])
def test_the_arithmetic_is_that_of_a_separate_loop_and_adds_up(way, step):
    stage = open_link(f"descent?{way}&step={step}&feature=1&epochs=140")
    run, method = by_hand(stage.model, step + 1), stage.model.method
    told = numbers(stage.player.arithmetic[0])
    old, new, gradient = run.weights[step, 0], run.weights[step + 1, 0], run.gradients[step, 0]
    assert told[-1] == pytest.approx(new, rel=1e-5)
    if method.optimizer == "plain":
        assert told[:3] == pytest.approx([old, method.learning_rate, gradient], rel=1e-5)
        return
    if not method.is_adam:
        told = [*told[:2], 1, *told[2:-1], 1, told[-1]]
    kept, before, share, slope, velocity, shown_old, rate, divisor, _ = told
    assert [slope, shown_old] == pytest.approx([gradient, old], rel=1e-5)
    assert kept * before + share * slope == pytest.approx(
        velocity, abs=2e-5 * (abs(slope) + abs(before))
    )
    assert old - rate * velocity / divisor == pytest.approx(new, abs=2e-5 * abs(new - old))


def test_the_readout_is_in_the_arithmetics_units_and_says_which():
    player = open_link("descent?data=bikeshare&step=3").player
    assert player.units == " (standardised)"
    assert numbers(player.readouts[3])[1] == pytest.approx(numbers(player.arithmetic[0])[0], 1e-3)


def test_the_limit_on_updates_is_stated_when_it_is_met():
    assert not open_link("descent?batch=1&epochs=83").notes
    assert not open_link("descent?epochs=100000").notes
    stage = open_link("descent?batch=1&epochs=84")
    assert stage.notes == ["Cut to 83 of 84 epochs: the limit is 10,000 updates."]
    assert stage.player.steps[-1] == 83 * 120 and stage.sliders[1].value == 84


def test_a_run_that_blows_up_early_is_not_said_to_have_run_to_the_limit():
    stage = open_link("descent?data=bikeshare&batch=1")
    assert stage.facts["epochs"] == 0
    assert stage.notes == ["Cut to 13 of 100 epochs: the limit is 10,000 updates."]


def test_in_a_pause_the_legend_says_which_line_is_the_trained_one():
    assert "Trained: bias 0.2357" in open_link("descent").panels[0].summary
    assert "Trained (faint): bias 0.2357" in open_link("descent?step=1").panels[0].summary


@pytest.mark.parametrize("data", ["co2", "bikeshare"])
def test_a_report_has_no_key_for_the_batch_that_only_playback_shows(data):
    stage = open_link(f"descent?data={data}&batch=16&rate=0.002")
    for chart, has_key in ((stage.panels[0], True), (stage.report()[0], False)):
        assert any("playback" in each["name"] for each in chart.traces) == has_key


def test_a_batch_too_small_to_finish_an_epoch_is_raised_and_says_so():
    x = np.random.default_rng(0).normal(size=25_000)
    stage = open_link("descent?batch=1&epochs=1&rate=0.01", table(2 * x, x=x))
    assert stage.model.method.batch_size == stage.sliders[2].stops[0] == 3
    assert "Batches have 3 rows" in stage.notes[0]


def legend(stage):
    keys = [each for each in stage.panels[1].traces if each.get("meta") == "legend"]
    return {each["name"]: each["line"]["color"] for each in keys if "line" in each}


def test_pins_keep_a_whole_run_and_its_colour():
    plain, momentum = "descent?start=1_4&epochs=30", "optimizer=momentum&epochs=40&batch=60"
    first, second = open_link(plain), open_link(pressed(plain, "Pin", momentum))
    race = open_link(pressed(plain, "Pin", momentum, "Pin", "optimizer=adam&rate=0.2&start=0_0"))
    assert list(legend(race)) == [
        "Plain, rate 0.01, all rows, 30 epochs, start 1",
        "Momentum 0.9, rate 0.01, batch 60, 40 epochs, start 1",
        "Adam, rate 0.2, batch 60, 40 epochs, start 2",
    ]
    assert len(set(legend(race).values())) == 3
    for alone, pinned in ((first, 1), (second, 3)):
        was, now = alone.panels[1].marks[-1], race.panels[1].marks[pinned]
        assert (was.colour, list(was.x), list(was.y)) == (now.colour, list(now.x), list(now.y))


def test_pinned_rates_follow_the_other_settings_and_are_unpinned_with_the_rest():
    address = "descent?rates=0.02_0.005&epochs=20&start=1_1"
    pinned = open_link(address).panels[1].marks[1]
    own = open_link("descent?rate=0.02&epochs=20&start=1_1").panels[1].marks[1]
    np.testing.assert_array_equal([pinned.x, pinned.y], [own.x, own.y])
    assert pressed(address, "Pin", "Unpin all") == "descent?epochs=20&start=1_1"


def test_compare_says_that_a_run_diverged():
    assert open_link("descent?rate=0.03&view=compare").verdict.text.startswith("Diverged")


def test_a_paused_runs_model_says_which_epoch_it_holds():
    model = open_link("descent?step=3").model
    assert model.weights == pytest.approx([0.2357, 2.3153], abs=5e-5)
    assert "end of its run of 50 epochs" in model.method.label


@pytest.mark.parametrize("data", ["co2", "co2&years=1958_2020", "synthetic&rows=500", "bikeshare"])
@pytest.mark.parametrize("view", ["contours", "loss", "r2"])
def test_the_fullest_race_fits_in_one_message(data, view):
    address = f"descent?data={data}&view={view}&batch=50&epochs=200&step=150&holdout=1"
    stage = open_link(f"{address}&rates=0.001_0.03_0.7_2")
    sent = message.encode(stage, answers=0, dragging=False, notice="", projector=False)
    assert len(sent) <= 58_000


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
def test_every_optimiser_draws_an_awkward_upload(name):
    pins = "runs=1000_9_raw__momentum__2~0.1_9_standardised__adam"
    for way in ("batch=1&zoom=1", "optimizer=adam&scaling=raw&rate=1000", "momentum=0.999&rate=9"):
        for view in ("contours", "loss", "r2"):
            address = f"descent?{way}&{pins}&epochs=9&step=1&view={view}"
            assert_drawable(open_link(address, AWKWARD[name]), address)


def history(stage):
    (sheet,) = stage.model.method.sheets(stage.model)
    return sheet.label, np.loadtxt(io.BytesIO(sheets.written(sheet)), delimiter=",", skiprows=1)


def test_the_loss_history_of_mini_batches_has_the_end_of_each_epoch():
    stage = open_link("descent?batch=32")
    np.testing.assert_allclose(history(stage)[1][:, 1], by_hand(stage.model).losses[::4], 1e-9)


def test_a_loss_history_that_would_take_too_long_is_thinned_and_says_so(monkeypatch):
    monkeypatch.setattr(descent, "MOST_HISTORY_WORK", 400)
    stage = open_link("descent?epochs=1001")
    label, rows = history(stage)
    epochs = rows[:, 0].astype(int)
    assert label == "Loss history (one epoch in 41 after 25)"
    assert epochs.tolist() == [*range(25), *range(41, 1001, 41), 1001]
    np.testing.assert_allclose(rows[:, 1], by_hand(stage.model).losses[epochs], 1e-9)
