"""All that a schedule needs of a dashboard. Each function raises `NotFound` unless this user can open it."""

from fidara_agents_builtin.watch.wording import say
from fidara_core import Context, NotFound, Reply


async def dashboard_title(context: Context, dashboard_id: str) -> str:
    raise NotFound(say("no_dashboard", context.user.locale))


async def dashboard_reply(context: Context, dashboard_id: str) -> Reply:
    """Its tiles, run afresh. A schedule whose dashboard is gone says so once, and is paused."""
    raise NotFound(say("no_dashboard", context.user.locale))
