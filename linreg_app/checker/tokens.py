"""Finds each number in a program's output, with the label and the epoch that it stands under."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from linreg_app.checker.labels import Label, label
from linreg_app.methods.descent import MOST_EPOCHS

# Room for the loss at each epoch of the page's longest run, even as np.float64(…).
MOST_NUMBERS = MOST_EPOCHS + 10_000
MOST_CHARACTERS = 32 * MOST_NUMBERS
MOST_LABELS = 1000
LONGEST_LABEL = 100
LAST_EPOCH = 10**7
GAP = "..."

DIGITS = r"(?>\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?+"
# Digits that touch a word or a unit, as in w0, R^2 and 3ms, are no number.
NUMBER = re.compile(rf"(?<![\w.^])(\.{{2,}}|[-+]?(?:{DIGITS}|(?i:nan|inf))(?![\w%]))")
THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?=\.\d)")
# In a list, alone, or after a name, where three digits are more likely thousands.
DECIMAL_COMMA = re.compile(
    r"\d,\d+[\s;]+-?\d+,\d|^\s*-?\d+,\d+\s*$|[=:] ?-?\d+,(?:\d\d?|\d{4,})(?![\d,])"
)
CODE = re.compile(r"^[ \t]*(?:def \w+\(|import \w|from \S+ import |Traceback \()", re.MULTILINE)
PROMPT = re.compile(r"^(?:>>>|In \[\d+\]:)(.*)", re.MULTILINE)
NOISE = re.compile(
    r"""(?mx)
    ^(?:(?:Name|Length|dtype):.* | \[\d+\ rows\ x.* | \ +0$ # pandas' frame
      | \S*:\d+:\ \w*Warning:.*(?:\n\ \ .*)?                # a warning and its line of code
      | (?:\(\S+\)\ )?(?:PS\ |[A-Z]:\\|\$\ |\w+@).*            # a shell's command line
      | .{0,40}?\d%\|.*?\[[^],]*(?:,[^],]*)?)               # a progress bar
    | \b(?:shape=\([\d, ]*\) | (?:dtype|grad_fn|requires_grad|device)=[^\s,)]+
      | \d{4}-\d\d-\d\d | \d\d?:\d\d:\d\d(?:[.,]\d+)?       # a log's date and time
      | (?i:after|every|first|last|for|in|over)\ [\d,]+(?![.\d])(?:\ (?i:epoch|iter|step)\w*)?
      | (?<=[JL])\([^\d()]{1,12}\)                         # J(w, b)
      | (?<=\w)\[\d+\] | (?<=\d)\ ?(?:/|of\ )\ ?\d+         # Out[3] and w[0]; epoch 3/50
    )"""
)
EQUATION = re.compile(
    r"(?m)\b(?:(?:[yŷ]\w{0,5}|[fh]\(x\)) ?=|(?i:equation|line):) ?([-+ \d.*·×exX_]+)$"
)
TERM = re.compile(rf"([-+ ]{{0,5}})({DIGITS})( ?[*·×]? ?[xX]\w*)?")
# A pandas column, or print(epoch, loss), has a whole number before each value.
INDEXED = re.compile(
    rf"(?m)^[ (]*+\d++[ \t,:]++(?:[a-z][\w.]*+\()?[-+]?(?:{DIGITS}|(?i:nan|inf))[ ),]*+$"
)
CELL_BORDER = re.compile(r"[|,\t]|  ")


class Token(NamedTuple):
    """`outer` and `inner` tell its outermost and innermost list from others, or are 0."""

    text: str
    label: Label
    line: int
    outer: int
    inner: int
    epoch: int | None
    is_on_epoch_line: bool
    row_index: int | None
    follows_gap: bool


def tokens(text: str) -> list[Token]:
    """Raises ValueError for text that is too long, or is no program's output."""
    text = _cleaned(text)
    scanner = _Scanner(has_index=len(list(islice(INDEXED.finditer(text), 2))) == 2)
    found = [token for line in text.split("\n") for token in scanner.scan(line)]
    return _untied_from_log(found)


def _untied_from_log(found: list[Token]) -> list[Token]:
    """What follows a log is not of its last epoch, unless the epochs before printed it too."""
    logged = {(token.label.text, token.epoch) for token in found if token.epoch is not None}
    n_epochs = Counter(text for text, _ in logged)
    return [
        token._replace(epoch=None)
        if token.epoch is not None and not token.is_on_epoch_line and n_epochs[token.label.text] < 2
        else token
        for token in found
    ]


def _cleaned(text: str) -> str:
    if (
        len(text) > MOST_CHARACTERS
        or text.count("\n") > MOST_NUMBERS
        or next(islice(NUMBER.finditer(text), MOST_NUMBERS, None), None)
    ):
        raise ValueError(
            f"That is more than {MOST_NUMBERS:,} numbers or lines, or {MOST_CHARACTERS:,} "
            "characters. Paste fewer epochs, such as every 100th."
        )
    if CODE.search(text):
        raise ValueError(
            "That looks like code or an error. Paste the numbers that your code prints."
        )
    if "." not in text and DECIMAL_COMMA.search(text):
        raise ValueError("Write a decimal point as Python does: 0.25, not 0,25.")
    text = text.replace("−", "-").replace("…", GAP).replace("\r\n", "\n").replace("\xa0", " ")
    # What was typed at a prompt is a heading for its answer.
    text = PROMPT.sub(lambda typed: NUMBER.sub("", typed[1]) + ":", text)
    text = THOUSANDS.sub(lambda found: found[0].replace(",", ""), NOISE.sub(" ", text))
    return EQUATION.sub(_as_named_weights, text, count=MOST_LABELS)


