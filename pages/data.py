"""Read a student's own table, and make it the data of the lessons. Also shows a course file."""

import streamlit as st

from linreg_app import link
from linreg_app.paths import browser_file
from linreg_app.ui import own_data, show, state, upload, upload_plot, upload_sources
from linreg_app.ui import upload_controls as controls
from linreg_app.ui import upload_report as report
from linreg_app.ui.text import literal
from linreg_app.ui.upload_text import as_markdown

WELCOME = """
Choose a file as you saved it, up to 50 MB, or paste cells from a spreadsheet. Titles, units, gaps
and totals can stay in. Each row should be one observation.

Then pick the **target**, the number to predict, and the **features** to predict it from. The
lessons run on them.

Only this browser tab sees your data. The server keeps it in memory through a reload, and for up to
an hour after the tab has closed.
"""
THINGS_TO_TRY = """
- Keep one feature and fit a line. Then add a second: does the first one's weight stay the same?
- Swap the target with a feature. Is the new weight one over the old one?
- Choose every feature, and watch training and validation part ways on the Overfitting page.
"""

st.html(f"<style>{browser_file('inline/data.css')}</style>")
show.title("Your data")
upload_sources.file_or_paste()
with st.container():
    upload.catch_up()
    upload.restore_the_lessons_data()
    mine, source = upload.current(), state.get(link.DATA, "")
    if (refused := upload.refusal()) and not refused.control:
        st.error(report.refusal(refused, has_earlier=mine is not None))
        if refused.file:
            controls.second_try(refused, refused.file)

if source.startswith("course:"):
    if mine:
        back = {link.DATA: "upload"}
        st.button(f"Back to {literal(mine.file.name)}", on_click=state.update, args=(back,))
    own = controls.with_unusable_choice(own_data.open_table(source))
elif mine:
    own, source = mine, "upload"
    # The page calls it ready, so it is what the next lesson must open.
    state.update({link.DATA: source})
    upload.leave_note(mine)
else:
    if source == "upload":
        st.warning(own_data.why_no_upload())
    st.markdown(WELCOME)
    st.subheader("No file? Try one of these", anchor=False)
    upload_sources.samples("welcome")
    st.stop()

with st.container():
    if own.fault:
        st.error(f"{as_markdown(own.fault)} Until then, the lessons keep your last choice.")
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            report.headline(own)
            if st.button("Next: your model", type="primary"):
                own_data.to_your_model(source)
    report.doubts(own)

choice, picture = st.columns([2, 3], gap="medium")
with choice:
    controls.target_and_features(own)
if not own.fault:
    with picture:
        upload_plot.show(own)
    with choice:
        for sentence in own.advise():
            st.info(as_markdown(sentence))
        report.rows_left_out(own)
    report.encodings(own)
report.preview(own)
report.decisions(own)

st.subheader("Things to try", anchor=False)
st.markdown(THINGS_TO_TRY)
if own.file.credit:
    st.caption(f"Data: {own.file.credit}.")
