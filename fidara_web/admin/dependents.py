"""What rests on a definition. It is found by taking the definition away and seeing what no longer works."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable

from fidara_core.api.data import Data
from fidara_core.api.recipe import Recipe
from fidara_core.catalogue.overlay import Overlay
from fidara_core.errors import PlanError
from fidara_core.runtime import Fidara
from fidara_core.session.definitions import merged_overlay
from fidara_core.session.session import Session
from fidara_web.admin.drafts import Key
from fidara_web.admin.words import say
from fidara_web.queries import curated, favorites

KEPT_BY_TOOLS = ("funnels", "predictions")
# These are users' own, and their titles may quote rows. So they are counted, and never named.
COUNTED = ("schedules", "alerts", "favorites")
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
    found |= await _working_recipes(fidara, session, found)
    return found | {("verified", row.id): row.question for row in valid}


async def _working_recipes(fidara: Fidara, session: Session, definitions: Working) -> Working:
    """The favorites, schedules and alerts of the whole tenant that this admin could run."""
    data, recipes = (
        await session.data(),
        {"favorites": await favorites.recipes_of_tenant(fidara.store, session.user)},
    )
    if "scheduled_recipes" in fidara.registry.tools:
        recipes |= dict(await fidara.call_tool(session, "scheduled_recipes", {}))

    def checked() -> Working:
        found: Working = {}
        for kind, some in recipes.items():
            # Many users keep the same answer, which is checked once.
            copies = defaultdict(list)
            for recipe in some:
                copies[recipe.model_dump_json(include={"plans", "call"})].append(recipe)
            for content, same in copies.items():
                if _works(same[0], data, definitions):
                    found |= {(kind, f"{number} {content}"): "" for number in range(len(same))}
        return found

    return await asyncio.to_thread(checked)


def _works(recipe: Recipe, data: Data, definitions: Working) -> bool:
    """A tool call rests on the definition that it names or, as with "Why?", on the plan that it is given."""
    if recipe.call is None:
        return all(reading_of(plan.to_json(), data) is not None for plan in recipe.plans)
    kind, arguments = f"{recipe.call.tool.removeprefix('run_')}s", recipe.call.arguments
    if kind in KEPT_BY_TOOLS:
        return (kind, arguments.get("name")) in definitions
    return not arguments.get("plan") or reading_of(arguments["plan"], data) is not None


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
    kinds = [(kind, known) for (kind, _), known in things]
    counts = Counter(kind for kind, _ in kinds)
    named = dict.fromkeys(say(kind, locale, name=known) for kind, known in kinds if kind not in COUNTED)
    return [*named, *(say(kind, locale, count=counts[kind]) for kind in COUNTED if counts[kind])]
