"""Where the dashboard's own files are, in a checkout and once installed."""

from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel holds app.py, pages and data in a package of their own, which keeps such common names
# out of site-packages.
_INSTALLED = PACKAGE.parent / "linreg_dashboard"
ROOT = _INSTALLED if (_INSTALLED / "app.py").is_file() else PACKAGE.parent
DATA_FOLDER = ROOT / "data"


@cache
def browser_file(name: str) -> str:
    return (PACKAGE / "browser" / name).read_text(encoding="utf-8")


@cache
def stage_style() -> str:
    """The sheets of the stage's parts, and then the one that lays them out."""
    parts = sorted(path.name for path in (PACKAGE / "browser").glob("stage-*.css"))
    return "".join(map(browser_file, [*parts, "stage.css"]))
