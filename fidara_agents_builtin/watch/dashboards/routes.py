"""The routes for dashboards."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from fidara_agents_builtin.watch.dashboards.chat.changes import NotUnderstood, change_by_words
from fidara_agents_builtin.watch.dashboards.controls import (
    VALUES_LISTED,
    applied,
    checked,
    in_force,
    offered_values,
)
from fidara_agents_builtin.watch.dashboards.exporting import export
from fidara_agents_builtin.watch.dashboards.model import Dashboard
from fidara_agents_builtin.watch.dashboards.pinning import tiles_of
from fidara_agents_builtin.watch.dashboards.running import as_reply, run_tile, run_tiles
from fidara_agents_builtin.watch.dashboards.shelf import EVERYONE, OPEN_TOOL, Shelf, link_call, tile_in
from fidara_agents_builtin.watch.dashboards.views import (
    DashboardChange,
    DashboardExport,
    DashboardId,
    DashboardLink,
    DashboardList,
    DashboardMessage,
    DashboardReply,
    DashboardRoles,
    DashboardRun,
    DashboardShow,
    DashboardView,
    FilterOptions,
    KnownRoles,
    NewDashboard,
    NewTiles,
    TileChange,
    TileId,
    TileRequest,
    TileResult,
    ValueSearch,
    WorkingTiles,
    summary_of,
    view_of,
)
from fidara_agents_builtin.watch.dashboards.wording import say
from fidara_core import (
    Conflict,
    Context,
    File,
    Http,
    Invalid,
    NotFound,
    PlanError,
    Recipe,
    Reply,
    Tool,
    ToolCall,
)
from fidara_core.text import fold

# A chart has no more points than this.
TILE_ROWS = 1000


async def add_dashboard(context: Context, new: NewDashboard) -> DashboardView:
    """Make a dashboard of answers."""
    tiles = [tile for message_id in new.message_ids for tile in await tiles_of(context, message_id)]
    dashboard = Dashboard(title=new.title or say("untitled", context.user.locale), tiles=tiles)
    return await view_of(context, await Shelf(context).add(dashboard))


async def list_dashboards(context: Context) -> DashboardList:
    """The dashboards that are published to the user, their own, and colleagues' that they have opened."""
    await Shelf(context).roles()
    found = await Shelf(context).all()
    start = Shelf(context).start_page(found)
    return DashboardList(dashboards=[*map(summary_of, found)], start=start.id if start else None)


async def get_dashboard(context: Context, which: DashboardId) -> DashboardView:
    """A dashboard's layout and controls. It runs no tile."""
    return await view_of(context, await Shelf(context).open(which.id))


async def visit_dashboard(context: Context, which: DashboardId) -> DashboardLink:
    """Make it the one that "the dashboard" means in a message. A link's token adds it to the user's list."""
    with suppress(NotFound):
        return DashboardLink(id=(await Shelf(context).use(await Shelf(context).open(which.id))).id)
    return DashboardLink(id=None)


async def change_dashboard(context: Context, change: DashboardChange) -> DashboardView:
    """Rename a dashboard, or save the period and filters that it opens with."""
    controls = change.controls and checked(context, change.controls)

    def edit(dashboard: Dashboard) -> None:
        dashboard.title, dashboard.controls = change.title or dashboard.title, controls or dashboard.controls

    return await view_of(context, await Shelf(context).change(change.id, edit))


async def delete_dashboard(context: Context, which: DashboardId) -> None:
    """Delete a dashboard and its link. A colleague's is only taken off the user's list."""
    await Shelf(context).delete(which.id)


async def publish_dashboard(context: Context, change: DashboardRoles) -> DashboardView:
    """Make a dashboard the start page of these roles, where `*` is everyone. With none, take it back.

    A role that no user has come with yet may be mistyped, so it gets a 409 until it is sent with `confirm`.
    """
    roles = list(dict.fromkeys(filter(None, change.roles)))
    if not change.confirm and (warnings := await _unknown_roles(context, change.id, roles)):
        raise Conflict(" ".join(warnings))
    return await view_of(context, await Shelf(context).publish(change.id, roles))


