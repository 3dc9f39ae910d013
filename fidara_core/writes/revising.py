"""Changing a proposal on its card. Each change ends the old approval, and leaves the rows that were sent alone."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from fidara_core.api.proposal import Change, Earlier, Form, Values
from fidara_core.api.rejections import Conflict, Invalid
from fidara_core.api.result import Cell
from fidara_core.session.session import Session
from fidara_core.store import proposals, write_rows
from fidara_core.store.held_row import EDITABLE, UNSENT, HeldRow
from fidara_core.store.proposals import Held
from fidara_core.writes import documents, holding, vetting
from fidara_core.writes.applying import declared, declared_lines
from fidara_core.writes.forms import checked, say
from fidara_core.writes.records import Records


@dataclass(frozen=True)
class Revision:
    """What the user did to one `row` of a card, or to all those that are `held_as` one kind of repeat.

    `edit` puts `values` over the row's own. `skip` leaves it out, `add` sends it though it looks like a repeat,
    and `update` gives its values to its twin instead.
    """

    choice: Literal["edit", "skip", "add", "update"]
    row: int | None = None
    held_as: Earlier | None = None
    values: Values | None = None


async def renew(session: Session, held: Held, repeat: Collection[Earlier] = ()) -> None:
    """Check the unsent rows again, and hold them under a new approval."""
    session, now, rows = await _opened(session, held)
    if not (unsent := [row for row in rows if row.state in UNSENT]):
        raise Conflict(say("nothing_left", session.user.locale))
    await _check_and_store(session, held, now, rows, unsent, repeat)


async def revise(session: Session, held: Held, revision: Revision) -> None:
    """Carry out the user's choice, and check the rows that it changes. The others keep their status."""
    session, now, rows = await _opened(session, held)
    locale, choice = session.user.locale, revision.choice
    chosen = [
        row
        for row in rows
        if row.number == revision.row or (row.state == "repeat" and row.earlier == revision.held_as)
    ]
    if not chosen:
        raise Invalid(say("no_row", locale))
    if any(row.state not in EDITABLE for row in chosen):
        raise Conflict(say("already_sent", locale))
    if now.lines and choice in ("skip", "update") and not all(row.line for row in chosen):
        raise Invalid(say("needs_parent", locale))
    merged_before = {row.number for row in rows if row.merged}
    touched = []
    for row in chosen:
        if choice == "edit":
            await _edit(session, now, row, revision.values or {}, rows)
        elif choice == "update":
            touched += await _give_to_twin(session, now, row, rows)
        elif choice == "skip":
            row.mark("skipped")
            row.merged = False
        elif row.state == "repeat":
            row.mark("ready")  # It keeps `earlier`, which is how a repeat counts as accepted.
    # The others were checked too long ago if the approval has run out, or has been used.
    waiting = held.state == "held" and held.expires_at > session.services.clock()
    touched += [row for row in (chosen if waiting else rows) if row.state in UNSENT]
    if merging := merged_before != {row.number for row in rows if row.merged}:
        await _withdraw_amendment(session, held)
    await _check_and_store(session, held, now, rows, touched)
    if merging and any(row.merged for row in rows):
        await amend(session, await proposals.read(session.services.store, session.user, held.id), edits=False)


async def _opened(session: Session, held: Held) -> tuple[Session, Held, list[HeldRow]]:
    """A fresh session, the proposal with its actions as they are declared now, and its rows."""
    store, locale = session.services.store, session.user.locale
    await holding.require_same_access(session, held)
    if held.state == "applying":
        raise Conflict(say("busy", locale))
    if held.state == "revoked" or held.successor or await proposals.next_check(store, session.user, held):
        raise Conflict(say("revoked", locale))
    if held.note == "file_changed":
        raise Conflict(say("file_changed", locale))
    session = session.anew(held.timezone)
    form, lines = await declared(session, held.form), await declared_lines(session, held)
    if form is None or (held.lines and lines is None):
        raise Conflict(say("withdrawn", locale))
    now, rows = held.model_copy(update={"form": form, "lines": lines}), await write_rows.read(store, held.id)
    if lines:
        linked = documents.link(form, lines, rows[0], rows)
        vetting.identify(lines, linked, rows, await session.access(), held.timezone)
    return session, now, rows


async def _edit(session: Session, held: Held, row: HeldRow, values: Values, rows: Sequence[HeldRow]) -> None:
    form = documents.form_for(held.form, held.lines, row)
    if held.lines and row.line:
        values = {name: value for name, value in values.items() if name != held.lines.link}
    vetting.edit(form, row, values, rows, await session.access(), session.user)


async def _give_to_twin(session: Session, held: Held, row: HeldRow, rows: Sequence[HeldRow]) -> list[HeldRow]:
    """Leave a row out in favour of its twin. Returns the twin if that is a row, which now has the values."""
    twin, locale = row.twin, session.user.locale
    if twin is None or row.state != "repeat":
        raise Invalid(say("no_twin", locale))
    first = rows[twin.row] if twin.row is not None and twin.key is None else None
    if first and first.state in EDITABLE:
        await _edit(session, held, first, await _without_name(session, held.form, row.set), rows)
        row.mark("skipped", say("merged_into_row", locale, row=first.ref or first.number + 1))
        return [first]
    if first and first.state == "written":
        twin.key = first.record_id
    if twin.key is None or not holding.updates_for(held.form, await holding.forms(session)):
        raise Invalid(say("no_twin", locale))
    row.mark("skipped", say("merged_into_record", locale, name=twin.name))
    row.merged = True
    return []


