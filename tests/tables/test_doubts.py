"""Every row is accounted for, and a guess that costs something is a doubt. " / " ends a line."""

import numpy as np
import pandas as pd
import pytest

from linreg_app.datasets.selection import select
from linreg_app.tables import read_table


def read(text, **overrides):
    return read_table(text.replace(" / ", "\n").encode(), "a.csv", **overrides)


def column(cells, name="v", **overrides):
    return read(
        " / ".join([f"n\t{name}", *(f"{n}\t{c}" for n, c in enumerate(cells))]), **overrides
    )


def only_doubt(table):
    (doubt,) = (decision for decision in table.decisions if decision.doubt)
    return doubt


NAMED = "Bo,1,2 / Cy,2,5 / Di,4,7 / Ed,5,8 / Fay,6,13 / Gus,7,11 / Hal,8,15 / Ida,9,20 / Jo,11,21"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("group,y / control, / control,50 / treated,56 / control,52 / treated,58", [2]),
        ("name,y / ,away / " + " / ".join(f"{c},{ord(c)}" for c in "ABCDEFGHIJ"), [2]),
        ("sex,y / M, / F,50 / M,56 / F,52", [2]),
        (f"name,x,y / Afghanistan,, / Albania,, / {NAMED}", [2, 3]),
        (f"name,x,y / Abe,absent,absent / {NAMED}", [2]),
        (f"name,x,y / Abe,away,away / Al,, / {NAMED}", [2, 3]),
        (f"name,x,y / {NAMED} / Zambia,, / Zimbabwe", [11, 12]),
        (f"name,x,y / {NAMED} /  / Zambia,, / Zimbabwe,,", [12, 13]),
        (f"name,x,y / {NAMED} / Yul,, / Zed,absent,ill", [11, 12]),
        (f"name,2019,2020 / Afghanistan,, / Abe,absent,absent / {NAMED}", [2, 3]),
        ("name,y / Abe,absent / " + " / ".join(f"{c},{ord(c)}" for c in "ABCDEFGHIJ"), [2]),
    ],
)
def test_a_row_without_values_costs_only_itself(text, lines):
    table, names = read(text), text.partition(" / ")[0].split(",")
    selection = select(table, "a", names[-1], names[-2:-1])
    assert (list(table.frame), table.doubts) == (names, [])
    assert sorted(np.concatenate([*selection.left_out.values()])) == lines
    n_filled_rows = len([*filter(None, text.split(" / "))]) - 1
    assert selection.dataset.n_rows + len(lines) == table.n_data_rows == n_filled_rows


@pytest.mark.parametrize(
    "text",
    [
        "mass,stretch / 10,2 / 20,4 / 30,6 / 40,8 / 100,20",
        "name,x,y / Al,1,2 / Bo,2,4 / Cy,4,7 / Di,7,13",
        "name,x,y / Al,1,2 / Bo,2,4 / Cy,4,7 / Max,4,7",
        "name,x,y / Al,1,2 / Bo,2,4 / Cy,4,7 / St. Lucia,4,7",
        "name,x,y / Al,2000,2001 / Bo,2500,4000 / Cy,4100,7000",
        "x,y / -1,3 / 0,9 / 1,88 / 2,99 / 3,120",
        "x;y / 1;4,5E+20 / 2;4,6E+20 / 3;9,1E+20",
        "x,answer / 1,1. Yes / 2,2. No / 3,1. Yes / 4,1. Yes",
    ],
)
def test_a_clean_table_is_read_whole_and_raises_no_doubt(text):
    table = read(text)
    assert (len(table.frame), table.doubts) == (text.count(" / "), [])
    assert table.frame.notna().all(axis=None)


@pytest.mark.parametrize(
    ("text", "n_rows", "n_rows_otherwise"),
    [
        (f"name,x,y / {NAMED} /  / Max,3,4", 9, 10),
        (f"name,x,y / ....Total,99.5,250 / {NAMED}", 10, 9),
        (f"name,x,y / {NAMED} / Total,3,4", 10, 9),
        (f"name,x,y / Points Possible,20,25 / {NAMED}", 10, 9),
        (f"name,x,y / {NAMED} /  / Mean,5.9,11.3 / SD,3.3,", 9, 11),
        (f"name,x,y / {NAMED} / r,0.97, / slope,1.9,", 11, 10),
        (f"name,x,y / {NAMED} /  / Checked by Al / rows,9,", 11, 9),
        (f"name,x,y / Max score,20,25 / {NAMED}", 10, 9),
        (f"name,x,y / {NAMED} /  / ,5.9,11.3", 10, 9),
        (f"name,x,y / {NAMED} / Median,6,11", 10, 9),
        (f"name,x,y / {NAMED} / St. dev.,3,6", 10, 9),
        (f"name,x,y / Abe,moved,away / {NAMED}", 9, 10),
        (f",x,y / Afghanistan,, / {NAMED}", 9, 10),
        ("x,y / 1,2 / #2,9 / 3,6 / 4,7", 3, 4),
        ("x,y / 1,2 / 3,6 / 4,7 / slope,1.7", 3, 4),
        ("x,y / 1,2 / 3,6 / 4,7 /  / slope,1.7", 3, 4),
    ],
)
def test_a_row_that_may_or_may_not_be_data_is_a_doubt(text, n_rows, n_rows_otherwise):
    table = read(text)
    doubt = only_doubt(table)
    assert len(table.frame) == n_rows
    assert len(read(text, **doubt.changed({}, *doubt.others)).frame) == n_rows_otherwise
    assert not read(text, **doubt.changed({}, doubt.value)).doubts


