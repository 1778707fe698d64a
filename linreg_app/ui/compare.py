"""The tab that sets our answer beside scikit-learn's."""

from dataclasses import replace

from linreg_app import grids, verdicts
from linreg_app.results import peer
from linreg_app.results.model import Model
from linreg_app.stage import Stage

TAB = {"compare": "Compare with scikit-learn"}


def instead(stage: Stage, model: Model) -> Stage:
    compared = peer.compare(model)
    verdict = verdicts.comparison(compared)
    return replace(stage, panels=[grids.comparison(compared)], verdict=verdict, player=None)
