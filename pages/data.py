"""Read a student's own table, and make it the data of the lessons."""

import streamlit as st

from linreg_app import link
from linreg_app.paths import ROOT
from linreg_app.ui import own_data, show, state, upload
from linreg_app.ui import upload_controls as controls
from linreg_app.ui import upload_report as report

WELCOME = """
Choose a file as you saved it, or paste cells from a spreadsheet. CSV, text, .xlsx, .xls and .ods
all work, with their titles, units, gaps and totals left in. Each row should be one observation.

Then pick the **target**, the number to predict, and the **features** to predict it from. The first
four lessons run on them.

Your data stays in this browser tab's session, and nobody else sees it. Reloading or closing the
tab ends the session.
"""
THINGS_TO_TRY = """
- Keep one feature and fit a line. Then add a second: does the first one's weight stay the same?
- Swap the target with a feature. Is the new weight one over the old one?
- Choose every feature, and watch training and validation part ways on the Overfitting page.
"""

show.title("Your data")
controls.file_or_paste()
with st.container():
    upload.catch_up()
    mine, refused = upload.current(), upload.refusal()
    if refused:
        st.error(report.refusal(refused, has_earlier=mine is not None))
        if refused.file:
            controls.second_try(refused, refused.file)
if mine is None:
    st.markdown(WELCOME)
    st.stop()

controls.target_and_features(mine)
if mine.fault:
    st.error(f"{report.as_markdown(mine.fault)} Until then, the lessons keep your last choice.")
else:
    with st.container(horizontal=True, vertical_alignment="center", key="ready"):
        st.success(report.verdict(mine))
        if st.button("Next: fit a line", type="primary"):
            if state.get(link.DATA) != "upload":
                own_data.use_upload(mine.selection.dataset)
            st.switch_page(ROOT / "pages" / "fit.py")
    for sentence in mine.advice:
        st.info(report.as_markdown(sentence))
report.doubts(mine)

report.preview(mine)
if not mine.fault:
    report.encodings(mine)
    report.rows_left_out(mine)
report.decisions(mine)

st.subheader("Things to try", anchor=False)
st.markdown(THINGS_TO_TRY)
