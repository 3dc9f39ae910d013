"""A chart as SVG, for a page that may run no script."""

import math
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from html import escape

from fidara_tools.export.cells import printable
from fidara_tools.export.charts import Chart
from fidara_tools.export.matrix import is_ordered

WIDTH, TOP, BOTTOM, RIGHT = 680, 12, 26, 24
AXIS_WIDTH = 90
LONGEST_LABEL = 32
LETTER_WIDTH = 6.5
# Where a mark starts and ends on the value axis, or None where there is no value.
Extent = tuple[float, float] | None


def draw(chart: Chart) -> str:
    legend = "".join(
        f'<span><i style="background:#{series.colour}"></i>{escape(series.name)}</span>'
        for series in chart.series
    )
    return f'<p class="legend">{legend}</p>{chart_svg(chart)}'


def chart_svg(chart: Chart, width: int = WIDTH, *, figures: bool = False) -> str:
    """The chart of a `Printed` result as an SVG element, with no legend.

    Its text keeps its size whatever the `width`. With `figures`, a single set of bars carries its values.
    """
    extents = _extents(chart)
    whole = all(column.type == "integer" for column in chart.table.columns[1:])
    ticks = _ticks([extent[1] for series in extents for extent in series if extent], whole)
    style = chart.tick_style
    style = replace(style, places=max(0, -Decimal(f"{ticks[1] - ticks[0]:.0e}").adjusted() - style.shift))
    texts = {tick: style.write(Decimal(f"{tick:.12g}"), chart.table.locale) for tick in ticks}
    abreast = 1 if chart.stacked else len(extents)
    labelled = figures and len(extents) == 1 and not chart.as_lines and min(ticks) == 0
    values = [chart.table.text(row, 1) for row in chart.table.rows] if labelled else []
    widest = LETTER_WIDTH * (max(map(len, [*chart.labels, *values])) + 1)
    crowded = labelled and widest * len(values) > width - AXIS_WIDTH
    sideways = chart.sideways or (crowded and not is_ordered(chart.table.columns[0]))
    height = TOP + BOTTOM + (len(chart.labels) * (10 + 9 * abreast + 6 * labelled) if sideways else 200)
    values = values if sideways or not crowded else []
    shapes = (_lying if sideways else _standing)(chart, extents, texts, (width, height), values)
    name = escape(printable(", ".join(series.name for series in chart.series)))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'role="img" aria-label="{name}" font-family="Inter, sans-serif">{"".join(shapes)}</svg>'
    )


def _extents(chart: Chart) -> list[list[Extent]]:
    """A bar starts at zero, or in a stack where the last bar on its side of zero ended."""
    ends: dict[tuple[int, bool], float] = {}

    def extent(place: int, value: float) -> Extent:
        start = ends.get((place, value < 0), 0) if chart.stacked and not chart.as_lines else 0
        ends[place, value < 0] = start + value
        return start, start + value

    return [
        [None if value is None else extent(place, value) for place, value in enumerate(series.values)]
        for series in chart.series
    ]


def _ticks(values: list[float], whole: bool) -> list[float]:
    """Round steps that take in zero and every value."""
    low, high = min([0.0, *values]), max([0.0, *values])
    rough = max((high - low or 1) / 5, whole)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(low / step)
    return [step * place for place in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _lying(
    chart: Chart,
    extents: list[list[Extent]],
    ticks: dict[float, str],
    size: tuple[int, int],
    values: list[str],
) -> Iterator[str]:
    width, height = size
    labels = [
        label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…" for label in chart.labels
    ]
    left = 14 + LETTER_WIDTH * max(map(len, labels))
    band = (height - TOP - BOTTOM) / len(labels)
    right = max(RIGHT, LETTER_WIDTH * max(map(len, values), default=0) + 8)

    def x(value: float) -> float:
        return left + (value - min(ticks)) / (max(ticks) - min(ticks)) * (width - left - right)

    # Bars that carry their figures need no scale.
    for tick, text in ({0.0: ""} if values else ticks).items():
        yield _rule(x(tick), TOP, x(tick), height - BOTTOM, tick) + _text(x(tick), height - 8, text, "middle")
    for place, label in enumerate(labels):
        yield _text(left - 8, TOP + band * (place + 0.5) + 4, label, "end")
    for number, (series, marks) in enumerate(zip(chart.series, extents, strict=True)):
        for place, extent in enumerate(marks):
            if extent:
                start, end = sorted(map(x, extent))
                y = TOP + band * place + 5 + (0 if chart.stacked else 9 * number)
                yield _box(start, y, end - start, 14 if values else 8, series.colour)
                yield _text(end + 6, y + 11, values[place], "start") if values else ""


def _standing(
    chart: Chart,
    extents: list[list[Extent]],
    ticks: dict[float, str],
    size: tuple[int, int],
    values: list[str],
) -> Iterator[str]:
    width, height = size
    left = 14 + LETTER_WIDTH * max(map(len, ticks.values()))
    labels, abreast = chart.labels, 1 if chart.stacked else len(extents)
    band = (width - left - RIGHT) / len(labels)
    thick = min(band * 0.7 / abreast, 48)

    def y(value: float) -> float:
        return TOP + (max(ticks) - value) / (max(ticks) - min(ticks)) * (height - TOP - BOTTOM)

    for tick, text in ticks.items():
        yield _rule(left, y(tick), width - RIGHT, y(tick), tick) + _text(left - 8, y(tick) + 4, text, "end")
    # Labels are thinned from the last, which may be the mark of a period that is still running.
    room = LETTER_WIDTH * (max(map(len, labels)) + 1)
    for place in range(len(labels) - 1, -1, -math.ceil(room / band)):
        middle = min(left + band * (place + 0.5), width - LETTER_WIDTH * len(labels[place]) / 2)
        yield _text(middle, height - 8, labels[place], "middle")
    for number, (series, marks) in enumerate(zip(chart.series, extents, strict=True)):
        path, move = "", "M"
        for place, extent in enumerate(marks):
            x = left + band * (place + 0.5)
            if extent is None:
                move = "M"
            elif chart.as_lines:
                path, move = f"{path}{move}{x:.1f} {y(extent[1]):.1f}", "L"
                yield f'<circle cx="{x:.1f}" cy="{y(extent[1]):.1f}" r="2" fill="#{series.colour}"/>'
            else:
                top, bottom = sorted(map(y, extent))
                start = x + thick * ((0 if chart.stacked else number) - abreast / 2)
                yield _box(start, top, thick * 0.92, bottom - top, series.colour)
                yield _text(x, top - 3, values[place], "middle") if values else ""
        if path:
            yield f'<path d="{path}" fill="none" stroke="#{series.colour}" stroke-width="2"/>'


def _rule(x1: float, y1: float, x2: float, y2: float, tick: float) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{"#e5e7eb" if tick else "#9ca3af"}"/>'


def _text(x: float, y: float, text: str, anchor: str) -> str:
    shown = escape(printable(text))
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="11" fill="#4b5563">{shown}</text>'
    )


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="#{colour}"/>'
