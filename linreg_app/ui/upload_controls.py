"""The controls of the Your data page. Each shows the table as it is, and asks for a change."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from linreg_app import link
from linreg_app.datasets.own_table import Choice, File, OwnTable, choose_again
from linreg_app.datasets.selection import possible_targets
from linreg_app.tables import Decision
from linreg_app.tables.encoding import ENCODINGS
from linreg_app.tables.limits import MAX_ROWS, SPARE_LINES
from linreg_app.tables.table import Setting
from linreg_app.tables.text import SEPARATORS
from linreg_app.ui import state, upload
from linreg_app.ui.upload_text import as_markdown

# By override: the label of its control, and values to offer beside the reader's own.
CHOICES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "sheet": ("Sheet", {}),
    "member": ("File in the archive", {}),
    "decimal": ("Decimal mark", {}),
    "codes_missing": ("Meaning", {}),
    "encoding": ("Encoding", ENCODINGS),
    "separator": ("Separator", {mark: name.capitalize() for mark, name in SEPARATORS.items()}),
    "header_rows": ("Header", {0: "No header", 1: "1 row"} | {n: f"{n} rows" for n in range(2, 7)}),
    "types": ("Type", {"number": "Numbers", "date": "Dates", "text": "Text"}),
}
LINES = {"first_line": "First line of data", "last_line": "Last line of data"}
# These choose among the tables of one file, so they stand at the top.
WHICH_TABLE = ("member", "sheet")


def _tie(key: str, value: object, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and pass on the user's change."""
    key = f"upload-{key}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def with_unusable_choice(own: OwnTable) -> OwnTable:
    """A course file's columns are in the link, which holds only those that can be used."""
    key, asked = st.session_state.get("unusable choice", ("", None))
    return choose_again(own, asked) if key == own.dataset.key else own


def _choose(own: OwnTable, asked: Choice) -> None:
    if own.dataset.private:
        upload.ask_to_choose(own, asked)
    elif (chosen := choose_again(own, asked)).fault:
        st.session_state["unusable choice"] = own.dataset.key, asked
    else:
        st.session_state.pop("unusable choice", None)
        state.start_afresh(state.get(link.DATA, ""))
        state.update({link.TARGET: chosen.target, link.COLUMNS: asked.features and chosen.features})


def target_and_features(own: OwnTable) -> None:
    def choose_target(target: str) -> None:
        features = own.asked.features and own.features
        # The only feature and the target change places.
        _choose(own, Choice(target, (own.target,) if features == (target,) else features or None))

    def choose_features(features: list[str]) -> None:
        _choose(own, Choice(own.target, tuple(features)))

    targets = possible_targets(own.table)
    st.selectbox("Target: what to predict", targets, **_tie("target", own.target, choose_target))
    st.multiselect(
        "Features: what to predict it from",
        [name for name in own.table.columns if name != own.target],
        **_tie("features", list(own.features), choose_features),
        wrap=True,
    )
    if own.dataset.private:
        for decision in own.table.decisions:
            if decision.option in WHICH_TABLE:
                override(own, decision, decision.option)


def _reread(own: OwnTable, decision: Decision, control: str, value: Setting) -> None:
    overrides = decision.changed(own.file.overrides, value)
    upload.ask_to_reread(own, replace(own.file, overrides=overrides), control)


def refusal_beside(control: str) -> None:
    if (refused := upload.refusal()) and refused.control == control:
        st.error(f"That was not changed. {as_markdown(refused.message)}")


def readings(own: OwnTable, decision: Decision, control: str) -> None:
    """A button for each way to settle a doubt."""
    labels = {**decision.others, decision.value: "It is right as it is"}
    with st.container(horizontal=True, vertical_alignment="center"):
        for number, (value, label) in enumerate(labels.items()):
            label, key = as_markdown(label), f"upload-{control}-{number}"
            if own.dataset.private:
                st.button(label, key, on_click=_reread, args=(own, decision, control, value))
            else:
                overrides = decision.changed(own.file.overrides, value)
                text = json.dumps(overrides, ensure_ascii=False, indent=2)
                name = f"{own.file.name}.json"
                st.download_button(label, text, name, key=key, on_click="ignore")
        if decision.option in LINES and own.dataset.private:
            st.text(f"{LINES[decision.option]}:")
            override(own, decision, control, width=150)
    refusal_beside(control)


def override(own: OwnTable, decision: Decision, control: str, **look: Any) -> None:
    """The control that changes this decision."""
    option = decision.option
    look |= _tie(f"{control}-{option}", decision.value, partial(_reread, own, decision, control))
    # The sentence beside the control says what it is; a screen reader still hears the label.
    stands_alone = option in WHICH_TABLE or not decision.text
    look["label_visibility"] = "visible" if stands_alone else "collapsed"
    if option in LINES:
        st.number_input(LINES[option], 1, 3 * (MAX_ROWS + SPARE_LINES), required=True, **look)
        return
    label, usual = CHOICES.get(option, (option.replace("_", " ").capitalize(), {}))
    names = {decision.value: decision.label, **decision.readings, **usual}
    if option in WHICH_TABLE:
        names = {name: str(name) for name in names}
    st.selectbox(
        label, list(dict.fromkeys([*usual, *names])), format_func=names.__getitem__, **look
    )
    if option in WHICH_TABLE:
        refusal_beside(control)


def column_type(own: OwnTable) -> None:
    left, right = st.columns([2.5, 1])
    name = left.selectbox("Change the type of a column", list(own.table.columns))
    with right:
        override(own, Decision("", "types", own.table.columns[name].type, (name,)), "column")
    refusal_beside("column")


def undo_overrides(own: OwnTable) -> None:
    kept = {option: value for option, value in own.file.overrides.items() if option in WHICH_TABLE}
    if kept != own.file.overrides:
        as_it_came = replace(own.file, overrides=kept)
        st.button("Undo my changes", on_click=upload.ask_to_reread, args=(own, as_it_came, "undo"))
        refusal_beside("undo")


def second_try(refused: upload.Refusal, file: File) -> None:
    """The settings that decide whether a file can be read at all."""

    def retry(option: str, value: str) -> None:
        overrides = Decision("", option, value).changed(file.overrides, value)
        upload.ask_to_take(replace(file, overrides=overrides))

    options = ["sheet"] if refused.sheets else ["encoding", "separator"]
    with st.expander("Try this file with other settings", expanded=bool(refused.sheets)):
        for option, column in zip(options, st.columns(len(options)), strict=True):
            label, names = CHOICES[option]
            names = names or {name: name for name in refused.sheets}
            tie = _tie(f"again-{option}", file.overrides.get(option), partial(retry, option))
            column.selectbox(f"{label} to try", list(names), None, names.__getitem__, **tie)
