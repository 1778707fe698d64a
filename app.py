"""The list of pages and the frame that they share. Start it with `streamlit run app.py`."""

import streamlit as st

from linreg_app import server
from linreg_app.paths import ROOT
from linreg_app.ui import show, state, tab

LANDING_PAGE = "fit"
PAGES = {
    "fit": "Fit a line",
    "descent": "Gradient descent",
    "overfitting": "Overfitting",
    "lasso": "Lasso",
    "bikeshare": "Bikeshare",
    "data": "Your data",
    "check": "Check my code",
}


def main() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state=250)
    pages = [
        st.Page(ROOT / "pages" / f"{name}.py", title=title, default=name == LANDING_PAGE)
        for name, title in PAGES.items()
    ]
    page = st.navigation(pages)
    tab.watch()
    state.open_page(page.url_path)
    show.frame()
    page.run()


app = st.App(main, routes=server.routes(LANDING_PAGE), lifespan=server.lifespan)
