"""Telling a new row from one that was imported before and has since been edited.

A sheet's rows have no ids. So a row that was never sent (`fresh`) is paired with a sent one that the sheet no longer
has (`gone`): first by name, then by all fields but one, then by position.
A pair only holds the row back: the user says whether it is an update or a new record.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fidara_core.api.proposal import Form, Value, Values
from fidara_core.session.session import Session
from fidara_core.store import write_rows
from fidara_core.store.held_row import Edit, HeldRow
from fidara_core.store.write_rows import Sent
from fidara_core.writes.records import Records


async def flag_edits(session: Session, form: Form, rows: Sequence[HeldRow], source: str) -> None:
    """Set `edit` on each row that seems to be a changed copy of one that was sent before."""
    store, user = session.services.store, session.user
    rows = [row for row in rows if row.origin]
    if not rows:
        return
    same_sheet = await write_rows.sent_with(store, user, form.table, rows, source)
    known = {mark: each.row.number for each in same_sheet for mark in _marks(each.row)}
    fresh = [row for row in rows if row.state == "ready" and known.keys().isdisjoint(_marks(row))]
    if not fresh:
        return
    present = {mark for row in rows for mark in _marks(row)}
    gone = [each for each in same_sheet if present.isdisjoint(_marks(each.row))]

    records = await Records.of(session)
    names = records.table(form.table).name_columns
    named = [row for row in fresh if names and row.set.keys() >= set(names)]
    keys = {key for some in (await records.twins(form, named, names)).values() for key in some}
    keys |= {each.row.record_id for each in gone if each.row.record_id}
    histories = await write_rows.sent_to(store, user, form.table, sorted(keys))
    latest = {
        key: _as_last_sent(history)
        for key, history in histories.items()
        if all(present.isdisjoint(_marks(each.row)) for each in history)
    }
    gone = [
        latest.pop(key) if (key := each.row.record_id) else each
        for each in gone
        if each.row.record_id is None or each.row.record_id in latest
    ]

    def pair() -> None:
        _pair_by(names, fresh, rows, [*gone, *latest.values()])
        fields = {name for row in rows for name in row.set}
        for name in sorted(fields):
            _pair_by(sorted(fields - {name}), fresh, rows, gone)
        _pair_by_place(fresh, rows, gone, known)

    await asyncio.to_thread(pair)


def _marks(row: HeldRow) -> tuple[str | None, str]:
    """The two hashes by which an unchanged row is recognised: of its cells in the sheet, and of its values."""
    return row.origin, row.digest


def _as_last_sent(history: Sequence[Sent]) -> Sent:
    """A record's first row, with the values of the updates that later edits led to."""
    values = {name: value for each in history for name, value in each.row.set.items()}
    return replace(history[0], row=history[0].row.model_copy(update={"set": values}))


def _pair_by(
    names: Sequence[str], fresh: Sequence[HeldRow], rows: Sequence[HeldRow], gone: list[Sent]
) -> None:
    """Pair a fresh row with a gone one that has the same values in these fields, if no other row has them."""

    def key(row: HeldRow) -> tuple[Value, ...]:
        return tuple(row.set.get(name) for name in names)

    by_key = {key(each.row): each for each in _free(gone, fresh)}
    if alike := [row for row in fresh if by_key and row.edit is None and key(row) in by_key]:
        counts = Counter(map(key, rows)), Counter(key(each.row) for each in gone)
        for row in alike:
            if any(value is not None for value in key(row)) and all(count[key(row)] == 1 for count in counts):
                _pair(row, by_key[key(row)])


def _pair_by_place(
    fresh: Sequence[HeldRow], rows: Sequence[HeldRow], gone: list[Sent], known: dict[str | None, int]
) -> None:
    """Pair a fresh row with the gone one in its position, if one field or at most half of them differ.

    Positions are counted from the last unchanged row above, since rows may have been added or deleted.
    """
    by_place = {each.row.number: each for each in _free(gone, fresh)}
    waiting, shift = {row.number for row in fresh if row.edit is None}, 0
    for row in rows:
        if row.origin in known:
            shift = known[row.origin] - row.number
        old = by_place.pop(row.number + shift, None) if row.number in waiting else None
        if old and len(_changed(row, old)) <= max(1, len(row.set) // 2):
            _pair(row, old)


def _free(gone: Sequence[Sent], fresh: Sequence[HeldRow]) -> Iterator[Sent]:
    taken = {row.edit.origin for row in fresh if row.edit}
    return (each for each in gone if each.row.origin not in taken)


def _changed(row: HeldRow, old: Sent) -> Values:
    return {name: value for name, value in row.set.items() if old.row.set.get(name) != value}


def _pair(row: HeldRow, old: Sent) -> None:
    saved = old.row.record_id if old.row.state == "written" else None
    row.edit = Edit(origin=old.row.origin, at=old.at, record_id=saved, changed=_changed(row, old))
