"""Thumbs up and down. A thumbs-down also puts the question before the tenant's admins."""

from fidara_core.api.rejections import Invalid
from fidara_core.session.session import Session
from fidara_core.store import chats
from fidara_core.store.database import Store
from fidara_core.store.plans import evict
from fidara_core.store.tables import failed_questions, feedback, now, owned, owner_of
from fidara_core.text.messages import say
from fidara_core.turn.history import public_question
from fidara_core.user import User
from fidara_web.schemas import Rating

THUMBS_DOWN = "thumbs_down"


async def rate(session: Session, message_id: str, rating: Rating | None, comment: str = "") -> None:
    store, user = session.services.store, session.user
    message = await chats.message(store, user, message_id)
    if message.answer is None:
        raise Invalid(say("still_running", user.locale))
    await keep(store, user, message_id, rating, comment, public_question(message))
    if rating == "down" and message.cache_key:
        await evict(store, user, message.cache_key)


async def keep(
    store: Store, user: User, message_id: str, rating: Rating | None, comment: str, question: str
) -> None:
    """None takes a rating back. `question` is shown to admins, so must hold nothing from rows."""
    entry = {"message_id": message_id, "comment": comment, "created_at": now(), **owner_of(user)}
    listed = owned(failed_questions, user, message_id=message_id, reason=THUMBS_DOWN)
    async with store.begin() as connection:
        await connection.execute(feedback.delete().where(owned(feedback, user, message_id=message_id)))
        await connection.execute(failed_questions.delete().where(listed))
        if rating:
            await connection.execute(store.upsert(feedback, entry | {"rating": rating}))
        if rating == "down":
            failure = entry | {"question": question, "reason": THUMBS_DOWN}
            await connection.execute(store.upsert(failed_questions, failure, {"comment": comment}))
