"""Each column takes the reading that fits nearly all its cells."""

import pandas as pd
import pytest

from linreg_app.tables import read_table


def read(cells, separator="\t", **overrides):
    """A table whose column `v` has these cells, given as one string with ` | ` between them."""
    rows = [f'{n}{separator}"{cell}"' for n, cell in enumerate(cells.split(" | "))]
    return read_table("\n".join([f"n{separator}v", *rows]).encode(), "a.csv", **overrides)


def values(*arguments, **overrides):
    return [None if pd.isna(cell) else cell for cell in read(*arguments, **overrides).frame["v"]]


def doubts(*arguments):
    return [decision.option for decision in read(*arguments).decisions if decision.doubt]


@pytest.mark.parametrize(
    ("cells", "expected", "unit"),
    [
        ("0,125 | 0,25 | 1,375", [0.125, 0.25, 1.375], ""),
        ("1,234.5 | 12 | 1,000", [1234.5, 12, 1000], ""),
        ("1.234,5 | 12 | 1.000", [1234.5, 12, 1000], ""),
        ("1.234.567 | 1.000 | 5", [1234567, 1000, 5], ""),
        ("1,234,567 | 1,000 | 5", [1234567, 1000, 5], ""),
        ("1\u202f234,5 | 2 000 | 3\u00a0000", [1234.5, 2000, 3000], ""),
        ("1'234.5 | 2’000 | 3", [1234.5, 2000, 3], ""),
        ("12,34,567 | 1,00,000 | 500", [1234567, 100000, 500], ""),
        (",5 | -,25 | 1,5E-03", [0.5, -0.25, 0.0015], ""),
        ("1e3 | -.5 | +2. | 1.5D+02", [1000, -0.5, 2, 150], ""),
        ("−1.5 | –2 | 3", [-1.5, -2, 3], ""),
        ("$1,200.50 | -$3 | $-4 | ($5.00) | $ (6)", [1200.5, -3, -4, -5, -6], "$"),
        ("1.200,50 € | 3 € | -4,5 €", [1200.5, 3, -4.5], "€"),
        ("EUR 5 | EUR 6.5 | 7", [5, 6.5, 7], "EUR"),
        ("R$ 5,50 | R$ 1.000,00", [5.5, 1000], "R$"),
        ("Rs. 500 | Rs. 1,200", [500, 1200], "Rs."),
        ("5% | 12.5 % | -1%", [5, 12.5, -1], "%"),
        ("5 kg | 6.5kg | 7", [5, 6.5, 7], "kg"),
        ("50 m2 | 62 m2", [50, 62], "m2"),
        ("50 sq ft | 62 sq ft", [50, 62], "sq ft"),
        ("20°C | -3.5 °C", [20, -3.5], "°C"),
        ("5 m/s | 6 m/s", [5, 6], "m/s"),
        ("1 year | 2 years | 5 years", [1, 2, 5], "years"),
        ("5 kg | 6 kg | 500 g | 7 kg", [5, 6, None, 7], "kg"),
        ("5 | 6 | 7 lb | 8", [5, 6, None, 8], ""),
        ("1.2K | 950 | 3.4M | 15k", [1200, 950, 3_400_000, 15_000], ""),
        ("€1.5M | €500K", [1_500_000, 500_000], "€"),
        ("300 K | 310 K", [300, 310], "K"),
        ("$5.00 | $- | $ -", [5, 0, 0], "$"),
        ("5* | 6[1] | 7 †", [5, 6, 7], ""),
        ("１２．５ | 3 | 4", [12.5, 3, 4], ""),
        ("1:00:30 | 0:59:30 | 59:10", [3630, 3570, 3550], "seconds"),
        ("1 | <0.5 | 3 | 4", [1, None, 3, 4], ""),
        ("0x10 | 2 | 3 | 4", [None, 2, 3, 4], ""),
        ("0.1 | 0.30000000000000004 | 4000000001", [0.1, 0.30000000000000004, 4000000001], ""),
    ],
)
def test_numbers_are_read_however_they_are_written(cells, expected, unit):
    assert values(cells) == expected
    assert read(cells).columns["v"].unit == unit
    assert "decimal" not in doubts(cells)


