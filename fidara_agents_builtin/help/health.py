"""How the business is doing: each key metric, against the period before."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from fidara_agents_builtin.help.definitions import labelled, with_points
from fidara_agents_builtin.help.glossary import look_up
from fidara_agents_builtin.help.wording import say
from fidara_core import (
    MissingData,
    PlanError,
    Reply,
    Result,
    Row,
    Turn,
    as_number,
    cell_in_words,
    is_percentage,
)
from fidara_core.catalogue import Catalogue, Metric
from fidara_core.ir import Arg, Condition, Expression, Measure, Period, Plan, Step, period_words
from fidara_tools.planning import read_period

MOST_METRICS = 6
# Where the overlay names no key metrics, its first few stand in.
STAND_INS = 3
# A whole month, since the running one may be a day old.
USUAL_PERIOD = Period(unit="month", offset=-1)
VERBS = frozenset({"doing", "going", "looking", "performing", "do", "go", "been"})
_COMPARED = re.compile(r"\b(?:compared (?:to|with)|vs|versus|against) ")
OTHER_PERIODS = {
    "How did we do last month?": USUAL_PERIOD,
    "How did we do last quarter?": Period(unit="quarter", offset=-1),
    "How did we do last year?": Period(unit="year", offset=-1),
}


def key_metrics(catalogue: Catalogue) -> list[Metric]:
    names = catalogue.key_metrics or list(catalogue.metrics)[:STAND_INS]
    return [catalogue.metrics[name] for name in names if name in catalogue.metrics][:MOST_METRICS]


@dataclass(frozen=True)
class Checkup:
    """Which metrics to show, for which period, and whether against the one before or a year earlier."""

    metrics: list[Metric]
    period: Period
    against: Literal["previous", "last_year"] = "previous"


def read_checkup(about: str, catalogue: Catalogue, locale: str) -> Checkup | None:
    """Reads "[metric] [period] [compared with last year]". None where the words say anything else."""
    subject, *compared = _COMPARED.split(about, maxsplit=1)
    earlier = read_period(compared[0], catalogue, locale) if compared else None
    if compared and not (earlier and earlier == Period(unit=earlier.unit, offset=-1)):
        return None
    words = [word for word in subject.split() if word not in VERBS]
    for at in range(len(words) + 1):
        name, when = " ".join(words[:at]), " ".join(words[at:])
        named = [each.thing for each in look_up(name, catalogue) if isinstance(each.thing, Metric)]
        period = read_period(when, catalogue, locale) if when else None
        if (name and len(named) != 1) or (when and not period):
            continue
        if named and not _date_of(named[0], catalogue) and (period or earlier):
            return None
        metrics = named or key_metrics(catalogue)
        if not earlier:
            return Checkup(metrics, period or USUAL_PERIOD)
        if not period or period == Period(unit=earlier.unit):
            return Checkup(metrics, Period(unit=earlier.unit))
        is_recent = (
            period.offset in (0, -1) and period.unit in ("week", "month", "quarter") and not period.year
        )
        return Checkup(metrics, period, "last_year") if earlier.unit == "year" and is_recent else None
    return None


async def health(turn: Turn, checkup: Checkup) -> Reply | None:
    """None where this user has no metric to show."""
    locale, catalogue, period = turn.user.locale, turn.data.catalogue, checkup.period
    ran = {metric.label: await _run(turn, metric, checkup) for metric in checkup.metrics}
    results = [result for result in ran.values() if result]
    if not results:
        return None
    heading = say(
        f"health_{checkup.against}",
        locale,
        period=period_words(period, turn.today, catalogue.calendar, locale),
    )
    notes = " ".join(dict.fromkeys(note for result in results for note in result.notes))
    missing = labelled("not_shown", [label for label, result in ran.items() if not result], locale)
    text = with_points(heading, [*(_line(result, locale) for result in results), missing])
    others = [question for question, other in OTHER_PERIODS.items() if other != period]
    return Reply(f"{text}\n{notes}".strip(), results, suggestions=others)


async def _run(turn: Turn, metric: Metric, checkup: Checkup) -> Result | None:
    """A metric that no date applies to, such as a balance, has only today's value."""
    step = Step(name="figure", from_=metric.table, measures=[Measure(name="value", metric=metric.name)])
    if date := _date_of(metric, turn.data.catalogue):
        compared = [
            Expression(name=fn, fn=fn, args=[Arg(ref="value")], along=date, against=checkup.against)
            for fn in ("previous", "change", "growth")
        ]
        during = Condition(ref=date, op="in_period", period=checkup.period)
        step = step.model_copy(update={"where": [during], "derive": compared})
    with suppress(PlanError, MissingData):
        return await turn.data.run(Plan(steps=[step]))
    return None


def _date_of(metric: Metric, catalogue: Catalogue) -> str | None:
    """Its own date, or else that of the first metric that it is made of."""
    parts = filter(None, (catalogue.metrics.get(each.metric or "") for each in metric.measures))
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
    size = as_number(row[at]) or 0
    unsigned: Row = (*row[:at], size if size >= 0 else -size, *row[at + 1 :])
    return say(
        "up" if change > 0 else "down" if change < 0 else "level",
        locale,
        **fields,
        size=cell_in_words(result, unsigned, result.columns[at], locale),
        earlier=cell_in_words(result, row, result.columns[beside["previous"]], locale),
    )
