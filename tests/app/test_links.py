"""Links are a stored format."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg_app import link
from linreg_app.lessons import all_settings, read_link
from linreg_app.paths import ROOT
from tests.app.harness import open_link

SAVED = {
    address: numbers
    for path in sorted(Path(__file__).parent.glob("saved_links*.json"))
    for address, numbers in json.loads(path.read_text(encoding="utf-8")).items()
}


@pytest.mark.parametrize("address", SAVED)
def test_a_saved_link_opens_with_its_numbers(address, monkeypatch):
    monkeypatch.setenv("LINREG_COURSE_FOLDER", str(Path(__file__).with_name("course")))
    model, saved = open_link(address).model, SAVED[address]
    assert len(model.weights) == saved["n_weights"]
    assert len(model.problem.split.y_train) == saved["n_train"]
    assert model.weights[:3] == pytest.approx(saved["first_weights"], rel=1e-6, abs=1e-9)


def test_every_parameter_is_documented_and_in_a_saved_link():
    manual = (ROOT / "docs" / "links.md").read_text(encoding="utf-8")
    saved = "".join(SAVED).replace("?", "&")
    assert [name for name in all_settings() if f"`{name}`" not in manual] == []
    assert [name for name in all_settings() if f"&{name}=" not in saved] == []


@given(st.sampled_from(sorted(all_settings())), st.text("0123456789_~.-e+ nafi", max_size=12))
def test_any_text_is_dropped_or_survives_being_written_again(name, text):
    settings = read_link({name: text})
    assert read_link(link.write_link(settings)) == settings


@pytest.mark.parametrize(
    "bad",
    [
        "rate=nan",
        "rate=-1",
        "rate=0",
        "rate=inf",
        "epochs=1e9",
        "epochs=2.5",
        "scaling=x",
        "rates=1_2_3_4_5",
        "years=1900_2000",
        "data=nothing",
        "view=nothing",
        "start=1",
        "holdout=yes",
        "other=1",
    ],
)
def test_a_bad_value_falls_back_to_its_default(bad):
    assert open_link(f"descent?{bad}").verdict == open_link("descent").verdict


def test_places_in_an_upload_stay_out_of_the_address():
    settings = read_link({"data": "upload", "bias": "3", "edits": "1_2_3", "rate": "0.1"})
    assert link.write_link(settings) == {"data": "upload", "rate": "0.1"}
