"""Excel: a sheet for each result, with its total, its notes and its chart, and a Sources sheet."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import xlsxwriter  # type: ignore[import-untyped]

from fidara_core import Component, Result, TooLarge
from fidara_core.text import direction_of, title_of
from fidara_tools.export.cells import (
    Exported,
    incomplete_notice,
    labelled,
    notes_of,
    printable,
    provenance,
    say,
)
from fidara_tools.export.charts import COLOURS, Chart, chart_of
from fidara_tools.export.excel_cells import FORMAT_LENGTH, CellWriter
from fidara_tools.export.excel_formats import number_format
from fidara_tools.export.matrix import pivot_of
from fidara_tools.export.table import Table, table_of

# Excel's 1,048,576, less room for a heading, a total and notes.
MOST_ROWS = 1_048_500
ROWS_IN_VIEW = 25
SHEET_NAME_LENGTH = 31
WARNING = {"bold": True, "font_color": "#B91C1C"}
NOTE = {"italic": True, "font_color": "#92400E"}


def write_excel(exported: Exported) -> bytes:
    file, locale = io.BytesIO(), exported.user.locale
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"title": printable(exported.question)[:255]})
        cells = CellWriter(book, locale)
        several = len(exported.results) > 1
        tab = say("tab_answer", locale)
        names = [f"{tab} {n}" if several else tab for n in range(1, len(exported.results) + 1)]
        names = _sheet_names(exported.titles) or names
        for name, result, component in zip(names, exported.results, exported.components, strict=True):
            _add_result(book, cells, name, result, component, locale)
        _add_sources(book, cells, names, exported)
        for sheet in book.worksheets() if direction_of(locale) == "rtl" else ():
            sheet.right_to_left()
    # A workbook is a reference cycle. Left to the collector, its cells would stall every turn for half a second.
    for sheet in book.worksheets():
        while sheet.table:
            sheet.table.popitem()
    return file.getvalue()


def _sheet_names(titles: Sequence[str]) -> list[str]:
    """Numbered, so that no two are alike. Excel allows 31 characters, and not these signs."""
    plain = (" ".join(re.sub(r"[][:*?/\\'!]", " ", printable(title)).split()) for title in titles)
    return [_cut(f"{number} {title}", SHEET_NAME_LENGTH) for number, title in enumerate(plain, 1)]


def _cut(name: str, length: int) -> str:
    """Excel counts in UTF-16."""
    return name.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore").strip()


def _beside(name: str, ending: str) -> str:
    return f"{_cut(name, SHEET_NAME_LENGTH - len(ending) - 2)} {ending}"


def _add_result(
    book: Any, cells: CellWriter, name: str, result: Result, component: Component, locale: str
) -> None:
    if len(result.rows) > MOST_ROWS:
        raise TooLarge(say("too_many_for_excel", locale))
    table = table_of(result, component, locale)
    if pivot := pivot_of(result, component, locale):
        _add_sheet(book, cells, name, pivot, result)
        name = _beside(name, say("tab_rows", locale))
    sheet, corner = _add_sheet(book, cells, name, table, result)
    if chart := chart_of(result, component, locale):
        source, places = sheet, _places_in(table, chart)
        if places is None:
            source, _ = _add_sheet(
                book, cells, _beside(name, say("tab_chart", locale)), _with_labels(chart), result
            )
            places = list(range(len(chart.table.columns)))
        title = printable(title_of(result.reading))[:90].lstrip("= ").replace("!", "")
        sheet.insert_chart(*corner, _drawn(book, chart, title, source.name, places))


def _add_sheet(
    book: Any, cells: CellWriter, name: str, table: Table, result: Result
) -> tuple[Any, tuple[int, int]]:
    """The sheet, and the cell where a chart would cover nothing."""
    sheet = book.add_worksheet(name)
    top = 0 if result.complete else 1
    if top:
        cells.text(sheet, 0, 0, incomplete_notice(result, table.locale), WARNING)
    end = cells.table(sheet, top, table)
    notes = notes_of(result)
    # Notes must be seen without scrolling: under a short table, and beside the top of a long one.
    row, column = (end + 1, 0) if notes and end < ROWS_IN_VIEW else (top + 1, len(table.columns) + 1)
    for number, note in enumerate(notes, row):
        cells.text(sheet, number, column, note, NOTE)
    sheet.set_row(top, 20)
    sheet.freeze_panes(top + 1, 0)
    sheet.autofilter(top, 0, top + len(table.rows), len(table.columns) - 1)
    sheet.repeat_rows(top)
    _fit_page(sheet)
    return sheet, (row + len(notes) + bool(notes), column)


def _with_labels(chart: Chart) -> Table:
    """An axis has one number format for all its dates, which cannot name quarters. So it is given text."""
    if chart.kind == "scatter":
        return chart.table
    axis, *series = chart.table.columns
    rows = [(label, *row[1:]) for label, row in zip(chart.labels, chart.table.rows, strict=True)]
    return replace(chart.table, columns=[axis.model_copy(update={"labels": {}}), *series], rows=rows)


def _places_in(table: Table, chart: Chart) -> list[int] | None:
    """Where the answer's own sheet has the chart's columns, if it has them in the same rows."""
    if any(column not in table.columns for column in chart.table.columns):
        return None
    places = [table.columns.index(column) for column in chart.table.columns]
    same = [tuple(row[place] for place in places) for row in table.rows] == chart.table.rows
    return places if same and (chart.kind == "scatter" or chart.table.columns[0].type == "string") else None


def _drawn(book: Any, chart: Chart, title: str, source: str, places: list[int]) -> Any:
    kind = "column" if chart.kind == "bar" and not chart.sideways else chart.kind
    drawn = book.add_chart({"type": kind} | ({"subtype": "stacked"} if chart.stacked else {}))
    axis, count = places[0], len(chart.table.rows)
    for series, place in zip(chart.series, places[1:], strict=True):
        drawn.add_series(
            {
                "name": [source, 0, place],
                "categories": [source, 1, axis, count, axis],
                "values": [source, 1, place, count, place],
                **_series_look(chart.kind, f"#{series.colour}"),
            }
        )
    drawn.set_title({"name": title, "name_font": {"size": 12}})
    drawn.set_legend({"position": "bottom", "none": len(places) == 2 and chart.kind != "pie"})
    ticks = number_format(chart.tick_style, chart.table.locale)
    names = {"text_axis": chart.kind != "scatter", "label_position": "low", "reverse": chart.sideways}
    values = {
        "num_format": ticks if len(ticks) <= FORMAT_LENGTH else "General",
        "major_gridlines": {"visible": True, "line": {"color": "#E5E7EB"}},
        "line": {"none": True},
    }
    drawn.set_x_axis(values if chart.sideways else names)
    drawn.set_y_axis(names if chart.sideways else values)
    drawn.set_size({"width": 720, "height": max(380, 120 + 18 * count * chart.sideways)})
    return drawn


def _series_look(kind: str, colour: str) -> dict[str, Any]:
    fill = {"color": colour}
    looks: dict[str, dict[str, Any]] = {
        "bar": {"fill": fill, "gap": 60},
        "line": {"line": {**fill, "width": 2}},
        "area": {"fill": {**fill, "transparency": 30}},
        "pie": {"points": [{"fill": {"color": f"#{each}"}} for each in COLOURS]},
        "scatter": {"marker": {"type": "circle", "fill": fill, "border": fill}},
    }
    return looks[kind]


def _add_sources(book: Any, cells: CellWriter, names: list[str], exported: Exported) -> None:
    locale = exported.user.locale
    sheet = book.add_worksheet(say("sources", locale))
    lines = labelled({"question": [exported.question], "answer": [exported.text]}, locale)
    for name, result in zip(names, exported.results, strict=True):
        facts = {"sheet": [name], **provenance(result, exported.user), "note": notes_of(result)}
        lines += [("", ""), *labelled(facts, locale)]
    for row, (label, value) in enumerate(lines):
        cells.text(sheet, row, 0, label, {"bold": True, "valign": "top"})
        cells.text(sheet, row, 1, value, {"text_wrap": True, "valign": "top"})
        sheet.set_row(row, min(15 * (1 + len(value) // 95 + value.count("\n")), 400))
    sheet.set_column(0, 0, 18)
    sheet.set_column(1, 1, 100)
    sheet.hide_gridlines(2)
    _fit_page(sheet)


def _fit_page(sheet: Any) -> None:
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
