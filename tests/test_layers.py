"""Data goes one way, and only the outermost layer knows of Streamlit."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
MAY_USE_STREAMLIT = ("linreg_app/ui/", "linreg_app/server", "linreg_app/launch")
LAYERS = ("tables", "datasets", "methods", "stage", "views", "lessons", "ui")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_only_the_interface_imports_streamlit():
    for path in [*ROOT.glob("linreg_core/**/*.py"), *ROOT.glob("linreg_app/**/*.py")]:
        if not path.relative_to(ROOT).as_posix().startswith(MAY_USE_STREAMLIT):
            used = [
                name for name in imports(path) if name.startswith(("streamlit", "linreg_app.ui"))
            ]
            assert used == [], path


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_a_layer_imports_no_later_one(layer):
    later = tuple(f"linreg_app.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :])
    paths = list(ROOT.glob(f"linreg_app/{layer}/**/*.py"))
    assert paths and [name for p in paths for name in imports(p) if name.startswith(later)] == []


def test_the_lessons_open_without_pandas_or_scikit_learn():
    script = (
        "import sys; from tests.app.harness import LESSONS, run_link;"
        "list(map(run_link, LESSONS)); print({'pandas', 'sklearn'} & set(sys.modules))"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True
    )
    assert loaded.stdout.strip() == "set()", loaded.stderr