def _as_named_weights(equation: re.Match[str]) -> str:
    """y = 2.3x - 0.2 becomes w = 2.3, b = -0.2."""
    terms = TERM.findall(equation[1][: 30 * MOST_LABELS])
    if not any(x for _, _, x in terms):
        return equation[0]
    return "\n" + ", ".join(
        f"{'w' if x else 'b'} = {'-' * (signs.count('-') % 2)}{size}" for signs, size, x in terms
    )


class _Scanner:
    """A label lasts to the end of its line or its list. A heading lasts until the next label."""

    def __init__(self, has_index: bool) -> None:
        self.has_index = has_index
        self.current = self.heading = Label()
        self.columns: list[Label] = []
        self.labels: dict[str, Label] = {}
        self.depth = self.outer = self.inner = 0
        self.epoch: int | None = None
        # Lines are numbered so that a list which wraps stays on one.
        self.line, self.epoch_line = 0, -1
        # The line on which each label was first printed in this epoch.
        self.first_lines: dict[str, int] = {}
        self.follows_gap = False

    def scan(self, line: str) -> Iterator[Token]:
        parts = NUMBER.split(line)
        numbers, row_index = parts[1::2], None
        if not self.depth:
            self.line += 1
            if not numbers:
                self._take_heading(line)
            self.current = self.heading
        if numbers and (len(numbers) < len(self.columns) - 1 or re.search(r"[\[:=]", line)):
            self.columns = []
        columns = self.columns
        is_indexed = len(numbers) == len(columns) + 1 if columns else self.has_index
        is_indexed = is_indexed and bool(columns or INDEXED.match(line))

        for k, number in enumerate(numbers):
            self._pass(parts[2 * k])
            if len(numbers) - k <= len(columns):
                self.current = columns[k - len(numbers)]
            is_whole = number.rstrip(".").isdigit()
            if number.startswith(".."):
                self.follows_gap = True
            elif is_whole and is_indexed and k == 0:
                row_index = _epoch(number)
            elif is_whole and self.current.role == "epoch":
                self.epoch, self.epoch_line, self.first_lines = _epoch(number), self.line, {}
            # The 1 of "weight 1:" is part of the label.
            elif not (is_whole and parts[2 * k + 2].startswith((":", " ="))):
                yield self._token(number, row_index)
        self._count_brackets(parts[-1])

    def _token(self, number: str, row_index: int | None) -> Token:
        named, at = self.current, self.line
        if named.role == "epoch":
            is_list = self.depth and self.epoch_line == at
            named = replace(named, role="weights" if is_list else "losses")
        epoch = self.epoch if self.first_lines.setdefault(named.text, at) == at else None
        outer, inner = (self.outer, self.inner) if self.depth else (0, 0)
        gap, self.follows_gap = self.follows_gap, False
        return Token(number, named, at, outer, inner, epoch, self.epoch_line == at, row_index, gap)

    def _label(self, text: str) -> Label:
        if text not in self.labels:
            self.labels[text] = label(text[-LONGEST_LABEL:])
            if len(self.labels) > MOST_LABELS:
                raise ValueError("That has too much other text. Paste only weights or losses.")
        return self.labels[text]

    def _pass(self, between: str) -> None:
        self._count_brackets(between)
        named = self._label(between)
        if not named.text:
            # In "weights at rate 0.01: …", the rate ends at the colon.
            if self.current.role == "aside" and ":" in between:
                self.current = named
            return
        # In "Initial: w = 0, b = 0", the first word holds for the bias too.
        is_carried = self.current is not self.heading and " " not in named.text
        if is_carried and self.current.role in ("start", "reference"):
            named = replace(named, role=self.current.role)
        self.current, self.heading = named, Label()

    def _count_brackets(self, text: str) -> None:
        if "[" in text or "]" in text:
            before, _, _ = text.partition("[")
            self.outer += self.depth <= before.count("]")
            self.inner += 1
            self.depth = max(self.depth + text.count("[") - text.count("]"), 0)

    def _take_heading(self, line: str) -> None:
        named = self._label(line)
        if not named.text:
            return
        # A message such as "Starting…" is no heading.
        is_heading = named.role in ("weights", "bias", "losses") or line.rstrip().endswith(":")
        self.heading = named if is_heading and named.role != "unknown" else Label()
        has_borders = CELL_BORDER.search(line.strip())
        cells = CELL_BORDER.split(line[:500]) if has_borders else line[:500].split()
        columns = [each for each in map(self._label, cells) if each.text]
        is_table = has_borders or all(each.role != "unknown" for each in columns)
        self.columns = columns if is_table and len(columns) > 1 and ":" not in line else []


def _epoch(text: str) -> int:
    if float(text) > LAST_EPOCH:
        raise ValueError(f"Epochs up to {LAST_EPOCH:,} can be checked. Paste earlier ones.")
    return int(float(text))