async def _without_name(session: Session, form: Form, values: Values) -> Values:
    """A twin keeps its name: "cut ltd" is only another way to type "Cut Ltd"."""
    names = (await Records.of(session)).table(form.table).name_columns
    return {name: value for name, value in values.items() if name not in names}


async def _check_and_store(
    session: Session,
    held: Held,
    now: Held,
    rows: Sequence[HeldRow],
    touched: Sequence[HeldRow],
    repeat: Collection[Earlier] = (),
) -> None:
    """Check the `touched` rows in full. The other unsent ones are only compared, as they may gain or lose a twin."""
    locale, numbers = session.user.locale, {row.number for row in touched}
    unsent = [row for row in rows if row.state in ("ready", "repeat") or row.number in numbers]
    passed = {row.number for row in unsent if row.state == "ready"} - numbers
    unsent = [row for row in unsent if row.state in UNSENT]
    for form, group in documents.by_form(now.form, now.lines, unsent):
        for row in group:
            row.earlier = row.earlier if row.state == "ready" else None
            values, fault = checked(form, row.set, held.timezone, locale)
            if values.keys() != row.set.keys():
                raise Conflict(say("withdrawn", locale))
            row.mark(*(("invalid", fault[1], fault[0]) if fault else ("ready",)))
        await vetting.look_up(session, form, [row for row in group if row.number not in passed])
    if now.lines and rows[0].state in UNSENT:
        vetting.identify(now.form, rows[:1], rows, await session.access(), held.timezone)
        documents.include_lines(rows)
    for form, group in documents.by_form(now.form, now.lines, unsent):
        await vetting.point_out_repeats(session, form, group, repeat, alone=held.row_count == 1)
        await vetting.dry_run(session, form, [row for row in group if row.number not in passed])
    fresh = now.model_copy(update=holding.approval(session, now.form, now.lines, rows))
    if not held.is_of_file:
        fresh.subject = holding.subject_of(now.form, rows)
    editable = [row for row in rows if row.state in EDITABLE]
    if not await proposals.renew(session.services.store, session.user, held, fresh, editable):
        raise Conflict(say("busy", locale))


async def amend(session: Session, held: Held, *, edits: bool = True) -> Held:
    """Propose updates in place of new records: for rows that were given to their twins, and for a sheet's `edits`."""
    store, locale = session.services.store, session.user.locale
    await holding.require_same_access(session, held)
    session = session.anew(held.timezone)
    wanted: list[tuple[HeldRow, Change]] = []
    for row in await write_rows.read(store, held.id, ["repeat", "skipped"]):
        ref = row.ref or str(row.number + 1)
        if row.merged and row.twin:
            wanted.append((row, Change(await _without_name(session, held.form, row.set), row.twin.key, ref)))
        elif edits and row.state == "repeat" and row.edit and row.earlier == "edited":
            wanted.append((row, Change(row.edit.changed, row.edit.record_id, ref)))
    updates = holding.updates_for(held.form, await holding.forms(session))
    if held.state == "revoked" or not (wanted and updates):
        raise Conflict(say("no_amend", locale))
    applied = await _withdraw_amendment(session, held)
    done = await _amended(session, applied)
    if not (wanted := [(row, change) for row, change in wanted if change.ref not in done]):
        raise Conflict(say("no_amend", locale))
    changed = Counter(name for _, change in wanted for name in change.set)
    form = max(updates, key=lambda form: sum(changed[field.name] for field in form.fields))
    changes = [Change(_settable(form, each.set), each.target, each.ref) for _, each in wanted]
    rows = await holding.checked_rows(session, form, changes)
    for row, (new, change) in zip(rows, wanted, strict=True):
        row.origin = new.origin  # The row then counts as imported.
        fixed = [each.label for each in held.form.fields if each.name in change.set.keys() - row.set.keys()]
        if fixed and not new.merged:
            row.mark("invalid", say("not_updatable", locale, label=fixed[0]))
    await vetting.look_up(session, form, rows)
    await vetting.point_out_repeats(session, form, rows, (), alone=len(rows) == 1)
    await vetting.dry_run(session, form, rows)
    amendment = await holding.store_rows(session, form, rows, title=held.title, amendment=applied)
    await proposals.note_amendment(store, held, amendment.id)
    return amendment


def _settable(form: Form, values: Mapping[str, Cell]) -> dict[str, Cell]:
    return {name: value for name, value in values.items() if form.field(name)}


async def _withdraw_amendment(session: Session, held: Held) -> str | None:
    """Revoke the amendment that waits. Returns the latest one that was approved, which stays on the card."""
    store, user = session.services.store, session.user
    if held.amendment is None:
        return None
    await proposals.revoke(store, user, held.amendment, "replaced")
    return await proposals.standing_amendment(store, held.amendment)


async def _amended(session: Session, amendment: str | None) -> set[str]:
    """The refs of the rows that this amendment, or one before it, has saved."""
    if amendment is None:
        return set()
    store = session.services.store
    before = (await proposals.read(store, session.user, amendment)).amendment
    saved = await write_rows.read(store, amendment, ["written"])
    return {row.ref for row in saved} | await _amended(session, before)
