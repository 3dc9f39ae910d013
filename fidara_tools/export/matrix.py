"""Rows laid out by two headings, for pivots and charts, as in the screen's `format/matrix.ts`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal, localcontext

from fidara_core import Cell, Component, Result, Row
from fidara_core.ir import ResultColumn
from fidara_tools.export.cells import exact_text, say
from fidara_tools.export.table import Table, names_of, with_shared_unit


def matrix_of(result: Result, component: Component, locale: str, *, ids: bool = True) -> Table:
    """A row for each value of `x`, and after it a column for each series. Each cell is one row's figure."""
    whole = Table(result.columns, result.rows, locale)
    x, split = whole.places[component.x or ""], whole.places.get(component.series or "")
    # Any further group that varies joins the label, so that no row hides another.
    further = [
        place
        for place, column in enumerate(result.columns)
        if column.role in ("time", "dimension")
        and place not in (x, split)
        and (column.name == result.columns[x].surname or len({row[place] for row in result.rows}) > 1)
    ]
    labels, line_of = _axis(result, whole, [x, *further], ids)
    names, series_of = _axis(result, whole, [] if split is None else [split], ids)
    # A plain list can repeat a label, and each repeat gets a line of its own.
    lines: list[list[dict[int, Row]]] = [[] for _ in labels]
    for row, line, series in zip(result.rows, line_of, series_of, strict=True):
        if all(series in cells for cells in lines[line]):
            lines[line].append({})
        next(cells for cells in lines[line] if series not in cells)[series] = row

    figures = [whole.places[name] for name in component.y]
    wanted = (
        [(0, place) for place in figures] if split is None else [(n, figures[0]) for n in range(len(names))]
    )
    columns = [with_shared_unit(result, result.columns[place]) for _, place in wanted]
    if split is not None:
        columns = [each.model_copy(update={"label": name}) for each, name in zip(columns, names, strict=True)]
    # Dates stay dates unless their labels say more than they do.
    plain = all(label == whole.text(_any(line[0]), x) for label, line in zip(labels, lines, strict=True))
    axis = result.columns[x]
    if not plain:
        axis = ResultColumn(name=axis.name, label=axis.label, type="string", role=axis.role)
    rows = [
        (
            _any(cells)[x] if plain else label,
            *(cells[n][place] if n in cells else None for n, place in wanted),
        )
        for label, line in zip(labels, lines, strict=True)
        for cells in line
    ]
    return Table([axis, *columns], rows, locale)


def pivot_of(result: Result, component: Component, locale: str, *, ids: bool = True) -> Table | None:
    """The grid of an answer that the screen shows as a pivot or a heatmap. A pivot has totals both ways."""
    if component.kind not in ("pivot", "heatmap") or not (component.x and component.series and component.y):
        return None
    table = matrix_of(result, component, locale, ids=ids)
    if component.kind == "heatmap" or component.y[0] not in component.totals:
        return table
    rows = [(*row, _sum(row[1:])) for row in table.rows]
    last = table.columns[-1].model_copy(update={"label": say("total", locale)})
    total = (None, *map(_sum, list(zip(*rows, strict=True))[1:]))
    return replace(table, columns=[*table.columns, last], rows=rows, total=total)


def _axis(result: Result, whole: Table, places: Sequence[int], ids: bool) -> tuple[list[str], list[int]]:
    """The labels, and each row's place among them. They come in the rows' order, but time runs forward."""
    keys = [
        place
        for place, column in enumerate(result.columns)
        if column.role == "key" and set(names_of(result, place)) & set(places)
    ]
    identities = [tuple(row[place] for place in (*places, *keys)) for row in result.rows]
    groups = dict(zip(identities, result.rows, strict=True))
    if places and is_ordered(result.columns[places[0]]):
        groups = dict(sorted(groups.items(), key=lambda group: _when(group[0][0])))
    names = [_label(whole, row, places) for row in groups.values()]
    uses = Counter(names)
    labels = [
        say("namesake", whole.locale, name=name, key=_label(whole, row, keys))
        if ids and keys and uses[name] > 1
        else name
        for name, row in zip(names, groups.values(), strict=True)
    ]
    place_of = {identity: place for place, identity in enumerate(groups)}
    return labels, [place_of[identity] for identity in identities]


def is_ordered(column: ResultColumn) -> bool:
    return column.role == "time" or column.type in ("date", "datetime")


def _when(cell: Cell) -> tuple[bool, int, str]:
    return cell is None, cell if isinstance(cell, int) else 0, exact_text(cell)


def _label(whole: Table, row: Row, places: Sequence[int]) -> str:
    """A surname follows its first name after a space, and a half of a name that is missing is left out."""
    parts: list[str] = []
    for before, place in zip((None, *places), places, strict=False):
        text = whole.text(row, place)
        if before is None or whole.columns[before].surname != whole.columns[place].name:
            parts.append(text)
        elif exact_text(row[place]).strip():
            parts[-1] = f"{parts[-1]} {text}" if exact_text(row[before]).strip() else text
    return " · ".join(parts)


def _any(cells: dict[int, Row]) -> Row:
    return next(iter(cells.values()))


def _sum(cells: Iterable[Cell]) -> Decimal | None:
    values = [Decimal(str(cell)) for cell in cells if isinstance(cell, int | float | Decimal)]
    with localcontext(prec=400):
        return sum(values, Decimal(0)) if values else None
