"""Whatever stands around it and however it is separated, the same table comes out."""

import pytest

from linreg_app.tables import read_table

XY = {"x": [1, 2, 4], "y": [2.5, 3.5, 7]}
NAMED = {"name": ["Ann Lee", "Bo", "Cy"], "x": [1, 2, 4], "y": [2.5, 3.5, 7]}
ROWS = "1,2.5\n2,3.5\n4,7\n"
NAMED_ROWS = "Ann Lee,1,2.5\nBo,2,3.5\nCy,4,7\n"


def read(text, **overrides):
    return read_table(text.encode(), "table.csv", **overrides)


def columns(text, **overrides):
    frame = read(text, **overrides).frame
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


FORMS_OF_XY = {
    "no last line end": "x,y\n1,2.5\n2,3.5\n4,7",
    "old Mac line ends": "x,y\r1,2.5\r2,3.5\r4,7\r",
    "doubled carriage returns": "x,y\r\r\n1,2.5\r\r\n2,3.5\r\r\n4,7\r\r\n",
    "double spacing": "x,y\n\n1,2.5\n\n2,3.5\n\n4,7\n\n",
    "European Excel": "\ufeffx;y;;\r\n1;2,5;;\r\n2;3,5;;\r\n4;7;;\r\n;;;\r\n;;;\r\n",
    "European Google Sheets": 'x,y\n1,"2,5"\n2,"3,5"\n4,7',
    "pasted European cells": "x\ty\n1\t2,5\n2\t3,5\n4\t7\n",
    "decimal commas between spaces": "x y\n1 2,5\n2 3,5\n4 7\n",
    "a sep line": "sep=:\nx:y\n1:2.5\n2:3.5\n4:7\n",
    "spaces before quotes": '"x", "y"\n"1", "2.5"\n"2", "3.5"\n"4", "7"\n',
    "single quotes": "'x','y'\n'1','2.5'\n'2','3.5'\n'4','7'\n",
    "whole rows quoted": '"x,y"\n"1,2.5"\n"2,3.5"\n"4,7"\n',
    "separators after the data only": "x,y\n1,2.5,\n2,3.5,\n4,7,\n",
    "every column of the sheet": "".join(f"{r}{',' * 16382}\n" for r in ("x,y", *ROWS.split())),
    "tabs to line up": "x\t\ty\n1\t\t2.5\n2\t3.5\n4\t\t7\n",
    "Markdown": "```\n| x | y |\n|:--|--:|\n| 1 | 2.5 |\n| 2 | 3.5 |\n| 4 | 7 |\n```\n",
    "a database prompt": " x |  y\n---+-----\n 1 | 2.5\n 2 | 3.5\n 4 |   7\n(3 rows)\n",
    "numpy": "# x y\n1.000e+00 2.500e+00\n2.000e+00 3.500e+00\n4.000e+00 7.000e+00\n",
    "a commented header": f"# made in 2024, by me\n# x,y\n{ROWS}",
    "a row commented out": "x,y\n1,2.5\n#3,90\n2,3.5\n4,7\n",
    "a title with numbers": f"Run 3, 2024\n\nx,y\n{ROWS}",
    "a year as the title": f"2024,\nx,y\n{ROWS}",
    "counts above the header": f"3,2\nx,y\n{ROWS}",
    "settings": f"Operator,Ann\nRate,100\nGain,2\nStart,2024-01-31\nPoints,3\nx,y\n{ROWS}",
    "many settings": "".join(f"Setting {n}:,{n}\n" for n in range(8)) + f"\nx,y\n{ROWS}",
    "units": f"x,y\ns,m/s\n{ROWS}",
    "one unit": f"x,y\n,(kg)\n{ROWS}",
    "a gap under the header": f"x,y\n\n{ROWS}",
    "a rule under the header": "x    y\n---  ---\n1    2.5\n2    3.5\n4    7\n",
    "an offset table": ",,\n,Results,\n,x,y\n,1,2.5\n,2,3.5\n,4,7\n",
    "two pages": "x,y\n1,2.5\n\nPage 2\nx,y\n2,3.5\n4,7\n",
    "two files joined": "\ufeffx,y\n1,2.5\n\ufeffx,y\n2,3.5\n4,7\n",
    "sections": "x,y\nMorning,\n1,2.5\n2,3.5\nEvening,\n4,7\n",
    "a total": f"x,y\n{ROWS}Total,13\n",
    "statistics": f"x,y\n{ROWS}\nMean,4.33\nSD,2.36\n",
    "a fit below": f"x,y\n{ROWS}\nslope,1.53\nintercept,0.75\n",
    "a fit just below": f"x,y\n{ROWS}slope,1.53\n",
    "footnotes": f"x,y\n{ROWS}\nSource: the lab, 2024\n1 Estimated\n",
    "another table below": f"x,y\n{ROWS}\nlow,high\n10,20\n",
}
FORMS_OF_NAMED = {
    "aligned": "name       x     y\nAnn Lee    1   2.5\nBo         2   3.5\nCy         4     7\n",
    "wide gaps": "name  x  y\nAnn Lee  1  2.5\nBo  2  3.5\nCy  4  7\n",
    "quoted between spaces": '"name" "x" "y"\n"Ann Lee" 1 2.5\n"Bo" 2 3.5\n"Cy" 4 7\n',
    "a group row": f",Measured,\nname,x,y\n{NAMED_ROWS}",
    "a total": f"name,x,y\n{NAMED_ROWS}Total,7,13\n",
    "a total in Polish": f"name,x,y\n{NAMED_ROWS}Razem,7,13\n",
    "a total on top": f"name,x,y\nTotal,7,13\n{NAMED_ROWS}",
    "means": f"name,x,y\n{NAMED_ROWS}Average,2.3,4.3\nMax,4,7\n",
    "subtotals": "name,x,y\nAnn Lee,1,2.5\nBo,2,3.5\nEast Total,3,6\nCy,4,7\nWest Total,4,7\n"
    "Grand Total,7,13\n",
    "a footnote": f"name,x,y\n{NAMED_ROWS}Source: the lab,,\n",
    "notes": f"name,x,y\n{NAMED_ROWS}\nNotes,,\nWe used a ruler,,\n",
    "a footnote with a comma": f"name,x,y\n{NAMED_ROWS}\nSource: the lab, 2024\n",
}


