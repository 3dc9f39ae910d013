"""Making a proposal: from changes, or from what an earlier one replaced."""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, Unpack, get_args

from fidara_core.api.proposal import Change, Earlier, Form, HoldOptions, LineForm
from fidara_core.api.rejections import Conflict, Invalid, TooLarge, Withheld
from fidara_core.api.source import Writable
from fidara_core.data.plan_log import changeable
from fidara_core.session.session import Session
from fidara_core.store import proposals, write_rows
from fidara_core.store.held_row import UNSETTLED, HeldRow, digest_of
from fidara_core.store.proposals import Held
from fidara_core.store.tables import new_id
from fidara_core.writes import documents, edited_rows, rechecking, vetting
from fidara_core.writes.applying import declared
from fidara_core.writes.forms import forms_of, say, storable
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
    session: Session,
    action: str,
    changes: Sequence[Change],
    *,
    hold_twins: bool = True,
    **options: Unpack[HoldOptions],
) -> Held:
    """Check changes, and store them as a proposal for the user to approve.

    Raises `Invalid`, `TooLarge`, `Conflict`, and `NotFound` for an unknown proposal to replace.
    """
    form, file = await form_of(session, action), options.get("file")
    source = digest_of(given) if (given := file or options.get("source")) else ""
    rows = await checked_rows(session, form, changes) if changes or not file else []
    lines = await _add_lines(session, form, rows, *options["lines"]) if "lines" in options else None
    old = await _revoke_for_edit(session, replaces, rows) if (replaces := options.get("replaces")) else None
    verdicts = await rechecking.carry_over(session, form, rows, source) if file else {}
    allowed = get_args(Earlier) if options.get("repeat") else ()
    for each, group in documents.by_form(form, lines, rows):
        await vetting.look_up(session, each, group)
        await edited_rows.flag_edits(session, each, group, source)
        await vetting.point_out_repeats(
            session, each, group, allowed, alone=len(rows) == 1, hold_twins=hold_twins
        )
        await vetting.dry_run(session, each, rechecking.untested(group, verdicts), options.get("progress"))
    subject = {"subject": source} if file else {}
    return await store_rows(
        session, form, rows, old, lines, title=options.get("title", ""), source=source, **subject
    )


async def _add_lines(
    session: Session, form: Form, rows: list[HeldRow], action: str, changes: Sequence[Change]
) -> LineForm:
    locale = session.user.locale
    if len(rows) != 1 or len(changes) > documents.MOST_LINES:
        raise Invalid(say("one_document", locale, limit=documents.MOST_LINES))
    lines = documents.line_form(
        form, await form_of(session, action), (await session.access()).catalogue, locale
    )
    for row in await checked_rows(session, documents.unlinked(lines), changes):
        row.number, row.line, row.untried, row.origin = len(rows), True, True, None
        rows.append(row)
    documents.include_lines(rows)
    return lines


async def undo(session: Session, held: Held) -> Held:
    """Propose the values that an update replaced."""
    locale = session.user.locale
    await require_same_access(session, held)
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
    rows = await checked_rows(session, form, changes)
    await vetting.look_up(session, form, rows)
    # If a record was edited after the write, the undo would overwrite that edit. The card of a single row
    # shows this, but in a batch the user could miss it, so such rows are refused.
    for row, done in zip(rows, written, strict=True) if len(rows) > 1 else ():
        if row.state == "ready" and vetting.differences(form, done.set, row.old):
            row.mark("invalid", say("changed_since_write", locale))
    await vetting.point_out_repeats(session, form, rows, (), alone=len(rows) == 1)
    await vetting.dry_run(session, form, rows)
    return await store_rows(session, form, rows, held, title=say("undo_title", locale), undoes=held.id)


def updates_for(create: Form, offered: Mapping[str, Form]) -> list[Form]:
    """The actions that can change a record that this one made."""
    wanted = "update", create.table, create.target_key
    return [form for form in offered.values() if (form.verb, form.table, form.target_key) == wanted]


async def is_withheld(session: Session, held: Held) -> bool:
    """Whether the user may no longer read a proposal's old values, or its rows' twins.

    Some scopes can change while the access fingerprint stays the same. For those, the records are read again.
    """
    if held.fingerprint != await session.fingerprint():
        return True
    form = held.form
    if form.target_key is None or not changeable(await session.access(), [form.table]):
        return False
    rows = await write_rows.read(session.services.store, held.id)
    keys = [row.target for row in rows if row.old]
    keys += [row.twin.key for row in rows if row.twin and row.twin.key is not None]
    found = await (await Records.of(session, reading_back=True)).holding(
        form.table, str(form.target_key), keys, ()
    )
    return len(found) < len(set(keys))


async def require_same_access(session: Session, held: Held) -> None:
    if await is_withheld(session, held):
        raise Withheld(say("access_changed", session.user.locale))


async def _still_declared(session: Session, held: Held) -> Form:
    if form := await declared(session, held.form):
        return form
    raise Conflict(say("withdrawn", session.user.locale))


async def checked_rows(session: Session, form: Form, changes: Sequence[Change]) -> list[HeldRow]:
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


async def store_rows(
    session: Session,
    form: Form,
    rows: Sequence[HeldRow],
    predecessor: Held | None = None,
    lines: LineForm | None = None,
    *,
    title: str,
    **facts: Any,
) -> Held:
    """Store checked rows as a new proposal. `facts` are further fields of `Held`."""
    held = Held(
        id=new_id(),
        form=form,
        lines=lines,
        title=storable(title, LONGEST_TITLE),
        row_count=len(rows),
        fingerprint=await session.fingerprint(),
        timezone=session.user.timezone,
        **{"subject": subject_of(form, rows)} | approval(session, form, lines, rows) | facts,
    )
    store, moment = session.services.store, session.services.clock()
    if not await proposals.create(store, session.user, held, rows, predecessor, moment):
        raise Conflict(say("busy", session.user.locale))
    if held.subject and not held.is_of_file and rows[0].state == "ready":
        await _revoke_rivals(session, held, rows[0])
    return held


def subject_of(form: Form, rows: Sequence[HeldRow]) -> str:
    """A digest of the one record that the rows are about, or "" if there is none."""
    about = len(rows) == 1 and (rows[0].target if form.verb == "update" else rows[0].name.casefold())
    return "" if about is False or about in (None, "") else digest_of(form.table, form.verb, about)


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


def approval(session: Session, form: Form, lines: LineForm | None, rows: Sequence[HeldRow]) -> dict[str, Any]:
    """The fields of `Held` for a new approval. It has no id if nothing can be sent."""
    ready = [row for row in rows if row.state == "ready" and (not lines or documents.can_be_sent(form, rows))]
    lifetime = timedelta(seconds=session.services.settings.approval_seconds)
    return {
        "approval_id": new_id() if ready else None,
        "expires_at": session.services.clock() + lifetime,
        "verified": bool(ready) and all(row.verified for row in ready),
    }
