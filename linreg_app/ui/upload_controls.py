"""The controls of the Your data page. Each shows the upload as it is, and asks for a change."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from linreg_app.datasets.selection import possible_targets
from linreg_app.server import internals
from linreg_app.tables import Decision
from linreg_app.tables.limits import MAX_ROWS, SPARE_LINES
from linreg_app.tables.text import ENCODINGS, SEPARATORS
from linreg_app.ui.upload import File, Refusal, Upload, ask_to_choose, ask_to_read

OTHER_ENCODINGS = {
    "utf_16_le": "UTF-16, unmarked",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "mac_roman": "Old Macintosh",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
# By override: the label of its control, and the label of each value.
CHOICES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "encoding": ("Encoding", ENCODINGS | OTHER_ENCODINGS),
    "separator": ("Separator", {mark: name.capitalize() for mark, name in SEPARATORS.items()}),
    "header_rows": ("Header", {0: "No header", 1: "1 row"} | {n: f"{n} rows" for n in range(2, 7)}),
    "row_names": ("Column with no name", {True: "The first", False: "The last"}),
    "keep_odd_rows": ("These lines", {False: "Skip them", True: "Keep them"}),
    "types": ("Type", {"number": "Numbers", "date": "Dates", "text": "Text"}),
    "decimal": ("Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "date_order": (
        "Order of a date",
        {"day": "Day first", "month": "Month first", "year": "Year first"},
    ),
    "codes_missing": ("Meaning", {True: "Missing", False: "A real value"}),
}
LINES = {"first_line": "First line of data", "last_line": "Last line of data"}


def _tie(key: str, value: object, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and pass on the user's change."""
    key = f"upload-{key}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def file_or_paste() -> None:
    # Both start afresh after each use, so that the session holds one copy of the data.
    turn = st.session_state.setdefault("upload turn", 0)
    file_key, paste_key = f"upload-file-{turn}", f"upload-paste-{turn}"

    def take(file: File) -> None:
        ask_to_read(file)
        st.session_state["upload turn"] += 1

    def take_file() -> None:
        if sent := st.session_state[file_key]:
            take(File(sent.name, sent.getvalue()))
            internals.release_file(sent.file_id)

    def take_paste() -> None:
        take(File("Pasted cells", st.session_state[paste_key].encode(errors="replace")))

    with st.container(horizontal=True, vertical_alignment="center"):
        label = "A CSV, text or spreadsheet file"
        st.file_uploader(label, key=file_key, on_change=take_file, label_visibility="collapsed")
        with (
            st.popover("Paste cells", key=f"upload-popover-{turn}"),
            st.form("paste", border=False),
        ):
            st.text_area("Copy the cells with their header, and paste them here", key=paste_key)
            st.form_submit_button("Read these cells", on_click=take_paste, type="primary")


def target_and_features(upload: Upload) -> None:
    others = [name for name in upload.table.columns if name != upload.target]
    sheet = [decision for decision in upload.table.decisions if decision.option == "sheet"]
    *first, left, right = st.columns([1, 1, 2] if sheet else [1, 2.5])
    if sheet:
        with first[0]:
            override(upload.file, sheet[0], "top", upload.table.sheets)
    choose: Callable[..., None] = partial(ask_to_choose, upload)
    left.selectbox(
        "Target", possible_targets(upload.table), **_tie("target", upload.target, choose)
    )
    choose = partial(choose, upload.target)
    right.multiselect(
        "Features", others, **_tie("features", list(upload.features), choose), wrap=True
    )


def _reread(file: File, option: str, columns: tuple[str, ...], value: object) -> None:
    # Another sheet is another table, to which the earlier changes do not apply.
    overrides = {} if option == "sheet" else dict(file.overrides)
    overrides[option] = (
        overrides.get(option, {}) | dict.fromkeys(columns, value) if columns else value
    )
    ask_to_read(replace(file, overrides=overrides))


def override(file: File, decision: Decision, key: str, sheets: tuple[str, ...] = ()) -> None:
    """The control that changes this decision."""
    option = decision.option
    tie = _tie(f"{key}-{option}", decision.value, partial(_reread, file, option, decision.columns))
    # The sentence beside the control says what it is; a screen reader still hears the label.
    tie["label_visibility"] = "visible" if option == "sheet" or not decision.text else "collapsed"
    if option in LINES:
        st.number_input(LINES[option], 1, 3 * (MAX_ROWS + SPARE_LINES), required=True, **tie)
        return
    label, names = CHOICES.get(option) or ("Sheet", {name: name for name in sheets})
    names = {decision.value: str(decision.value), **names} if decision.value not in names else names
    st.selectbox(label, list(names), format_func=names.__getitem__, **tie)


def column_type(upload: Upload) -> None:
    left, right = st.columns([2.5, 1])
    name = left.selectbox("Change the type of a column", list(upload.table.columns))
    with right:
        decision = Decision("", "types", upload.table.columns[name].type, (name,))
        override(upload.file, decision, "column")


def undo_overrides(upload: Upload) -> None:
    kept = {option: value for option, value in upload.file.overrides.items() if option == "sheet"}
    if kept != upload.file.overrides:
        as_it_came = replace(upload.file, overrides=kept)
        st.button("Undo my changes", on_click=ask_to_read, args=(as_it_came,))


def second_try(refused: Refusal, file: File) -> None:
    """The settings that decide whether a file can be read at all."""
    options = ["sheet"] if refused.sheets else ["encoding", "separator"]
    with st.expander("Try this file with other settings", expanded=bool(refused.sheets)):
        for option, column in zip(options, st.columns(len(options)), strict=True):
            label, names = CHOICES.get(option) or ("Sheet", {name: name for name in refused.sheets})
            tie = _tie(
                f"again-{option}", file.overrides.get(option), partial(_reread, file, option, ())
            )
            column.selectbox(f"{label} to try", list(names), None, names.__getitem__, **tie)
