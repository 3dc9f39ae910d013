"""The forecast that users ask for, and the routes by which an admin defines one."""

import asyncio
import re
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from babel.dates import format_date
from pydantic import BaseModel, Field

from fidara_core import Context, Invalid, Messages, Reply, Result, Row, Tool, babel_locale, format_value
from fidara_core.ir import ResultColumn
from fidara_tools.definitions import Named, Saving, Shelf
from fidara_tools.forecasts.history import (
    MAX_HORIZON,
    SEASON,
    NoForecast,
    Prediction,
    history_plan,
    period_start,
    series_of,
)
from fidara_tools.forecasts.smoothing import Forecast, forecast, periods_needed

SHOWN_PERIODS = 24

say = Messages(Path(__file__).with_name("wording"))
shelf = Shelf(
    "prediction",
    frozenset({"forecast", "prediction", "predict", "projection"}),
    Prediction,
    lambda context, prediction: history_plan(prediction, context.data.catalogue),
)


class PredictionCall(Named):
    horizon: int | None = Field(None, ge=1, le=MAX_HORIZON)


class PredictionSaving(Saving, Prediction):
    pass


class PredictionList(BaseModel):
    predictions: list[Prediction]


async def run_prediction(context: Context, call: PredictionCall) -> Reply:
    prediction, catalogue = await shelf.get(context, call.name), context.data.catalogue
    grain, horizon, locale = prediction.grain, call.horizon or prediction.horizon, context.user.locale
    history = await context.data.run(history_plan(prediction, catalogue))
    facts = {"metric": catalogue.metrics[prediction.metric].label}
    finished = partial(say, f"finished_{grain}", locale)
    try:
        series = series_of(history, context, grain)
        if len(series) < periods_needed(horizon):
            raise NoForecast(
                "too_short",
                {"needed": finished(count=periods_needed(horizon)), "finished": finished(count=len(series))},
            )
        if not find_spec("statsmodels"):
            raise NoForecast("not_installed", {})
    except NoForecast as refusal:
        return Reply(say(refusal.reason, locale, **facts, **refusal.facts), status="unsure")
    made = await asyncio.to_thread(forecast, [float(value) for _, value in series], horizon, SEASON[grain])
    ahead = [period_start(context, grain, offset) for offset in range(horizon)]
    reading = say(f"reading_{grain}", locale, **facts, finished=finished(count=len(series)))
    result = replace(_table(history, series[-SHOWN_PERIODS:], ahead, made, locale), reading=reading)
    period = say(f"period_{grain}", locale, start=format_date(ahead[0], locale=babel_locale(locale)))
    text = _summary(made, period, result.columns[1], locale, facts)
    return Reply(text if len(series) >= 2 * SEASON[grain] else f"{text} {say('no_season', locale)}", [result])


def _table(
    history: Result, series: list[tuple[date, Any]], ahead: list[date], made: Forecast, locale: str
) -> Result:
    """The recent actuals, and then the forecast with its bounds."""
    figure = history.columns[-1]
    scale = 4 if figure.percent else 2
    unit = figure.unit or next((str(cell) for cell in history.rows[0][1:-1]), None)
    period = history.columns[0].model_copy(
        update={"name": "period", "label": say("period", locale), "ref": None}
    )
    figures = (
        ResultColumn(
            name=name,
            label=say(name, locale),
            type="decimal",
            role="measure",
            scale=scale,
            unit=unit,
            percent=figure.percent,
        )
        for name in ("actual", "forecast", "low", "high")
    )
    rows: list[Row] = [(start, Decimal(str(value)), None, None, None) for start, value in series]
    for start, *values in zip(ahead, made.values, made.low, made.high, strict=True):
        rows.append((start, None, *(Decimal(f"{value:.{scale}f}") for value in values)))
    # A default is lifted by running a plan again, and this table is more than its plan.
    defaults = tuple(default.model_copy(update={"lift": None}) for default in history.defaults)
    return replace(history, columns=(period, *figures), rows=rows, defaults=defaults)


def _summary(made: Forecast, period: str, figure: ResultColumn, locale: str, facts: dict[str, str]) -> str:
    # A forecast of a count is no whole number, and the error of a rate is in points.
    level = figure.model_copy(update={"type": "number"}) if figure.type == "integer" else figure
    error = level.model_copy(update={"compares": "change"})

    def worded(value: float, column: ResultColumn = level) -> str:
        return format_value(value, column, locale, column.unit, in_sentence=True)

    first = {"value": worded(made.values[0]), "low": worded(made.low[0]), "high": worded(made.high[0])}
    errors = {"error": worded(made.error, error), "naive_error": worded(made.naive_error, error)}
    sentences = [
        say("summary", locale, **facts, **first, period=period),
        say("record_seasonal" if made.naive_is_seasonal else "record_last", locale, **errors),
    ]
    if made.error >= made.naive_error:
        sentences.append(say("no_better", locale))
    return " ".join(sentences)


async def _recognise(context: Context, question: str) -> dict[str, Any] | None:
    for prediction, rest in await shelf.asked_for(context, question):
        if not rest:
            return {"name": prediction.name}
        span = re.fullmatch(rf"(?:for )?(?:the )?next (?:([1-9]\d?) )?{prediction.grain}s?", " ".join(rest))
        # The current period comes first, and the next ones after it.
        if span and (horizon := int(span[1] or 1) + 1) <= MAX_HORIZON:
            return {"name": prediction.name, "horizon": horizon}
    return None


async def list_predictions(context: Context) -> PredictionList:
    return PredictionList(predictions=await shelf.usable(context))


async def save_prediction(context: Context, request: PredictionSaving) -> Prediction:
    if not find_spec("statsmodels"):
        raise Invalid(say("not_installed", context.user.locale))
    return await shelf.put(context, request)


TOOLS = (
    Tool(
        "prediction",
        "Forecast a metric, as an admin has defined.",
        run_prediction,
        frozenset({"read"}),
        agent=True,
        offers=shelf.offers,
        shortcut=_recognise,
    ),
    *shelf.admin_tools(list_predictions, save_prediction),
)
