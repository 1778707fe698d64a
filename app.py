"""The list of pages and the frame that they share. Start it with `streamlit run app.py`."""

import streamlit as st

from linreg_app import server
from linreg_app.lessons import all_lessons
from linreg_app.link import LANDING_PAGE
from linreg_app.paths import ROOT
from linreg_app.ui import show, state, tab

# In the order of the side bar. Any other lesson follows these.
PAGES = ("fit", "descent", "overfitting", "lasso", "bikeshare", "data", "check")


def main() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state=250)
    titles = {"data": "Your data"} | {name: each.title for name, each in all_lessons().items()}
    pages = [
        st.Page(ROOT / "pages" / f"{name}.py", title=titles[name], default=name == LANDING_PAGE)
        for name in dict.fromkeys([*PAGES, *titles])
    ]
    page = st.navigation(pages)
    tab.watch()
    state.open_page(page.url_path or LANDING_PAGE)
    show.frame()
    page.run()


app = st.App(main, routes=server.routes(LANDING_PAGE), lifespan=server.lifespan)
