"""What the pages say about a student's or a course's table. A user's text is never Markdown."""

import numpy as np
import pandas as pd
import streamlit as st

from linreg_app.datasets.own_table import OwnTable
from linreg_app.notation import counted, listed
from linreg_app.tables import Decision
from linreg_app.tables.wording import on_lines, quoted
from linreg_app.ui import own_data, upload_controls
from linreg_app.ui.text import literal
from linreg_app.ui.upload import Refusal
from linreg_app.ui.upload_text import as_markdown

PREVIEW_ROWS, PREVIEW_CELLS = 1_000, 30_000
MOST_SENTENCES = 25  # Of one kind, before the rest fold away.
MOST_DOUBTS = 3  # At the top of the page, before the rest fold away.


def _rows(own: OwnTable) -> str:
    n_left_out = own.selection.n_left_out
    left_out = f"{n_left_out:,} of {own.table.n_data_rows:,}" if n_left_out else "none"
    return f"{counted(own.dataset.n_rows, 'row')} used, {left_out} left out"


def headline(own: OwnTable) -> None:
    """Green only when nothing about the fit is in doubt."""
    name = literal(own.file.name)
    if own.doubts:
        st.warning(f"{name}: {_rows(own)}, with {counted(len(own.doubts), 'doubt')}.")
    else:
        st.success(f"{name} is ready: {_rows(own)}.")


def in_a_lesson(own: OwnTable) -> None:
    """A line above the stage. A class never saw its course file being read, so it is told more."""
    sentences = []
    if own.selection.left_out and not own.dataset.private:
        sentences.append(f"{literal(own.file.name)}: {_rows(own)}.")
    if own.doubts:
        sentences.append(":orange[**Please check.**]")
        if own.dataset.private:
            sentences.append(f"Reading your file left {counted(len(own.doubts), 'doubt')}.")
        else:
            sentences.append(as_markdown(own.doubts[0].text))
            sentences += [f"({len(own.doubts) - 1:,} more to check.)"] * (len(own.doubts) > 1)
    if not sentences:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(" ".join(sentences), width="stretch")
        own_data.to_your_data("See how it was read")


def refusal(refused: Refusal, has_earlier: bool) -> str:
    named = f"{literal(refused.file_name)} was not used. " if refused.file_name else ""
    earlier = " Your earlier data is still in use." * has_earlier
    return named + as_markdown(refused.message) + earlier


def doubts(own: OwnTable) -> None:
    """All of them. Those about columns that are not in use wait in a fold."""
    first = own.doubts[:MOST_DOUBTS]
    rest = [each for each in own.table.decisions if each.doubt and each not in first]
    for number, decision in enumerate(first):
        _doubt(own, decision, f"doubt-{number}")
    if rest:
        label = counted(len(rest), "more doubt" if first else "doubt")
        if len(first) == len(own.doubts):
            label += ", about columns that are not in use"
        fold = st.expander(label, key="upload-other-doubts", on_change="rerun")
        if fold.open:
            with fold:
                for number, decision in enumerate(rest[:MOST_SENTENCES], len(first)):
                    _doubt(own, decision, f"doubt-{number}")
    if own.table.doubts and not own.dataset.private:
        st.markdown(
            "For the teacher: each button downloads a small file. Put it in the course folder "
            f"beside {literal(own.file.name)}, and that doubt is settled for the whole class."
        )


def _doubt(own: OwnTable, decision: Decision, control: str) -> None:
    with st.container(key=control):
        st.markdown(f"**Please check.** {as_markdown(decision.text)}")
        upload_controls.readings(own, decision, control)


def preview(own: OwnTable) -> None:
    table = own.table
    # The table's toolbar appears over this heading, where it covers no control.
    st.subheader("The table as it was read", anchor=False)
    n_rows = min(PREVIEW_ROWS, PREVIEW_CELLS // len(table.columns))
    labels = {
        name: f"{name} · {', '.join(filter(None, [column.type, column.unit]))}"
        for name, column in table.columns.items()
    }
    shown = table.frame.head(n_rows).rename(columns=labels)
    shown.index = pd.Index(table.lines[:n_rows], name="line")
    formats = {
        labels[name]: st.column_config.NumberColumn(format="%.15g")
        for name, column in table.columns.items()
        if column.type == "number"
    }
    for label, moments in shown.select_dtypes("datetime").items():
        if not (moments > moments.dt.normalize()).any():
            formats[str(label)] = st.column_config.DateColumn(format="YYYY-MM-DD")
    st.dataframe(
        shown, height=300 if len(shown) > 6 else "content", column_config=formats, placeholder=""
    )
    size = f"{counted(len(table.frame), 'row')} and {counted(len(table.columns), 'column')}"
    part = f" The first {n_rows:,} rows are shown; fits use them all." * (len(table.frame) > n_rows)
    st.text(f"The table has {size}.{part}")


def encodings(own: OwnTable) -> None:
    """How each feature that is not a number enters the fit."""
    sentences = []
    for feature in own.dataset.features:
        name = quoted(feature.name)
        if len(feature.levels) > 1:
            reference, *others = map(quoted, feature.levels)
            sentences.append(
                f"{name} is a category. Its reference level is {reference}, which "
                f"{listed(others)} {'are each' if len(others) > 1 else 'is'} compared with."
            )
        elif own.table.columns[feature.name].type == "date":
            sentences.append(f"{name} enters the fit as {feature.unit}.")
    if sentences:
        st.text("\n".join(sentences[:MOST_SENTENCES]))


def rows_left_out(own: OwnTable) -> None:
    by_reason = own.selection.left_out
    if not by_reason:
        return
    st.subheader("Rows left out", anchor=False)
    sentences = [
        f"{counted(len(lines), 'row')} with {reason}: {on_lines(lines, most=20)}."
        for reason, lines in by_reason.items()
    ]
    st.text("\n".join(sentences[:MOST_SENTENCES]))
    if len(sentences) > MOST_SENTENCES or max(map(len, by_reason.values())) > 20:
        every = st.expander("Every line left out", key="upload-every-line", on_change="rerun")
        if every.open:
            codes = np.repeat(np.arange(len(by_reason)), [*map(len, by_reason.values())])
            reasons = pd.Categorical.from_codes(codes, pd.Index(list(by_reason)))
            lines = pd.Index(np.concatenate([*by_reason.values()]), name="line")
            every.dataframe(pd.DataFrame({"reason": reasons}, lines).sort_index())


def decisions(own: OwnTable) -> None:
    st.subheader("How the file was read", anchor=False)
    if not own.dataset.private:
        st.text("\n".join(own.table.notes))
        return
    at_the_top = upload_controls.WHICH_TABLE
    numbered = [*enumerate(each for each in own.table.decisions if each.option not in at_the_top)]
    _with_overrides(own, numbered[:MOST_SENTENCES])
    if rest := numbered[MOST_SENTENCES:]:
        more = st.expander(f"{len(rest):,} more", key="upload-more", on_change="rerun")
        if more.open:
            with more:
                _with_overrides(own, rest)
    upload_controls.column_type(own)
    upload_controls.undo_overrides(own)


def _with_overrides(own: OwnTable, numbered: list[tuple[int, Decision]]) -> None:
    for number, decision in numbered:
        left, right = st.columns([2.5, 1], vertical_alignment="center")
        left.text(f"{'Please check. ' * decision.doubt}{decision.text}")
        with right:
            upload_controls.override(own, decision, str(number))
        upload_controls.refusal_beside(str(number))