def test_a_column_that_allows_both_marks_follows_the_others():
    table = read_table(b"a;b\n1,5;1.250\n2,5;2.500\n", "a.csv")
    assert table.frame["b"].tolist() == [1250, 2500]
    assert not any(decision.doubt for decision in table.decisions)


def test_one_cell_far_down_settles_the_mark():
    assert values(" | ".join(["1,250"] * 333 + ["1,5"] + ["1,250"] * 500))[0] == 1.25


@pytest.mark.parametrize(
    ("cells", "separator", "first"),
    [("1,250 | 2,500", ";", 1.25), ("1,250 | 2,500", "\t", 1250), ("1.250 | 950", ";", 1250)],
)
def test_a_mark_that_nothing_settles_is_a_doubt(cells, separator, first):
    assert values(cells, separator)[0] == first
    assert doubts(cells, separator) == ["decimal"]
    both = {values(cells, separator, decimal={"v": mark})[0] for mark in ".,"}
    assert both == {1.25, 1250}


@pytest.mark.parametrize(
    "sign",
    ["NA", "n/a", "NaN", "?", "***", "---", ".", "..", "#DIV/0!", "#N/A", "null", "inf", " "],
)
def test_signs_for_missing_are_gaps_among_numbers(sign):
    assert values(f"1 | {sign} | {sign} | {sign} | 3") == [1, None, None, None, 3]
    assert not len(read(f"1 | {sign} | 3").columns["v"].unreadable)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("315.7 | -99.99 | 317.4", [315.7, None, 317.4]),
        ("-5 | -999 | 12 | -9999", [-5, None, 12, None]),
        ("52000 | -999 | 100 | -999", [52000, None, 100, None]),
        ("31 | 999 | 45 | 999", [31, None, 45, None]),
        ("1 | 99 | 5 | 3 | 99", [1, None, 5, 3, None]),
        ("-1500 | -999 | 2000", [-1500, -999, 2000]),
        ("-950 | -999 | 2000", [-950, -999, 2000]),
        ("-90 | -99 | -95", [-90, -99, -95]),
        ("499 | 999 | 799 | 999", [499, 999, 799, 999]),
        ("55 | 99 | 70", [55, 99, 70]),
        ("-0.99 | -0.2 | 0.5", [-0.99, -0.2, 0.5]),
        ("-1 | 0 | 1 | -1", [-1, 0, 1, -1]),
        ("$5 | $999 | $10 | $999", [5, 999, 10, 999]),
        ("4.99 | 9.99 | 99.99 | 99.99", [4.99, 9.99, 99.99, 99.99]),
    ],
)
def test_a_code_is_missing_only_where_it_is_plainly_no_measurement(cells, expected):
    assert values(cells) == expected


def test_a_code_that_may_be_a_measurement_is_a_doubt():
    cells = "5 | -99 | 300 | 20"
    assert (values(cells), doubts(cells)) == ([5, -99, 300, 20], ["codes_missing"])
    assert values(cells, codes_missing={"v": True}) == [5, None, 300, 20]
    assert values("315 | -999 | 317", codes_missing={"v": False}) == [315, -999, 317]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("red | NA | blue | ?", ["red", None, "blue", None]),
        ("M | NA | F", ["M", None, "F"]),
        ("EU | NA | AS", ["EU", "NA", "AS"]),
        ("Cl | Na | K", ["Cl", "Na", "K"]),
        ("Mild | None | Severe", ["Mild", "None", "Severe"]),
        ("+ | - | +", ["+", "-", "+"]),
        ("TRUE | FALSE | #REF!", ["TRUE", "FALSE", None]),
        ("1st | 2nd | 3rd | 1st", ["1st", "2nd", "3rd", "1st"]),
        ("0 | 1 | 3+ | 2 | 3+ | 0 | 3+", ["0", "1", "3+", "2", "3+", "0", "3+"]),
        ("18-24 | 25-34 | 35-44", ["18-24", "25-34", "35-44"]),
    ],
)
def test_a_real_label_stays(cells, expected):
    assert values(cells) == expected


