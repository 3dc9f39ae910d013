"""The user's list of conversations: searching it, and renaming one."""

from sqlalchemy import exists, select

from fidara_core.api.answer import ConversationSummary
from fidara_core.store.chats import not_found, titled
from fidara_core.store.database import Store
from fidara_core.store.tables import conversations, messages, owned
from fidara_core.store.timers import UNTOUCHED_CHAT
from fidara_core.user import User


async def search(
    store: Store, user: User, text: str = "", limit: int = 50, offset: int = 0
) -> list[ConversationSummary]:
    """The latest conversations whose title or questions hold every word of `text`."""
    query = select(conversations).where(owned(conversations, user), ~UNTOUCHED_CHAT)
    for word in text.casefold().split()[:20]:
        asked = exists().where(
            messages.c.conversation_id == conversations.c.id,
            messages.c.searchable.contains(word, autoescape=True),
        )
        query = query.where(conversations.c.searchable.contains(word, autoescape=True) | asked)
    rows = await store.all(query.order_by(conversations.c.updated_at.desc()).limit(limit).offset(offset))
    return [ConversationSummary.model_validate(row, from_attributes=True) for row in rows]


async def rename(store: Store, user: User, conversation_id: str, title: str) -> None:
    mine = owned(conversations, user, id=conversation_id)
    if not await store.change(conversations.update().where(mine).values(titled(title))):
        raise not_found(user)
