"""Picks how a result is shown, from the roles of its columns and the shape of its rows."""

from fidara_core.api.answer import ChartKind, Component, WireCell
from fidara_core.api.result import Result, as_number
from fidara_core.api.wire import to_wire
from fidara_core.ir.binding.groups.having import split_conditions
from fidara_core.ir.outline import ResultColumn
from fidara_core.text import NUMERIC

MOST_STATS = 4
MOST_SLICES = 8
MOST_LINES = 8
MOST_BARS = 30
MOST_POINTS = 1000
MOST_PIVOT_COLUMNS = 24
MOST_EVENTS = 50
HEATMAP_SIDES = range(5, 41)


def pick_component(result: Result) -> Component:
    return _shape(result).model_copy(update={"totals": _totals(result)})


def as_exhibit(result: Result, component: Component) -> Component:
    """A report's results hold many figures. Its bars show the one that the rows are ranked by."""
    order = result.plan.steps[-1].order
    ranked = [each.name for each in figures(result) if order and order[0].ref in (each.ref, each.name)]
    return (
        component.model_copy(update={"y": ranked[:1], "charts": ["bar"]})
        if ranked and component.charts[:1] == ["bar"] and not component.series
        else component
    )


def shown_as(component: Component, view: str) -> Component | None:
    """The component with this view first, or None if the view does not suit the rows."""
    if view == "table":
        return (
            component
            if component.kind in ("text", "stat", "detail")
            else component.model_copy(update={"kind": view})
        )
    charts = sorted(component.charts, key=lambda kind: kind != view)
    suits = view in charts or (view == "chart" and (charts or component.kind == "heatmap"))
    return component.model_copy(update={"charts": charts}) if suits else None


def group_keys(result: Result) -> list[ResultColumn]:
    """The columns that tell the rows apart. One that only repeats the single currency does not.

    A first name stands for its surname too.
    """
    single_units = {column.unit_column for column in result.columns if len(result.units(column)) == 1}
    surnames = {column.surname for column in result.columns}
    keys = [
        each for each in result.columns if each.role in ("time", "dimension") and each.name not in surnames
    ]
    return [key for key in keys if key.name not in single_units] or keys


def figures(result: Result) -> list[ResultColumn]:
    return [column for column in result.columns if column.role == "measure"]


def _totals(result: Result) -> dict[str, WireCell]:
    if not result.complete or len(result.rows) < 2:
        return {}
    return {
        column.name: to_wire(result.total(column))
        for column in result.columns
        if (column.additive or column.ref in (result.plan.totals or ())) and len(result.units(column)) == 1
    }


def _shape(result: Result) -> Component:
    keys, plotted = group_keys(result), _plotted(result)
    if not result.rows:
        return Component(kind="text")
    if not result.complete:
        return Component(kind="table")
    if result.waterfall:
        label, change, level = (column.name for column in result.columns[:3])
        return Component(kind="waterfall", x=label, y=[change, level])
    if len(result.rows) == 1:
        return _one_row(result)
    if not figures(result):
        return _list(result)
    if plotted and len(keys) == 1:
        return _by_one_key(result, keys[0], plotted)
    if plotted and len(keys) == 2 and len(figures(result)) == 1 and not any(key.surname for key in keys):
        return _by_two_keys(result, keys, plotted[0])
    return Component(kind="table")


def _plotted(result: Result) -> list[ResultColumn]:
    """The figures that can share one axis with the first: one unit, and never a share beside an amount."""
    numeric = [column for column in figures(result) if column.type in NUMERIC]
    if not numeric or any(len(result.units(column)) > 1 for column in numeric):
        return []
    first, *others = sorted(numeric, key=lambda column: column.compares is not None)

    def axis(column: ResultColumn) -> object:
        return column.unit, column.unit_column, column.percent, column.type == "integer"

    return [
        first,
        *(each for each in others if axis(each) == axis(first) and each.compares in (None, "previous")),
    ]


def _one_row(result: Result) -> Component:
    keys = group_keys(result)
    stats = [column for column in figures(result) if not column.compares] or figures(result)
    if len(result.columns) == 1:
        return Component(kind="stat", y=[result.columns[0].name])
    if (
        0 < len(stats) <= MOST_STATS
        and len(keys) <= 1
        and all(each.role != "detail" for each in result.columns)
    ):
        return Component(kind="stat", x=keys[0].name if keys else None, y=[column.name for column in stats])
    return Component(kind="detail")


def _list(result: Result) -> Component:
    shown = [column for column in result.columns if column.role != "key"]
    order = result.plan.steps[-1].order
    if order and len(result.rows) <= MOST_EVENTS and 2 <= len(shown) <= 4:
        for column in shown:
            ordered_by = order[0].ref in (column.ref, column.name)
            if ordered_by and column.type in ("date", "datetime") and all(result.cells(column)):
                return Component(kind="timeline", x=column.name)
    amounts = all(column.type in ("decimal", "number") and not column.unit_column for column in shown)
    if len(shown) == 2 and amounts and len(result.rows) <= MOST_POINTS:
        return Component(kind="chart", x=shown[0].name, y=[shown[1].name], charts=["scatter"])
    return Component(kind="table")


def _by_one_key(result: Result, key: ResultColumn, plotted: list[ResultColumn]) -> Component:
    count, names = len(result.rows), [column.name for column in plotted]
    charts: list[ChartKind] = ["bar"]
    if count > MOST_POINTS:
        return Component(kind="table")
    if key.role == "time":
        charts = ["line", "area", "bar"] if count > 4 else ["bar", "line", "area"]
    elif count > MOST_BARS:
        if len(plotted) == 2:
            return Component(kind="chart", x=names[0], y=names[1:], charts=["scatter"])
        return Component(kind="table")
    elif count <= MOST_SLICES and len(plotted) == 1 and _parts_of_a_whole(result, plotted[0]):
        charts.append("pie")
    return Component(kind="chart", x=key.name, y=names, charts=charts)


def _parts_of_a_whole(result: Result, figure: ResultColumn) -> bool:
    cut = any(
        step.limit is not None or step.offset or split_conditions(step)[1] for step in result.plan.steps
    )
    return not cut and figure.additive and all((as_number(cell) or 0) >= 0 for cell in result.cells(figure))


def _by_two_keys(result: Result, keys: list[ResultColumn], figure: ResultColumn) -> Component:
    size = {key.name: len(set(result.cells(key))) for key in keys}
    x, series = sorted(keys, key=lambda key: (key.role != "time", -size[key.name]))
    pairs = set(zip(result.cells(x), result.cells(series), strict=True))
    long, short = size[x.name], size[series.name]
    # Namesakes would fall into one cell, and a key that only describes the other makes an empty grid.
    describes = len(pairs) == max(long, short) and short > 1
    if len(pairs) < len(result.rows) or len(pairs) > MOST_POINTS or describes:
        return Component(kind="table")
    if x.role == "time" and short <= MOST_LINES:
        charts: list[ChartKind] = ["line", "area", "bar"] if figure.additive else ["line", "bar"]
        return Component(kind="chart", x=x.name, series=series.name, y=[figure.name], charts=charts)
    if long in HEATMAP_SIDES and short in HEATMAP_SIDES and len(pairs) * 2 >= long * short:
        return Component(kind="heatmap", x=x.name, series=series.name, y=[figure.name])
    if short > MOST_PIVOT_COLUMNS:
        x, series, short = series, x, long
    if short <= MOST_PIVOT_COLUMNS:
        return Component(kind="pivot", x=x.name, series=series.name, y=[figure.name])
    return Component(kind="table")
