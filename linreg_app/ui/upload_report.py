"""What the Your data page says about an upload. A user's text is never Markdown."""

import re

import numpy as np
import pandas as pd
import streamlit as st

from linreg_app.tables import Decision
from linreg_app.tables.wording import count, listed, on_lines, quoted
from linreg_app.ui import upload_controls
from linreg_app.ui.text import literal
from linreg_app.ui.upload import Refusal, Upload

PREVIEW_ROWS, PREVIEW_CELLS = 1_000, 30_000
MOST_SENTENCES = 25  # Of one kind, before the rest fold away.
MOST_DOUBTS = 3  # At the top of the page.


def as_markdown(sentence: str) -> str:
    """The reader and the advice put every piece of a user's text in curly quotes."""
    return re.sub("“([^”]*)”", lambda piece: literal(piece[1]), sentence)


def verdict(upload: Upload) -> str:
    selection, n_rows = upload.selection, len(upload.table.frame)
    used = f"{count(selection.dataset.n_rows, 'row')} used"
    if selection.left_out:
        used += f", {selection.n_left_out:,} of {n_rows:,} left out"
    return as_markdown(f"{quoted(upload.file.name)} is ready: {used}.")


def refusal(refused: Refusal, has_earlier: bool) -> str:
    named = f"{quoted(refused.file.name)} was not used. " if refused.file else ""
    return as_markdown(
        named + refused.message + " Your earlier data is still in use." * has_earlier
    )


def doubts(upload: Upload) -> None:
    """Those that bear on the columns in use. All of them are also among the decisions."""
    in_use = {upload.target, *upload.features}
    pressing = [
        decision
        for decision in upload.table.decisions
        if decision.doubt and (not decision.columns or in_use.intersection(decision.columns))
    ]
    for number, decision in enumerate(pressing[:MOST_DOUBTS]):
        left, right = st.columns([2.5, 1], vertical_alignment="center")
        left.warning(f"**Please check.** {as_markdown(decision.text)}")
        with right:
            upload_controls.override(upload.file, decision, f"doubt-{number}")


def preview(upload: Upload) -> None:
    table = upload.table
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
    size = f"{count(len(table.frame), 'row')} and {count(len(table.columns), 'column')}"
    part = f" The first {n_rows:,} rows are shown; fits use them all." * (len(table.frame) > n_rows)
    st.text(f"The table has {size}.{part}")


def encodings(upload: Upload) -> None:
    """How each feature that is not a number enters the fit."""
    sentences = []
    for feature in upload.selection.dataset.features:
        name = quoted(feature.name)
        if len(feature.levels) > 1:
            reference, *others = map(quoted, feature.levels)
            sentences.append(
                f"{name} is a category. Its reference level is {reference}, which "
                f"{listed(others)} {'are each' if len(others) > 1 else 'is'} compared with."
            )
        elif upload.table.columns[feature.name].type == "date":
            sentences.append(f"{name} enters the fit as {feature.unit}.")
    if sentences:
        st.text("\n".join(sentences[:MOST_SENTENCES]))


def rows_left_out(upload: Upload) -> None:
    by_reason = {**upload.selection.left_out, **upload.table.skipped}
    if not by_reason:
        return
    st.subheader("Rows left out", anchor=False)
    sentences = [
        f"{count(len(lines), 'row')} with {reason}: {on_lines(lines, most=20)}."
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


def decisions(upload: Upload) -> None:
    st.subheader("How the file was read", anchor=False)
    numbered = [*enumerate(d for d in upload.table.decisions if d.option != "sheet")]
    _with_overrides(upload, numbered[:MOST_SENTENCES])
    if rest := numbered[MOST_SENTENCES:]:
        more = st.expander(f"{len(rest):,} more", key="upload-more", on_change="rerun")
        if more.open:
            with more:
                _with_overrides(upload, rest)
    upload_controls.column_type(upload)
    upload_controls.undo_overrides(upload)


def _with_overrides(upload: Upload, numbered: list[tuple[int, Decision]]) -> None:
    for number, decision in numbered:
        left, right = st.columns([2.5, 1], vertical_alignment="center")
        left.text(f"{'Please check. ' * decision.doubt}{decision.text}")
        with right:
            upload_controls.override(upload.file, decision, str(number))
