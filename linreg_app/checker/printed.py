"""Decides which of the printed numbers may be the weights, and which the losses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

import numpy as np

from linreg_app.checker.labels import Label, Role, label
from linreg_app.checker.tokens import Token, tokens
from linreg_app.notation import counted
from linreg_app.settings import HUGE
from linreg_core import IntVector, Vector

MOST_READINGS = 6
# A few scores are often printed before or after the weights, with no label.
MOST_STRAYS = 3


@dataclass(frozen=True)
class Numbers:
    """Each true value lies within its `rounding` of the printed one.

    Before position `gap`, the print left some out. `epochs` are the ones printed beside them.
    """

    values: Vector
    rounding: Vector
    gap: int | None = None
    epochs: IntVector | None = None
    label: Label = field(default_factory=Label)
    source: Sequence[Token] = ()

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
    """One way to read the text. It has weights, losses or both, out of all that was `printed`."""

    weights: Numbers | None = None
    losses: Numbers | None = None
    printed: Sequence[Token] = ()

    @property
    def given(self) -> dict[str, Numbers]:
        both = {"weights": self.weights, "losses": self.losses}
        return {name: numbers for name, numbers in both.items() if numbers}

    @property
    def n_digits(self) -> float:
        return sum(numbers.n_digits for numbers in self.given.values())

    @property
    def unused(self) -> list[list[Token]]:
        """The other numbers, by label."""
        used = [token for numbers in self.given.values() for token in numbers.source]
        return _split(_without(self.printed, used), lambda token: token.label.text)


def read(text: str, n_weights: int) -> list[Paste]:
    """The ways to read it, likeliest first. `n_weights` counts the bias.

    Raises ValueError, naming the cause, if there is none.
    """
    printed = tokens(text)
    named = _latest(_with_role(printed, "bias", "weights"))
    losses, unknown = _with_role(printed, "losses"), _with_role(printed, "unknown")
    if not (named or losses or unknown):
        unknown = _with_role(printed, "reference")

    bias, weights = _with_role(named, "bias")[-1:], _with_role(named, "weights")
    choices = [bias + each for each in _choices(weights or unknown, n_weights - len(bias))]
    if not bias and len(weights or unknown) == n_weights - 1 and (weights or not losses):
        choices.append(weights or unknown)

    pastes = [Paste(_weights(w), _losses(losses or _beside(w, unknown)), printed) for w in choices]
    if not (named and (choices or not losses)) and (alone := _losses(losses or unknown)):
        # A long series is likelier to be all losses than to begin or end with the weights.
        longest = max([n_weights, *(len(paste.losses or ()) for paste in pastes)])
        place = 0 if len(alone) > longest else len(pastes)
        pastes.insert(place, Paste(None, alone, printed))
    if not pastes:
        raise ValueError(_refusal(bias, weights, unknown, n_weights))
    return pastes


def read_start(text: str, n_weights: int) -> tuple[float, ...]:
    """One number stands for all the weights. With one too few, the bias starts at zero."""
    found = [token for token in tokens(text) if token.label.role != "aside"]
    found.sort(key=lambda token: label(token.label.text.rpartition(" ")[2]).role != "bias")
    values = [float(token.text) for token in found]
    if len(values) not in (1, n_weights - 1, n_weights):
        raise ValueError(
            f"The start needs a bias and {counted(n_weights - 1, 'weight')}, "
            f"but you gave {counted(len(values), 'number')}."
        )
    if not all(abs(value) <= HUGE for value in values):
        raise ValueError(f"Each starting weight must be a number from {-HUGE:g} to {HUGE:g}.")
    return tuple(values * n_weights if len(values) == 1 else [0.0, *values][-n_weights:])


def _refusal(bias: list[Token], weights: list[Token], unknown: list[Token], n_weights: int) -> str:
    needed = counted(n_weights - 1, "weight")
    model, question = f"model has a bias and {needed}", "Is the dataset the one that you used?"
    if weights:
        given = counted(len(bias + weights), "number")
        return f"This {model}, but you gave {given} for them. {question}"
    if bias:
        return f"Give the {needed} as well as the bias."
    if unknown:
        return f"These are not losses, as some are negative, and this {model}. {question}"
    return "No final weights or losses were found. Paste them as Python printed them."


def _with_role(printed: Sequence[Token], *roles: Role) -> list[Token]:
    return [token for token in printed if token.label.role in roles]


def _without(printed: Sequence[Token], taken: Sequence[Token]) -> list[Token]:
    gone = set(map(id, taken))
    return [token for token in printed if id(token) not in gone]


def _split(printed: Sequence[Token], key: Callable[[Token], Hashable]) -> list[list[Token]]:
    parts = defaultdict(list)
    for token in printed:
        parts[key(token)].append(token)
    return list(parts.values())


def _latest(named: list[Token]) -> list[Token]:
    """The weights printed after the run, or else those of the last epoch in its log."""
    final = [token for token in named if token.epoch is None]
    return final or [token for token in named if token.epoch == named[-1].epoch]


def _choices(pool: list[Token], size: int) -> list[list[Token]]:
    """Sets of `size` numbers that belong together. Of weights printed often, the last."""
    if len(pool) < size:
        return []
    found = []
    for key in ("inner", "outer", "label", "line"):
        parts = _split(pool, attrgetter(key))
        fitting = [part for part in parts if len(part) == size and (key == "label" or size > 1)]
        # What is left beside a long list, as in the tuple (w, b, losses).
        rest = _without(pool, max(parts, key=len)) if key == "outer" else []
        found += [*fitting[-1:], *fitting[:1], rest]
    is_named = pool[0].label.role == "weights"
    if is_named and len(pool) % size == 0:
        found.insert(0, pool[-size:])
    is_one_list = pool[0].outer == pool[-1].outer != 0
    if len(pool) <= size + (0 if is_named or is_one_list else MOST_STRAYS):
        found += [pool[:size], pool[-size:]]
    whole = [
        each for each in found if len(each) == size and not any(t.follows_gap for t in each[1:])
    ]
    return list({tuple(map(id, each)): each for each in whole}.values())[:MOST_READINGS]


def _beside(weights: list[Token], unknown: list[Token]) -> list[Token]:
    """The numbers that may be their losses: those with no label, outside the weights' list."""
    lists = {token.outer for token in weights} - {0}
    bare = [token for token in unknown if not token.label.text and token.outer not in lists]
    return _without(bare, weights)


