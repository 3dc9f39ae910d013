import math
import random

import pytest

from fidara_tools.forecasts.smoothing import forecast


def seasonal(month):
    return 1000 + 5 * month + 300 * math.sin(month * math.tau / 12)


def test_a_season_and_a_trend_are_carried_forward_and_beat_the_naive_forecast():
    dice = random.Random(1)
    made = forecast([seasonal(month) + dice.gauss(0, 15) for month in range(48)], 3, 12)
    assert made.values == pytest.approx([seasonal(month) for month in (48, 49, 50)], rel=0.03)
    assert all(low < value < high for low, value, high in zip(made.low, made.values, made.high, strict=True))
    assert made.naive_is_seasonal
    assert made.error < made.naive_error


def test_a_period_has_one_interval_whatever_the_horizon():
    dice = random.Random(2)
    history = [1000 + dice.gauss(0, 200) for _ in range(21)]
    longest = forecast(history, 7, 12)
    for horizon in (1, 4):
        made = forecast(history, horizon, 12)
        assert made.low == pytest.approx(longest.low[:horizon])
        assert made.high == pytest.approx(longest.high[:horizon])


def test_the_back_test_does_not_see_what_it_forecasts():
    made = forecast([100.0] * 14 + [400.0], 1, 12)
    assert (made.error, made.naive_error) == (100, 100)


def test_a_series_that_was_never_negative_is_not_forecast_below_zero():
    made = forecast([float(value) for value in range(140, 0, -10)], 4, 12)
    assert min(made.low) == 0
