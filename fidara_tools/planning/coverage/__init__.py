"""Checks that what a question said reached its plan, and that the plan says nothing tied to one day."""

from fidara_core import local_readings
from fidara_tools.planning.coverage.check import is_timeless, left_out
from fidara_tools.planning.coverage.money import wrong_date
from fidara_tools.planning.coverage.periods import mentioned_periods, period_named

__all__ = ["is_timeless", "left_out", "local_readings", "mentioned_periods", "period_named", "wrong_date"]