@pytest.mark.parametrize(
    "text",
    [f"name,x,y / ....Total,53,102 / {NAMED}", f'name,x,y / {NAMED} / Total:,53,"102.0"'],
)
def test_a_labelled_total_that_adds_up_is_left_out_without_a_doubt(text):
    table = read(text)
    assert (len(table.frame), table.n_data_rows, table.doubts) == (9, 10, [])


SCALE = [1, 2, 3, 4, 5, 6, 7] * 3


@pytest.mark.parametrize(
    ("ordinary", "codes", "are_blanked"),
    [
        ([79, 95, 120, 150, 183] * 4, [999], False),
        ([-2, 0.5, 1, 3.2, 7] * 4, [-9.9, -9.9, -9.9, -99], None),
        (SCALE, [98, 99], True),
        (SCALE, [77, 88], None),
        ([23, 35, 41, 58, 67], [888888], True),
        ([12.5, 80, 310, 45.2, 99.9], [-1], False),
        ([0, 80, 310, 45.2, 0], [-1], False),
        ([315.7, 317.4, 316], [-99.99], True),
    ],
)
def test_a_number_that_may_be_a_code_is_a_doubt_either_way(ordinary, codes, are_blanked):
    cells = [*ordinary, *codes]
    table = column(cells)
    assert table.doubts
    assert are_blanked is None or table.frame["v"].count() == len(
        ordinary if are_blanked else cells
    )
    kept, blanked = (column(cells, codes_missing={"v": choice}) for choice in (False, True))
    assert kept.frame["v"].tolist() == cells
    assert blanked.frame["v"].dropna().tolist()[: len(ordinary)] == ordinary
    assert pd.isna(blanked.frame["v"].iloc[-1]) and not kept.doubts and not blanked.doubts


def test_one_cold_day_is_kept():
    assert column([-2, 0.5, 1, 3.2, 7] * 5 + [-9.9]).frame["v"].iloc[-1] == -9.9


def test_a_code_that_the_file_declares_is_no_doubt():
    table = read("# Missing values are written -99.99. / x,y / 1,315 / 2,-99.99 / 3,317")
    assert (table.frame["y"].count(), table.doubts) == (2, [])


def test_a_number_in_another_unit_is_blanked_as_a_doubt():
    assert "“500 g”" in only_doubt(column([f"{n} kg" for n in range(20)] + ["500 g"])).text


def test_a_letter_on_some_cells_may_be_a_unit_or_a_multiple():
    cells = ["300K", "310K", "320", "330K"]
    doubt = only_doubt(column(cells))
    assert column(cells).frame["v"].tolist() == [300, 310, 320, 330]
    assert column(cells, **doubt.changed({}, True)).frame["v"].tolist() == [3e5, 3.1e5, 320, 3.3e5]


def test_one_million_among_billions_is_found_wherever_it_stands():
    cells = [f"{n}.25B" for n in range(1, 130)]
    table = column([*cells[:70], "950.00M", *cells[70:]])
    assert (table.frame["v"][[0, 70]].tolist(), table.doubts) == ([1.25e9, 9.5e8], [])


def test_six_digits_are_months_for_certain_only_under_the_name_of_a_date():
    cells, months = [202211, 202212, 202301], pd.date_range("2022-11", periods=3, freq="MS")
    table = column(cells, "Date")
    assert (table.frame["Date"].tolist(), table.doubts) == (months.tolist(), [])
    assert list(only_doubt(column(cells)).others) == ["number"]


def test_the_century_of_a_year_from_30_to_49_is_a_doubt():
    cells = ["13/01/35", "25/06/62", "14/11/88"]
    doubt = only_doubt(column(cells))
    assert column(cells).frame["v"].dt.year.tolist() == [1935, 1962, 1988]
    assert column(cells, **doubt.changed({}, 1950)).frame["v"][0] == pd.Timestamp("2035-01-13")