@pytest.mark.parametrize("form", FORMS_OF_XY)
def test_two_columns_of_numbers_come_out_the_same(form):
    assert columns(FORMS_OF_XY[form]) == XY


@pytest.mark.parametrize("form", FORMS_OF_NAMED)
def test_labelled_rows_come_out_the_same(form):
    assert columns(FORMS_OF_NAMED[form]) == NAMED


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (ROWS, ["column 1", "column 2"]),
        (f"My data\n{ROWS}", ["column 1", "column 2"]),
        ("1,5;2,5\n2,5;3,5\n4;7\n", ["column 1", "column 2"]),
        ("1,2,3\n2,4,7\n3,5,9\n", ["column 1", "column 2", "column 3"]),
        ("2001,5\n2002,7\n2003,8\n", ["column 1", "column 2"]),
        (f"x,x\n{ROWS}", ["x", "x (2)"]),
        ("x,x,x (2)\n1,2,3\n2,4,7\n3,5,9\n", ["x", "x (3)", "x (2)"]),
        (f",y\n{ROWS}", ["column 1", "y"]),
        (",g,h\n1,a,b\n2,b,c\n3,a,c\n", ["column 1", "g", "h"]),
        (",1,2,3,4\nA,5,2,1,1\nB,7,3,2,2\nC,1,7,3,3\n", ["column 1", "1", "2", "3", "4"]),
        ("Operator:,Ann\nRate:,100\n\n,mass\nAl,5\nBo,7\nCy,2\n", ["column 1", "mass"]),
        (f"Sample,steel\n\n,y\n{ROWS}", ["column 1", "y"]),
        ("Length,Time,\n,first,second\n1,2,3\n2,4,7\n3,5,9\n", ["Length", "Time first", "second"]),
        (f"Mass:,y\n{ROWS}", ["Mass:", "y"]),
        (f"m,s\n{ROWS}", ["m", "s"]),
        (f"# of rooms,y\n{ROWS}", ["# of rooms", "y"]),
        (f"2019 sales,2020 sales\n{ROWS}", ["2019 sales", "2020 sales"]),
        (f"Na,K\n{ROWS}", ["Na", "K"]),
        (f"name,2019,2020\n{NAMED_ROWS}", ["name", "2019", "2020"]),
        (f"Sales\n\n,2019,2020\n{NAMED_ROWS}", ["column 1", "2019", "2020"]),
        (f"name,1/22/20,1/23/20\n{NAMED_ROWS}", ["name", "1/22/20", "1/23/20"]),
        ("nm,400,410\n1,2,3\n2,4,7\n3,5,9\n", ["nm", "400", "410"]),
        ("0,1\n0.5,2.5\n0.7,3.5\n0.1,7.5\n", ["0", "1"]),
        (",0,1\n0,5,2\n1,7,3\n2,1,7\n", ["column 1", "0", "1"]),
        (f'"x","y"\n{NAMED_ROWS}', ["column 1", "x", "y"]),
        ('"x" "y"\n"1" 1 2.5\n"2" 2 3.5\n"3" 4 7\n', ["column 1", "x", "y"]),
        ("   x    y\n0  1  2.5\n1  2  3.5\n2  4  7.0\n", ["column 1", "x", "y"]),
        (f",x,y\nname,,\n{NAMED_ROWS}", ["name", "x", "y"]),
        (f",mass,size\n,mean,mean\nname,,\n{NAMED_ROWS}", ["name", "mass mean", "size mean"]),
        ("time (s) height [m]\n1 2\n2 4\n3 7\n", ["time (s)", "height [m]"]),
        (
            ",Men,,Women,\nyear,n,rate,n,rate\n1,2,3,4,6\n2,4,7,1,1\n3,5,9,2,2\n",
            ["year", "Men n", "Men rate", "Women n", "Women rate"],
        ),
        (
            "Body mass   Height\n     61.5      170\n     70.0      181\n     55.2      160\n",
            ["Body mass", "Height"],
        ),
        ("body mass height\n61.5 170\n70.0 181\n55.2 160\n", ["column 1", "column 2"]),
        ("at y\n2024-01-01 10:00 1\n2024-01-01 11:00 2\n2024-01-01 12:00 4\n", ["at", "y"]),
        ("room\ty\nRoom 101\t1\nRoom 102\t2\nRoom 103\t4\n", ["room", "y"]),
        ("x\n1,5\n2\n3,5\n", ["x"]),
    ],
)
def test_the_header_is_told_from_the_data(text, names):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (names, 3)


