"""The names and units of the columns, from the rows of the header."""

import re
from collections import Counter

from linreg_app.tables.grid import CellGrid
from linreg_app.tables.spaced import PHRASE, WORD

BRACKETED = re.compile(r"[(\[](.*)[)\]]|<[a-z]{3,4}>")  # The last is a tibble's type.
UNIT = re.compile(
    r"[kMGcmµμunhd]?(m|g|s|[lL]|V|A|W|Wh|J|N|Pa|Hz|K|M|mol|bar|Ω)[²³23]?|.*[%°$€£²³].{0,4}|"
    r"\w{1,4}/\w{1,4}(\^?\d)?|[CFht]|(?i:deg ?[cf]?|pp[mb]|min|secs?|hrs?|yrs?|in|ft|lbs?|oz|mph|"
    r"rpm|bpm|psi|k?cal|db|usd|eur|gbp|mmhg|units?|percent|counts?|(second|minute|hour|day|week|"
    r"month|year|metre|meter|gram|degree|dollar|mile|volt|thousand|million)s)"
)


def retyped_names(grid: CellGrid, row: int, width: int) -> list[str]:
    """The row's cells, cut again if they were typed with spaces over columns with tabs between."""
    cells = grid.row(row)
    if grid.separator == "\t":
        for pattern in [PHRASE, WORD] if grid.n_fields[row] == 1 else [PHRASE]:
            if grid.n_fields[row] < width == len(names := re.findall(pattern, "\t".join(cells))):
                return names + [""] * (len(cells) - width)
    return cells


def clean_names(cells: list[str]) -> list[str]:
    """Without single quotes, line breaks, or the mark that makes the row a comment."""
    line = "\t".join(re.sub("^'(.*)'$", r"\1", " ".join(cell.split())) for cell in cells)
    return re.sub(r"^(\t*)(#+ ?(?!of\b)|(?i:data|columns|fields): )(?=\w)", r"\1", line).split("\t")


def are_units(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell not in ("", "-")]
    n_units = sum(bool(BRACKETED.fullmatch(cell) or UNIT.fullmatch(cell)) for cell in filled)
    return 2 * n_units >= len(filled) > 0


def join_names(texts: list[list[str]], width: int) -> tuple[list[str], list[str]]:
    """Each column's name, read downwards, and its unit."""
    units = [""] * width
    parts: list[list[str]] = []
    for cells in texts:
        if parts and are_units(cells) and not any(units):
            units = cells
            if any(map(BRACKETED.fullmatch, cells)):  # Then any other word is part of the name.
                parts.append(["" if BRACKETED.fullmatch(cell) else cell for cell in cells])
                units = ["".join(BRACKETED.findall(cell)[:1]) for cell in cells]
        else:
            parts.append(list(cells))
    if len(parts) > 1 and sum(map(bool, parts[0])) < sum(map(bool, parts[1])):
        # The name of a group holds for the columns to its right.
        for column in range(1, width):
            if parts[1][column] and not parts[0][column]:
                parts[0][column] = parts[0][column - 1]
    names = [" ".join(dict.fromkeys(filter(None, words))) for words in zip(*parts, strict=True)]
    return names or [""] * width, [unit.strip("- ") for unit in units]


def distinct_names(names: dict[int, str]) -> dict[int, str]:
    """An empty name becomes "column 3", and a second "x" becomes "x (2)"."""
    taken, seen = set(names.values()), Counter[str]()
    result = {}
    for number, (position, given) in enumerate(names.items(), 1):
        name = base = given or f"column {number}"
        while seen[name] or (name != given and name in taken):
            seen[base] = max(seen[base], 1) + 1
            name = f"{base} ({seen[base]})"
        seen[name] += 1
        result[position] = name
    return result
