"""A teacher's files, as the class meets them. In the tables, " / " ends a line."""

import pytest

from tests.app.harness import open_link, run_link
from tests.tables.workbooks import xlsx

FLATS = "area;price;rent / 1;5;3 / 2;8;5 / 4;14;9 / 7;23;15"
IN_EUROS = "area;rent / 1;2.050 € / 2;2.150 € / 3; / 4;2.350 €"


@pytest.fixture
def add(tmp_path, monkeypatch):
    monkeypatch.setenv("LINREG_COURSE_FOLDER", str(tmp_path))

    def add_file(name, content):
        if isinstance(content, str):
            content = content.replace(" / ", "\n").encode()
        (tmp_path / name).write_bytes(content)

    return add_file


def weights(query):
    return pytest.approx(list(open_link(f"fit?{query}&exact=1").model.weights))


def refusal(query):
    app = run_link(f"fit?{query}")
    assert app.session_state["desk"].stage is None
    return app.error[0].value


def test_the_last_column_is_the_target_unless_the_link_names_another(add):
    add("flats.csv", FLATS)
    assert weights("data=course:flats&columns=area") == [1, 2]
    assert weights("data=course:flats&target=price&columns=area") == [2, 3]
    assert weights("data=course:flats.csv&target=area&columns=rent") == [-0.5, 0.5]


def test_columns_chosen_on_the_page_go_into_the_link(add):
    add("flats.csv", FLATS)
    app = run_link("data?data=course:flats")
    app.selectbox[0].set_value("price").run().multiselect[0].set_value([]).run()
    assert "at least one feature" in app.error[0].value
    app.multiselect[0].set_value(["area"]).run()
    linked = {
        each.name: value for each, value in app.session_state["desk"].work.settings.values.items()
    }
    assert linked == {"data": "course:flats", "target": "price", "columns": ("area",)}


def test_what_a_link_names_in_vain_is_said_and_nothing_else_opens(add):
    add("flats.csv", FLATS)
    add("broken.csv", "")
    assert "Lab2 ` was not found" in refusal("data=course:Lab2")
    assert "not found" in refusal("data=course:../flats")
    assert "The link names ` cost `" in refusal("data=course:flats&target=cost")
    assert "The link names ` size `" in refusal("data=course:flats&columns=area~size")
    assert "cannot be used" in refusal("data=course:broken")


def test_a_second_file_of_the_same_name_hides_nothing_and_changes_no_numbers_unasked(add):
    add("flats.csv", FLATS)
    add("flats.xlsx", xlsx({"A": [["area", "rent"], [1, 10], [2, 20], [3, 30]]}))
    assert run_link("fit").selectbox[0].options[-2:] == ["flats.csv", "flats.xlsx"]
    assert weights("data=course:flats.xlsx") == [0, 10]
    assert "Which one" in refusal("data=course:flats")
    app = run_link("fit?data=course:flats&columns=area&exact=1")
    next(button for button in app.button if "flats.csv" in button.label).click().run()
    assert app.session_state["desk"].stage.model.weights == pytest.approx([1, 2])


def test_only_tables_are_listed_but_a_link_opens_one_with_any_suffix(add):
    built_in = run_link("fit").selectbox[0].options
    for name in "Thumbs.db", "desktop.ini", "README.txt", "~$a.xlsx", "notes.pdf", "flats.asc":
        add(name, FLATS)
    assert run_link("fit").selectbox[0].options == built_in
    assert weights("data=course:flats&columns=area") == [1, 2]


def test_the_class_sees_doubts_and_rows_left_out_and_a_teacher_settles_them(add):
    def notice():
        return run_link("descent?data=course:flats").markdown[0].value

    add("flats.csv", IN_EUROS)
    assert "3 rows used, 1 of 4 left out" in notice() and "Please check" in notice()
    add("flats.csv.json", '{"decimal": {"rent": ","}}')
    assert "1 of 4 left out" in notice() and "Please check" not in notice()
    assert weights("data=course:flats") == [1950, 100]


@pytest.mark.parametrize("text", ["{", "[1]", '{"colour": 1}', '{"first_line": "x"}'])
def test_a_faulty_reading_is_named(add, text):
    add("flats.csv", FLATS)
    add("flats.csv.json", text)
    assert "cannot be used" in refusal("data=course:flats")
