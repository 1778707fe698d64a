"""Nothing that a student has set is erased by going somewhere else."""

import numpy as np
import pytest

from linreg_app import link
from linreg_app.lessons import all_lessons, read_link
from linreg_app.lessons.work import Work
from linreg_app.stage import gestures
from tests.app.harness import build, charts, parse


def opened(address):
    page, parameters = parse(address)
    return Work(page).at_link(page, read_link(parameters))


def stage(work):
    return build(work.page, work.settings)


def press(work, label):
    gesture = {"kind": "press", "target": label}
    return work.changed(gestures.respond(stage(work), work.settings, gesture))


def choose(work, label, value):
    options = all_lessons()[work.page].data.open(work.settings).options
    (option,) = (each for each in options if each.label == label)
    return work.changed(option.choose(value, work.settings))


def query(work):
    return link.write_link(work.settings)


LINE = "fit?weight=2&bias=1&edits=113_9.9_-7~5~121_3_20"


@pytest.mark.parametrize(("label", "value"), [("Noise", 0.5), ("Training rows", 50)])
def test_a_line_and_moved_points_wait_while_other_data_is_changed(label, value):
    work = choose(opened(LINE).on_page("overfitting"), label, value).on_page("fit")
    assert "Synthetic" in stage(work).caption and "edits" not in query(work)
    assert query(work.changed({link.DATA: "co2"})) == parse(LINE)[1] | {"data": "co2"}


def test_picking_the_same_dataset_elsewhere_keeps_its_settings():
    work = opened(LINE).on_page("overfitting").changed({link.DATA: "co2"}).on_page("fit")
    assert query(work) == parse(LINE)[1] | {"data": "co2"}


@pytest.mark.parametrize("split", ["time", "random"])
def test_holding_out_rows_keeps_the_line_and_the_same_points_moved(split):
    def points(work):
        rows = stage(work).model.problem.split
        x, y = np.r_[rows.X_train[:, 0], rows.X_val[:, 0]], np.r_[rows.y_train, rows.y_val]
        return sorted(zip(x, y, strict=True))

    before = opened(LINE)
    held = choose(choose(before, "Hold out validation rows", True), "Validation rows", split)
    assert points(held) == points(before) and stage(held).model.weights.tolist() == [1, 2]
    assert points(choose(held, "Hold out validation rows", False)) == points(before)


def test_edits_stay_with_their_own_draw():
    work = opened("fit?data=synthetic&edits=3_0.5_9")
    other = choose(work, "Seed", 8)
    assert "edits" not in query(other)
    assert query(other.changed({link.SEED: None})) == query(work)


def test_descent_says_that_it_does_not_use_moved_points():
    (note,) = stage(opened(LINE).on_page("descent")).notes
    assert "moved points count only on Fit a line" in note


def test_a_changed_dataset_follows_the_student_and_an_untouched_one_does_not():
    assert "Synthetic" in stage(opened("fit").on_page("overfitting")).caption
    changed = choose(opened("fit"), "Years", (1990, 1999)).on_page("overfitting")
    assert "1990 to 1999" in stage(changed).caption


def test_a_draw_and_a_split_do_not_share_a_seed():
    work = opened("overfitting?seed=12").changed({link.DATA: "bikeshare"})
    assert stage(choose(work, "Validation rows", "random")).model.problem.holdout.seed == 1


def test_more_features_than_rows_gives_back_the_features_that_it_found():
    wide = press(opened("overfitting?features=20"), "More features than rows")
    assert len(stage(wide).model.weights) == 201
    assert len(stage(press(wide, "More features than rows")).model.weights) == 21
    linked = press(opened("overfitting?features=150"), "More features than rows")
    assert len(stage(linked).model.weights) == 100


def test_a_question_and_a_tab_stay_with_their_page():
    work = opened("descent?hide=1&question=Why&view=contours&step=3")
    assert query(work.on_page("fit")).keys().isdisjoint({"hide", "question", "view"})
    assert query(work.on_page("lasso").on_page("descent")) == query(work)


def test_places_in_an_upload_outlive_a_reload_although_its_address_leaves_them_out():
    work = Work("fit").changed(dict(read_link({"data": "upload", "weight": "3"}).values))
    assert work.at_link("fit", read_link(query(work))).settings == work.settings
    assert work.without("upload").settings.values.keys() == {link.DATA}


def test_adding_points_by_the_button_never_stacks_them():
    work = opened("fit?view=points")
    for _ in range(link.MOST_EDITS):
        work = press(work, "Add a point")
    assert len({edit[1:] for edit in work.settings.get(link.EDITS)}) == link.MOST_EDITS


def test_a_hidden_result_is_not_given_away_by_a_pin_or_a_slider():
    assert stage(opened("fit?weight=2.385&hide=1")).sliders == []
    for address, pinned in (
        ("descent?rate=0.03&rates=0.03", "0.03"),
        ("lasso?alphas=0.001", "0.001"),
    ):
        drawn = charts(stage(opened(f"{address}&hide=1")))
        assert drawn and not any(pinned in trace["name"] for each in drawn for trace in each.traces)
