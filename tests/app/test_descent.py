"""The descent page shows its known answers."""

import numpy as np
import pytest

from tests.app.harness import open_link, table


def test_lesson_1_on_the_built_in_table():
    stage = open_link("descent")
    assert stage.model.method.start == (0.01624345363663242, -0.006117564136500754)
    assert stage.model.weights == pytest.approx([0.2357, 2.3153], abs=5e-5)
    assert stage.verdict.text.startswith("Crawling") and "0.02935" in stage.verdict.text
    assert "bias is 0.2357 and should be −0.2268" in stage.verdict.text
    assert open_link("fit?exact=1").model.weights == pytest.approx([-0.2268, 2.3852], abs=5e-5)


def test_the_sum_form_at_rate_001_takes_the_mean_forms_steps_at_05():
    mean = open_link("descent?data=synthetic&epochs=7").model
    summed = open_link("descent?data=synthetic&epochs=7&gradient=sum&rate=0.01").model
    assert mean.method.learning_rate == 0.5 and summed.weights == pytest.approx(mean.weights)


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


@pytest.mark.parametrize("settings", ["", "calendar=1", "data=bikeshare", "gradient=sum"])
def test_the_largest_stable_rate_as_shown_is_stable(settings):
    shown = open_link(f"descent?{settings}").verdict.text.rsplit(" ", 1)[1].rstrip(".")
    rate = float(shown.replace("×10", "e").translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")))
    assert "Diverged" not in open_link(f"descent?{settings}&rate={rate}").verdict.text
    assert "Diverged" in open_link(f"descent?{settings}&rate={1.002 * rate}").verdict.text
