"""A dashboard as a file: Excel with a sheet for each tile, or PDF with the tiles as they are laid out."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from babel.dates import format_datetime

from fidara_agents_builtin.watch.dashboards.controls import in_words
from fidara_agents_builtin.watch.dashboards.model import COLUMNS, DashboardControls
from fidara_agents_builtin.watch.dashboards.running import TileRun, as_reply, run_tiles
from fidara_agents_builtin.watch.dashboards.shelf import Opened
from fidara_agents_builtin.watch.dashboards.wording import say
from fidara_agents_builtin.watch.figures import Figure, figures_of
from fidara_core import Context, File, Invalid, StoredAnswer, babel_locale
from fidara_core.text import details_of, direction_of, title_of
from fidara_tools.export import Exported, Printed, chart_svg, excel_file, print_page, printed

STYLE = Path(__file__).with_name("print.css")
TABLE_ROWS = 16
WIDE_COLUMNS = 5
GAP = 0.9  # per cent of the page, as in the style sheet
# How wide a chart is drawn for each of its tile's columns.
CHART_COLUMN = 112


async def export(
    context: Context, opened: Opened, controls: DashboardControls, ending: Literal["xlsx", "pdf"]
) -> File:
    runs, title = await run_tiles(context, opened, controls), opened.dashboard.title
    reply = as_reply(context, opened, runs)
    if not reply.results:
        raise Invalid(say("nothing_to_export", context.user.locale))
    answer = await context.compose(reply, 0)
    results = [
        replace(each, notes=tuple(part.notes)) for each, part in zip(reply.results, answer.parts, strict=True)
    ]
    exported = Exported.of(StoredAnswer(title, answer, results), context.user)
    if ending == "xlsx":
        return await excel_file(exported)
    content = await asyncio.to_thread(
        lambda: print_page(_page(context, exported, runs, controls), context.user.locale)
    )
    name = "-".join(re.findall(r"\w+", title.lower()))[:60] or "dashboard"
    return File(f"{name}.pdf", "application/pdf", content)


def _page(context: Context, exported: Exported, runs: list[TileRun], controls: DashboardControls) -> str:
    user, title = context.user, escape(exported.question)
    time = format_datetime(context.now, "short", ZoneInfo(user.timezone), babel_locale(user.locale))
    made = say("made_for", user.locale, name=user.display_name or user.id, time=time, timezone=user.timezone)
    chosen = "".join(f"<span>{escape(line)}</span> " for line in in_words(context, controls))
    rows = "".join(f'<div class="row">{"".join(row)}</div>' for row in _rows(exported, runs))
    return (
        f'<!doctype html><html lang="{escape(user.locale.replace("_", "-"))}" dir="{direction_of(user.locale)}">'
        '<meta charset="utf-8">'
        f"<title>{title}</title><style>{STYLE.read_text(encoding='utf-8')}</style>"
        f'<h1 dir="auto">{title}</h1>{_line(made, "details")}<p class="controls">{chosen}</p>{rows}</html>'
    )


def _rows(exported: Exported, runs: list[TileRun]) -> Iterator[list[str]]:
    """Rows of twelve columns, as on the screen. A table that is too wide for its tile gets a row to itself."""
    row: list[str] = []
    used = place = 0
    for run in runs:
        width, body = run.tile.width, ""
        for _ in run.reply.results:
            part = printed(exported, place, TABLE_ROWS)
            body += _result(exported, place, part, width)
            is_table = not (part.chart or figures_of(exported, place, part))
            if is_table and len(part.headings) > WIDE_COLUMNS * width / 6:
                width = COLUMNS
            place += 1
        body = body or f'<h2 dir="auto">{escape(run.title)}</h2>{_line(run.reply.text, "note")}'
        if used + width > COLUMNS:
            yield row
            row, used = [], 0
        row.append(f'<section style="width:{100 * width / COLUMNS - GAP:.2f}%">{body}</section>')
        used += width
    yield row


def _result(exported: Exported, place: int, part: Printed, width: int) -> str:
    title, reading = exported.titles[place], exported.results[place].reading
    details = " · ".join(details_of(reading)) if title == title_of(reading) else reading
    details = _line(details, "details")
    if not part.rows:
        body = _line(say("no_rows", exported.user.locale), "note")
    elif figures := figures_of(exported, place, part):
        body, details = "".join(_figure(each, title) for each in figures) + details, ""
    elif part.chart and exported.components[place].kind == "chart":
        series = part.chart.series if part.chart.series[1:] else []
        keys = (
            f'<span><i style="background:#{each.colour}"></i>{escape(each.name)}</span> ' for each in series
        )
        drawn = chart_svg(part.chart, max(width, 3) * CHART_COLUMN, figures=True)
        body = f'<p class="legend">{"".join(keys)}</p>{drawn}'
        # The chart has every row, so the note on a table that was cut is not for it.
        part = printed(exported, place, len(exported.results[place].rows))
    else:
        body = _table(part)
    notes = "".join(_line(note, "note") for note in (part.warning, *part.notes))
    return f'<h2 dir="auto">{escape(title)}</h2>{details}{body}{notes}'


def _figure(figure: Figure, title: str) -> str:
    label = _line("" if figure.label == title else figure.label, "details")
    return f'<div class="stat">{label}{_line(figure.text, "figure")}{_line(figure.beside, "beside")}</div>'


def _table(part: Printed) -> str:
    def line(texts: list[str], tag: str = "td", look: str = "") -> str:
        cells = zip(texts, part.figures, strict=True)
        written = (f'<{tag} class="{"number" * figure}">{escape(text)}</{tag}>' for text, figure in cells)
        return f'<tr class="{look}">{"".join(written)}</tr>'

    total = line(part.total, look="total") if part.total else ""
    return f"<table>{line(part.headings, 'th')}{''.join(map(line, part.rows))}{total}</table>"


def _line(text: str, look: str) -> str:
    return f'<p class="{look}" dir="auto">{escape(text)}</p>' if text else ""
