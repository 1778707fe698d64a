"""The script, the same as a notebook, and their data, in one zip."""

import io
import json
import textwrap
import zipfile

from linreg_app.datasets.problem import Problem
from linreg_app.exports import script, sheets
from linreg_app.methods.method import Model
from linreg_app.methods.steps import Step
from linreg_app.stage import Stage
from linreg_app.views.captions import left_out_of_file

INTRODUCTION = "Works out the page's numbers with numpy alone. Run it in the folder of its data."


def as_script(steps: list[Step]) -> str:
    parts = [
        textwrap.fill(step.about, 100, initial_indent="# ", subsequent_indent="# ")
        + f"\n{step.code.rstrip()}"
        for step in steps
    ]
    return f'"""{INTRODUCTION}"""\n\n' + "\n\n\n".join(parts) + "\n"


def as_notebook(steps: list[Step]) -> str:
    cells: list[dict[str, object]] = [{"cell_type": "markdown", "source": INTRODUCTION}]
    for step in steps:
        code: dict[str, object] = {
            "source": step.code.rstrip(),
            "outputs": [],
            "execution_count": None,
        }
        cells += [{"cell_type": "markdown", "source": step.about}, {"cell_type": "code", **code}]
    notebook = {
        "cells": [{"id": f"cell-{at}", "metadata": {}, **cell} for at, cell in enumerate(cells)],
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False)


def bundle(stage: Stage, model: Model, address: str) -> bytes:
    swept, steps, content = stage.swept, script.steps(model, stage.swept), io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as files:
        files.writestr("README.txt", _readme(stage, model, address))
        files.writestr("regression.py", as_script(steps))
        files.writestr("regression.ipynb", as_notebook(steps))
        _write_data(files, model.problem)
        for sheet in model.method.sheets(model):
            if sheet.for_script:
                files.writestr(sheet.file_name, sheets.written(sheet))
        if swept and swept.problem.key != model.problem.key:
            _write_data(files, swept.problem, script.SWEEP_PREFIX)
        if swept and swept.fresh and (truth := swept.problem.split.true_weights) is not None:
            files.writestr("true_weights.csv", sheets.table(["true weight"], truth))
    return content.getvalue()


def _write_data(files: zipfile.ZipFile, problem: Problem, prefix: str = "") -> None:
    names, train, validation = sheets.inputs(problem)
    target, y_train, y_val = problem.measured_target
    for use, X, y in (("training", train, y_train), ("validation", validation, y_val)):
        if len(y):
            with files.open(f"{prefix}{use}.csv", "w") as file:
                sheets.write_header(file, [*names, target])
                sheets.write_rows(file, X, y)
    if problem.inputs != problem.columns:
        with files.open(f"{prefix}features.csv", "w") as file:
            sheets.write_header(file, [column.label for column in problem.columns])


def _readme(stage: Stage, model: Model, address: str) -> str:
    credit = model.problem.dataset.credit
    paragraphs = [
        stage.caption,
        *left_out_of_file(model.problem),
        *stage.notes,
        stage.verdict.text,
        stage.verdict.more,
        f"Method: {model.method.label}.",
        "Unzip all the files into one folder. There, run `python regression.py` or open "
        "regression.ipynb. Both need only numpy.",
        "The script scores one draw: the one with this seed, and not the median of many."
        if stage.swept and model.problem.dataset.synthetic
        else "",
        f"Data: {credit}." if credit else "",
        f"The page: {address}",
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"
