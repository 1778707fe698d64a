"""Each slip is named rightly, and right code is never called wrong."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg_app.checker import overlay
from linreg_app.checker.diagnosis import diagnose
from linreg_app.checker.printed import read
from linreg_app.checker.verdict import verdict
from linreg_app.datasets import builtin
from linreg_app.datasets.dataset import Dataset, SyntheticSpec, Variable
from linreg_app.lessons.descent import results as descent
from linreg_app.stage import Stage, message
from tests.app.harness import charts, run_link, table, trace
from tests.homework.students import TASKS, check, said, task, train

CO2 = TASKS["co2"]
every_task = pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)

SLIPS = [
    ({"factor": "4/N"}, "an extra factor of 2"),
    ({"sign": 1}, "the wrong sign"),
    ({"bias": "none"}, "no bias"),
    ({"bias": "frozen"}, "a bias that is never updated"),
    ({"extra": -1}, "one epoch fewer"),
    ({"extra": 1, "record": "after"}, "one epoch more"),
    ({"rescale": "min-max"}, "features scaled to run from 0 to 1"),
    ({"rescale": "pandas"}, "features standardised with ddof=1"),
]
# With centred features these change nothing at all.
SLIPS_ON_RAW_FEATURES = [
    ({"update": "bias first"}, "the bias updated before the weight's gradient"),
    ({"update": "weights first"}, "the weights updated before the bias's gradient"),
    ({"rescale": "centre"}, "features centred"),
    ({"rescale": "standardise"}, "features standardised."),
]
SLIPS_IN_LOSSES = [
    ({"factor": "1/N"}, "a missing factor of 2"),
    ({"factor": "2"}, "a sum in place of the mean"),
    ({"loss": "rmse"}, "the RMSE reported"),
    ({"loss": "sse"}, "the summed error reported"),
]
CONVENTIONS = [
    ({"factor": "1"}, "the sum form"),
    ({"factor": "1", "loss": "half sse"}, "the sum form"),
    ({"factor": "2", "loss": "sse"}, "the sum form"),
    ({"factor": "1/N", "loss": "half"}, "half the MSE"),
    ({"loss": "half"}, "half the MSE"),
    ({"bias": "last"}, "the bias last"),
    ({"start": 0}, "a start from zero"),
    ({"record": "after"}, "the loss recorded after"),
]


def is_blamed(cause, told):
    """A gradient of the wrong size is only the second guess if a round rate gives the same."""
    if "Move the sliders" in told.text:
        return told.tone == "warning" and f"the likely cause is {cause}" in told.more
    return f"Likely cause: {cause}" in told.text


@every_task
def test_right_code_agrees(task):
    weights, losses = train(task)
    for text in (
        weights,
        weights.tolist(),
        losses,
        list(losses),
        losses[-1],
        f"{weights}\n{losses}",
        f"{weights}\nMSE: {train(task, record='after')[1][-1]}",
    ):
        told = check(task, text)
        assert told.tone == "good" and "agree with ours, to the digits given" in told.text
        assert "You use" not in said(told)


@every_task
@pytest.mark.parametrize(("how", "cause"), SLIPS + SLIPS_ON_RAW_FEATURES)
def test_slip_is_named_from_weights_or_losses(task, how, cause):
    weights, losses = train(task, **how)
    for text in (weights.tolist(), losses.tolist(), f"weights {weights}\nlosses {losses}"):
        told = check(task, text)
        if task.scaling != "raw" and (how, cause) in SLIPS_ON_RAW_FEATURES:
            assert told.tone == "good"
        elif task.scaling != "raw" and cause == "no bias" and text == weights.tolist():
            # With centred features, the other weights are the same with a bias or without.
            assert told.tone == "plain" and "your model has no bias" in told.text
        else:
            assert is_blamed(cause, told)


@every_task
@pytest.mark.parametrize(("how", "cause"), SLIPS_IN_LOSSES)
def test_slip_is_named_from_losses(task, how, cause):
    assert is_blamed(cause, check(task, train(task, **how)[1]))


@every_task
@pytest.mark.parametrize(("how", "convention"), CONVENTIONS)
def test_convention_is_named_and_is_no_error(task, how, convention):
    told = check(task, train(task, **how)[1].tolist())
    assert told.tone == "good" and convention in told.more


@pytest.mark.parametrize(
    ("how", "pasted", "right", "slip"),
    [
        ({"factor": "1/N"}, 0, "half the MSE", "missing factor of 2"),
        ({"factor": "2"}, 0, "the summed error", "sum in place of the mean"),
        ({"extra": 1}, 1, "after each update", "one epoch more"),
    ],
)
def test_numbers_that_may_be_either_get_both_answers(how, pasted, right, slip):
    told = check(CO2, train(CO2, **how)[pasted].tolist())
    assert told.tone == "plain" and right in told.text and slip in told.text


@every_task
def test_slip_is_named_among_conventions(task):
    how = {"factor": "1/N", "loss": "half", "start": 0, "record": "after"}
    told = said(check(task, train(task, sign=1, **how)[1]))
    assert "Likely cause: the wrong sign" in told
    assert all(name in told for name in ("half the MSE", "from zero", "recorded after", "valid"))


def test_two_slips_are_both_named():
    told = check(CO2, train(CO2, factor="1/N", update="bias first")[1]).text
    assert "missing factor of 2 in the gradient and the bias updated before" in told


conventions = st.fixed_dictionaries(
    {
        "form": st.sampled_from([("2/N", "mse"), ("1/N", "half"), ("1", "mse"), ("2", "sse")]),
        "bias": st.sampled_from(["first", "last"]),
        "record": st.sampled_from(["before", "after", "both"]),
    }
)


@given(st.sampled_from(list(TASKS)), conventions, st.integers(0, 4), st.integers(2, 17))
def test_right_code_is_never_called_wrong(name, how, seed, digits):
    task, (factor, loss) = TASKS[name], how.pop("form")
    own = np.random.default_rng(seed).normal(0, 10.0 ** -(seed % 3), len(task.method.start))
    start = {0: None, 1: 0}.get(seed, own)
    for numbers in train(task, factor, loss, start=start, **how):
        told = check(task, "[" + ", ".join(f"{value:.{digits}g}" for value in numbers) + "]")
        assert told.tone != "bad"
        assert seed > 1 or told.tone in ("good", "plain")


@every_task
def test_32_bit_code_agrees(task):
    for numbers in train(task, dtype=np.float32):
        assert check(task, repr(numbers)).tone == check(task, numbers.tolist()).tone == "good"


def test_own_start_is_recognised_and_then_checked_exactly():
    weights, losses = train(CO2, start=np.array([1.5, -0.7]))
    assert "a start other than ours" in check(CO2, losses).more
    assert "If you start from other weights" in check(CO2, weights).more
    told = check(task(builtin.co2(), 0.01, 50, start=[1.5, -0.7]), weights, knows_start=True)
    assert told.text == "Your weights agree with ours, to the digits given."


def test_few_digits_leave_the_cause_open():
    told = check(CO2, train(CO2, extra=1)[0].round(3))
    assert told.tone == "warning"
    assert "Several causes fit" in told.text
    assert "one epoch more" in told.more and "another start" in told.more
    assert "cannot rule out" in check(CO2, "[0.24, 2.3]").more


def test_converged_weights_prove_little_and_the_page_says_so():
    converged = task(builtin.co2(), 0.01, 20_000)
    told = check(converged, train(converged, update="bias first")[0])
    assert told.tone == "good" and "a wrong factor in the gradient could not show" in told.text
    assert "could not show" in check(converged, train(converged, factor="1/N")[0]).text
    for numbers in (train(CO2)[0], train(converged)[1][:5]):
        assert "could not show" not in check(CO2, numbers).text


def test_exact_solution_is_no_error():
    split = CO2.problem.split
    told = check(CO2, np.polyfit(split.X_train[:, 0], split.y_train, 1))
    assert told.tone == "good" and "the exact solution" in told.more


def test_unknown_fault_shows_the_first_epoch_that_differs():
    losses = train(CO2)[1]
    losses[17:] *= 1.2
    told = check(CO2, losses)
    assert "no known variation" in told.text and "part at epoch 17:" in told.more


def test_one_wrong_loss_among_thousands_is_found():
    long = task(builtin.co2(), 0.001, 5000)
    losses = train(long)[1]
    losses[3333] += 0.01
    assert "part at epoch 3,333:" in check(long, losses.tolist()).more


@pytest.mark.parametrize(("rate", "epochs"), [(0.01, 100), (0.01, 1000), (0.001, 50), (0.005, 500)])
def test_right_code_at_other_settings_is_told_to_move_the_sliders(rate, epochs):
    weights, _ = train(task(builtin.co2(), rate, epochs))
    told = check(CO2, weights).text
    assert f"a right descent with rate {rate} and {epochs:,} epochs" in told


@pytest.mark.parametrize("page_epochs", [50, 1000])
@pytest.mark.parametrize("start", [None, 0])
def test_right_code_at_half_the_rate_hears_of_the_settings_first(page_epochs, start):
    weights, losses = train(task(builtin.co2(), 0.005, 1000), start=start)
    log = "\n".join(f"Epoch {k}: loss {losses[k]:.4f}" for k in range(0, 1000, 100))
    for text in (losses.tolist(), log, f"{log}\n{weights}"):
        told = check(task(builtin.co2(), 0.01, page_epochs), text)
        before, _, _ = said(told).partition("factor of 2")
        assert told.tone == "warning" and "right descent with rate 0.005 and 1,000 epochs" in before


def test_few_digits_are_not_put_down_to_other_settings():
    assert "sliders" not in check(CO2, "[0.2 2.4]\n[91.2345 17.5678 8.9123 7.4567]").text


def test_losses_that_fit_nothing_do_not_outvote_weights_that_agree():
    told = check(CO2, f"weights {train(CO2)[0]}\nloss: 7.1234")
    assert told.tone == "plain" and told.text.startswith("Your weights agree with ours")
    assert "your loss is 7.123" in told.more


def test_too_many_losses_for_a_wide_model_are_refused():
    wide = task(builtin.synthetic(SyntheticSpec(rows=5, features=199)), 0.01, 25)
    with pytest.raises(ValueError, match="up to 3,000 losses"):
        check(wide, [1.5] * 3001)


def test_another_release_of_the_co2_record_is_suggested(shared_data):
    rows = np.genfromtxt(shared_data / "co2" / "monthly_in_situ_co2_mlo.csv", delimiter=",",
                         comments='"', usecols=(3, 4))  # fmt: skip
    years, co2 = rows[(rows[:, 0] >= 2010) & (rows[:, 0] < 2020)].T
    newer = Dataset("2025", Variable("y", co2 - co2[0]), (Variable("x", years - 2010),))
    weights, losses = train(task(newer, 0.01, 50))
    assert weights == pytest.approx([0.25423830193795494, 2.308690415279125])
    for text in (weights, weights.round(4), weights.round(3), losses, losses[-1]):
        told = check(CO2, text)
        assert "another release" in told.more and told.tone == "warning"


@pytest.mark.parametrize(
    "printed",
    [
        lambda losses: repr(losses),
        lambda losses: losses[:10].tolist(),
        lambda losses: losses[-5:],
        lambda losses: losses[::100],
        lambda losses: losses[99::100],
        lambda losses: "\n".join(f"Epoch {k}: loss {losses[k]:.4f}" for k in range(0, 2000, 250)),
        lambda losses: "\n".join(f"Epoch [{k + 1}/2000], Loss: {losses[k]}" for k in (9, 19, 29)),
    ],
)
def test_part_of_a_long_run_is_enough(printed):
    long = task(builtin.co2(), 0.0002, 2000)
    assert check(long, printed(train(long)[1])).tone == "good"
    told = check(long, printed(train(long, update="bias first")[1])).text
    assert "Likely cause: the bias updated before" in told


def test_overflow_is_explained():
    long = task(builtin.co2(), 0.01, 500)
    weights, losses = train(long, factor="2")
    assert "overflowed" in check(long, weights).text
    assert "Likely cause: a sum in place of the mean" in check(long, losses).text


def test_scaled_run_may_report_the_datas_own_units():
    scaled = task(builtin.co2(), 0.01, 50, "standardised")
    (bias, weight), x = train(scaled)[0], CO2.problem.split.X_train
    told = check(scaled, np.array([bias - weight * x.mean() / x.std(), weight / x.std()]))
    assert told.tone == "good" and "own units" in told.more
    assert "features left raw" in check(scaled, train(CO2)[0]).text


def test_with_the_sum_form_chosen_the_mean_form_is_the_other_convention():
    summed = replace(CO2, method=replace(CO2.method, learning_rate=0.0002, gradient="sum"))
    assert "You use" not in check(summed, train(summed, factor="1")[0]).more
    assert "the mean form" in check(summed, train(summed)[0]).more


def test_with_half_the_gradient_chosen_code_from_ngs_course_agrees():
    halved = replace(CO2, method=replace(CO2.method, gradient="half"))
    for measure in ("half", "mse"):
        for numbers in train(halved, factor="1/N", loss=measure):
            assert check(halved, numbers).tone == "good"
    assert "the mean form" in check(halved, train(halved)[0]).more


@pytest.mark.parametrize("how", [how for how, _ in SLIPS + SLIPS_IN_LOSSES + CONVENTIONS])
def test_a_verdict_holds_at_most_two_numbers(how):
    weights, losses = train(CO2, **how)
    for text in (weights.round(2), weights, losses, f"weights {weights}\nloss: 7.1234"):
        assert len(re.findall(r"\d[\d.,]*", check(CO2, text).text)) <= 2


@pytest.mark.parametrize("link", ["batch=8", "optimizer=adam", "optimizer=momentum"])
def test_the_page_says_that_it_checks_only_plain_full_batch_descent(link):
    stage = paste(f"check?{link}", str(train(CO2)[0]))
    assert stage.verdict.tone == "good" and "full-batch" in " ".join(stage.notes)
    assert not paste("check?batch=120&optimizer=plain", "").notes


def test_too_many_features_are_refused():
    wide = table(np.arange(5.0), **{f"x{j}": np.arange(5.0) for j in range(301)})
    with pytest.raises(ValueError, match="Up to 300 features"):
        check(task(wide, 0.01, 5), "1")


def paste(link, text, start="", upload=None):
    app = run_link(link, upload)
    app.text_area(key="pasted").set_value(text)
    app.text_input(key="own start").set_value(start).run()
    assert not app.exception, app.exception[0].stack_trace
    stage = app.session_state["desk"].stage
    message.encode(stage, answers=0, dragging=False, notice="", projector=False)
    return stage


@pytest.mark.parametrize("text", ["", "hello"])
def test_page_keeps_our_answer_back_until_an_attempt(text):
    stage = paste("check", text)
    *drawn, start = stage.panels
    assert [len(chart.traces) for chart in drawn] == [1]
    assert start.rows == [["bias", "0.0162435"], ["weight", "−0.00611756"]]


def test_page_shows_which_numbers_were_taken_as_what():
    text = "m: 2.3153\nc: 0.2357\nR-squared: 0.8975\nLoss at epoch 0: 190.06"
    rows = [
        row[:2] if "not used" not in row else row for row in paste("check", text).panels[-1].rows
    ]
    assert rows == [
        ["bias", "0.2357"],
        ["weight", "2.3153"],
        ["loss, epoch 0", "190.06"],
        ["r squared", "0.8975", "not used"],
    ]


def test_page_overlays_their_losses_as_the_mse():
    (chart,) = charts(paste("check", str(train(CO2, loss="rmse")[1])))
    np.testing.assert_allclose(trace(chart, "Yours")[1], trace(chart, "Ours")[1][:-1], rtol=1e-6)


def test_page_draws_ours_with_their_conventions():
    stage = paste("check", str(train(CO2, factor="1/N", loss="half", start=0)[1]))
    (chart,) = charts(stage)
    np.testing.assert_allclose(trace(chart, "Yours")[1], trace(chart, "Ours")[1][:-1], rtol=1e-6)
    assert not chart.marks


def test_valid_sum_form_that_diverges_is_told_its_limit():
    assert "diverges above a rate of 0.000489" in check(CO2, train(CO2, factor="1")[0]).more


def test_rounded_array_in_scientific_notation():
    assert "Likely cause: the wrong sign" in check(CO2, train(CO2, sign=1)[1].round(4)).text


def test_page_uses_their_start():
    weights = train(CO2, start=np.array([3.0, 1.0]))[0]
    assert paste("check", str(weights), "w = 1, b = 3").verdict.tone == "good"
    assert charts(paste("check?rate=1000", str(weights), "1e100"))
    assert "The start needs" in paste("check", str(weights), "1 2 3").verdict.text


@pytest.mark.parametrize(
    "link", ["check", "check?rate=1000&epochs=100000", "check?data=bikeshare&epochs=1"]
)
@pytest.mark.parametrize(
    "text",
    [
        "nan",
        "[1e308 -1e308]",
        "1e999 inf 0 0",
        "-3",
        "0",
        "Epoch 9999999: 1e-400",
        "...",
        "<b>",
        "1 ...",
    ],
)
def test_odd_numbers_get_a_verdict_and_a_chart(link, text):
    stage = paste(link, text)
    assert charts(stage) and stage.verdict.text.endswith((".", "?"))


PIECES = [
    "0",
    "1",
    "2.3",
    "-0.2",
    "5.41",
    "190.",
    "1e300",
    "1e-320",
    "1e999",
    "nan",
    "-inf",
    "...",
    "[",
    "]",
    ",",
    "Epoch",
    "loss",
    "w",
    "b",
]


@pytest.mark.filterwarnings("error")
@given(st.lists(st.sampled_from([*PIECES, "\n"]), max_size=12), st.sampled_from([1, 2, 50]))
def test_any_paste_is_refused_or_drawn(pieces, epochs):
    asked = replace(CO2, method=replace(CO2.method, epochs=epochs))
    try:
        pastes = read(" ".join(pieces), 2)
    except ValueError as error:
        assert str(error).endswith((".", "?"))
        return
    diagnosis = diagnose(asked, pastes)
    panels = overlay.panels(descent.run(asked.problem, "raw", diagnosis.method), diagnosis)
    stage = Stage("", verdict(asked, diagnosis, False), panels)
    assert b"Your" in message.encode(stage, answers=0, dragging=False, notice="", projector=False)


def test_page_copes_with_data_that_does_not_vary():
    stage = paste("check", "[2, 0]", upload=table([2, 2, 2], x=[5, 5, 5]))
    assert charts(stage) and "Your weights" in stage.verdict.text


def test_more_weights_than_rows():
    wide = task(builtin.synthetic(SyntheticSpec(rows=5, features=30)), 0.01, 25)
    assert check(wide, train(wide)[0]).tone == "good"
    assert "Likely cause: no bias" in check(wide, train(wide, bias="none")[0]).text