@pytest.mark.parametrize(
    "cells",
    [
        "2024-01-31 | 2024-02-01",
        "2024/1/31 | 2024/2/1",
        "31/01/2024 | 01/02/2024",
        "1/31/2024 | 2/1/2024",
        "1/31/24 | 2/1/24",
        "31.01.24 | 1.2.24",
        "31-Jan-24 | 1-Feb-24",
        "31JAN2024 | 01FEB2024",
        "31st January 2024 | 1st February 2024",
        "Jan 31, 2024 | Feb. 1, 2024",
        "Wednesday, January 31, 2024 | Thursday, February 1, 2024",
        "20240131 | 20240201",
        "2024-01-31 | 1 Feb 2024",
        "2024-01-31T00:00:00Z | 2024-02-01T01:00:00+01:00",
        "1/31/2024 12:00 AM | 2/1/2024",
    ],
)
def test_dates_are_read_in_the_usual_spellings(cells):
    assert values(cells) == [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-01")]
    assert not doubts(cells)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024-04", "2024-04-01"),
        ("2024M04", "2024-04-01"),
        ("2024 Q2", "2024-04-01"),
        ("Q2 2024", "2024-04-01"),
        ("Apr-24", "2024-04-01"),
        ("April 2024", "2024-04-01"),
        ("31/12/65", "1965-12-31"),
        ("3/21/2022 4:56:30 PM", "2022-03-21 16:56:30"),
        ("21.03.2022 16:56:30,25", "2022-03-21 16:56:30.25"),
        ("2022/03/21 4:56:30 PM GMT+1", "2022-03-21 15:56:30"),
    ],
)
def test_months_quarters_and_times_are_dates(cell, expected):
    assert values(f"{cell} | {cell}") == [pd.Timestamp(expected)] * 2


def test_an_impossible_date_is_named():
    table = read("2024-01-31 | 2024-02-30 | 2024-03-01")
    assert table.columns["v"].unreadable.tolist() == [1]
    assert "line 3, for example “2024-02-30”" in table.notes[-1]


def test_dates_that_fit_both_orders_are_a_doubt():
    cells = "01/02/2024 | 01/03/2024"
    assert doubts(cells) == ["date_order"]
    assert values(cells, date_order={"v": "day"})[0] == pd.Timestamp("2024-02-01")
    assert values(cells, date_order={"v": "month"})[0] == pd.Timestamp("2024-01-02")


def test_the_order_with_even_steps_is_likelier():
    months = " | ".join(f"{month}/1/{year}" for year in (2023, 2024) for month in range(1, 13))
    assert values(months)[1] == pd.Timestamp("2023-02-01")


def test_the_year_goes_first_if_that_alone_puts_the_rows_in_order():
    cells = "24-01-30 | 24-01-31 | 24-02-01 | 24-02-02"
    assert (values(cells)[0], doubts(cells)) == (pd.Timestamp("2024-01-30"), ["date_order"])


def test_bare_numbers_among_percentages_are_a_doubt():
    assert doubts("60% | 0.5 | 70%") == ["types"]


