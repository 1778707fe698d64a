"""A page's result as one HTML file that needs no server and no network."""

import json
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from linreg_app.datasets import cached
from linreg_app.methods.method import Model
from linreg_app.notation import number
from linreg_app.paths import browser_file, stage_style
from linreg_app.stage import Grid, Stage, message
from linreg_app.stage.chart import Chart
from linreg_app.views import data, scores, weights

# The dashboard's own drawing code, so that a chart in the report is the chart on the page.
MODULES = ("chart.js", "dom.js", "legend.js", "overlay.js")
PLOTLY_ADDRESS = 'new URL("plotly.js", import.meta.url)'
UPLOAD_NOTE = "An upload does not travel with a link: add the file again on the Your data page."


def report(title: str, stage: Stage, model: Model, address: str) -> bytes:
    dataset = model.problem.dataset
    charts = [panel for panel in stage.panels if isinstance(panel, Chart)]
    tables = [panel for panel in stage.panels if isinstance(panel, Grid)]
    if not any(table.title == "Scores" for table in tables):
        tables.append(scores.table({"The model's": model}))
    page = Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8")).substitute(
        title=escape(title),
        caption=escape(stage.caption),
        question=escape(stage.question),
        tone=stage.verdict.tone,
        verdict=escape(stage.verdict.text),
        equation=escape(weights.equation(model, len(model.weights))),
        tables="\n".join(map(_table, [_settings(stage, model), *tables, _weights(model)])),
        credit=escape(f"Data: {dataset.credit or dataset.name}."),
        address=escape(address),
        link_note=UPLOAD_NOTE if "data=upload" in address else "",
        style=stage_style(),
        plotly=(files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8"),
        modules=json.dumps({"imports": {name: _module(name) for name in MODULES}}),
        charts=_charts(stage, charts or [data.predicted(model)]),
    )
    return page.encode()


def _module(name: str) -> str:
    """Held in its own address. Plotly is already in the page, so an empty script stands for it."""
    source = browser_file(name).replace('from "./', 'from "')
    source = source.replace(PLOTLY_ADDRESS, '"data:text/javascript,"')
    return f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"


def _charts(stage: Stage, charts: Sequence[Chart]) -> str:
    # What follows the colon in such a title is about a gesture that a report does not take.
    charts = [replace(c, title=c.title.partition(":")[0]) if c.handles else c for c in charts]
    # As during a drag, the frames of playback are left out.
    still = Stage(stage.caption, stage.verdict, charts)
    text = message.encode(still, answers=0, dragging=True, notice="", projector=False).decode()
    # No text in the charts may close the script element that holds them.
    return text.replace("<", "\\u003c")


def _settings(stage: Stage, model: Model) -> Grid:
    rows = {"Method": model.method.label, "Features": model.scaling, **model.method.details()}
    rows |= {slider.label: slider.setting.format(slider.value) for slider in stage.sliders}
    return Grid("Settings", [], list(rows.items()))


def _weights(model: Model) -> Grid:
    digits = 2 + cached.extent(model.problem).digits
    names = ["bias", *(column.label for column in model.problem.columns)]
    values = (number(weight, digits) for weight in model.weights)
    return Grid(
        "The model's weights, in the data's units", [], list(zip(names, values, strict=True))
    )


def _table(grid: Grid) -> str:
    def cells(tag: str, texts: Iterable[str]) -> str:
        return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)

    rows = "".join(f"<tr>{cells('th', row[:1])}{cells('td', row[1:])}</tr>" for row in grid.rows)
    header = f"<thead><tr>{cells('th', grid.header)}</tr></thead>" if grid.header else ""
    return f"<table>{cells('caption', [grid.title])}{header}<tbody>{rows}</tbody></table>"
