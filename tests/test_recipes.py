"""The recipes of docs/architecture.md work when they are followed to the letter."""

import re
import shutil
import subprocess
import sys

import pytest

from linreg_app.paths import ROOT

GUIDE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
FILE = re.compile(r"```\w+\n(?:#|//|<!--) ([\w/.]+)(, at the end)?.*?\n(.*?)```", re.S)
CHECKS = {
    "Adding a page": """
from tests.app.harness import run_link
app = run_link("residuals")
assert app.session_state["desk"].stage.verdict.text.startswith("casual riders = ")
assert "A residual is what" in app.markdown[0].value
""",
    "Adding a control": """
import pytest
from tests.app.harness import open_link
assert len(open_link("residuals?kept=3").model.weights) == 4
tests = ["tests/app/test_links.py", "tests/app/test_every_combination.py"]
chosen = "documented or (residuals and (saved or view))"
assert pytest.main([*tests, "-q", "-n0", "-k", chosen]) == 0
""",
    "Adding a method": """
import pathlib, tempfile
from dataclasses import replace
from linreg_app.exports.report import report
from linreg_app.methods.mean import Mean
from linreg_app.views import compare
from tests.app.harness import open_link
from tests.homework.test_script import assert_reproduces
stage = open_link("fit")
stage = replace(stage, model=Mean().fit(stage.model.problem))
assert_reproduces(stage, pathlib.Path(tempfile.mkdtemp(dir=".")))
assert b"The mean" in report("A page", stage, stage.model, "")
assert compare.beside_peer(stage, stage.model).verdict.tone == "good"
""",
}


@pytest.mark.parametrize("recipe", CHECKS)
def test_following_a_recipe_gives_what_it_promises(recipe, tmp_path):
    skipped = shutil.ignore_patterns(".*", "media", "build", "dist", "*.egg-info")
    copy = shutil.copytree(ROOT, tmp_path / "copy", ignore=skipped)
    start = GUIDE.index(f"## {recipe}")
    for name, is_appended, text in FILE.findall(GUIDE[: GUIDE.index("\n## Adding", start)]):
        (copy / name).parent.mkdir(exist_ok=True)
        with (copy / name).open("a" if is_appended else "w", encoding="utf-8") as file:
            file.write(text)
    done = subprocess.run(
        [sys.executable, "-c", CHECKS[recipe]], cwd=copy, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