def test_a_type_can_be_chosen():
    assert values("1 | 2 | 1", types={"v": "text"}) == ["1", "2", "1"]
    assert values("1 | a | b", types={"v": "number"}) == [1, None, None]
    assert values("20240131 | 20240201", types={"v": "number"}) == [20240131, 20240201]
    assert values("45292 | 45293.5", types={"v": "date"})[1] == pd.Timestamp("2024-01-02 12:00")
    assert values("a | b", types={"v": "date"}) == [None, None]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1.2×10^-3 | 1 x 10^2 | 5", [0.0012, 100, 5]),
        ("1.200,00 | 300,50- | 4", [1200, -300.5, 4]),
        ("CHF 980.– | CHF 1’250.50", [980, 1250.5]),
        ("9.8 ± 0.1 | 9.7+/-0.2", [9.8, 9.7]),
        ("13.1 p | 11 | 10.8 be | 9", [13.1, 11, 10.8, 9]),
        ("300 m | 1.2 b | 450 m | 20 m", [300, None, 450, 20]),
        ("2,5 | 3.5 | 4,75", [2.5, 3.5, 4.75]),
        ("1,200.5 | 1,20 | 1,300 | 5.5", [1200.5, None, 1300, 5.5]),
        ("$50k | $65k", [50_000, 65_000]),
        ("58.9 | 1:02.5 | 1:03.5", [58.9, 62.5, 63.5]),
        ("2010-11 | 2011-12 | 2012-13", [2010, 2011, 2012]),
    ],
)
def test_rare_spellings_of_numbers(cells, expected):
    assert values(cells) == expected


@pytest.mark.parametrize(
    "cells",
    [
        "Market 10 | Junior 11 | Novice 12",
        "Set 10 | Set 11 | Set 12",
        "Jan 15 | Jan 16 | Jan 17 | Feb 01",
        "7A | 7B | 8A | 8B | 9C",
        " | ".join(["0", "1", "2"] * 10 + ["3+"] * 2),
    ],
)
def test_labels_that_resemble_dates_or_numbers_stay(cells):
    assert values(cells) == cells.split(" | ")


@pytest.mark.parametrize("cells", ["120 | -99 | 80 | 45", "12.1 | -9.9 | 10.4 | 14 | 8.2"])
def test_one_short_code_in_a_few_rows_is_a_doubt(cells):
    assert None not in values(cells)
    assert doubts(cells) == ["codes_missing"]


@pytest.mark.parametrize(
    "cells",
    [
        "1. März 2024 | 1. Okt. 2024",
        "Mrz 24 | Okt 24",
        "mars-24 | oct.-24",
        "1 de marzo de 2024 | 1 de octubre de 2024",
        "1 março 2024 | 1 out 2024",
        "1 maart 2024 | 1 ottobre 2024",
        "01-MARCH-2024 | 01-OCTOBER-2024",
        "01MAR2024:00:00:00 | 01OCT2024:00:00:00",
        "2024年3月1日 | 2024年10月1日",
        "2024. 03. 01. | 2024. 10. 01.",
        "2024m3 | 2024q4",
        "2024-3 | 2024-10",
    ],
)
def test_dates_of_other_countries_and_programs(cells):
    assert values(cells) == [pd.Timestamp("2024-03-01"), pd.Timestamp("2024-10-01")]


def test_two_digit_years_that_run_on_stay_in_one_century():
    dates = values("3/15/45 | 7/22/48 | 11/30/52 | 1/13/99 | 1/13/04")
    assert [date.year for date in dates] == [1945, 1948, 1952, 1999, 2004]


def test_day_numbers_under_the_name_of_a_date_are_a_doubt():
    assert "day numbers" in read_table(b"Date,y\n45292,1\n45300,2\n", "a.csv").doubts[0]
    assert not read_table(b"pay,y\n45292,1\n45300,2\n", "a.csv").doubts


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("first", ["950 €", "1.950 €"])
def test_money_with_three_decimals_is_a_doubt_under_any_separator(separator, first):
    content = f"area|rent\n50|{first}\n60|2.050 €\n70|2.300 €\n".replace("|", separator).encode()
    assert any("rent" in doubt for doubt in read_table(content, "flats.csv").doubts)
    assert read_table(content, "flats.csv", decimal={"rent": ","}).frame["rent"][1] == 2050
