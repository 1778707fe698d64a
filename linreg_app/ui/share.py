"""The Share dialog: this screen's link, and its QR code."""

import streamlit as st

from linreg_app import link
from linreg_app.address import public_address
from linreg_app.ui import state


@st.dialog("Share this screen", width="large")
def dialog() -> None:
    # Only this dialog needs it.
    import segno

    picture, words = st.columns(2, gap="medium")
    with words:
        question = st.text_area(
            "A question for the class (optional)",
            state.get(link.QUESTION, ""),
            max_chars=link.MOST_QUESTION_LENGTH,
        )
        hide = st.toggle("Open with the result hidden", state.get(link.HIDE, False))

        # Students open it on their own screens, and an upload stays with its owner.
        left_out = [link.PROJECTOR, link.QUESTION, link.HIDE]
        if state.get(link.DATA) == "upload":
            left_out += [link.DATA, *link.PER_DATASET]
            st.warning(
                "Uploaded data cannot travel with a link, so this one opens on built-in data. "
                "Send the file separately."
            )
        settings = {key: value for key, value in state.settings().items() if key not in left_out}
        if question.strip():
            settings[link.QUESTION] = question.strip()
        if hide:
            settings[link.HIDE] = True

        address, caveat = public_address(
            st.context.url or "", st.session_state["page"], st.get_option("server.address")
        )
        url = link.full_link(address, settings)
        st.code(url, language=None, wrap_lines=True)
        if caveat:
            st.info(caveat)
    try:
        code = segno.make(url, error="l", micro=False)
    except segno.DataOverflowError:
        picture.warning("This link is too long for a QR code. Shorten the question.")
    else:
        image = code.png_data_uri(scale=12, border=4)
        picture.html(f'<img class="qr" alt="QR code of the link" src="{image}">')
