"""Links that let a colleague run an answer's recipe again. A link holds no rows, and opens only in its tenant."""

from sqlalchemy import select

from fidara_core.api.recipe import Recipe, ToolCall
from fidara_core.api.rejections import NotFound
from fidara_core.store.database import Store
from fidara_core.store.tables import in_tenant, owned, shares
from fidara_core.text.messages import say
from fidara_core.user import User


async def recipe(store: Store, viewer: User, token: str) -> Recipe:
    query = select(shares.c.recipe).where(in_tenant(shares, viewer, token=token))
    return Recipe.model_validate((await store.one(query, NotFound(say("no_share", viewer.locale)))).recipe)


async def revoke_calls(store: Store, user: User, call: ToolCall, *, whole_tenant: bool) -> None:
    within = in_tenant(shares, user) if whole_tenant else owned(shares, user)
    made = await store.all(select(shares).where(within))
    tokens = [row.token for row in made if Recipe.model_validate(row.recipe).call == call]
    await store.change(shares.delete().where(within, shares.c.token.in_(tokens)))