def test_a_row_of_units_gives_the_columns_their_units():
    table = read(f"name,x,y\n,[s],[m]\n{NAMED_ROWS}")
    assert [column.unit for column in table.columns.values()] == ["", "s", "m"]


@pytest.mark.parametrize(
    ("text", "y"),
    [
        ("name,y\nAnn,1\nBo,absent\nCy,3\nDi,4\nEd,9\n", [1, None, 3, 4, 9]),
        ("name,x,y\nAnn,1,absent\nBo,2,2\nCy,3,3\nDi,4,4\nEd,5,absent\n", [None, 2, 3, 4, None]),
        ("name,g,y\nAnn,a,\nBo,b,2\nCy,a,3\nDi,b,4\nEd,b,\n", [None, 2, 3, 4, None]),
        ("name,g,y\nAnn,a,absent\nBo,b,2\nCy,a,3\nDi,b,4\n", [None, 2, 3, 4]),
        ("y,a,b\n" + ("1,5,6\n" * 4 + "2,5/6,7/8\n" * 3) * 2, [1, 1, 1, 1, 2, 2, 2] * 2),
        ("x,y\n1,about 2\n2,3\n3,5\n4,\n", [None, 3, 5, None]),
        ("x,y\n,2\n2,3\n3,5\n,9\n", [2, 3, 5, 9]),
        ("x,y\nNA,NA\n2,3\n3,5\nNA,NA\n", [None, 3, 5, None]),
        ("x,y\n1,2\n2,4\n3,6\n", [2, 4, 6]),
        ("name,y\nAnn,1\nBo,2\nCy,3\nDi,6\n", [1, 2, 3, 6]),
        ("name,y\nAnn,1\nBo,2\nCy,4\nMax,4\n", [1, 2, 4, 4]),
        ("name,x,y\nAnn,1,1\nBo,2,2\nCy,3,4\nMax,,5\n", [1, 2, 4, 5]),
        ("x,y\n1,1\n2,2\n3,3\n,6\n5,4\n", [1, 2, 3, 6, 4]),
        ("firm,y\nShell,5\nBP,4\nEni,2\nTotal,3\n", [5, 4, 2, 3]),
        ("grade,y\nGood,3\nAverage,2\nPoor,1\nAverage,2\n", [3, 2, 1, 2]),
        ("x    y    z\n1    2    3\n4         6\n7    8    9\n1    5    2\n", [2, None, 8, 5]),
        ("x,y,,\n1,2,,\n2,3,,slope\n3,5,,1.5\n4,6,,\n5,9,,\n", [2, 3, 5, 6, 9]),
        ('x,y,size\n1,2,5" pipe\n2,3,6" pipe\n3,5,a\n', [2, 3, 5]),
    ],
)
def test_rows_that_only_look_odd_stay(text, y):
    assert columns(text)["y"] == y