async def _unknown_roles(context: Context, dashboard_id: str, roles: list[str]) -> list[str]:
    """A warning for each role that is new to the dashboard and has not been met, with the nearest that has."""
    published = (await Shelf(context).editable(dashboard_id)).dashboard.roles
    met, locale, warnings = await Shelf(context).roles(), context.user.locale, []
    by_folded = {fold(role): role for role in met}
    for role in roles:
        if role not in (EVERYONE, *met, *published):
            near = get_close_matches(fold(role), by_folded, n=1)
            warnings.append(say("unknown_role", locale, role=role))
            warnings += [say("nearest_role", locale, role=by_folded[each]) for each in near]
    return warnings


async def working_tiles(context: Context) -> WorkingTiles:
    """The tiles whose plans hold, on dashboards that the admin can change. It reads no rows."""
    dashboards = [each.dashboard for each in await Shelf(context).all() if each.can_edit]

    def checked_tiles() -> dict[str, str]:
        titles = {}
        for dashboard in dashboards:
            for tile in dashboard.tiles:
                with suppress(PlanError):
                    for plan in tile.recipe.plans:
                        context.data.check(plan)
                    titles[tile.id] = dashboard.title
        return titles

    return WorkingTiles(dashboard_titles=await asyncio.to_thread(checked_tiles))


async def list_roles(context: Context) -> KnownRoles:
    """The roles whose users have opened the chat."""
    return KnownRoles(roles=await Shelf(context).roles())


async def open_dashboard(context: Context, run: DashboardRun) -> Recipe:
    """Run every tile afresh, as one answer with `parts`."""
    opened = await Shelf(context).open(run.id)
    controls = run.controls and checked(context, run.controls).model_dump(mode="json")
    call = ToolCall(tool=OPEN_TOOL, arguments={"id": opened.id, "controls": controls})
    return Recipe(question=opened.dashboard.title, agent="dashboards", call=call)


async def show_dashboard(context: Context, show: DashboardShow) -> Reply:
    """A dashboard's tiles. Only a recipe can call this, and only a link's says that it is `linked`."""
    opened = await (Shelf(context).linked if show.linked else Shelf(context).open)(show.id)
    controls = await in_force(context, opened, show.controls)
    return as_reply(context, opened, await run_tiles(context, opened, controls))


async def share_dashboard(context: Context, which: DashboardId) -> dict[str, Any]:
    """The recipe that `POST /shares` keeps for a dashboard."""
    opened = await Shelf(context).editable(which.id)
    return Recipe(question=opened.dashboard.title, agent="dashboards", call=link_call(opened.id)).to_json()


async def export_dashboard(context: Context, request: DashboardExport) -> File:
    """Run every tile afresh, and give them as an Excel workbook or as PDF."""
    opened = await Shelf(context).open(request.id)
    return await export(context, opened, await in_force(context, opened, request.controls), request.format)


async def filter_values(context: Context, search: ValueSearch) -> FilterOptions:
    """The values that the user can pick for a filter."""
    await Shelf(context).open(search.id)
    options = await offered_values(context, search.ref, search.q.strip())
    return FilterOptions(options=options, more=len(options) == VALUES_LISTED)


async def tell_dashboard(context: Context, told: DashboardMessage) -> DashboardReply:
    """Change a dashboard by a message that code can read. It calls no model."""
    opened, understood = await Shelf(context).editable(told.id), True
    try:
        opened, text = await change_by_words(context, opened, told.message)
    except NotUnderstood as error:
        understood, text = False, str(error)
    return DashboardReply(understood=understood, text=text, dashboard=await view_of(context, opened))


async def add_tiles(context: Context, new: NewTiles) -> DashboardView:
    """Pin an answer. One that the dashboard already has is not added again."""
    tiles = await tiles_of(context, new.message_id, new.part)
    opened = await Shelf(context).change(new.id, lambda dashboard: dashboard.add(tiles))
    return await view_of(context, await Shelf(context).use(opened))


