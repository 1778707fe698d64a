"""Room for an upload: first from results that can be recomputed, then from absent students."""

import gc
from collections.abc import Collection
from threading import Lock

import numpy as np

from linreg_app.datasets.own_table import OwnTable
from linreg_app.memory import BUDGET, MEGABYTE
from linreg_app.server import internals, tabs
from linreg_app.tables import Table, TableError

_making_room = Lock()


class NoRoom(TableError):
    """No other reading of the file would help."""


def table_bytes(table: Table) -> int:
    return int(table.frame.memory_usage().sum()) + table.lines.nbytes


def selection_bytes(own: OwnTable) -> int:
    """What is not the table's own, and the encoded, numbered rows that an open lesson holds."""
    dataset, frame = own.dataset, own.table.frame
    variables = dataset.target, *dataset.features
    n_copied = (dataset.time is not None) + sum(
        frame[each.name].dtype != float or not np.may_share_memory(each.values, frame[each.name])
        for each in variables
    )
    n_encoded = sum(max(1, len(each.levels) - 1) for each in variables)
    return own.selection.rows.nbytes + 8 * dataset.n_rows * (n_copied + n_encoded + 1)


def claim(owner: object, n_bytes: int, replacing: Collection[object] = ()) -> None:
    """Raises NoRoom if students who are present leave no room."""
    if n_bytes > BUDGET.most_bytes:
        raise NoRoom(
            f"This data needs about {n_bytes // MEGABYTE + 1:,} MB, and this server keeps "
            f"{BUDGET.most_bytes // MEGABYTE:,} MB for uploads. Use fewer rows or columns."
        )
    with _making_room:
        if BUDGET.try_claim(owner, n_bytes, replacing):
            return
        gc.collect()
        absent = _worth_dropping(n_bytes, replacing)
        while not BUDGET.try_claim(owner, n_bytes, replacing):
            if not absent:
                raise NoRoom(
                    "The server has no room for this data just now, because of other uploads. "
                    "Try again in a few minutes, or use a smaller file."
                )
            _drop_upload(absent.pop(0))


def _held_by(tab: tabs.Tab) -> list[object]:
    return [part for value in tab.kept.copy().values() for part in getattr(value, "parts", ())]


def _worth_dropping(n_bytes: int, replacing: Collection[object]) -> list[tabs.Tab]:
    """The absent, longest gone first. Nobody, if all that they hold would not be enough."""
    holders = list(filter(_held_by, tabs.everyone()))
    absent = [tab for tab in holders if not tab.is_present()]
    # A reloaded tab shares its upload with the session that it left behind.
    in_use = {part for tab in holders if tab not in absent for part in _held_by(tab)}
    idle = {part for tab in absent for part in _held_by(tab)} - in_use
    return absent if BUDGET.claimed({*idle, *replacing}) + n_bytes <= BUDGET.most_bytes else []


def _drop_upload(tab: tabs.Tab) -> None:
    """Its settings stay, and the page will ask for the file."""
    for key in list(tab.kept):
        if key.startswith("upload"):
            tab.kept.pop(key, None)
    internals.empty_closed_session(tab.session)
    gc.collect()
