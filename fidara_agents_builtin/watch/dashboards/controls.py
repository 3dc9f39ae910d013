"""The period and the filters: what a user can choose, and what that does to a tile."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic import BaseModel

from fidara_agents_builtin.watch.dashboards.model import (
    Dashboard,
    DashboardControls,
    DashboardFilter,
    Tile,
)
from fidara_agents_builtin.watch.dashboards.shelf import Opened
from fidara_agents_builtin.watch.dashboards.wording import say
from fidara_core import Context, Invalid, PlanError, Recipe
from fidara_core.catalogue import Catalogue, Column
from fidara_core.ir import Arg, Condition, Order, Period, Plan, Step, period_bounds, period_words
from fidara_core.text import capitalised, listed, singular
from fidara_tools.editing import usual_periods, with_filter, with_period
from fidara_tools.suggestions import Topic, breakdowns

ALL_TIME = Period()
VALUES_LISTED = 200


class FilterOption(BaseModel):
    """A column to filter by, or one of its values."""

    value: str
    label: str


class PeriodOption(BaseModel):
    period: Period
    label: str


def column_of(ref: str, catalogue: Catalogue) -> Column | None:
    """Only text can be filtered by."""
    table, _, name = ref.rpartition(".")
    column = catalogue.tables[table].columns.get(name) if table in catalogue.tables else None
    return column if column and column.type == "string" else None


def filter_label(ref: str, catalogue: Catalogue) -> str:
    """A record's name goes by the record, and any other column by both: "Region", "Order status"."""
    table, name = catalogue.tables[ref.rpartition(".")[0]], ref.rpartition(".")[2]
    *lead, last = table.label.split() or [table.name]
    record, label = " ".join([*lead, singular(last)]), table.columns[name].label
    if table.name_columns == (name,):
        return capitalised(record)
    namesakes = sum(name in each.columns for each in catalogue.tables.values())
    plain = namesakes == 1 or record.casefold() in label.casefold()
    return label if plain else capitalised(f"{record} {label if label.isupper() else label.lower()}")


def value_labels(ref: str, catalogue: Catalogue) -> dict[str, str]:
    column = column_of(ref, catalogue)
    return {str(each.value): each.label for each in column.values.options} if column and column.values else {}


def period_label(context: Context, period: Period) -> str:
    """Raises `Invalid` if it is no real period."""
    locale, calendar = context.user.locale, context.data.catalogue.calendar
    if period == ALL_TIME:
        return say("all_time", locale)
    try:
        period_bounds(period, context.today, calendar)
    except PlanError:
        raise Invalid(say("bad_period", locale)) from None
    return capitalised(period_words(period, context.today, calendar, locale))


def offered_periods(context: Context, saved: Period | None) -> list[PeriodOption]:
    periods = [*usual_periods(context.data.catalogue, context.today).values(), ALL_TIME]
    periods += [saved] if saved is not None and saved not in periods else []
    return [PeriodOption(period=each, label=period_label(context, each)) for each in periods]


def checked(context: Context, controls: DashboardControls) -> DashboardControls:
    """Raises `Invalid`. A denied column is refused like one that does not exist."""
    if controls.period is not None:
        period_label(context, controls.period)
    if not all(column_of(each.ref, context.data.catalogue) for each in controls.filters):
        raise Invalid(say("no_filter", context.user.locale))
    return controls.model_copy(update={"filters": [*{each.ref: each for each in controls.filters}.values()]})


async def in_force(context: Context, opened: Opened, given: DashboardControls | None) -> DashboardControls:
    """Those that the user gave, or else the saved ones.

    A saved value was picked from its author's rows, so anyone else gets it only if their own rows hold it too.
    """
    if given is not None:
        return checked(context, given)
    saved, filters = opened.dashboard.controls, []
    for each in saved.filters:
        if column_of(each.ref, context.data.catalogue):
            values = each.values if opened.origin == "own" else await _readable_values(context, each)
            filters.append(DashboardFilter(ref=each.ref, values=values))
    return DashboardControls(period=saved.period, filters=filters)


