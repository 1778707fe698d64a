"""The exported notebook in a real Jupyter kernel."""

import io
import re
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from linreg_app.exports.bundle import bundle
from tests.app.harness import open_link, table


def test_jupyter_runs_the_notebook_to_the_pages_weights(tmp_path):
    upload = table([1, 3, 5, 7, 9, 12], city=["a", "a", "b", "b", "東京", "東京"])
    stage = open_link("descent?epochs=500", upload)
    zipfile.ZipFile(io.BytesIO(bundle(stage, stage.model, ""))).extractall(tmp_path)
    notebook = nbformat.read(tmp_path / "regression.ipynb", nbformat.NO_CONVERT)
    nbformat.validate(notebook)

    NotebookClient(notebook, timeout=60).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {output.get("name") for output in outputs} == {"stdout"}
    printed = "".join(output.text for output in outputs)
    weights = re.findall(r"^ *(\S+)  (?:bias|city: b|city: 東京)", printed, re.MULTILINE)
    assert list(map(float, weights)) == pytest.approx(stage.model.weights)
