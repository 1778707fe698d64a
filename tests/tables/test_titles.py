"""A title is not taken for the header in silence, nor a result for a row. " / " ends a line."""

import numpy as np
import pytest

from linreg_app.tables import TableError
from tests.tables.layouts import is_read_rightly, layout
from tests.tables.test_doubts import only_doubt, read

SPECTRA = "Al,0.5,0.7,0.2,0.4 / Bo,0.3,0.9,0.1,0.6 / Cy,0.4,0.8,0.3,0.2"
PAIRS = "Al,250,310 / Bo,270,240 / Cy,300,290"
NM = ["400", "450", "500", "550"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"id,400,450,500,550 / {SPECTRA}", ["id", *NM]),
        (f"Trial,3 / id,400,450,500,550 / {SPECTRA}", ["id", *NM]),
        (f"Name,Ann,Class /  / ,400,450,500,550 / {SPECTRA}", ["column 1", *NM]),
        (f"Lab 4,Group B, /  / id,2019,2020 / ,kg,kg / {PAIRS}", ["id", "2019", "2020"]),
        (",Results,, / ,,x,y / ,Al,1,2 / ,Bo,2,5 / ,Cy,4,7", ["column 1", "x", "y"]),
    ],
)
def test_a_header_that_the_file_proves_is_taken_without_a_doubt(text, names):
    table = read(text)
    assert (list(table.frame), len(table.frame), table.doubts) == (names, 3, [])


@pytest.mark.parametrize(
    ("text", "names", "names_otherwise"),
    [
        (f"Lab 4,Group B, / id,260,280 / {PAIRS}", ["Lab 4", "Group B"], ["id", "260", "280"]),
        ("Operator:,Ann / 0,5 / 7,8 / 9,6 / 4,7", ["Operator:", "Ann"], ["0", "5"]),
        ("Run,B / 400,450 / s,s / 7,8 / 9,6 / 4,7", ["Run", "B"], ["400", "450"]),
        ("The first run /  / id\t7\t9 / Al\t1\t2 / Bo\t2\t3 / Cy\t2\t2", ["The"], ["id", "7", "9"]),
        (f"Lab 4,Group B / ,x,y / {PAIRS}", ["Lab 4", "Group B x"], ["column 1", "x", "y"]),
        (
            "Trial,3, /  / 1,5,2 / 2,7,3 / 3,6,4",
            ["Trial", "3"],
            ["column 1", "column 2", "column 3"],
        ),
        (
            "Results / Trial,3,, / id,1,2,5 / Al,1,2,3 / Bo,3,1,4 / Cy,2,2,6",
            ["column 1"],
            ["id", "1", "2", "5"],
        ),
    ],
)
def test_a_header_that_may_be_a_title_stays_and_the_other_reading_is_offered(
    text, names, names_otherwise
):
    table = read(text)
    doubt = only_doubt(table)
    assert list(table.frame)[: len(names)] == names
    other = read(text, **doubt.changed({}, next(iter(doubt.others))))
    assert (list(other.frame), len(other.frame), other.doubts) == (names_otherwise, 3, [])
    confirmed = read(text, **doubt.changed({}, doubt.value))
    assert confirmed.frame.equals(table.frame) and not confirmed.doubts


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c,d / 10,20,30,40 / 11,22,35,41 / 12,21,33,45",
        "t,x /  / 1,2 / 2,5 / 3,7",
        f"x,y / {PAIRS}",
        "name,Men,,Women, / ,n,rate,n,rate / " + SPECTRA,
        "x:,y: / 1,2 / 2,5 / 3,7",
    ],
)
def test_a_first_row_in_order_casts_no_doubt_on_a_sound_header(text):
    table = read(text)
    assert (len(table.frame), table.doubts) == (3, [])


@pytest.mark.parametrize("foot", ["slope,1.5", "Checked:,12", " / n,3", "By Ann / rows,3"])
def test_a_lone_number_under_labelled_rows_may_be_a_result(foot):
    text = f"name,x,y / {PAIRS} / {foot}"
    doubt = only_doubt(read(text))
    assert read(text, **doubt.changed({}, *doubt.others)).frame["x"].tolist() == [250, 270, 300]