async def change_tile(context: Context, change: TileChange) -> DashboardView:
    """Rename, resize or move a tile, or show it another way."""

    def edit(dashboard: Dashboard) -> None:
        tile = tile_in(dashboard, change.tile, context.user.locale)
        for name, value in change.model_dump(
            include={"title", "view", "width", "height"}, exclude_none=True
        ).items():
            setattr(tile, name, value)
        tile.revision += change.title is not None or change.view is not None
        if change.position is not None:
            dashboard.move(tile, change.position)

    return await view_of(context, await Shelf(context).change(change.id, edit))


async def remove_tile(context: Context, which: TileId) -> DashboardView:
    """Take a tile off a dashboard."""

    def edit(dashboard: Dashboard) -> None:
        dashboard.tiles.remove(tile_in(dashboard, which.tile, context.user.locale))

    return await view_of(context, await Shelf(context).change(which.id, edit))


async def open_tile(context: Context, request: TileRequest) -> TileResult:
    """Run one tile afresh. Nothing is stored, and it gives the first 1,000 rows."""
    opened = await Shelf(context).open(request.id)
    tile, controls = (
        opened.tile(request.tile, context.user.locale),
        await in_force(context, opened, request.controls),
    )
    run = await run_tile(context, opened, tile, controls)
    parts = (await context.compose(run.reply, TILE_ROWS)).parts
    for part in parts:
        part.notes, part.waterfall = [note for note in part.notes if note not in run.unfit], []
    return TileResult(
        title=run.title, status=run.reply.status, text=run.reply.text, unfit=run.unfit, parts=parts
    )


async def tile_in_chat(context: Context, request: TileRequest) -> Recipe:
    """Run one tile as the first answer of a new chat, where it can be drilled into, paged and asked about."""
    opened = await Shelf(context).open(request.id)
    tile, controls = (
        opened.tile(request.tile, context.user.locale),
        await in_force(context, opened, request.controls),
    )
    run = await run_tile(context, opened, tile, controls)  # Its title is for those who can run it.
    if run.reply.status != "success":
        raise Invalid(run.reply.text)
    return applied(context, tile, controls)[0].model_copy(update={"question": run.title})


def _route(run: Callable[..., Awaitable[Any]], http: Http | None = None) -> Tool:
    return Tool(run.__name__, run.__doc__ or "", run, frozenset({"read"}), http=http)


TOOLS = (
    _route(add_dashboard, Http("POST", "/dashboards")),
    _route(list_dashboards, Http("GET", "/dashboards")),
    _route(get_dashboard, Http("GET", "/dashboards/{id}")),
    _route(change_dashboard, Http("PATCH", "/dashboards/{id}")),
    _route(delete_dashboard, Http("DELETE", "/dashboards/{id}")),
    _route(visit_dashboard, Http("POST", "/dashboards/{id}/visit")),
    _route(open_dashboard, Http("POST", "/dashboards/{id}/open")),
    _route(export_dashboard, Http("POST", "/dashboards/{id}/export", gives="file")),
    _route(filter_values, Http("GET", "/dashboards/{id}/values")),
    _route(tell_dashboard, Http("POST", "/dashboards/{id}/messages")),
    _route(add_tiles, Http("POST", "/dashboards/{id}/tiles")),
    _route(change_tile, Http("PATCH", "/dashboards/{id}/tiles/{tile}")),
    _route(remove_tile, Http("DELETE", "/dashboards/{id}/tiles/{tile}")),
    _route(open_tile, Http("POST", "/dashboards/{id}/tiles/{tile}/open")),
    _route(tile_in_chat, Http("POST", "/dashboards/{id}/tiles/{tile}/chat")),
    replace(_route(publish_dashboard, Http("POST", "/admin/dashboards/{id}/publish")), admin_only=True),
    replace(_route(list_roles, Http("GET", "/admin/dashboards/roles")), admin_only=True),
    replace(_route(working_tiles), admin_only=True),
    _route(show_dashboard),
    _route(share_dashboard),
)
