"""A prediction's definition, the plan that reads its history, and the series that comes of it."""

from dataclasses import dataclass
from datetime import date
from statistics import median
from typing import Any, Literal, cast

from babel.dates import format_date
from pydantic import Field

from fidara_core import Context, NotInCatalogue, PlanError, Result, babel_locale
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Period, Plan, parse_plan, period_bounds
from fidara_tools.definitions import Definition

Grain = Literal["day", "week", "month", "quarter"]
MAX_HORIZON = 60
SEASON: dict[Grain, int] = {"day": 7, "week": 52, "month": 12, "quarter": 4}
LOOK_BACK: dict[Grain, int] = {"day": 365, "week": 208, "month": 180, "quarter": 180}
# A series that has been empty for longer than this has stopped, and is not merely at zero.
QUIET: dict[Grain, int] = {"day": 14, "week": 4, "month": 2, "quarter": 1}


class Prediction(Definition):
    """`horizon` counts the periods to forecast, the current one first."""

    metric: str
    grain: Grain = "month"
    horizon: int = Field(3, ge=1, le=MAX_HORIZON)


@dataclass
class NoForecast(Exception):
    """`reason` is a key of the wording, and `facts` fill it in."""

    reason: str
    facts: dict[str, Any]


def history_plan(prediction: Prediction, catalogue: Catalogue) -> Plan:
    """The metric for each finished period."""
    metric, grain = catalogue.metrics.get(prediction.metric), prediction.grain
    if metric is None:
        known = ", ".join(catalogue.metrics) or "none yet"
        raise NotInCatalogue(f"There is no metric {prediction.metric!r}. Metrics: {known}.")
    when = metric.date or _table_date(metric.table, catalogue)
    if when is None:
        raise PlanError(f"The metric {metric.name} has no date to forecast along. Give it one.")
    finished = {"unit": grain, "offset": -1, "count": LOOK_BACK[grain]}
    # Otherwise the periods before the records began would be filled in, and read as years of zeros.
    has_figure = {"ref": "forecast_actual", "op": "not_null"}
    step = {
        "name": "forecast_history",
        "from": metric.table,
        "derive": [{"name": "forecast_period", "fn": f"start_of_{grain}", "args": [{"ref": when}]}],
        "where": [{"ref": when, "op": "in_period", "period": finished}, has_figure],
        "group": ["forecast_period"],
        "measures": [{"name": "forecast_actual", "metric": metric.name}],
    }
    return parse_plan({"steps": [step]})


def _table_date(name: str, catalogue: Catalogue) -> str | None:
    """A table's own date, or that of the record that it is a part of."""
    table = catalogue.tables[name]
    if not table.primary_date and table.part_of:
        table = catalogue.tables[table.part_of.table]
    return f"{table.name}.{table.primary_date}" if table.primary_date else None


def period_start(context: Context, grain: Grain, offset: int) -> date:
    span = period_bounds(Period(unit=grain, offset=offset), context.today, context.data.catalogue.calendar)
    return cast(date, span.start)


def series_of(history: Result, context: Context, grain: Grain) -> list[tuple[date, Any]]:
    """Every finished period since the first that has a figure. Raises `NoForecast`."""
    if not history.complete:
        raise NoForecast("incomplete", {})
    if len({row[1:-1] for row in history.rows}) > 1:
        raise NoForecast("several_units", {})
    known: dict[Any, Any] = {row[0]: row[-1] for row in history.rows if row[-1] is not None}
    if not known:
        return []
    first, last = min(known), max(known)
    starts = [period_start(context, grain, offset) for offset in range(-LOOK_BACK[grain], 0)]
    starts = [start for start in starts if start >= first]
    if sum(start > last for start in starts) > QUIET[grain]:
        raise NoForecast("stale", {"last": format_date(last, locale=babel_locale(context.user.locale))})
    additive = history.columns[-1].additive
    if not additive and len(known) < len(starts):
        raise NoForecast("gaps", {})
    series = [(start, known.get(start, 0)) for start in starts]
    # Records that began in the middle of a period make a first total that would read as a steep rise.
    if additive and len(series) > 3 and series[0][1] * 2 < median(value for _, value in series[1:4]):
        return series[1:]
    return series
