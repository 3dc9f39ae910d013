"""What Word and the page print of a result: its table, cut if it is long, its notes and its chart."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from fidara_core import Report, ReportSection, ReportSource, Result, Span, count_in_words
from fidara_core.text import RTL_LETTER, capitalised, direction_of
from fidara_tools.export.cells import Exported, incomplete_notice, labelled, notes_of, provenance, say
from fidara_tools.export.charts import Chart, chart_of
from fidara_tools.export.matrix import is_ordered, pivot_of
from fidara_tools.export.table import is_figure, table_of

EXHIBIT_ROWS = 16
MOST_BARS = 30
MOST_PERIODS = 400
# A wider pivot does not fit an upright page, so its rows are listed.
PORTRAIT_PIVOT_COLUMNS = 9
GAP = "…"
LTR_MARK = "\u200e"


@dataclass(frozen=True)
class Printed:
    """A result as text. `figures` tells which columns line up on the right. `total` is empty if there is none."""

    headings: list[str]
    figures: list[bool]
    rows: list[list[str]]
    total: list[str]
    warning: str
    notes: list[str]
    chart: Chart | None


def report_of(exported: Exported) -> Report:
    """Any other answer is a report of one section."""
    heading, numbers = say("results", exported.user.locale), list(range(1, len(exported.results) + 1))
    return exported.report or Report(
        title=capitalised(exported.question),
        summary=[[Span(text=exported.text)]],
        sections=[ReportSection(heading=heading, exhibits=numbers)],
        sources=[ReportSource(label=result.reading) for result in exported.results],
    )


def printed(
    exported: Exported, place: int, most_rows: int, widest_pivot: int = PORTRAIT_PIVOT_COLUMNS
) -> Printed:
    """One of an answer's results as text, cut to `most_rows`, with its notes and its chart."""
    result, component, locale = exported.results[place], exported.components[place], exported.user.locale
    # A report never shows a record's id.
    ids = exported.report is None
    cited = exported.report.sources[place].cited_rows if exported.report else []
    table = pivot_of(result, component, locale, ids=ids)
    if table is None or len(table.columns) > widest_pivot or len(table.rows) > most_rows:
        table = table_of(result, component, locale, ids=ids)
    count = len(table.rows)
    kept = _kept_rows(count, most_rows, cited)
    rows = []
    for last, number in pairwise([-1, *kept]):
        if number > last + 1:
            rows.append([GAP, *[""] * (len(table.columns) - 1)])
        rows.append(table.texts(table.rows[number]))
    figures = [is_figure(column) for column in table.columns]
    if direction_of(locale) == "rtl":
        rows = [list(map(_in_its_own_order, row, figures)) for row in rows]
    notes = notes_of(result, "" if exported.report or len(exported.results) > 1 else exported.text)
    if len(kept) < count:
        counts = {"half": most_rows // 2, "shown": len(kept), "count": count}
        key = "both_ends" if kept == _kept_rows(count, most_rows, ()) else "cited_rows"
        notes.insert(0, say(key, locale, **{name: count_in_words(n, locale) for name, n in counts.items()}))
    chart = chart_of(result, component, locale, ids=ids)
    return Printed(
        table.headings,
        figures,
        rows,
        table.total_texts(),
        "" if result.complete else incomplete_notice(result, locale),
        notes,
        chart if chart and _fits_a_page(chart) else None,
    )


def _in_its_own_order(text: str, figure: bool) -> str:
    """In a right-to-left table, "+1 252 555 0122" would read "0122 555 252 1+", and "Acme Inc." ".Acme Inc"."""
    return text if figure or not text or RTL_LETTER.search(text) else f"{LTR_MARK}{text}{LTR_MARK}"


def _kept_rows(count: int, most: int, cited: Collection[int]) -> list[int]:
    """Every cited row, and then both ends, since a result that is sorted by a change has its news at either."""
    if count <= most:
        return list(range(count))
    kept = {0, count - 1, *(number for number in cited if 0 <= number < count)}
    for step in range(most):
        if len(kept) < most:
            kept.add(count - 1 - step // 2 if step % 2 else step // 2)
    return sorted(kept)


def _fits_a_page(chart: Chart) -> bool:
    most = MOST_PERIODS if is_ordered(chart.table.columns[0]) else MOST_BARS
    return chart.kind != "scatter" and len(chart.table.rows) <= most


def source_facts(exported: Exported, source: ReportSource, result: Result) -> list[tuple[str, str]]:
    """A report may be read by anyone, so it does not say whose access it was made with."""
    facts = {**provenance(result, exported.user), "access": []}
    if source.made_from:
        facts = {
            "made_from": [", ".join(f"[{number}]" for number in source.made_from)],
            **facts,
            "read_as": [],
        }
    return labelled(facts, exported.user.locale)
