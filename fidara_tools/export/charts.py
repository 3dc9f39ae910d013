"""What a chart draws, as in the screen's `chart/plot.ts`. Excel, Word and SVG each draw one of these."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from fidara_core import Cell, Component, NumberStyle, Result, Row, is_percentage, number_style
from fidara_core.ir import PeriodUnit, ResultColumn, move
from fidara_tools.export.matrix import matrix_of
from fidara_tools.export.table import Table

MOST_POINTS = 2000
MOST_UPRIGHT_NAMES = 8
# The letters that fit side by side under a chart.
AXIS_LETTERS = 90
COLOURS = (
    "4F46E5", "14B8A6", "F59E0B", "F43F5E", "38BDF8", "84CC16",
    "C084FC", "A16207", "F472B6", "64748B", "0F766E", "9A3412",
)  # fmt: skip
FAINT = "9CA3AF"


@dataclass(frozen=True)
class Series:
    """One line, or one set of bars. Its values are as a spreadsheet holds them: 25% is 0.25."""

    name: str
    values: list[float | None]
    colour: str


@dataclass(frozen=True)
class Chart:
    """A chart of a `table`, whose first column is the axis and whose others are the series."""

    kind: str
    table: Table
    stacked: bool

    @property
    def labels(self) -> list[str]:
        return [self.table.text(row, 0) for row in self.table.rows]

    @property
    def series(self) -> list[Series]:
        table = self.table
        columns = table.columns[1:]
        forecast = {"forecast", "low", "high"} <= {column.name for column in columns}
        return [
            Series(
                table.headings[place],
                [_plotted(row[place], column, table.locale) for row in table.rows],
                FAINT
                if column.compares == "previous" or (forecast and column.name in ("low", "high"))
                else COLOURS[place - 1],
            )
            for place, column in enumerate(columns, 1)
        ]

    @property
    def as_lines(self) -> bool:
        """A printed page has only lines and bars."""
        return self.kind in ("line", "area")

    @property
    def sideways(self) -> bool:
        """Bars lie on their side where their names need the room."""
        axis, labels = self.table.columns[0], self.labels
        crowded = len(labels) > MOST_UPRIGHT_NAMES or (max(map(len, labels)) + 3) * len(labels) > AXIS_LETTERS
        return self.kind == "bar" and axis.type == "string" and axis.role != "time" and crowded

    @property
    def tick_style(self) -> NumberStyle:
        """How the value axis writes a value of a series: in its unit, with the places that its range needs."""
        column = self.table.columns[1]
        style = number_style(Decimal(1), column, self.table.locale, column.unit)
        shift = 2 if style.unit == "%" else 0
        largest = max((abs(value or 0) for each in self.series for value in each.values), default=0)
        places = max(0, 1 - Decimal(str(largest or 10)).scaleb(shift).adjusted())
        return replace(style, places=places, shift=shift, signed=False)


def chart_of(result: Result, component: Component, locale: str, *, ids: bool = True) -> Chart | None:
    if component.kind == "waterfall":
        # The first and last rows are the levels between which the parts lie.
        parts = Table(result.columns[:2], [row[:2] for row in result.rows[1:-1]], locale)
        return Chart("bar", parts, stacked=False) if parts.rows else None
    if not (component.charts and component.x and component.y and result.complete):
        return None
    if not 0 < len(result.rows) <= MOST_POINTS:
        return None
    kind = component.charts[0]
    whole = Table(result.columns, result.rows, locale)
    if kind == "scatter":
        places = [whole.places[name] for name in (component.x, component.y[0])]
        rows = [tuple(row[place] for place in places) for row in result.rows]
        return Chart(kind, Table([result.columns[place] for place in places], rows, locale), stacked=False)
    table = _with_gaps(matrix_of(result, component, locale, ids=ids))
    figure = result.columns[whole.places[component.y[0]]]
    # A stack shows a sum, so it is drawn only where adding is right.
    stacked = bool(component.series) and figure.additive and figure.unit_column != component.series
    return Chart(kind, table, stacked and kind != "line") if len(table.columns) <= len(COLOURS) + 1 else None


def spreadsheet_number(value: Decimal, style: NumberStyle) -> Decimal:
    """A spreadsheet multiplies by 100 wherever it shows a % sign, and nowhere else."""
    sign, digits, exponent = value.as_tuple()
    return Decimal((sign, digits, int(exponent) + style.shift - 2 * (style.unit == "%")))


def _plotted(cell: Cell, column: ResultColumn, locale: str) -> float | None:
    if not isinstance(cell, int | float | Decimal) or not (value := Decimal(str(cell))).is_finite():
        return None
    if is_percentage(column):
        value = spreadsheet_number(value, number_style(value, column, locale, column.unit))
    return float(value)


def _with_gaps(table: Table) -> Table:
    """Adds the periods that have no rows, so that equal steps along a chart are equal spans of time."""
    grain, empty = table.columns[0].grain, (None,) * (len(table.columns) - 1)
    rows: list[Row] = []
    expected = date.max
    for row in table.rows:
        if grain and isinstance(row[0], date):
            day = date.fromordinal(row[0].toordinal())
            while expected < day:
                if len(rows) > MOST_POINTS:
                    return table
                rows.append((expected, *empty))
                expected = _next_period(expected, grain)
            expected = _next_period(day, grain)
        rows.append(row)
    return replace(table, rows=rows)


def _next_period(day: date, grain: PeriodUnit) -> date:
    return date.max if day.year == date.max.year else move(day, grain, 1)
