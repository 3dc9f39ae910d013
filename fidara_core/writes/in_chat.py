"""The proposals that "that order" and "undo that" may mean. A user can have several chats going at once."""

from contextlib import suppress

from fidara_core.api.rejections import NotFound
from fidara_core.session.session import Session
from fidara_core.store import chats, proposals
from fidara_core.store.proposals import Held

MOST_MESSAGES = 50
MOST_PROPOSALS = 10


async def proposals_meant(session: Session, chat_id: str | None) -> list[Held]:
    """The chat's own, the newest first. A chat that has shown nothing yet takes the user's latest, from any chat."""
    store, user = session.services.store, session.user
    answers = [each.answer or {} for each in await chats.latest(store, user, chat_id or "", MOST_MESSAGES)]
    if not any(each.get(part) for each in answers for part in ("proposal", "columns", "parts", "file")):
        return await proposals.latest(store, user, MOST_PROPOSALS)
    waiting = [each["proposal"]["id"] for each in answers if each.get("proposal")][-MOST_PROPOSALS:]
    found: dict[str, Held] = {}
    while waiting:  # An edit, an undo or a new check of a file makes a proposal that no message holds.
        if (proposal_id := waiting.pop(0)) not in found:
            with suppress(NotFound):  # One that was never approved is dropped after a while.
                held = found[proposal_id] = await proposals.read(store, user, proposal_id)
                later = held.successor, held.amendment, await proposals.next_check(store, user, held)
                waiting[:0] = filter(None, later)
    return list(reversed(found.values()))
