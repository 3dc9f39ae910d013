"""Making a proposal, and giving an older one a new approval."""

import asyncio
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from typing import Any, Unpack, get_args

from fidara_core.api.proposal import Change, Earlier, Form, HoldOptions
from fidara_core.api.rejections import Conflict, Invalid, TooLarge, Withheld
from fidara_core.api.source import Writable
from fidara_core.data.plan_log import changeable
from fidara_core.session.session import Session
from fidara_core.store import proposals, write_rows
from fidara_core.store.held_row import UNSENT, UNSETTLED, HeldRow, digest_of
from fidara_core.store.proposals import Held
from fidara_core.store.tables import new_id
from fidara_core.writes import edited_rows, vetting
from fidara_core.writes.applying import declared
from fidara_core.writes.forms import checked, forms_of, say, storable
from fidara_core.writes.records import Records

MOST_ROWS = 200_000
LONGEST_TITLE = 200


async def forms(session: Session) -> dict[str, Form]:
    return (
        forms_of((await session.access()).catalogue) if isinstance(session.services.source, Writable) else {}
    )


async def form_of(session: Session, action: str) -> Form:
    if form := (await forms(session)).get(action):
        return form
    raise Invalid(say("no_action", session.user.locale))


async def hold(
    session: Session, action: str, changes: Sequence[Change], **options: Unpack[HoldOptions]
) -> Held:
    """Check changes, and store them as a proposal for the user to approve.

    Raises `Invalid`, `TooLarge`, `Conflict`, and `NotFound` for an unknown proposal to replace.
    """
    form = await form_of(session, action)
    rows = await _checked_rows(session, form, changes)
    old = await _revoke_for_edit(session, replaces, rows) if (replaces := options.get("replaces")) else None
    await vetting.look_up(session, form, rows)
    await edited_rows.flag_edits(session, form, rows, _source(options))
    return await _store(session, form, rows, options, old)


async def undo(session: Session, held: Held) -> Held:
    """Propose the values that an update replaced."""
    locale = session.user.locale
    await _require_same_access(session, held)
    written = await write_rows.read(session.services.store, held.id, ["written"])
    if held.form.verb != "update" or held.state == "applying" or not written:
        raise Conflict(say("no_undo", locale))
    session = session.anew(held.timezone)
    form = await _still_declared(session, held)
    changes = [
        Change(
            {name: row.old[name] for name in row.set}, row.set.get(str(form.target_key), row.target), row.ref
        )
        for row in written
    ]
    rows = await _checked_rows(session, form, changes)
    await vetting.look_up(session, form, rows)
    # If a record was edited after the write, the undo would overwrite that edit. The card of a single row
    # shows this, but in a batch the user could miss it, so such rows are refused.
    for row, done in zip(rows, written, strict=True) if len(rows) > 1 else ():
        if row.state == "ready" and vetting.differences(form, done.set, row.old):
            row.mark("invalid", say("changed_since_write", locale))
    return await _store(session, form, rows, {"title": say("undo_title", locale)}, held, undoes=held.id)


async def amend(session: Session, held: Held) -> Held:
    """Propose updates that carry a sheet's edits over to the records that were imported from it."""
    store, locale = session.services.store, session.user.locale
    await _require_same_access(session, held)
    session = session.anew(held.timezone)
    held_back = await write_rows.read(store, held.id, ["repeat"])
    edited = [(row, row.edit) for row in held_back if row.edit and row.earlier == "edited"]
    updates = updates_for(held.form, await forms(session))
    if held.state == "revoked" or not (edited and updates):
        raise Conflict(say("no_amend", locale))
    changed = Counter(name for _, edit in edited for name in edit.changed)
    form = max(updates, key=lambda form: sum(changed[field.name] for field in form.fields))
    changes = [
        Change(
            {name: value for name, value in edit.changed.items() if form.field(name)}, edit.record_id, row.ref
        )
        for row, edit in edited
    ]
    rows = await _checked_rows(session, form, changes)
    for row, (new, edit) in zip(rows, edited, strict=True):
        row.origin = new.origin  # The edited row then counts as imported.
        if fixed := [
            each.label for each in held.form.fields if each.name in edit.changed.keys() - row.set.keys()
        ]:
            row.mark("invalid", say("not_updatable", locale, label=fixed[0]))
    if held.amendment:
        await proposals.revoke(store, session.user, held.amendment, "replaced")
    await vetting.look_up(session, form, rows)
    amendment = await _store(session, form, rows, {"title": held.title}, None)
    await proposals.note_amendment(store, held, amendment)
    return amendment


def updates_for(create: Form, offered: Mapping[str, Form]) -> list[Form]:
    """The actions that can change a record that this one made."""
    wanted = "update", create.table, create.target_key
    return [form for form in offered.values() if (form.verb, form.table, form.target_key) == wanted]