def _weights(chosen: list[Token]) -> Numbers:
    epoch = chosen[-1].epoch
    return _numbers(chosen, None if epoch is None else np.array([epoch]))


def _losses(pool: list[Token]) -> Numbers | None:
    """The longest series: an MSE and an RMSE are two, and so are a log and a final loss."""
    sizes = Counter(token.outer for token in pool)

    def series(token: Token) -> Hashable:
        in_list = token.outer if sizes[token.outer] > 1 else 0
        return token.label.text, in_list, token.epoch is None, token.row_index is None

    parts = [part for part in _split(pool, series) if all(t.text[0] != "-" for t in part)]
    if not parts:
        return None
    chosen = max(parts, key=len)
    epochs = np.array([t.row_index if t.epoch is None else t.epoch for t in chosen])
    # Every epoch from the first says no more than a plain list does.
    if epochs[0] is None or (len(epochs) > 1 and epochs[0] <= 1 and np.all(np.diff(epochs) == 1)):
        return _numbers(chosen, None)
    return _numbers(chosen, epochs)


def _numbers(chosen: Sequence[Token], epochs: IntVector | None) -> Numbers:
    parts = [token.text.lower().partition("e") for token in chosen]
    # numpy pads each mantissa with zeros to the length of the longest.
    parts = [(d.rstrip("0") if e and len(d) > 8 and "." in d else d, e, p) for d, e, p in parts]
    decimals = np.array([len(digits.partition(".")[2]) for digits, _, _ in parts])
    # Python writes 0. or 0.0 for a value that is round to as many places as its neighbours have.
    decimals[[digits.endswith((".", ".0")) for digits, _, _ in parts]] = decimals.max()
    powers = np.array([float(power or 0) for _, _, power in parts])
    rounding = 0.5 * 10.0 ** np.clip(powers - decimals, -300, 300)

    values = np.array([float(token.text) for token in chosen])
    gap = next((at for at, token in enumerate(chosen) if at and token.follows_gap), None)
    return Numbers(values, rounding, gap, epochs, chosen[0].label, chosen)
