"""Uploads and course files, as the lessons see them."""

import pytest

from tests.app.harness import open_link, run_link, table


def test_a_link_to_someone_elses_upload_says_so():
    app = run_link("descent?data=upload&rate=5")
    assert app.error and "stage" not in app.session_state


def test_a_file_in_the_course_folder_is_a_dataset_for_everyone(tmp_path, monkeypatch):
    monkeypatch.setenv("LINREG_COURSE_FOLDER", str(tmp_path))
    (tmp_path / "springs.csv").write_text("load;stretch\n1,5;4\n2,5;6\n4;9\n7;15\n")
    (tmp_path / "broken.csv").write_bytes(b"")
    assert open_link("fit?data=course:springs&exact=1").model.weights == pytest.approx([1, 2])
    assert "cannot be used" in run_link("fit?data=course:broken").error[0].value
    assert run_link("fit?data=course:../springs").error


def test_an_upload_is_offered_under_its_own_name():
    app = run_link("fit", table([1, 2, 4], x=[1, 2, 3]))
    assert app.selectbox[0].options[-1] == "mine.csv"
