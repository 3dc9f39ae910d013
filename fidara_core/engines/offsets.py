"""The SQL for the offset between two zones. Engines often lack zone tables, so it lists every clock change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache


@dataclass(frozen=True, eq=False)
class Offsets:
    """The seconds between two zones, year by year. `usual` serves for the years that are not listed."""

    # When the offset changes in each year, and what it was just before.
    changes: Mapping[int, Sequence[tuple[datetime, int]]]
    at_year_end: Mapping[int, int]
    usual: int


# Gives the SQL that picks, from a value for each year, that of the year `{1}`.
ByYear = Callable[[Mapping[int, object], object], str]


def _case_by_year(values: Mapping[int, object], otherwise: object) -> str:
    unusual = [f"WHEN {year} THEN {value}" for year, value in values.items() if value != otherwise]
    return f"CASE {{1}} {' '.join(unusual)} ELSE {otherwise} END" if unusual else f"({otherwise})"


def zone_offset(as_datetime: str, by_year: ByYear = _case_by_year) -> Callable[..., str]:
    """The spelling of `zone_offset`, for an engine that reads the text `%s` by `as_datetime`."""

    # One branch for every year's first change, one for its second, and so on. A branch for each change would
    # repeat the operand so often that one conversion inside another would be megabytes of SQL.
    @lru_cache(maxsize=64)
    def template(offsets: Offsets) -> str:
        years, usual, branches = offsets.changes, offsets.usual, []
        for n in range(max(map(len, years.values()))):
            at = {year: f"'{found[n][0]}'" if n < len(found) else "NULL" for year, found in years.items()}
            before = {year: found[n][1] if n < len(found) else usual for year, found in years.items()}
            branches.append(f"WHEN {{0}} < {as_datetime % by_year(at, 'NULL')} THEN {by_year(before, usual)}")
        at_end = by_year(offsets.at_year_end, usual)
        # The years 1 and 9999 stand for "always" and "never", and a shift could take them off the calendar.
        return f"CASE WHEN {{1}} IN (1, 9999) THEN 0 {' '.join(branches)} ELSE {at_end} END"

    return lambda time, year, offsets, **_: template(offsets).format(time, year)
