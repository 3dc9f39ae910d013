"""What rests on a definition. It is found by taking the definition away and seeing what no longer works."""

import asyncio
from collections.abc import Iterable

from fidara_core.api.data import Data
from fidara_core.catalogue.overlay import Overlay
from fidara_core.errors import PlanError
from fidara_core.runtime import Fidara
from fidara_core.session.definitions import merged_overlay
from fidara_core.session.session import Session
from fidara_web.admin.drafts import Key
from fidara_web.admin.words import say
from fidara_web.queries import curated

KEPT_BY_TOOLS = ("funnels", "predictions")
Working = dict[Key, str]
"""The definitions that work, each with the name that people know it by."""


async def working(fidara: Fidara, session: Session) -> Working:
    """All that this admin can use and that could be built on a metric or a filter."""
    data, verified = await session.data(), await curated.list_verified(fidara.store, session.user)
    found: Working = {("metrics", name): name for name in data.catalogue.metrics}
    for table in data.catalogue.tables.values():
        computed = [name for name, column in table.columns.items() if column.formula]
        for kind, names in (("filters", table.filters), ("columns", computed)):
            found |= {(kind, f"{table.name}.{name}"): f"{table.name}.{name}" for name in names}
    for kind in KEPT_BY_TOOLS:
        if f"list_{kind}" in fidara.registry.tools:
            listed = getattr(await fidara.call_tool(session, f"list_{kind}", {}), kind)
            found |= {(kind, each.name): each.name for each in listed}
    if "working_tiles" in fidara.registry.tools:
        tiles = (await fidara.call_tool(session, "working_tiles", {})).dashboard_titles
        found |= {("tiles", tile): title for tile, title in tiles.items()}
    valid = await asyncio.to_thread(lambda: [row for row in verified if reading_of(row.plan, data)])
    return found | {("verified", row.id): row.question for row in valid}


async def built_on(fidara: Fidara, session: Session, key: Key, now: Working) -> Working:
    """Those of `now` that need this metric or filter, whether an admin or the operator defined it."""
    kind, name = key
    document = merged_overlay(await session.definitions(), session.operators_overlay).model_dump(
        exclude_unset=True
    )
    table, _, word = name.rpartition(".")
    holder = document if kind == "metrics" else document.get("tables", {}).get(table, {})
    holder.get(kind, {}).pop(word, None)
    left = await working(fidara, session.with_overlay(Overlay.model_validate(document)))
    return {each: known for each, known in now.items() if each not in left and each != key}


def reading_of(plan: dict[str, object], data: Data) -> str | None:
    try:
        return data.check(plan).reading
    except PlanError:
        return None


def in_words(things: Iterable[tuple[Key, str]], locale: str) -> list[str]:
    return list(dict.fromkeys(say(kind, locale, name=known) for (kind, _), known in things))
