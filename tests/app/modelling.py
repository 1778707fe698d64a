"""A student on Your model, with no browser."""

from linreg_app import link
from linreg_app.lessons import read_link
from linreg_app.lessons.work import Work
from linreg_app.stage import Grid, gestures
from tests.app.harness import build, parse


class Modeller:
    def __init__(self, address="model", upload=None):
        page, parameters = parse(address)
        parameters |= {"data": "upload"} if upload else {}
        self.work, self.upload = Work(page).at_link(page, read_link(parameters)), upload

    @property
    def stage(self):
        return build(self.work.page, self.work.settings, self.upload)

    @property
    def address(self):
        return link.write_link(self.work.settings)

    def gesture(self, **gesture):
        self.work = self.work.changed(gestures.respond(self.stage, self.work.settings, gesture))
        return self

    def chip(self, action, column=0, value=""):
        return self.gesture(kind="chip", target="chips", action=action, column=column, value=value)

    def enter(self, position, text):
        return self.gesture(kind="enter", target="form", position=position, text=text)

    def click(self, label):
        return self.gesture(kind="click", target="form", text=label)

    def view(self, name):
        self.work = self.work.changed({link.VIEW: name})
        return self

    def go_to(self, page):
        self.work = self.work.on_page(page)
        return self


def form(stage):
    return next(extra for extra in stage.extras if extra.name == "form")


def cells(stage):
    """The rows of the stage's table, by their headings."""
    (grid,) = (panel for panel in stage.panels if isinstance(panel, Grid))
    return {row[0]: [cell.replace("\u00a0", " ") for cell in row[1:]] for row in grid.rows}


def read(text):
    """A number as a page writes it."""
    digits = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
    return float(text.replace("×10", "e").translate(digits))


def names(stage):
    return [column.name for column in stage.model.problem.columns]