@pytest.mark.parametrize(
    "text", ["x,y\n1,2\n2,1,500\n3,4\n5,6\n", "x y\n1 2\n2\n3 4\n5 6\n"], ids=["long", "short"]
)
def test_a_row_whose_cells_may_have_shifted_is_skipped_and_named(text):
    table = read(text)
    assert table.frame.to_dict("list") == {"x": [1, 3, 5], "y": [2, 4, 6]}
    assert [lines.tolist() for lines in table.skipped.values()] == [[3]]


def test_rows_know_their_lines():
    table = read('Title\n\nx,"long\nname",note\n1,2,"a\nb\n"\n\n2,3,c\n4,5\n')
    assert table.lines.tolist() == [5, 9, 10]


def test_a_second_table_that_is_skipped_is_a_doubt():
    doubts = [d for d in read(FORMS_OF_XY["another table below"]).decisions if d.doubt]
    assert [doubt.option for doubt in doubts] == ["last_line"]


@pytest.mark.parametrize(
    ("text", "overrides", "expected"),
    [
        (f"x,y\n{ROWS}", {"last_line": 3}, {"x": [1, 2], "y": [2.5, 3.5]}),
        (f"x,y\n{ROWS}", {"first_line": 3}, {"x": [2, 4], "y": [3.5, 7]}),
        (FORMS_OF_XY["another table below"], {"first_line": 7}, {"low": [10], "high": [20]}),
        (ROWS, {"header_rows": 1}, {"1": [2, 4], "2.5": [3.5, 7]}),
        ("0,1\n0.5,2.5\n", {"header_rows": 0}, {"column 1": [0, 0.5], "column 2": [1, 2.5]}),
        ("a,b\nx,y\n1,2\n", {"header_rows": 2}, {"a x": [1], "b y": [2]}),
        ("x\n1,5\n2,5\n", {"separator": "\t"}, {"x": [1.5, 2.5]}),
        ("x,y\n1,2,a\n", {"row_names": False}, {"x": [1], "y": [2], "column 3": ["a"]}),
        ("x,y\n1,2\nSum,6\n2,4\n", {"keep_odd_rows": True}, {"x": [1, None, 2], "y": [2, 6, 4]}),
    ],
)
def test_each_decision_on_layout_can_be_overridden(text, overrides, expected):
    assert columns(text, **overrides) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Größe", "température °C", "€", "µg/m³", "año", "Ø"])
def test_names_keep_their_accents(encoding, name):
    assert list(read_table(f"x,{name}\n{ROWS}".encode(encoding), "a.csv").frame) == ["x", name]


@pytest.mark.parametrize("name", ["身長", "вес", "Δt", "😀"])
def test_names_in_other_scripts_are_kept(name):
    assert list(read(f"x,{name}\n{ROWS}").frame) == ["x", name]


