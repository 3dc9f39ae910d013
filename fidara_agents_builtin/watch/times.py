"""When a cron rule runs, and how to say so."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from itertools import islice, pairwise
from zoneinfo import ZoneInfo

from babel.dates import format_time, get_day_names
from babel.lists import format_list
from cronsim import CronSim, CronSimError

from fidara_agents_builtin.watch.wording import say
from fidara_core import Invalid, babel_locale


def runs_after(cron: str, zone: str, moment: datetime) -> Iterator[datetime]:
    """A set time that spring skips runs when the clocks have changed, and one that autumn repeats runs once."""
    for run in CronSim(cron, moment.astimezone(ZoneInfo(zone))):
        if (instant := run.astimezone(UTC)) > moment:
            yield instant


def next_run(cron: str, zone: str, moment: datetime) -> datetime | None:
    return next(runs_after(cron, zone, moment), None)


def checked_runs(cron: str, zone: str, moment: datetime, min_minutes: int, locale: str) -> list[datetime]:
    """The next three runs. Raises `Invalid`."""
    try:
        ZoneInfo(zone)
    except (KeyError, ValueError, OSError):
        raise Invalid(say("bad_timezone", locale)) from None
    try:
        runs = list(islice(runs_after(cron, zone, moment), 3)) if len(cron.split()) == 5 else []
    except (CronSimError, ValueError):
        runs = []
    if not runs:
        raise Invalid(say("bad_cron", locale))
    if _shortest_gap(cron) < timedelta(minutes=min_minutes):
        raise Invalid(say("too_often", locale, minutes=min_minutes))
    return runs


def _shortest_gap(cron: str) -> timedelta:
    """By the wall clock, and over enough runs to pass a midnight with any rule that is not plainly too fast."""
    runs = islice(CronSim(cron, datetime(2024, 1, 1)), 300)
    return min((later - earlier for earlier, later in pairwise(runs)), default=timedelta.max)


def cadence(cron: str, locale: str) -> str:
    """The rule in words, where it is a usual one."""
    minute, hour, day, month, weekdays = cron.split()
    if (day, month, weekdays) == ("*", "*", "*"):
        if hour == "*" and re.fullmatch(r"\*/(5|10|15|20|30)", minute):
            return say("every_minutes", locale, count=int(minute[2:]))
        if minute == "0" and re.fullmatch(r"\*(/(2|3|4|6|8|12))?", hour):
            return say("every_hours" if hour[2:] else "every_hour", locale, count=int(hour[2:] or 1))
    if minute.isdigit() and hour.isdigit():
        language = babel_locale(locale)
        at = format_time(time(int(hour), int(minute)), "short", locale=language)
        plain = {
            ("*", "*", "*"): "every_day",
            ("*", "*", "1-5"): "every_workday",
            ("L", "*", "*"): "every_month_end",
            ("1", "1,4,7,10", "*"): "every_quarter",
        }
        if key := plain.get((day, month, weekdays)):
            return say(key, locale, time=at)
        if day.isdigit() and month == weekdays == "*":
            return say("every_month", locale, day=int(day), time=at)
        if day == month == "*" and re.fullmatch(r"[0-7](,[0-7])*", weekdays):
            names = get_day_names(locale=language)
            days = [names[each] for each in sorted({(int(each) - 1) % 7 for each in weekdays.split(",")})]
            return say("every_week", locale, days=format_list(days, locale=language), time=at)
    return say("by_cron", locale, cron=cron)
