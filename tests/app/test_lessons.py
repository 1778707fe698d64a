"""The pages show the lessons' known answers."""

import numpy as np
import pytest

from linreg_app.datasets.problem import Holdout, pose
from tests.app.harness import charts, open_link, table, trace, unpacked


def test_validation_rows_do_not_shape_the_encoding():
    problem = pose(table(range(10), group=[*"bcbcbcbc", "a", "d"]), Holdout("time"))
    assert [column.label for column in problem.columns] == ["group: c (against b)"]
    assert not problem.split.X_val.any()


def test_the_equation_of_timestamps_keeps_the_digits_that_it_needs():
    upload = table([1, 2, 3, 4], t=4e9 + np.arange(0, 400, 100))
    stage = open_link("fit?exact=1", upload)
    assert "y = −39,999,999 + 0.01 × t" in stage.verdict.text
    assert np.array_equal(trace(charts(stage)[0], "Exact")[0].round(), [4e9 - 15, 4e9 + 315])


def test_the_page_names_a_redundant_and_a_constant_column():
    celsius = [0.1, 0.2, 0.3, 0.4, 0.5]
    upload = table(
        [1, 3, 2, 5, 4], celsius=celsius, kelvin=[273.25, 273.35, 273.45, 273.55, 273.65]
    )
    stage = open_link("fit?exact=1", upload)
    assert "kelvin repeats celsius." in stage.notes
    assert stage.model.weights[1:] == pytest.approx([4, 4])
    assert "x does not vary." in open_link("fit", table([2, 2, 2], x=[5, 5, 5])).notes


def test_the_bias_is_the_reference_level_which_is_named():
    stage = open_link("fit?view=weights", table([1, 3, 5, 7, 9, 11], group=list("aabbcc")))
    assert [list(row) for row in stage.panels[1].rows] == [
        ["bias", "2"],
        ["group: b (against a)", "4"],
        ["group: c (against a)", "8"],
    ]


def test_a_columns_name_is_only_text_to_plotly():
    name = "<a href='x'>%{y} $x$</a>"
    chart = charts(open_link("fit", table([2, 4, 7], **{name: [1, 2, 3]})))[0]
    title = chart.figure()["layout"]["xaxis"]["title"]["text"]
    assert not set("<$") & set(title) and "%{" not in title


def test_large_data_is_fitted_whole_and_drawn_as_a_sample():
    x = np.random.default_rng(0).normal(size=20_000)
    y = 3 * x + np.sin(1000 * x)
    stage = open_link("fit?exact=1", table(y, x=x))
    assert stage.model.weights[::-1] == pytest.approx(np.polyfit(x, y, 1))
    assert "sample of 800" in stage.caption


@pytest.mark.parametrize("link", ["fit", "variance", "variance?view=samples"])
@pytest.mark.parametrize("axis", [0, 1])
def test_an_outlier_that_stretches_an_axis_is_drawn(link, axis):
    x, y = points = np.random.default_rng(0).normal(size=(2, 20_000))
    points[axis, ::2000] = 1e5
    chart = charts(open_link(link, table(y, x=x)))[0]
    assert unpacked(chart.traces[0]["xy"[axis]]).max() == 1e5


def test_typed_values_may_have_a_comma_unless_it_is_ambiguous():
    rate, epochs = open_link("descent").sliders
    assert rate.type("0,025")[rate.setting] == 0.025
    assert rate.type("2.462×10⁻⁷")[rate.setting] == 2.462e-7
    assert epochs.type("10,000")[epochs.setting] == 10_000
    with pytest.raises(ValueError, match=r"written as 1250 or 1\.250"):
        rate.type("1,250")