async def _readable_values(context: Context, chosen: DashboardFilter) -> list[str]:
    """Those of a filter's values that are declared, or are in the user's own rows."""
    known = {*value_labels(chosen.ref, context.data.catalogue)}
    if not known.issuperset(chosen.values):
        known.update(await _stored_values(context, chosen.ref, [_condition(chosen)]))
    return [value for value in chosen.values if value in known]


def in_words(context: Context, controls: DashboardControls) -> list[str]:
    locale, catalogue = context.user.locale, context.data.catalogue
    lines = []
    if controls.period is not None:
        lines.append(say("period_line", locale, period=period_label(context, controls.period)))
    for each in controls.filters:
        labels = value_labels(each.ref, catalogue)
        if values := [labels.get(value, value) for value in each.values]:
            named = listed(values, locale, "or", most=len(values))
            lines.append(say("filter_line", locale, name=filter_label(each.ref, catalogue), values=named))
    return lines


def applied(context: Context, tile: Tile, controls: DashboardControls) -> tuple[Recipe, list[str]]:
    """The tile's recipe under the controls, with a sentence for each that does not fit it."""
    locale, catalogue, today = context.user.locale, context.data.catalogue, context.today
    recipe, unfit = tile.recipe.model_copy(), []
    plan = recipe.plans[0] if recipe.plans else None
    if controls.period is not None:
        period = None if controls.period == ALL_TIME else controls.period
        if dated := plan and with_period(plan, period, catalogue, today=today):
            plan, recipe.borrows_period = dated, False
        else:
            unfit.append(say("period_unfit", locale))
    for each in (each for each in controls.filters if each.values):
        if narrowed := plan and with_filter(plan, _condition(each), catalogue, today=today):
            plan = narrowed
        else:
            unfit.append(say("filter_unfit", locale, name=filter_label(each.ref, catalogue)))
    if plan:
        recipe.plans = [plan]
        if not tile.recipe.holds_row_values:  # Its only values from rows are then this user's own choice.
            recipe.fingerprint = context.recipe_of([plan]).fingerprint
    return recipe, unfit


def offered_filters(dashboard: Dashboard, catalogue: Catalogue) -> list[FilterOption]:
    """The kinds and records that the tiles' tables can be narrowed to, the most telling first."""
    steps = (step for tile in dashboard.tiles for plan in tile.recipe.plans for step in plan.steps)
    tables = [
        catalogue.tables[name]
        for name in dict.fromkeys(step.from_ for step in steps)
        if name in catalogue.tables
    ]
    refs = dict.fromkeys(each.source for table in tables for each in breakdowns(Topic("", table), catalogue))
    return [
        FilterOption(value=ref, label=filter_label(ref, catalogue))
        for ref in refs
        if column_of(ref, catalogue)
    ]


async def offered_values(context: Context, ref: str, text: str) -> list[FilterOption]:
    """The declared values, or else those in the user's own rows, that contain the text."""
    checked(context, DashboardControls(filters=[DashboardFilter(ref=ref)]))
    if labels := value_labels(ref, context.data.catalogue):
        fitting = (each for each in labels.items() if text.casefold() in each[1].casefold())
        return [FilterOption(value=value, label=label) for value, label in fitting]
    where = [Condition(ref=ref, op="contains", args=[Arg(value=text)])] if text else []
    return [FilterOption(value=value, label=value) for value in await _stored_values(context, ref, where)]


def _condition(chosen: DashboardFilter) -> Condition:
    args = [Arg(value=value, from_rows=True) for value in chosen.values]
    return Condition(ref=chosen.ref, op="in" if args[1:] else "eq", args=args)


async def _stored_values(context: Context, ref: str, where: Sequence[Condition]) -> list[str]:
    step = Step(
        name="choices",
        from_=ref.rpartition(".")[0],
        where=[Condition(ref=ref, op="not_null"), *where],
        select=[ref],
        distinct=True,
        order=[Order(ref=ref)],
        limit=VALUES_LISTED,
    )
    with suppress(PlanError):  # Such as a value that the column cannot hold.
        return [str(row[0]) for row in (await context.data.run(Plan(steps=[step]))).rows]
    return []
