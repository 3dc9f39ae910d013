"""A stored proposal as its owner may see it now. Old values are hidden once the user's access has changed."""

from collections.abc import Sequence

from fidara_core.api.proposal import Proposal, ProposalState, ProposedRow, RowState
from fidara_core.session.session import Session
from fidara_core.store import proposals, write_rows
from fidara_core.store.held_row import HeldRow
from fidara_core.store.proposals import Held
from fidara_core.writes import documents, holding
from fidara_core.writes.applying import declared
from fidara_core.writes.forms import say
from fidara_core.writes.settling import settle

FIRST_ROWS = 20
MOST_READ_BACK = 250


async def current(session: Session, proposal_id: str) -> Held:
    """The stored proposal, after reading back its rows in doubt: the app may have committed late. Raises `NotFound`."""
    store = session.services.store
    held = await proposals.read(store, session.user, proposal_id)
    if held.state in ("applying", "revoked") or held.fingerprint != await session.fingerprint():
        return held
    rows = await write_rows.read(store, held.id, ["in_doubt", "disputed"], limit=MOST_READ_BACK)
    for form, group in documents.by_form(held.form, held.lines, rows):
        await settle(session.anew(held.timezone), form, held.id, group)
    return held


async def view(session: Session, held: Held) -> Proposal:
    """The proposal without its approval id, so that a plug-in may see it."""
    counts, repeats = await write_rows.counts(session.services.store, held.id)
    withheld = await holding.is_withheld(session, held)
    next_check = await proposals.next_check(session.services.store, session.user, held)
    state: ProposalState = held.state
    note = "access_changed" if withheld else held.note
    # A card on which all that was left has been skipped has nothing more to wait for.
    is_over = state == "stopped" or (state == "held" and "written" in counts)
    if state == "held" and held.approval_id and held.expires_at <= session.services.clock():
        state = "expired"
    elif is_over and set(counts) <= {"written", "failed", "unchanged", "skipped"} and not withheld:
        state, note = "done", ""
    elif next_check and state == "revoked" and not withheld:
        note = "replaced"
    saved = held.form.verb == "update" and held.state != "applying" and "written" in counts
    if saved and held.successor:  # Its undo is on offer again only once the first one is discarded.
        saved = await proposals.is_discarded(session.services.store, held.successor)
    amendment = await proposals.standing_amendment(session.services.store, held.amendment)
    updatable = bool(
        repeats and not withheld and holding.updates_for(held.form, await holding.forms(session))
    )
    amendable = "edited" in repeats and held.state != "revoked" and not withheld
    if amendable and amendment:  # It is on offer again if the amendment is only for twins.
        amended = {row.ref for row in await write_rows.read(session.services.store, amendment)}
        held_back = await write_rows.read(session.services.store, held.id, ["repeat"])
        amendable = any(row.earlier == "edited" and row.ref not in amended for row in held_back)
    return Proposal(
        id=held.id,
        form=held.form.model_copy(update={"fields": [], "description": ""}) if withheld else held.form,
        lines=None if withheld else held.lines,
        title="" if withheld else held.title,
        state=state,
        note=note and say(note, session.user.locale),
        expires_at=held.expires_at,
        row_count=held.row_count,
        counts=counts,
        repeats=repeats,
        rows=await rows(session, held, limit=FIRST_ROWS),
        app_rules_verified=held.verified,
        successor=held.successor,
        undoes=held.undoes,
        can_undo=saved and not withheld and await declared(session, held.form) is not None,
        amendment=amendment,
        can_amend=amendable and updatable,
        can_update_twins=updatable and not held.lines,
        next_check=next_check,
        withheld=withheld,
    )


async def rows(
    session: Session, held: Held, states: Sequence[RowState] = (), offset: int = 0, limit: int | None = None
) -> list[ProposedRow]:
    found = await write_rows.read(session.services.store, held.id, states, offset=offset, limit=limit)
    if await holding.is_withheld(session, held):
        return [row.bare() for row in found]
    return [_worded(row, session.user.locale) for row in found]


def _worded(row: HeldRow, locale: str) -> ProposedRow:
    if row.state == "in_doubt" and not row.misattributed:  # A crash leaves it with no message.
        row.mark("in_doubt", say("in_doubt", locale))
    return row.shown()
