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
from fidara_core.session.session import Visit
from fidara_core.store import proposals, write_rows
from fidara_core.store.held_row import UNSENT, UNSETTLED, HeldRow, digest_of
from fidara_core.store.proposals import Held
from fidara_core.store.tables import new_id
from fidara_core.writes import edits, vetting
from fidara_core.writes.applying import declared
from fidara_core.writes.forms import UNSTORABLE, checked, forms_of, say
from fidara_core.writes.records import Records

MOST_ROWS = 200_000
LONGEST_TITLE = 200


async def forms(visit: Visit) -> dict[str, Form]:
    return forms_of((await visit.access()).catalogue) if isinstance(visit.services.source, Writable) else {}


async def form_of(visit: Visit, action: str) -> Form:
    if form := (await forms(visit)).get(action):
        return form
    raise Invalid(say("no_action", visit.user.locale))


async def hold(visit: Visit, action: str, changes: Sequence[Change], **options: Unpack[HoldOptions]) -> Held:
    """Raises `Invalid`, `TooLarge`, `Conflict`, and `NotFound` for an unknown proposal to replace."""
    form = await form_of(visit, action)
    rows = await _checked_rows(visit, form, changes)
    old = await _revoke_for_edit(visit, replaces, rows) if (replaces := options.get("replaces")) else None
    await vetting.look_up(visit, form, rows)
    await edits.point_out(visit, form, rows, _source(options))
    return await _store(visit, form, rows, options, old)


async def undo(visit: Visit, held: Held) -> Held:
    """Propose the values that an update replaced."""
    locale = visit.user.locale
    await _require_same_access(visit, held)
    written = await write_rows.read(visit.services.store, held.id, ["written"])
    if held.form.verb != "update" or held.state == "applying" or not written:
        raise Conflict(say("no_undo", locale))
    visit = visit.anew(held.timezone)
    form = await _still_declared(visit, held)
    changes = [
        Change(
            {name: row.old[name] for name in row.set}, row.set.get(str(form.target_key), row.target), row.ref
        )
        for row in written
    ]
    rows = await _checked_rows(visit, form, changes)
    await vetting.look_up(visit, form, rows)
    # One row's card shows what it would overwrite. In a batch, a later edit would be lost unseen.
    for row, done in zip(rows, written, strict=True) if len(rows) > 1 else ():
        if row.state == "ready" and vetting.differences(form, done.set, row.old):
            row.mark("invalid", say("changed_since_write", locale))
    return await _store(visit, form, rows, {"title": say("undo_title", locale)}, held, undoes=held.id)


async def amend(visit: Visit, held: Held) -> Held:
    """Propose, for the rows that were edited since their import, to make the same edits to their records."""
    store, locale = visit.services.store, visit.user.locale
    await _require_same_access(visit, held)
    visit = visit.anew(held.timezone)
    held_back = await write_rows.read(store, held.id, ["repeat"])
    edited = [(row, row.edit) for row in held_back if row.edit and row.earlier == "edited"]
    updates = updates_for(held.form, await forms(visit))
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
    rows = await _checked_rows(visit, form, changes)
    for row, (new, edit) in zip(rows, edited, strict=True):
        row.origin = new.origin  # The edited row then counts as imported.
        if fixed := [
            each.label for each in held.form.fields if each.name in edit.changed.keys() - row.set.keys()
        ]:
            row.mark("invalid", say("not_updatable", locale, label=fixed[0]))
    if held.amendment:
        await proposals.revoke(store, visit.user, held.amendment, "replaced")
    await vetting.look_up(visit, form, rows)
    amendment = await _store(visit, form, rows, {"title": held.title}, None)
    await proposals.note_amendment(store, held, amendment)
    return amendment


def updates_for(create: Form, offered: Mapping[str, Form]) -> list[Form]:
    """The actions that can change a record that this one made."""
    wanted = "update", create.table, create.target_key
    return [form for form in offered.values() if (form.verb, form.table, form.target_key) == wanted]


async def renew(visit: Visit, held: Held, repeat: Collection[Earlier] = ()) -> None:
    """Check the unsent rows again, and hold them under a new approval. Rows that were sent stay as they are."""
    store, locale = visit.services.store, visit.user.locale
    await _require_same_access(visit, held)
    if held.state == "applying":
        raise Conflict(say("busy", locale))
    if held.state == "revoked" or held.successor:
        raise Conflict(say("revoked", locale))
    visit = visit.anew(held.timezone)
    form = await _still_declared(visit, held)
    rows = await write_rows.read(store, held.id, UNSENT)
    if not rows:
        raise Conflict(say("nothing_left", locale))
    for row in rows:
        row.earlier = row.earlier if row.state == "ready" else None
        values, fault = checked(form, row.set, held.timezone, locale)
        if values.keys() != row.set.keys():
            raise Conflict(say("withdrawn", locale))
        row.mark(*(("invalid", fault[1], fault[0]) if fault else ("ready",)))
    await vetting.look_up(visit, form, rows)
    await vetting.point_out_repeats(visit, form, rows, repeat, alone=held.row_count == 1)
    await vetting.dry_run(visit, form, rows)
    fresh = held.model_copy(update=_approval(visit, rows) | {"form": form})
    if not await proposals.renew(store, visit.user, held, fresh, rows):
        raise Conflict(say("busy", locale))


