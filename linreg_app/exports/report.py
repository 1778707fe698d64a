"""A page's result as one HTML file that needs no server and no network."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from linreg_app.datasets import cached
from linreg_app.exports.definitions import definitions
from linreg_app.methods.method import Model
from linreg_app.notation import number
from linreg_app.paths import browser_file, stage_style
from linreg_app.stage import Grid, Stage, message
from linreg_app.stage.chart import Chart
from linreg_app.views import data, scores, weights
from linreg_app.views.captions import left_out_of_file

UPLOAD_NOTE = "An upload does not travel with a link: add the file again on the Your data page."
TERM_START = re.compile(r"(?<= )(?=[+−] \d)")
CHART_PLACE = '<div class="place"></div>'
IMPORT = re.compile(r'(?<=from ")\./([\w-]+\.js)')


def report(title: str, stage: Stage, model: Model, address: str) -> bytes:
    dataset, panels = model.problem.dataset, stage.report() if stage.report else stage.panels
    charts = [panel for panel in panels if isinstance(panel, Chart)]
    if not charts:
        charts = [data.predicted(model)]
        panels = [*panels, *charts]
    tables = [panel for panel in panels if isinstance(panel, Grid)]
    page = Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8")).substitute(
        title=escape(title if dataset.synthetic else f"{title}: {dataset.target.name}"),
        asks=escape(stage.asks),
        caption=escape(stage.caption),
        notes=_tagged("li", [*left_out_of_file(model.problem), *stage.notes]),
        question=escape(stage.question),
        tone=stage.verdict.tone,
        verdict=escape(stage.verdict.text),
        more=escape(stage.verdict.more),
        of_draw=_of_draw(model),
        equation=_tagged("span", TERM_START.split(weights.equation(model, len(model.weights)))),
        method=escape(model.method.label),
        definitions=_tagged("li", definitions(model.problem.columns)),
        panels="\n".join(
            _table(each) if isinstance(each, Grid) else CHART_PLACE for each in panels
        ),
        model_tables="\n".join(map(_table, _model_tables(stage, model, tables))),
        credit=escape(f"Data: {dataset.credit or dataset.name}."),
        address=escape(address),
        link_note=UPLOAD_NOTE if "data=upload" in address else "",
        style=stage_style(),
        plotly=(files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8"),
        modules=_import_map(),
        charts=_charts(stage, charts),
    )
    return page.encode()


def _of_draw(model: Model) -> str:
    """A page of random data may sum up many draws, but its model is always that of one."""
    spec = model.problem.dataset.synthetic
    return f" of one draw, with seed {spec.seed}" if spec else ""


@cache
def _import_map() -> str:
    """The dashboard's own drawing code, so that a chart in the report is the chart on the page."""
    # Plotly is already in the page, so nothing needs to download it.
    sources = {"library.js": "export const loadPlotly = async () => window.Plotly;"}
    wanted = ["chart.js", "grid.js"]
    while wanted:
        if (name := wanted.pop()) not in sources:
            wanted += IMPORT.findall(browser_file(name))
            sources[name] = IMPORT.sub(r"\1", browser_file(name))
    addresses = {
        name: f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"
        for name, source in sources.items()
    }
    return json.dumps({"imports": addresses})


def _charts(stage: Stage, charts: Sequence[Chart]) -> str:
    still = Stage(stage.caption, stage.verdict, [replace(c, hint="", handles=None) for c in charts])
    # As during a drag, the frames of playback are left out.
    text = message.encode(still, answers=0, dragging=True, notice="", projector=False).decode()
    # No text in the charts may close the script element that holds them.
    return text.replace("<", "\\u003c")


def _model_tables(stage: Stage, model: Model, shown: Sequence[Grid]) -> list[Grid]:
    """Its settings, and its scores and weights unless the page's own tables have them."""
    tables, own_weights = [_settings(stage, model)], _weights(model)
    if not any(table.title == "Scores" for table in shown):
        tables.append(scores.table({"The model's": model}))
    names = {name for name, _ in own_weights.rows}
    if not any(names <= {row[0] for row in table.rows} for table in shown):
        tables.append(own_weights)
    return tables


def _settings(stage: Stage, model: Model) -> Grid:
    rows = {"Method": model.method.label, "Features": model.scaling, **model.method.details()}
    for slider in stage.sliders:
        # One that is a result shows a weight, which may not be this model's.
        if slider.makes_model and not slider.is_result:
            rows[slider.label] = slider.setting.format(slider.value)
    return Grid("Settings", [], list(rows.items()))


def _weights(model: Model) -> Grid:
    digits = 2 + cached.extent(model.problem).digits
    names = ["bias", *(column.label for column in model.problem.columns)]
    values = (number(weight, digits) for weight in model.weights)
    return Grid("Weights, in the data's units", [], list(zip(names, values, strict=True)))


def _tagged(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _table(grid: Grid) -> str:
    rows = "".join(f"<tr>{_tagged('th', r[:1])}{_tagged('td', r[1:])}</tr>" for r in grid.rows)
    header = f"<thead><tr>{_tagged('th', grid.header)}</tr></thead>" if grid.header else ""
    table = f"<table>{_tagged('caption', [grid.title])}{header}<tbody>{rows}</tbody></table>"
    is_wide = max(map(len, grid.rows), default=0) > 3
    kinds = " wide" * is_wide + " ends-in-words" * grid.ends_in_words
    return f'<div class="grid{kinds}">{table}</div>'
