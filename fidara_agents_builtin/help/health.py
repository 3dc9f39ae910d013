"""How the business is doing: each key metric, against the period before."""

from collections.abc import Iterator
from contextlib import suppress

from fidara_agents_builtin.help.definitions import with_points
from fidara_agents_builtin.help.wording import say
from fidara_core import MissingData, PlanError, Reply, Result, Turn, as_number, cell_in_words, is_percentage
from fidara_core.catalogue import Catalogue, Metric
from fidara_core.ir import Condition, Expression, Measure, Period, Plan, Step, period_words

MOST_METRICS = 6
# Where the overlay names no key metrics, its first few stand in.
STAND_INS = 3
# A whole month, since the running one may be a day old.
USUAL_PERIOD = Period(unit="month", offset=-1)
OTHER_PERIODS = {
    "How did we do last month?": USUAL_PERIOD,
    "How did we do last quarter?": Period(unit="quarter", offset=-1),
    "How did we do last year?": Period(unit="year", offset=-1),
}


def key_metrics(catalogue: Catalogue) -> list[Metric]:
    names = catalogue.key_metrics or list(catalogue.metrics)[:STAND_INS]
    return [catalogue.metrics[name] for name in names if name in catalogue.metrics][:MOST_METRICS]


async def health(turn: Turn, period: Period) -> Reply | None:
    """None where this user has no metric to show."""
    locale, catalogue = turn.user.locale, turn.data.catalogue
    results = [result for metric in key_metrics(catalogue) if (result := await _run(turn, metric, period))]
    if not results:
        return None
    heading = say("health", locale, period=period_words(period, turn.today, catalogue.calendar, locale))
    notes = " ".join(dict.fromkeys(note for result in results for note in result.notes))
    text = with_points(heading, (_line(result, locale) for result in results))
    others = [question for question, other in OTHER_PERIODS.items() if other != period]
    return Reply(f"{text}\n{notes}".strip(), results, suggestions=others)


async def _run(turn: Turn, metric: Metric, period: Period) -> Result | None:
    for step in _steps(metric, period, turn.data.catalogue):
        with suppress(PlanError, MissingData):
            return await turn.data.run(Plan(steps=[step]))
    return None


def _steps(metric: Metric, period: Period, catalogue: Catalogue) -> Iterator[Step]:
    """A metric that no date applies to, such as a balance, has only today's value."""
    plain = Step(name="figure", from_=metric.table, measures=[Measure(name="value", metric=metric.name)])
    if date := _date_of(metric, catalogue):
        compared = [
            Expression.model_validate({"name": fn, "fn": fn, "args": [{"ref": "value"}], "along": date})
            for fn in ("previous", "change", "growth")
        ]
        during = Condition(ref=date, op="in_period", period=period)
        yield plain.model_copy(update={"where": [during], "derive": compared})
    else:
        yield plain


def _date_of(metric: Metric, catalogue: Catalogue) -> str | None:
    """Its own date, or else that of the first metric that it is made of."""
    parts = (catalogue.metrics[each.metric] for each in metric.measures if each.metric in catalogue.metrics)
    return metric.date or next(filter(None, (_date_of(part, catalogue) for part in parts)), None)


def _line(result: Result, locale: str) -> str:
    figure, row = result.columns[0], result.rows[0] if result.rows else None
    if row is None or row[0] is None:
        return say("no_figure", locale, label=figure.label)
    if len(result.rows) > 1 or figure.role != "measure":  # One row for each currency.
        return say("see_below", locale, label=result.columns[-1].label)
    fields = {"label": figure.label, "value": cell_in_words(result, row, figure, locale)}
    beside = {column.compares: at for at, column in enumerate(result.columns) if column.compares}
    if not beside:
        return say("undated", locale, **fields)
    change = as_number(row[beside["change"]])
    if row[beside["previous"]] is None or change is None:
        return say("nothing_before", locale, **fields)
    # A rate moves in points, and there is no growth from zero.
    at = beside["change" if is_percentage(figure) or row[beside["growth"]] is None else "growth"]
    unsigned = (*row[:at], abs(as_number(row[at]) or 0), *row[at + 1 :])
    return say(
        "up" if change > 0 else "down" if change < 0 else "level",
        locale,
        **fields,
        size=cell_in_words(result, unsigned, result.columns[at], locale),
        earlier=cell_in_words(result, row, result.columns[beside["previous"]], locale),
    )
