"""The list of pages, in sections. Start it with `streamlit run app.py`."""

import streamlit as st

from linreg_app import server
from linreg_app.lessons import all_lessons
from linreg_app.link import LANDING_PAGE
from linreg_app.paths import ROOT
from linreg_app.ui import show, state, tab

# Any other lesson comes last, under "More".
SECTIONS = {
    "": ["course"],
    "Fitting": ["fit", "descent", "check"],
    "Generalising": ["variance", "overfitting", "lasso"],
    "Real data": ["bikeshare", "data", "model"],
}


def main() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state=250)
    titles = {"data": "Your data"} | {name: each.title for name, each in all_lessons().items()}
    pages = {
        name: st.Page(ROOT / "pages" / f"{name}.py", title=title, default=name == LANDING_PAGE)
        for name, title in titles.items()
    }
    sections = {
        section: [pages.pop(name) for name in names if name in pages]
        for section, names in SECTIONS.items()
    }
    page = st.navigation(sections | ({"More": [*pages.values()]} if pages else {}), expanded=True)
    tab.watch()
    state.open_page(page.url_path or LANDING_PAGE)
    show.frame(page.title)
    page.run()


app = st.App(main, routes=server.routes(LANDING_PAGE), lifespan=server.lifespan)
