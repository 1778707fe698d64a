"""Where the dashboard's own files are, in a checkout and once installed."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel holds app.py, pages and data in a package of their own, which keeps such common names
# out of site-packages.
_INSTALLED = PACKAGE.parent / "linreg_dashboard"
ROOT = _INSTALLED if (_INSTALLED / "app.py").is_file() else PACKAGE.parent
DATA_FOLDER = ROOT / "data"
