"""Running tiles side by side, in the user's scope. One that fails costs only itself."""

import asyncio
import logging
from dataclasses import dataclass, replace

from fidara_agents_builtin.watch.dashboards.controls import applied, in_force
from fidara_agents_builtin.watch.dashboards.model import DashboardControls, Tile
from fidara_agents_builtin.watch.dashboards.shelf import Opened, Shelf
from fidara_agents_builtin.watch.dashboards.wording import say
from fidara_core import Caption, Context, PlanError, Reply, Result, Status
from fidara_core.ir import Outline
from fidara_core.text import details_of, title_of

TILES_AT_ONCE = 4
TILE_SECONDS = 45
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TileRun:
    """`unfit` says which controls were left off. A `hidden` tile tells nothing of what it is."""

    tile: Tile
    title: str
    reply: Reply
    unfit: list[str]
    hidden: bool = False


def default_title(read: Result | Outline) -> str:
    """It keeps a named filter, or a count of overdue invoices would be headed as one of all invoices."""
    labels = tuple(each.label.casefold() for each in read.filters)
    meanings = tuple(each.meaning for each in read.filters)
    named = [
        detail
        for detail in details_of(read.reading)
        if detail.casefold().endswith(labels) and not detail.endswith(meanings)
    ]
    return " · ".join([title_of(read.reading), *named])


def own_title(context: Context, tile: Tile) -> str:
    """What its author calls a tile, without running it."""
    try:
        readings = (default_title(context.data.check(plan)) for plan in tile.recipe.plans)
        return tile.title or next(readings, tile.recipe.question)
    except PlanError:
        return tile.recipe.question


async def run_tile(context: Context, opened: Opened, tile: Tile, controls: DashboardControls) -> TileRun:
    locale = context.user.locale
    unfit: list[str] = []
    try:
        async with asyncio.timeout(TILE_SECONDS):
            recipe, unfit = await asyncio.to_thread(applied, context, tile, controls)
            reply = await context.replay(recipe)
    except TimeoutError:
        reply = Reply(say("tile_slow", locale), status="error")
    except Exception:
        log.exception("A tile failed.")
        reply = Reply(say("tile_failed", locale), status="error")
    if reply.status == "success" and reply.results:
        title = tile.title or default_title(reply.results[0])
        # A turn has one set of files open, so a result that was read from files is not run again from it.
        results = [replace(each) for each in reply.results] if tile.recipe.file_ids else reply.results
        # What a tool says of its result, such as how far a forecast can be trusted, stays with it.
        notes = [*unfit, *filter(None, [reply.text, reply.note])]
        captions = [
            Caption(title_of(each.reading) if place else title, tile.view, () if place else notes)
            for place, each in enumerate(results)
        ]
        return TileRun(tile, title, Reply(results=results, captions=captions), unfit)
    status: Status = "unsure" if reply.status == "success" else reply.status
    if opened.origin == "own":
        return TileRun(tile, own_title(context, tile), Reply(reply.text, status=status), [])
    # Its title, or the reason, may name a record that this viewer cannot read.
    if status == "error":
        return TileRun(tile, "", Reply(reply.text, status=status), [])
    return TileRun(
        tile, say("hidden_title", locale), Reply(say("hidden_tile", locale), status="unsure"), [], True
    )


async def run_tiles(context: Context, opened: Opened, controls: DashboardControls) -> list[TileRun]:
    room = asyncio.Semaphore(TILES_AT_ONCE)

    async def run(tile: Tile) -> TileRun:
        async with room:
            return await run_tile(context, opened, tile, controls)

    return await asyncio.gather(*map(run, opened.dashboard.tiles))


def as_reply(context: Context, opened: Opened, runs: list[TileRun], text: str = "") -> Reply:
    """One answer for all the tiles, whose text says which are missing."""
    locale, failed = context.user.locale, [run for run in runs if run.reply.status != "success"]
    said = [text or say("opened" if runs else "empty", locale, title=opened.dashboard.title)]
    if hidden := sum(run.hidden for run in failed):
        said.append(say("tiles_hidden", locale, count=hidden))
    for run in (run for run in failed if not run.hidden):
        missing = say("tile_missing", locale, title=run.title, reason=run.reply.text)
        said.append(missing if run.title else say("tile_failed", locale))
    status: Status = "success"
    if runs and len(failed) == len(runs):
        status = "error" if any(run.reply.status == "error" for run in runs) else "unavailable"
    return Reply(
        " ".join(dict.fromkeys(said[status != "success" :])),
        [result for run in runs for result in run.reply.results],
        status,
        captions=[caption for run in runs for caption in run.reply.captions],
        card={"kind": "dashboard", "id": opened.id} if opened.id else None,
    )


async def dashboard_reply(context: Context, dashboard_id: str) -> Reply:
    """Its tiles, run afresh with its saved controls. Raises `NotFound` unless this user can open it."""
    opened = await Shelf(context).open(dashboard_id)
    return as_reply(context, opened, await run_tiles(context, opened, await in_force(context, opened, None)))