async def is_withheld(visit: Visit, held: Held) -> bool:
    """Whether the user may no longer read a proposal's old values.

    Where the fingerprint cannot tell, the records that they came from are looked up again.
    """
    if held.fingerprint != await visit.fingerprint():
        return True
    form = held.form
    if form.verb != "update" or not changeable(await visit.access(), [form.table]):
        return False
    keys = [row.target for row in await write_rows.read(visit.services.store, held.id) if row.old]
    found = await (await Records.of(visit, reading_back=True)).holding(
        form.table, str(form.target_key), keys, ()
    )
    return len(found) < len(set(keys))


async def _require_same_access(visit: Visit, held: Held) -> None:
    if await is_withheld(visit, held):
        raise Withheld(say("access_changed", visit.user.locale))


async def _still_declared(visit: Visit, held: Held) -> Form:
    if form := await declared(visit, held.form):
        return form
    raise Conflict(say("withdrawn", visit.user.locale))


async def _checked_rows(visit: Visit, form: Form, changes: Sequence[Change]) -> list[HeldRow]:
    if not changes:
        raise Invalid(say("no_changes", visit.user.locale))
    if len(changes) > MOST_ROWS:
        raise TooLarge(say("too_many", visit.user.locale, limit=MOST_ROWS))
    return await asyncio.to_thread(vetting.rows_of, form, changes, await visit.access(), visit.user)


async def _revoke_for_edit(visit: Visit, proposal_id: str, rows: Sequence[HeldRow]) -> Held:
    """Before the dry run, so that the old values cannot be applied while the new ones are checked."""
    store, locale = visit.services.store, visit.user.locale
    await proposals.revoke(store, visit.user, proposal_id, "replaced")
    old = await proposals.read(store, visit.user, proposal_id)
    if old.state == "applying" or (old.state == "revoked" and old.successor):
        raise Conflict(say("busy", locale))
    if old.row_count == 1:
        [was] = await write_rows.read(store, old.id)
        if was.state == "written" or (was.state in UNSETTLED and was.digest != rows[0].digest):
            raise Conflict(say("already_sent", locale))
    return old


async def _store(
    visit: Visit,
    form: Form,
    rows: Sequence[HeldRow],
    options: HoldOptions,
    predecessor: Held | None,
    undoes: str | None = None,
) -> Held:
    store, alone = visit.services.store, len(rows) == 1
    allowed = get_args(Earlier) if options.get("repeat") else ()
    await vetting.point_out_repeats(visit, form, rows, allowed, alone=alone)
    await vetting.dry_run(visit, form, rows, options.get("progress"))
    about = rows[0].target if form.verb == "update" else rows[0].name.casefold()
    held = Held(
        id=new_id(),
        form=form,
        title=UNSTORABLE.sub("\ufffd", options.get("title", "")[:LONGEST_TITLE]),
        source=_source(options),
        subject=digest_of(form.table, form.verb, about) if alone and about not in (None, "") else "",
        row_count=len(rows),
        fingerprint=await visit.fingerprint(),
        timezone=visit.user.timezone,
        undoes=undoes,
        **_approval(visit, rows),
    )
    if not await proposals.create(store, visit.user, held, rows, predecessor, visit.services.clock()):
        raise Conflict(say("busy", visit.user.locale))
    if held.subject and rows[0].state == "ready":
        await _revoke_rivals(visit, held, rows[0])
    return held


async def _revoke_rivals(visit: Visit, held: Held, row: HeldRow) -> None:
    """Asking again for the same field of the same record is an edit, even where it does not say so.

    An identical proposal is no edit, and the claims let only one of the two be sent.
    """
    store = visit.services.store
    for rival in await proposals.rivals(store, visit.user, held):
        [other] = await write_rows.read(store, rival)
        if other.set.keys() & row.set.keys() and other.digest != row.digest:
            await proposals.revoke(store, visit.user, rival, "replaced")


def _source(options: HoldOptions) -> str:
    return digest_of(source) if (source := options.get("source")) else ""


def _approval(visit: Visit, rows: Sequence[HeldRow]) -> dict[str, Any]:
    ready = [row for row in rows if row.state == "ready"]
    return {
        "approval_id": new_id() if ready else None,
        "expires_at": visit.services.clock() + timedelta(seconds=visit.services.settings.approval_seconds),
        "verified": bool(ready) and all(row.verified for row in ready),
    }