@pytest.mark.parametrize(
    ("short", "seconds", "otherwise"), [("19:45", 1185, 71_100), ("1:15", 4500, 75)]
)
def test_a_short_time_among_long_ones_is_read_to_lie_near_them(short, seconds, otherwise):
    cells = ["1:02:30", short, "1:10:00"]
    doubt = only_doubt(column(cells))
    other = column(cells, **doubt.changed({}, *doubt.others))
    assert column(cells).frame["v"].tolist() == [3750, seconds, 4200]
    assert (other.frame["v"].tolist(), other.doubts) == ([3750, otherwise, 4200], [])


def test_a_short_time_that_cannot_be_hours_is_no_doubt():
    assert not column(["1:02:30", "59:10", "1:10:00"]).doubts


def test_a_column_may_be_named_absent():
    table = read("Class 3B,, / name,present,absent / Bo,1,2 / Cy,3,1 / Di,5,0")
    assert (list(table.frame), table.doubts) == (["name", "present", "absent"], [])


def test_numbered_answers_are_labels():
    cells = ["1. Yes"] * 30 + ["2. No"]
    assert column(cells).frame["v"].tolist() == cells


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("t x y", ["t", "x", "y"]),
        ("time (s) x (m) y", ["time (s)", "x (m)", "y"]),
        ("body mass   age   top speed", ["body mass", "age", "top speed"]),
        ("t    x\ty", ["t", "x", "y"]),
    ],
)
def test_a_header_typed_with_spaces_stands_over_tabs(header, names):
    table = read(f"{header} / 1\t2\t3 / 2\t5\t4 / 3\t7\t9")
    assert (list(table.frame), len(table.frame), table.doubts) == (names, 3, [])


NAMES = ["Ann", "Bo Li", "Max", "Total", "Mean", "Chad", "M", "Min", "Côte d'Or", "All", "Count"]
GAPS = ["", "", "", "NA", "?", "-", "absent", "away"]
PLAUSIBLE = [0, 1, -1, 9, 99, 98, 999, -9.9, -999, 2019, 2020, 202301, 1e20]


def gappy_table(rng):
    """A header and rows of cells. Gaps and odd values favour the first and last rows."""
    n_rows, n_numbers = rng.integers(6, 25), rng.integers(1, 5)
    numbers = rng.uniform(0, 10 ** rng.integers(1, 5), (n_rows, n_numbers)).round(
        rng.choice([0, 2])
    )
    if rng.random() < 0.2:
        numbers[-1] = numbers[:-1].sum(axis=0)
    for _ in range(rng.integers(3)):
        numbers[rng.choice([0, -1, 2]), rng.integers(n_numbers)] = rng.choice(PLAUSIBLE)
    columns = {f"v{at}": [f"{x:.12g}" for x in numbers[:, at]] for at in range(n_numbers)}
    if rng.random() < 0.5:
        columns = {"group": rng.choice(["control", "treated"], n_rows).tolist(), **columns}
    if rng.random() < 0.5 or len(columns) == 1:
        columns["name"] = rng.permutation(NAMES + [f"Town {c}" for c in "ABCDEFGHIJKLMN"])[:n_rows]
    frame = pd.DataFrame(columns)[rng.permutation([*columns])]
    for row in rng.choice([0, 0, 1, -2, -1, -1, rng.integers(n_rows)], rng.integers(4)):
        for at, name in enumerate(frame):
            if rng.random() < (0.7 if name[0] == "v" else 0.2):
                frame.iloc[row, at] = rng.choice(GAPS) if name[0] == "v" else ""
    return frame[~frame.isin(["", "-"]).all(axis=1)]


def check_nothing_is_lost_in_silence(seed):
    rng = np.random.default_rng(seed)
    cells = gappy_table(rng)
    text = cells.to_csv(index=False, sep=rng.choice([*",;\t"]))
    table = read(text)
    assert all(decision.others for decision in table.decisions if decision.doubt), text
    if any(decision.doubt and not decision.columns for decision in table.decisions):
        return False
    assert list(table.frame) == list(cells), text
    assert table.n_data_rows == len(cells), text
    numbers = cells.filter(like="v").apply(pd.to_numeric, errors="coerce")
    numbers.index = np.arange(len(cells)) + 2
    for reason, lines in table.skipped.items():
        assert "adds up" in reason or numbers.loc[lines].isna().all(axis=None), text
    in_doubt = {name for d in table.decisions if d.doubt for name in d.columns}
    for name in set(numbers) - in_doubt:
        assert np.array_equal(table.frame[name], numbers[name][table.lines], equal_nan=True), text
    return True


def test_gaps_and_plausible_values_never_cost_another_row_or_a_name_without_a_doubt():
    is_sure = [check_nothing_is_lost_in_silence(seed) for seed in range(300)]
    assert np.mean(is_sure) > 0.75  # To doubt everything would be no answer.