def test_another_encoding_can_be_chosen():
    table = read_table(f"x,вес\n{ROWS}".encode("cp1251"), "a.csv", encoding="cp1251")
    assert list(table.frame) == ["x", "вес"]


def doubts(text):
    return [decision.option for decision in read(text).decisions if decision.doubt]


@pytest.mark.parametrize(
    "text",
    [
        "x\t\ty\n1\t2.5\n2\t\t3.5\n4\t7\n",
        "x,y\n(1),(2)\n" + ROWS,
        "x,y\n<int>,<dbl>\n" + ROWS,
        "Data: x    y\n      1  2.5\n      2  3.5\n      4  7.0\n",
    ],
)
def test_padding_and_numbering_are_not_data(text):
    assert columns(text) == XY


@pytest.mark.parametrize(
    "text",
    [
        "name x y\nAnn Lee 1 2.5\nBo 2 3.5\nCy 4 7\n",
        "name,x,y\n1,2,3\n" + NAMED_ROWS,
        "name,x,y\nTotal,7,13.1\n" + NAMED_ROWS,
    ],
)
def test_labelled_rows_come_out_alone(text):
    assert columns(text) == NAMED


def test_empty_cells_between_tabs_keep_their_place():
    assert columns("a\tb\tc\n1\t\t3\n4\t5\n") == {"a": [1, 4], "b": [None, 5], "c": [3, None]}


def test_one_column_that_adds_up_proves_a_total_among_rates():
    text = "s,n,a,b,c\np,10,2,30,41\nq,20,4,35,44\nr,35,9,50,39\nTotal,65,6,42,41\n"
    assert columns(text)["n"] == [10, 20, 35]


def test_a_date_and_time_between_spaces_keep_their_header():
    text = "date time temp\n2024-03-04 10:00 5.5\n2024-03-04 11:00 6.5\n"
    assert list(columns(text)) == ["date time", "temp"]


@pytest.mark.parametrize(
    "text",
    [",2.5,2.1\n2,4.2,1.1\n3,7.5,0.4\n4,8.5,2\n", "1850,2000\n1200,1500\n2400,3100\n1600,2200\n"],
)
def test_a_first_row_like_the_others_is_data(text):
    assert len(read(text).frame) == 4


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("0,1\n0.5,1.6\n1,2.7\n1.5,4.5\n", "header_rows"),
        (",16.5,17\n1,5,2\n2,7,3\n3,1,7\n", "header_rows"),
        ("Released,2024-01-17\n2010,3.3\n2011,4.5\n2012,2.8\n", "header_line"),
        ("at,temp\n2024-03-14,19,5\n2024-03-15,20,5\n2024-03-16,18,5\n", "row_names"),
        ("Ann,absent\nBo,3\nCy,5\nDi,9\n", "header_rows"),
        ("Ann,2000\nBo,3500\nCy,4100\nDi,2800\n", "header_rows"),
        ("x,1,2,3,4,5\ny,2.1,3.9,6.2,8.1,9.9\n", "header_rows"),
        ("name,x,y\n" + NAMED_ROWS + "Overall,3,5\n", "last_line"),
        ("city,n,area\nA,950,12\nB,1,200,15\nC,800,9\nD,700,8\n", "keep_odd_rows"),
    ],
)
def test_a_layout_with_two_readings_is_a_doubt(text, option):
    assert set(doubts(text)) == {option}


def test_a_table_printed_by_r_keeps_the_numbers_in_its_row_names():
    text = (
        "                   mpg cyl  disp\n"
        "Alpha RX4         21.0   6 160.0\n"
        "Bravo 710         22.8   4  98.0\n"
        "Charlie Superfast 18.7   8 360.0\n"
        "Delta             18.1   6 225.0\n"
    )
    table = columns(text)
    assert table["column 1"] == ["Alpha RX4", "Bravo 710", "Charlie Superfast", "Delta"]
    assert (list(table)[1:], table["cyl"]) == (["mpg", "cyl", "disp"], [6, 4, 8, 6])
