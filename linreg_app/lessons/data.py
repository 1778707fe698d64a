"""From the settings to a lesson's problem: which dataset, and which of its rows validate."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from linreg_app import link
from linreg_app.datasets import cached, edits
from linreg_app.datasets.dataset import Dataset, SyntheticSpec
from linreg_app.datasets.own_split import own_split
from linreg_app.datasets.problem import Holdout, Problem
from linreg_app.datasets.shaping import shaped
from linreg_app.lessons.sources import SOURCES
from linreg_app.settings import Changes, Settings
from linreg_app.stage import Option


@dataclass(frozen=True)
class Data:
    """A dataset as the settings shape and split it, and the controls of those settings."""

    dataset: Dataset
    holdout: Holdout
    options: list[Option]

    def pose(self) -> Problem:
        return cached.pose(self.dataset, self.holdout)


@dataclass(frozen=True)
class DataUse:
    """A lesson opens on its `usual` dataset until the student picks or changes one."""

    usual: str = "co2"
    usual_draw: Callable[[Settings], SyntheticSpec] = lambda _: SyntheticSpec()
    must_validate: bool = False
    # A case study has no other dataset than its usual one, and this split of it.
    fixed: Holdout | None = None

    def source(self, settings: Settings) -> str:
        return self.usual if self.fixed else settings.get(link.DATA, self.usual)

    def open(self, settings: Settings, own: Dataset | None = None) -> Data:
        """`own` is the upload or the course file, if the source is not built in."""
        options: list[Option] = []
        if own is None:
            own, options = SOURCES[self.source(settings)].open(settings, self.usual_draw(settings))
        dataset = shaped(own, link.read_formula(settings))
        if self.fixed:
            return Data(dataset, self.fixed, options)
        holdout, split_options = _holdout(settings, own, self.must_validate)
        return Data(dataset, holdout, options + split_options)


def _holdout(
    settings: Settings, dataset: Dataset, must_validate: bool
) -> tuple[Holdout, list[Option]]:
    option = partial(Option, also=partial(_edits_by_row, dataset))
    holds_out = must_validate or settings.get(link.HOLDOUT, dataset.synthetic is not None)
    options = [] if must_validate else [option("Hold out validation rows", link.HOLDOUT, holds_out)]
    if not holds_out or dataset.synthetic:
        return Holdout("random" if holds_out else "none"), options
    in_time = dataset.time is not None
    kinds = {
        "time": "The latest fifth" if in_time else "The last fifth",
        "random": "A random fifth",
    }
    if own_split(dataset):
        kinds["column"] = "As the data's own column says"
    usual = "time" if in_time else "random"
    kind = settings.get(link.SPLIT, usual)
    kind = kind if kind in kinds else usual
    options.append(option("Validation rows", link.SPLIT, kind, kinds))
    if kind != "random":
        return Holdout(kind), options
    seed = settings.get(link.SEED, 1)
    return Holdout("random", seed), [*options, option("Seed", link.SEED, seed)]


def _edits_by_row(dataset: Dataset, settings: Settings) -> Changes:
    """Another split numbers the training points anew, so edits go by their rows from then on."""
    if not settings.get(link.EDITS):
        return {}
    holdout, _ = _holdout(settings, dataset, must_validate=False)
    before = cached.pose(shaped(dataset, link.read_formula(settings)), holdout)
    return edits.written(edits.read_edits(settings, before), all_rows=True)


def chosen_column(
    settings: Settings, problem: Problem, label: str, also: Callable[[Settings], Changes]
) -> tuple[int, list[Option]]:
    """Of many weights, the one that a page puts in the student's hands, and its control."""
    if problem.has_line:
        return 0, []
    names = {at + 1: column.name for at, column in enumerate(problem.columns)}
    number = settings.get(link.FEATURE, 0)
    number = number if number in names else cached.strongest_column(problem) + 1
    return number - 1, [Option(label, link.FEATURE, number, names, also=also)]
