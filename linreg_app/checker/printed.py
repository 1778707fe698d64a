"""Reads weights and losses in the forms in which Python prints them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from linreg_app.link import HUGE
from linreg_app.notation import counted
from linreg_core import IntVector, Vector

# Room for a line of text at each of 100,000 epochs.
MOST_CHARACTERS = 6_000_000
LAST_EPOCH = 10**7
GAP = "..."

CODE = re.compile(r"^[ \t]*(?:def \w+\(|import \w|from \S+ import |Traceback \()", re.MULTILINE)
NOISE = re.compile(
    r"""(?imx)
    shape=\([\d, ]*\) | (?:dtype|grad_fn|device)=[^\s,)]+ | ^(?:Name|Length|dtype):.*
    | ^\[\d+\ rows\ x.* | (?<=\w)\[\d+\]                    # pandas' footers; Out[3] and w[0]
    | \bafter\ [\d,]+\ \w+ | (?<=\d)\ ?(?:/|of\ )\ ?\d+     # after 50 epochs; epoch 3/50
    | \b(?:val\w*|test)[ _]\w+                              # losses on other rows
    (?:[ :=]+[\d.]+(?:e[-+]?\d+)?)?
    """
)
THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?=\.\d)")
TOKEN = re.compile(
    r"(?i)(?P<gap>\.{2,})|(?P<number>[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|(?:nan|inf)\b))"
    r"|(?P<word>[^\W\d]\w*)|(?P<mark>[\[\]()\n])",
)
LABEL = re.compile(
    r"(?i)(?P<other>lr|\w*rate|alpha|epochs|iterations|r2|r²|time|grad\w*|d[wb])"
    r"|(?P<early>init\w*|start\w*|untrained)|(?P<epoch>epoch|iter|iteration|step)"
    r"|(?P<losses>\w*(?:loss|cost)\w*|r?mse|sse|errors?|j)"
    r"|(?P<bias>(?:\w+_)?(?:b|bias|intercept_?|const))"
    r"|(?P<weights>(?:\w+_)?(?:w|m|weights?|slope|coef\w*|theta|beta|params)_?\d*)"
)


@dataclass(frozen=True)
class Numbers:
    """Each true value lies within its `rounding` of the printed one.

    Before position `gap`, the print left some out. `epochs` are the ones printed beside them.
    """

    values: Vector
    rounding: Vector
    gap: int | None = None
    epochs: IntVector | None = None

    def __len__(self) -> int:
        return len(self.values)

    @property
    def n_digits(self) -> float:
        """The significant digits of them all, together."""
        finite = np.isfinite(self.values)
        return float(np.log10(1 + np.abs(self.values[finite]) / (2 * self.rounding[finite])).sum())

    @cached_property
    @np.errstate(all="ignore")
    def may_be_single(self) -> bool:
        """Whether 32-bit floats could have printed these."""
        return not np.any(np.abs(self.values.astype(np.float32) - self.values) > self.rounding)


@dataclass(frozen=True)
class Paste:
    """One way to read the text. It has weights, losses or both."""

    weights: Numbers | None = None
    losses: Numbers | None = None

    @property
    def given(self) -> dict[str, Numbers]:
        return {name: numbers for name, numbers in vars(self).items() if numbers}


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    epoch: int | None
    line: int
    # Counts the outermost pairs of brackets, and all pairs. Both are 0 outside any.
    group: int
    row: int


def read(text: str, n_weights: int) -> list[Paste]:
    """The ways to read it, likeliest first. `n_weights` counts the bias.

    Raises ValueError, naming the cause, if there is none.
    """
    found: dict[str, list[Token]] = defaultdict(list)
    for label, token in _tokens(text):
        found[label].append(token)
    bias, weights, losses, bare = (found[label] for label in ("bias", "weights", "losses", ""))
    losses = [token for token in losses if token.epoch is not None] or losses

    if not (bias or weights or losses):
        weights, losses = _two_lists(bare, n_weights)
        if not weights:
            return _unlabelled(bare, n_weights)
    elif bias or losses:
        weights = weights or (bare if len(bare) in (n_weights - 1, n_weights) else [])
    else:
        losses = bare
    if bias:
        weights = bias[-1:] + _last(weights, n_weights - 1)
    weights = _last(weights, n_weights)
    if weights and len(weights) not in (n_weights - 1, n_weights):
        raise ValueError(
            f"This model has a bias and {counted(n_weights - 1, 'weight')}, but you gave "
            f"{counted(len(weights), 'number')} for them. Is the dataset the one that you used?"
        )
    if bias and len(weights) < n_weights:
        raise ValueError(f"Give the {counted(n_weights - 1, 'weight')} as well as the bias.")
    return [Paste(_numbers(weights) if weights else None, _numbers(losses) if losses else None)]


def read_start(text: str, n_weights: int) -> tuple[float, ...]:
    """One number stands for all the weights. With one too few, the bias starts at zero."""
    found = sorted(_tokens(text, keep_early=True), key=lambda pair: pair[0] != "bias")
    values = [float(token.text) for _, token in found if token.text != GAP]
    if len(values) not in (1, n_weights - 1, n_weights):
        raise ValueError(
            f"The start needs a bias and {counted(n_weights - 1, 'weight')}, "
            f"but you gave {counted(len(values), 'number')}."
        )
    if not all(abs(value) <= HUGE for value in values):
        raise ValueError(f"Each starting weight must be a number from {-HUGE:g} to {HUGE:g}.")
    return tuple(values * n_weights if len(values) == 1 else [0.0, *values][-n_weights:])


def _cleaned(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"That is more than {MOST_CHARACTERS:,} characters. Paste fewer epochs.")
    if CODE.search(text):
        raise ValueError(
            "That looks like code or an error. Paste the numbers that your code prints."
        )
    if re.search(r"\d,\d+[\s;]+-?\d+,\d|^\s*-?\d+,\d+\s*$", text) and "." not in text:
        raise ValueError("Write a decimal point as Python does: 0.25, not 0,25.")
    text = NOISE.sub(" ", text.replace("−", "-").replace("…", GAP))
    return THOUSANDS.sub(lambda found: found[0].replace(",", ""), text)


def _tokens(text: str, keep_early: bool = False) -> Iterator[tuple[str, Token]]:
    """Each number with the label that it stands under.

    A label ends with its line, unless it is a heading with no number of its own.
    """
    label, is_heading, is_early, epoch = "", False, False, None
    line = label_line = depth = groups = rows = 0
    labels: dict[str, str | None] = {}
    for match in TOKEN.finditer(_cleaned(text)):
        word, kind = match[0], match.lastgroup
        if kind == "word":
            if word not in labels:
                labels[word] = (named := LABEL.fullmatch(word)) and named.lastgroup
            if labels[word] == "early":
                is_early = not keep_early
            elif new_label := labels[word]:
                label, is_heading, label_line = new_label, True, line
        elif word in "[(":
            groups, rows, depth = groups + (depth == 0), rows + 1, depth + 1
        elif word in "])":
            depth = max(depth - 1, 0)
        elif word == "\n":
            line += 1
            if depth == 0 and not is_heading:
                label, is_early, epoch = "", False, None
        elif label == "epoch" and word.rstrip(".").isdigit():
            label, is_heading, epoch = "losses", False, _epoch(word.rstrip("."))
        else:
            is_heading = is_heading and line > label_line
            # Weights that are printed on the way are not the ones that the run ends with.
            if not is_early and label != "other" and (epoch is None or label == "losses"):
                word = GAP if kind == "gap" else word
                yield label, Token(word, epoch, line, groups * (depth > 0), rows * (depth > 0))


def _epoch(text: str) -> int:
    if float(text) > LAST_EPOCH:
        raise ValueError(f"Epochs up to {LAST_EPOCH:,} can be checked. Paste earlier ones.")
    return int(float(text))


def _last(tokens: list[Token], size: int) -> list[Token]:
    """Of weights that were printed several times, the last."""
    return tokens[-size:] if len(tokens) % size == 0 else tokens


def _split(tokens: Sequence[Token], field: str) -> list[list[Token]]:
    parts = defaultdict(list)
    for token in tokens:
        parts[getattr(token, field)].append(token)
    return list(parts.values())


def _two_lists(tokens: list[Token], n_weights: int) -> tuple[list[Token], list[Token]]:
    """Weights and losses, printed one after the other with no labels."""
    lists = sorted(_split(tokens, "group"), key=lambda part: len(part) != n_weights)
    if len(lists) == 2 and len(lists[0]) == n_weights != len(lists[1]):
        return lists[0], lists[1]
    return [], []


def _unlabelled(tokens: list[Token], n_weights: int) -> list[Paste]:
    rows = _split(tokens, "row")
    if len(rows) > 1 and all(len(row) == n_weights for row in rows):
        return [Paste(weights=_numbers(rows[-1]))]

    # A pandas column, or print(epoch, loss), has a rising whole number before each value.
    lines = _split([token for token in tokens if token.text != GAP], "line")
    lines = lines[1:] if len(lines) > 2 and len(lines[0]) == 1 else lines
    if len(lines) > 1 and all(len(line) == 2 and line[0].text.isdigit() for line in lines):
        indexed = [replace(value, epoch=_epoch(index.text)) for index, value in lines]
        if all((a.epoch or 0) < (b.epoch or 0) for a, b in pairwise(indexed)):
            tokens = indexed

    numbers = _numbers(tokens)
    could_be_weights = len(numbers) in (n_weights - 1, n_weights) and numbers.gap is None
    pastes = [Paste(weights=numbers)] if could_be_weights else []
    if not np.any(numbers.values < 0):
        pastes.append(Paste(losses=numbers))
    if not pastes:
        raise ValueError(
            f"These {len(numbers):,} numbers are not losses, as some are negative, and this model "
            f"has a bias and {counted(n_weights - 1, 'weight')}. Is the dataset the one you used?"
        )
    return pastes


def _numbers(tokens: Sequence[Token]) -> Numbers:
    gaps = [at for at, token in enumerate(tokens) if token.text == GAP]
    tokens = [token for token in tokens if token.text != GAP]
    if not tokens:
        raise ValueError(
            "No final weights or losses were found. Paste them as Python printed them."
        )

    parts = [token.text.lower().partition("e") for token in tokens]
    # numpy pads each mantissa with zeros to the length of the longest.
    parts = [(d.rstrip("0") if e and len(d) > 8 and "." in d else d, e, p) for d, e, p in parts]
    decimals = np.array([len(digits.partition(".")[2]) for digits, _, _ in parts])
    # Python writes 0. or 0.0 for a value that is round to as many places as its neighbours have.
    decimals[[digits.endswith((".", ".0")) for digits, _, _ in parts]] = decimals.max()
    powers = np.array([float(power or 0) for _, _, power in parts])
    rounding = 0.5 * 10.0 ** np.clip(powers - decimals, -300, 300)

    epochs = None
    if tokens[0].epoch is not None:
        epochs = np.array([token.epoch for token in tokens])
        # Every epoch from the first says no more than a plain list does.
        if epochs[0] <= 1 and np.all(np.diff(epochs) == 1):
            epochs = None
    values = np.array([float(token.text) for token in tokens])
    return Numbers(values, rounding, gaps[0] if gaps else None, epochs)
