"""What a lesson shows above the fold, and what each gesture on it means."""

from linreg_app.stage.controls import Button, Option, Slider
from linreg_app.stage.facts import Facts
from linreg_app.stage.parts import Grid, Stage, Swept, Verdict
from linreg_app.stage.player import Player
from linreg_app.stage.tabs import View, open_view, panels

__all__ = [
    "Button",
    "Facts",
    "Grid",
    "Option",
    "Player",
    "Slider",
    "Stage",
    "Swept",
    "Verdict",
    "View",
    "open_view",
    "panels",
]
