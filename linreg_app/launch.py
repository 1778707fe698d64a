"""The `linreg-dashboard` command."""

import sys

from streamlit.web import cli

from linreg_app.paths import ROOT


def main() -> None:
    """Run the dashboard, passing all flags on to `streamlit run`."""
    cli.main(["run", str(ROOT / "app.py"), *sys.argv[1:]], prog_name="streamlit")
