"""Exponential smoothing of one series, and how well it would have done on the series' own past."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from math import ceil, log2
from statistics import fmean
from typing import Any

MIN_PERIODS = 12
BACK_TESTS = 3
INTERVAL = 0.8
# For normal errors, 80% lie within 1.6 times their mean size.
MARGIN_PER_ERROR = 1.6


@dataclass(frozen=True)
class Forecast:
    """A series' next values with their bounds.

    The errors are mean absolute ones, on periods that the fit had not seen.
    """

    values: list[float]
    low: list[float]
    high: list[float]
    error: float
    naive_error: float
    naive_is_seasonal: bool


def periods_needed(horizon: int) -> int:
    return max(MIN_PERIODS, 3 * horizon)


def forecast(history: Sequence[float], horizon: int, season: int) -> Forecast:
    """Needs `periods_needed(horizon)` values. The model is chosen afresh in each back-test, so none peeks."""

    @cache
    def predicted_from(origin: int) -> list[float]:
        return _predict(history[:origin], len(history) - origin, season)[0]

    misses: list[float] = []
    last_misses: list[float] = []
    season_misses: list[float] = []
    tested_margins: list[float] = []
    earliest = min(_origins(len(history), horizon))
    for ahead in range(horizon):
        for origin in _origins(len(history), ahead + 1):
            actual, past = history[origin + ahead], history[:origin]
            misses.append(abs(actual - predicted_from(origin)[ahead]))
            last_misses.append(abs(actual - past[-1]))
            if earliest >= season:
                season_misses.append(abs(actual - past[ahead % season - season]))
        tested_margins.append(MARGIN_PER_ERROR * fmean(misses[-BACK_TESTS:]))
    # The yardstick is the better of the two naive forecasts, so that it does not flatter the model.
    seasonal = bool(season_misses) and fmean(season_misses) < fmean(last_misses)
    floor = 0.0 if min(history) >= 0 else float("-inf")
    means, margins = _predict(history, horizon, season)
    # The model's own interval trusts the model, so it is never left narrower than the back-test bears out.
    margins = list(accumulate(map(max, margins, tested_margins), max))
    values, low, high = (
        [max(mean + side * margin, floor) for mean, margin in zip(means, margins, strict=True)]
        for side in (0, -1, 1)
    )
    naive_error = fmean(season_misses if seasonal else last_misses)
    return Forecast(values, low, high, fmean(misses), naive_error, seasonal)


def _origins(length: int, lead: int) -> range:
    """Where the back-tests of a forecast `lead` periods ahead begin.

    They do not depend on the horizon, so a period has one interval however it is asked for. Leads beyond
    the third share their origins, up to 6, 12, 24 and so on, because each origin costs a fit.
    """
    reach = lead if lead <= 3 else min(3 * 2 ** ceil(log2(lead / 3)), length // 3)
    return range(length - reach, length - reach - BACK_TESTS, -1)


def _predict(history: Sequence[float], horizon: int, season: int) -> tuple[list[float], list[float]]:
    """The forecast with the half-width of its interval, from the candidate with the best corrected AIC."""
    import pandas  # type: ignore[import-untyped]
    from statsmodels.tsa.exponential_smoothing.ets import ETSModel  # type: ignore[import-untyped]

    if min(history) == max(history):
        return [history[0]] * horizon, [0.0] * horizon
    # The optimiser works best on values near 1.
    size = fmean(map(abs, history))
    series = pandas.Series([value / size for value in history])
    shapes: list[dict[str, Any]] = [{}, {"trend": "add"}, {"trend": "add", "damped_trend": True}]
    if len(history) >= 2 * season:
        shapes += [{**shape, "seasonal": "add", "seasonal_periods": season} for shape in shapes]
    with warnings.catch_warnings(action="ignore"):
        best = min((ETSModel(series, **shape).fit(disp=False) for shape in shapes), key=lambda fit: fit.aicc)
        prediction = best.get_prediction(start=len(series), end=len(series) + horizon - 1)
        frame = prediction.summary_frame(alpha=1 - INTERVAL)
    return (frame["mean"] * size).tolist(), ((frame["pi_upper"] - frame["mean"]) * size).tolist()
