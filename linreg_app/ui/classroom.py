"""Who this browser tab is in a class, and starting one."""

import re
import secrets

import streamlit as st

from linreg_app.classroom import rooms
from linreg_app.lessons.course import CLASS
from linreg_app.ui import state, tab

# deploy/nginx.conf picks a browser's replica by this cookie, and a student's by the class's code.
REPLICA_COOKIE = "linreg_replica"


def secret() -> str:
    """It lives with the tab, on the server, and is never in an address or on a screen."""
    if state.get(CLASS):
        # After a reload the tab may be about to hand over the secret that it had.
        tab.wait_until_settled()
    own = str(tab.kept().setdefault("class secret", secrets.token_urlsafe()))
    # Back, or a link from the teacher's slides, has no code in it and must not cost them the class.
    if not state.get(CLASS) and (room := rooms.taught_by(own)):
        state.update({CLASS: room.code})
    return own


def start(home: str) -> None:
    """Raises ValueError if the server has no room for another class."""
    cookie = st.context.cookies.get(REPLICA_COOKIE, "")
    replica = cookie if re.fullmatch("[0-9]{2}", cookie) else ""
    state.update({CLASS: rooms.start(secret(), state.desk(), home, replica).code})