@pytest.mark.parametrize(
    "foot",
    [
        "slope,1.53,0.04",
        " / Slope (m),1.53,0.04 / y-intercept,0.2,0.1 / R²,0.99,",
        "slope,1.53,0.04 / r,0.99,0.01 / points,3",
        "slope,1.53,0.04 / slope,1.61,0.05",
        "Adj. R^2,0.98,0.97",
        "Checked:,12,14",
    ],
)
def test_a_row_labelled_as_a_result_is_kept_as_a_doubt_however_full(foot):
    text = f"name,x,y / {PAIRS} / {foot}"
    table = read(text)
    doubt = only_doubt(table)
    assert len(table.frame) == 3 + len([*filter(None, foot.split(" / "))])
    ended = read(text, **doubt.changed({}, *doubt.others))
    assert (ended.frame["x"].tolist(), ended.doubts) == ([250, 270, 300], [])


def test_a_result_under_labels_with_one_number_each_is_a_doubt():
    assert [*only_doubt(read("name,y / Al,2 / Bo,5 / Cy,4 / slope,1.5")).others] == [4]


@pytest.mark.parametrize(
    "labels",
    ["flat,slope,ridge,slope", "L1,L2,R1,R2", "Ridge,Slope,Bog,Fen", "A:,B:,C:,D:", "k,l,m,n"],
)
def test_a_label_like_those_of_the_data_is_no_result(labels):
    rows = [f"{label},{at},{at * at + 3}" for at, label in enumerate(labels.split(","))]
    table = read(" / ".join(["name,x,y", *rows]))
    assert (len(table.frame), table.doubts) == (4, [])


@pytest.mark.parametrize(
    "foot",
    [
        " / slope,1.53",
        " / slope,1.53 / intercept,0.2 / R^2,0.99",
        "R2,0.99",
        "slope,1.53 / b0,0.2",
        " / b0,0.2 / b1,1.53",
        " / slope,1.53 / intercept,0.2 / R²,0.99 / s,0.1 / n,3",
    ],
)
@pytest.mark.parametrize("xs", ["1 2 3", "2011-12 2012-13 2013-14", "20240131 20240201 20240202"])
def test_results_under_a_column_of_values_are_one_doubt_that_either_answer_settles(xs, foot):
    data = " / ".join(["x,y", *map("{},{}".format, xs.split(), [2.1, 3.9, 6.2], strict=True)])
    text, n_results = f"{data} / {foot}", foot.count(",")
    table = read(text)
    doubt = only_doubt(table)
    assert table.frame.equals(read(data).frame) and table.n_data_rows == 3 + n_results
    assert doubt.others == {True: "Keep these lines, with gaps for the words"}
    assert not read(text, keep_odd_rows=False).doubts
    kept = read(text, keep_odd_rows=True)
    assert (len(kept.frame), kept.doubts) == (3 + n_results, [])
    assert kept.frame.dropna().equals(table.frame)


def test_a_mistyped_last_number_is_a_gap_and_no_result():
    table = read("x,y / 7,2 / 8,4 / 9,7 / 1_0,8")
    assert (len(table.frame), only_doubt(table).columns) == (4, ("x",))


@pytest.mark.parametrize(
    ("names", "rows"),
    [
        ("10,20,30", "1.2,2.5,3.1 / 1.4,2.7,3.3 / 1.9,2.2,3.8"),
        ("2019,2020", "1.2,2.5 / 1.4,2.7 / 1.9,2.2"),
    ],
)
def test_a_setting_over_numbered_names_is_one_doubt_that_each_answer_settles(names, rows):
    text = f"Trial,3 / {names} / {rows}"
    doubt = only_doubt(read(text))
    assert doubt.others == {2: "Names on line 2", 0: "No header"}
    tables = {line: read(text, **doubt.changed({}, line)) for line in doubt.readings}
    assert list(tables[2].frame) == names.split(",")
    assert tables[0].lines.tolist() == [2, 3, 4, 5]
    assert not any(table.doubts for table in tables.values())


def test_a_header_below_the_last_row_is_refused():
    with pytest.raises(TableError, match="No rows"):
        read(f"name,x,y / {PAIRS}", header_line=9)


def test_a_layout_is_read_rightly_or_raises_a_doubt():
    is_sure = []
    for saved in map(layout, range(100)):
        table = read(saved.text)
        assert table.doubts or is_read_rightly(table, saved), saved.text
        is_sure.append(not table.doubts)
    assert np.mean(is_sure) > 0.45  # To doubt everything would be no answer.