async def renew(session: Session, held: Held, repeat: Collection[Earlier] = ()) -> None:
    """Check the unsent rows again, and hold them under a new approval. Rows that were sent stay as they are."""
    store, locale = session.services.store, session.user.locale
    await _require_same_access(session, held)
    if held.state == "applying":
        raise Conflict(say("busy", locale))
    if held.state == "revoked" or held.successor:
        raise Conflict(say("revoked", locale))
    session = session.anew(held.timezone)
    form = await _still_declared(session, held)
    rows = await write_rows.read(store, held.id, UNSENT)
    if not rows:
        raise Conflict(say("nothing_left", locale))
    for row in rows:
        row.earlier = row.earlier if row.state == "ready" else None
        values, fault = checked(form, row.set, held.timezone, locale)
        if values.keys() != row.set.keys():
            raise Conflict(say("withdrawn", locale))
        row.mark(*(("invalid", fault[1], fault[0]) if fault else ("ready",)))
    await vetting.look_up(session, form, rows)
    await vetting.point_out_repeats(session, form, rows, repeat, alone=held.row_count == 1)
    await vetting.dry_run(session, form, rows)
    fresh = held.model_copy(update=_approval(session, rows) | {"form": form})
    if not await proposals.renew(store, session.user, held, fresh, rows):
        raise Conflict(say("busy", locale))


async def is_withheld(session: Session, held: Held) -> bool:
    """Whether the user may no longer read a proposal's old values.

    Some scopes can change while the access fingerprint stays the same. For those, the records are read again.
    """
    if held.fingerprint != await session.fingerprint():
        return True
    form = held.form
    if form.verb != "update" or not changeable(await session.access(), [form.table]):
        return False
    keys = [row.target for row in await write_rows.read(session.services.store, held.id) if row.old]
    found = await (await Records.of(session, reading_back=True)).holding(
        form.table, str(form.target_key), keys, ()
    )
    return len(found) < len(set(keys))


async def _require_same_access(session: Session, held: Held) -> None:
    if await is_withheld(session, held):
        raise Withheld(say("access_changed", session.user.locale))


async def _still_declared(session: Session, held: Held) -> Form:
    if form := await declared(session, held.form):
        return form
    raise Conflict(say("withdrawn", session.user.locale))


async def _checked_rows(session: Session, form: Form, changes: Sequence[Change]) -> list[HeldRow]:
    if not changes:
        raise Invalid(say("no_changes", session.user.locale))
    if len(changes) > MOST_ROWS:
        raise TooLarge(say("too_many", session.user.locale, limit=MOST_ROWS))
    return await asyncio.to_thread(vetting.rows_of, form, changes, await session.access(), session.user)


async def _revoke_for_edit(session: Session, proposal_id: str, rows: Sequence[HeldRow]) -> Held:
    """Revoke the proposal that is being edited, at once, so that it cannot be applied while the new one is checked."""
    store, locale = session.services.store, session.user.locale
    await proposals.revoke(store, session.user, proposal_id, "replaced")
    old = await proposals.read(store, session.user, proposal_id)
    if old.state == "applying" or (old.state == "revoked" and old.successor):
        raise Conflict(say("busy", locale))
    if old.row_count == 1:
        [was] = await write_rows.read(store, old.id)
        if was.state == "written" or (was.state in UNSETTLED and was.digest != rows[0].digest):
            raise Conflict(say("already_sent", locale))
    return old


async def _store(
    session: Session,
    form: Form,
    rows: Sequence[HeldRow],
    options: HoldOptions,
    predecessor: Held | None,
    undoes: str | None = None,
) -> Held:
    store, alone = session.services.store, len(rows) == 1
    allowed = get_args(Earlier) if options.get("repeat") else ()
    await vetting.point_out_repeats(session, form, rows, allowed, alone=alone)
    await vetting.dry_run(session, form, rows, options.get("progress"))
    about = rows[0].target if form.verb == "update" else rows[0].name.casefold()
    held = Held(
        id=new_id(),
        form=form,
        title=storable(options.get("title", ""), LONGEST_TITLE),
        source=_source(options),
        subject=digest_of(form.table, form.verb, about) if alone and about not in (None, "") else "",
        row_count=len(rows),
        fingerprint=await session.fingerprint(),
        timezone=session.user.timezone,
        undoes=undoes,
        **_approval(session, rows),
    )
    if not await proposals.create(store, session.user, held, rows, predecessor, session.services.clock()):
        raise Conflict(say("busy", session.user.locale))
    if held.subject and rows[0].state == "ready":
        await _revoke_rivals(session, held, rows[0])
    return held


async def _revoke_rivals(session: Session, held: Held, row: HeldRow) -> None:
    """Revoke the user's waiting proposals that set one of the same fields of the same record.

    The new one corrects them, even without `replaces`. An identical proposal stays: the store lets only one of
    the two be sent.
    """
    store = session.services.store
    for rival in await proposals.rivals(store, session.user, held):
        [other] = await write_rows.read(store, rival)
        if other.set.keys() & row.set.keys() and other.digest != row.digest:
            await proposals.revoke(store, session.user, rival, "replaced")


def _source(options: HoldOptions) -> str:
    return digest_of(source) if (source := options.get("source")) else ""


def _approval(session: Session, rows: Sequence[HeldRow]) -> dict[str, Any]:
    ready = [row for row in rows if row.state == "ready"]
    return {
        "approval_id": new_id() if ready else None,
        "expires_at": session.services.clock()
        + timedelta(seconds=session.services.settings.approval_seconds),
        "verified": bool(ready) and all(row.verified for row in ready),
    }
