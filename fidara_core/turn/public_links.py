"""A report's page, for anyone who has the link that its owner made."""

import hashlib
import json
import secrets
from datetime import datetime, timedelta

from fidara_core.api.rejections import Invalid
from fidara_core.session.owner import Owner
from fidara_core.session.services import Services
from fidara_core.session.session import Session
from fidara_core.store import chats, public
from fidara_core.text.messages import say
from fidara_core.turn import history
from fidara_core.user import Caller

MOST_LINKS = 20


async def publish(session: Session, message_id: str, page: str, days: int) -> tuple[str, datetime]:
    """The new link's token, which is never given again, and when it expires."""
    message, answer = await history.readable(session, message_id)
    if answer.report is None:
        raise Invalid(say("only_reports_are_public", session.user.locale))
    if len(await expiries(session, message_id)) >= MOST_LINKS:
        raise Invalid(say("too_many_links", session.user.locale, limit=MOST_LINKS))
    now, token = session.services.clock(), secrets.token_urlsafe(32)
    context = _sealed(json.dumps(session.caller.context).encode(), token)
    expires_at = now + timedelta(days=days)
    link = {
        "message_id": message_id,
        "page": page,
        "caller": session.as_owner().model_dump(mode="json") | {"context": context.hex()},
        "fingerprint": await history.access_tag_of(session, message),
        "expires_at": expires_at,
    }
    await public.add(session.services.store, session.user, token, link, now)
    return token, expires_at


async def expiries(session: Session, message_id: str) -> list[datetime]:
    await chats.message(session.services.store, session.user, message_id)
    return await public.expiries(session.services.store, session.user, message_id, session.services.clock())


async def revoke(session: Session, message_id: str) -> None:
    """End every link to the report, even where its owner may no longer read it."""
    await chats.message(session.services.store, session.user, message_id)
    await public.revoke(session.services.store, session.user, message_id)


async def page_of(services: Services, token: str) -> str | None:
    """The page, or None. A link works only while its owner may still read the report."""
    link = services.has_public_links and await public.find(services.store, token, services.clock())
    if not link:
        return None
    owner = Owner.model_validate(link.caller)
    context = json.loads(_sealed(bytes.fromhex(link.caller["context"]), token))
    caller = Caller(owner.user, context=context, tenant_as_sent=owner.tenant_as_sent)
    session, access_tag = Session(services, caller), link.fingerprint
    if await session.lacks_log(access_tag):
        access_tag = await history.access_tag_of(
            session, await chats.message(services.store, owner.user, link.message_id)
        )
    return str(link.page) if await session.still_holds(access_tag) else None


def _sealed(text: bytes, token: str) -> bytes:
    """Encrypts or decrypts with the link's token, which is used for this one text and is never stored.

    No signature is needed: an altered context would give another access fingerprint, and so close the link.
    """
    stream = hashlib.shake_256(f"context {token}".encode()).digest(len(text))
    return bytes(plain ^ key for plain, key in zip(text, stream, strict=True))
