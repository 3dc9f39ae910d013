"""Moving wall-clock times between zones. Engines often lack zone tables, so Python supplies the offsets."""

from datetime import datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from fidara_core.engines.offsets import Offsets

FIRST_YEAR = 1970
YEARS_AHEAD = 15


def rezone(moment: datetime, source: str | None, target: str | None) -> datetime:
    if source is None or target is None or source == target or not 1 < moment.year < 9999:
        return moment
    return moment.replace(tzinfo=ZoneInfo(source)).astimezone(ZoneInfo(target)).replace(tzinfo=None, fold=0)


@lru_cache(maxsize=64)
def offsets_between(source: str, target: str, this_year: int) -> Offsets:
    """The seconds to add to a time in `source`, to get the time in `target`."""

    def offset(moment: datetime) -> int:
        return int((rezone(moment, source, target) - moment).total_seconds())

    def changes(year: int) -> list[tuple[datetime, int]]:
        start, end = datetime(year, 1, 1), datetime(year, 12, 31, 23, 59)
        found = []
        while start < end:
            low, high = start, min(start + timedelta(days=7), end)
            if offset(low) != offset(high):
                while (minutes := (high - low) // timedelta(minutes=1)) > 1:
                    middle = low + timedelta(minutes=minutes // 2)
                    low, high = (middle, high) if offset(middle) == offset(low) else (low, middle)
                found.append((high, offset(high - timedelta(minutes=1))))
            start = high
        return found

    years = range(FIRST_YEAR, this_year + YEARS_AHEAD + 1)
    return Offsets(
        changes={year: changes(year) for year in years},
        at_year_end={year: offset(datetime(year, 12, 31, 23, 59)) for year in years},
        usual=offset(datetime(this_year, 1, 1)),
    )
