"""Tables for someone with no file. They are read like any upload. See data/README.md."""

from dataclasses import dataclass

from linreg_app.datasets.own_table import Choice, File
from linreg_app.paths import DATA_FOLDER


@dataclass(frozen=True)
class Sample:
    file_name: str
    about: str
    credit: str
    choice: Choice

    def file(self) -> File:
        return File(self.file_name, (DATA_FOLDER / self.file_name).read_bytes(), credit=self.credit)


SAMPLES = {
    "Penguins": Sample(
        "penguins.csv",
        "Body mass from flipper length. Does the species matter too?",
        "Kristen Gorman and Palmer Station Antarctica LTER; CC0",
        Choice("body mass (g)", ("flipper length (mm)",)),
    ),
    "Cars": Sample(
        "cars.csv",
        "Miles per gallon from horsepower: a curve, with a few gaps.",
        "StatLib Datasets Archive",
        Choice("mpg", ("horsepower",)),
    ),
    "Anscombe": Sample(
        "anscombe.csv",
        "One line, four shapes: y1, y2 or y3 on x, and y4 on x4.",
        "F. J. Anscombe 1973, Graphs in Statistical Analysis",
        Choice("y1", ("x",)),
    ),
}
