"""Made-up tables in the layouts that people save, each with what a person would read in it."""

import csv
import io
from dataclasses import dataclass

import numpy as np

WORDS = ["mass", "height", "Temp", "score", "price", "top speed", "age", "Dose", "yield", "x", "pH"]
LABELS = ["Ann", "Bo Li", "Chad", "Peru", "Oslo", "Eve", "Fiji", "Gus", "Iran", "Jo", "Kai", "Lima"]
LABELS += ["Mali", "Ned", "Oman", "Pia", "Quito", "Rome", "Sue", "Togo"]
UNITS = ["kg", "cm", "°C", "%", "m/s", "s", "mg/L", "USD", "years", "lux", "a.u."]
TITLES = [
    ["Results"],
    ["Table 3. Yield by site, 2019 to 2023"],
    ["Absorbance of the samples"],
    ["2024"],
    ["# exported from the logger"],
    ["(in thousands)"],
    ["Lab 4", "Group B"],
    ["Operator:", "Ann"],
    ["Date", "2024-03-14"],
    ["Temperature", "21.5"],
    ["Trial", "3"],
    ["Name", "Ann", "Class", "3B"],
    ["Growth", " by site", " in spring"],
    ["", "Spring term"],
]
NOTES = [
    ["Source: the lab"],
    ["* estimated"],
    ["Note: the scale was reset on day 2"],
    ["Measured by Ann"],
    ["n = 12"],
    ["Exported", "2024-03-14"],
    ["End of data"],
    ["slope", "1.53"],
    ["Checked:", "12"],
]
NUMBERED = {
    "years": lambda rng, at: rng.integers(1960, 2020) + at * rng.choice([1, 1, 5, 10, -1]),
    "wavelengths": lambda rng, at: rng.choice([340, 400, 450]) + at * rng.choice([2, 10, 50]),
    "filters": lambda rng, at: np.array([260, 280, 405, 450, 562, 595, 630])[at],
    "doses": lambda rng, at: np.array([0, 0.5, 1, 2, 5, 10, 20])[at + rng.integers(2)],
    "minutes": lambda rng, at: at * rng.choice([5, 15, 30]),
    "trials": lambda rng, at: at + 1,
}


@dataclass
class Layout:
    text: str
    title: list[str]  # The cells above the header.
    names: list[str]  # "" where the file gives none.
    lines: list[int]  # Of the rows of data.
    numbers: np.ndarray  # The last columns, after any column of labels.


def layout(seed):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    n_rows, width = rng.integers(5, 20), rng.integers(2, 7)
    scales = 10.0 ** rng.integers(0, 5, pick(1, width))
    decimals = pick(0, 1, 2) if scales.min() > 1 else 2
    numbers = (rng.uniform(pick(0, 0.6), 1, (n_rows, width)) * scales).round(decimals)
    gaps = rng.random(numbers.shape) < pick(0, 0, 0.1, 0.25)
    gaps[gaps.all(axis=1), 0] = gaps[2] = False
    numbers[gaps] = np.nan
    gap = pick("", "", "NA", "-", "..")
    rows = [[gap if np.isnan(x) else f"{x:g}" for x in row] for row in numbers]

    header = pick("words", "words", "words", "none", "dates", "years", *NUMBERED)
    if header in NUMBERED:
        names = [f"{x:g}" for x in NUMBERED[header](rng, np.arange(width))]
    elif header == "dates":
        names = [f"2024-{month + 1:02}-01" for month in range(width)]
    else:
        names = rng.permutation(WORDS)[:width].tolist() if header == "words" else [""] * width
    stub = pick("none", "labels", "labels", "groups", "count", "years", "days")
    if stub != "none":
        for at, row in enumerate(rows):
            cells = {"labels": LABELS[at], "groups": pick("control", "treated"), "count": at + 1}
            row.insert(0, (cells | {"years": 2001 + at, "days": f"2023-05-{at + 9:02}"})[stub])
        names.insert(0, "" if header == "none" else pick("Sample", "Sample", "id", ""))

    lead = [""] * (stub != "none")
    above = [TITLES[at] for at in rng.permutation(len(TITLES))[: pick(0, 1, 1, 1, 2, 3)]]
    above += [[]] * pick(0, 0, 1, 2)
    head, extra = [names], pick("", "", "", "", "units", "blank", "group")
    if header == "none":
        head, extra = [], ""
    elif extra == "units":
        units = rng.choice(UNITS, width) if header == "words" else [pick(*UNITS)] * width
        head.append([*lead, *map(pick("{}", "({})", "[{}]").format, units)])
    elif extra == "blank":
        head.append([])
    elif extra == "group":
        head.insert(0, [*lead, pick("Measured", "Wavelength (nm)", "Year"), *[""] * (width - 1)])
    body = [*rows]
    for _ in range(pick(0, 0, 0, 1, 2)):
        body.insert(rng.integers(1, len(body)), [])
    below = [[]] * pick(0, 1) + [
        NOTES[at] for at in rng.permutation(len(NOTES))[: pick(0, 0, 1, 2)]
    ]

    # A spreadsheet pads every line to one width, and its table need not start in the first column.
    is_padded, margin = pick((False, 0), (False, 0), (True, 0), (True, 0), (True, 1))
    file, everything = io.StringIO(), [*above, *head, *body, *below]
    padded = max(map(len, everything)) * is_padded
    csv.writer(file, delimiter=pick(*",,;\t")).writerows(
        [""] * margin + row + [""] * (padded - len(row)) for row in everything
    )
    lines = [len(above) + len(head) + at + 1 for at, row in enumerate(body) if row]
    title = [cell for row in above for cell in row if not cell[:1].isdigit()]
    return Layout(file.getvalue(), title, names, lines, numbers)


def is_read_rightly(table, saved):
    """A name may have its group or its unit with it, and a note may stay as a row of gaps."""
    frame = table.frame
    if frame.shape[1] != len(saved.names) or not np.isin(saved.lines, table.lines).all():
        return False
    for found, name in zip(frame, saved.names, strict=True):
        has_title = any(cell.strip("# ") in found for cell in saved.title if len(cell) > 4)
        if has_title or f" {name or 'column'} " not in f" {found} ":
            return False
    numbers, is_data = frame.iloc[:, -saved.numbers.shape[1] :], np.isin(table.lines, saved.lines)
    return (
        all(numbers.dtypes == "float64")
        and numbers[~is_data].isna().all(axis=None)
        and np.array_equal(numbers[is_data], saved.numbers, equal_nan=True)
    )
