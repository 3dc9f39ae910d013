"""The sentences that say how a figure moved: which way, how far, and where most of it came from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal, localcontext

from fidara_core.api.result import Result, Row, as_number
from fidara_core.ir.outline import ResultColumn
from fidara_core.text import capitalised
from fidara_core.text.messages import say
from fidara_core.text.values import EXACT, in_words, is_percentage
from fidara_core.turn.asked import derivation, groups_left_out, is_difference, sorted_by
from fidara_core.turn.cell_words import key_in_words

RATE = ResultColumn(name="", label="", type="number", role="measure", percent=True)
ZERO = Decimal(0)


@dataclass(frozen=True)
class Movement:
    """A figure at two times. Where `earlier` was worked back from a growth rate, it is not `exact` enough to quote."""

    earlier: Decimal
    later: Decimal
    exact: bool = True

    @property
    def change(self) -> Decimal:
        return EXACT.subtract(self.later, self.earlier)

    def __add__(self, other: "Movement") -> "Movement":
        with localcontext(EXACT):
            return Movement(
                self.earlier + other.earlier, self.later + other.later, self.exact and other.exact
            )


STILL = Movement(ZERO, ZERO)


def change_of_row(result: Result, row: Row, figure: ResultColumn, locale: str) -> str | None:
    """For a figure that has an earlier period's beside it."""
    movement = _against_earlier(result, row, figure)
    return _Wording(result, figure, locale).moved(movement) if movement else None


def change_of_rows(result: Result, keys: list[ResultColumn], figure: ResultColumn, locale: str) -> str | None:
    """For a series or a comparison that is shown whole, and whose figure has one unit."""
    times = [key for key in keys if key.role == "time"]
    groups = [key for key in keys if key not in times]
    base = next((each for each in result.columns if each.name == figure.of), figure)
    if groups_left_out(result) or len(times) > 1 or is_difference(result, base.ref):
        return None
    wording = _Wording(result, base, locale)
    compared = next((each for each in result.columns if each.of == base.name), None)
    ranked = sorted_by(result, [each for each in result.columns if each.role == "measure"])
    if not times:
        # A ranking by the change asks which group moved most, and not about the whole.
        asks_which = ranked and ranked.compares and not lacks_a_period(result, base)
        return _in_all(result, groups, wording) if compared and not asks_which else None
    rows = _whole_periods(result, times[0])
    if not rows or ranked:
        return None
    if not compared:
        return _trend(result, rows, times[0], groups, wording)
    if _is_year_on_year(result, times[0], compared):
        return _in_all(result, groups, wording)
    latest = None if groups else change_of_row(result, rows[-1], base, locale)
    period = capitalised(key_in_words(result, rows[-1], times[0], locale))
    return latest and say("in_period", locale, period=period, sentence=latest)


def lacks_a_period(result: Result, figure: ResultColumn) -> bool:
    """Whether a compared figure has nothing at all in one of its two periods, so that no group rose or fell."""
    moves = [_against_earlier(result, row, figure, ZERO) for row in result.rows]
    sides = [(each.earlier, each.later) for each in moves if each]
    if not _zero_is_none(figure) or len(sides) < len(moves):
        return False
    return not all(map(any, zip(*sides, strict=True)))


def _zero_is_none(figure: ResultColumn) -> bool:
    """A sum or a count of no rows is shown as zero. An average or a rate that is zero was measured."""
    return (figure.additive or figure.type == "integer") and not is_percentage(figure)


def _in_all(result: Result, groups: list[ResultColumn], wording: "_Wording") -> str | None:
    """The total against the earlier period's. An empty cell is zero, unless unseen rows may have emptied it."""
    empty = None if result.unseen and not lacks_a_period(result, wording.figure) else ZERO
    moves = [(row, _against_earlier(result, row, wording.figure, empty)) for row in result.rows]
    parts = [(row, movement) for row, movement in moves if movement]
    if not wording.figure.additive or len(parts) < len(moves):
        return None
    whole = sum((movement for _, movement in parts), STILL)
    return f"{wording.moved(whole)} {wording.source(whole, parts, groups)}".rstrip()


def _trend(
    result: Result, rows: list[Row], time: ResultColumn, groups: list[ResultColumn], wording: "_Wording"
) -> str | None:
    """From the first whole period to the last. Single days differ too much for that to mean anything."""
    at, figure = result.columns.index(time), wording.figure
    # Empty months before the first row and after the last are no start or end.
    days = [str(row[at]) for row in rows if _number(result, row, figure)]
    if not days:
        return None
    empty: list[list[Row]] = []
    if _zero_is_none(figure):
        empty = [[r for r in rows if str(r[at]) < days[0]], [r for r in rows if str(r[at]) > days[-1]]]
        rows = [row for row in rows if days[0] <= str(row[at]) <= days[-1]]
    if not (trend := _first_to_last(result, rows, time, groups, wording)):
        return None
    said = [trend]
    for run in filter(None, empty):
        first, last = (key_in_words(result, row, time, wording.locale) for row in (run[0], run[-1]))
        claim = "none_in" if first == last else "none_between"
        said.append(say(claim, wording.locale, period=first, first=first, last=last))
    return " ".join(said)


def _first_to_last(
    result: Result, rows: list[Row], time: ResultColumn, groups: list[ResultColumn], wording: "_Wording"
) -> str | None:
    at, figure = result.columns.index(time), wording.figure
    if time.grain == "day" or rows[0][at] == rows[-1][at] or (groups and not figure.additive):
        return None
    parts = []
    for row in (row for row in rows if row[at] in (rows[0][at], rows[-1][at])):
        value = _number(result, row, figure)
        if value is None:
            return None
        parts.append((row, Movement(value, ZERO) if row[at] == rows[0][at] else Movement(ZERO, value)))
    whole = sum((movement for _, movement in parts), STILL)
    first, last = (key_in_words(result, row, time, wording.locale) for row in (rows[0], rows[-1]))
    return f"{wording.moved(whole, first, last)} {wording.source(whole, parts, groups)}".rstrip()


def _whole_periods(result: Result, time: ResultColumn) -> list[Row]:
    """The rows of periods that are over and uncut, earliest first. A weekday or a month's number is no period."""
    at, today = result.columns.index(time), result.as_of.date()
    dated = [(row[at], row) for row in result.rows if str(row[at]) not in time.partial]
    whole = [(day, row) for day, row in dated if type(day) is date and day <= today]
    return [row for _, row in sorted(whole, key=lambda each: each[0])] if time.grain else []


def _is_year_on_year(result: Result, time: ResultColumn, compared: ResultColumn) -> bool:
    """Whether the earlier figures all lie before the first period, so that their total means something."""
    made, days = derivation(result, compared.ref), [day for day in result.cells(time) if type(day) is date]
    within_a_year = (max(days) - min(days)).days < 364 and max(days) <= result.as_of.date()
    return bool(made and made.against == "last_year" and within_a_year)


def _against_earlier(
    result: Result, row: Row, figure: ResultColumn, empty: Decimal | None = None
) -> Movement | None:
    beside = [each for each in result.columns if each.of == figure.name]
    made = [derivation(result, each.ref) for each in beside]
    if len({each and (each.against, each.along) for each in made}) != 1:
        return None  # It is compared with nothing, or with several periods.
    cells = {each.compares: _number(result, row, each) for each in beside}
    later = _number(result, row, figure)
    later = empty if later is None else later
    earlier = empty if cells.get("previous", ZERO) is None else cells.get("previous")
    change, growth = cells.get("change"), cells.get("growth")
    if later is None:
        return None
    if earlier is not None:
        return Movement(earlier, later)
    if change is not None:
        return Movement(EXACT.subtract(later, change), later)
    if "growth" in cells and growth is None and later and figure.additive:
        return Movement(ZERO, later)
    # Growth is over the earlier figure's size. Above 100%, that figure may have had either sign.
    if growth is not None and later > 0 and -1 < growth <= 1:
        return Movement(later / (1 + growth), later, exact=False)
    return None


def _number(result: Result, row: Row, column: ResultColumn) -> Decimal | None:
    value = as_number(row[result.columns.index(column)])
    return None if value is None else Decimal(str(value))


@dataclass(frozen=True)
class _Wording:
    result: Result
    figure: ResultColumn
    locale: str

    def moved(self, movement: Movement, first: str = "", last: str = "") -> str:
        direction = "rose" if movement.change > 0 else "fell" if movement.change < 0 else "held"
        claim = direction + ("_between" if first else "" if movement.exact else "_to")
        if not first and _zero_is_none(self.figure) and not (movement.earlier and movement.later):
            claim = (
                "none_earlier" if movement.later else "none_later" if movement.earlier else "none_in_either"
            )
        return say(
            claim,
            self.locale,
            label=capitalised(self.figure.label),
            size=self._size(movement),
            earlier=self._level(movement.earlier),
            later=self._level(movement.later),
            first=first,
            last=last,
        )

    def source(
        self, whole: Movement, parts: Sequence[tuple[Row, Movement]], groups: list[ResultColumn]
    ) -> str:
        """The one group that moved furthest the same way as the whole."""
        places = [at for at, each in enumerate(self.result.columns) if each in groups or each.role == "key"]
        changes: dict[Row, Decimal] = defaultdict(Decimal)
        examples: dict[Row, Row] = {}
        for row, movement in parts:
            key = tuple(row[at] for at in places)
            changes[key] += movement.change if whole.change > 0 else -movement.change
            examples[key] = row
        first, *others = sorted(changes, key=changes.__getitem__, reverse=True)
        if (
            not (groups and whole.change and whole.earlier and whole.later and others)
            or changes[others[0]] == changes[first]
        ):
            return ""
        share = changes[first] / abs(whole.change)
        if share > 1 and not whole.exact:
            return ""
        return say(
            "more_than_all" if share > 1 else "largest_part",
            self.locale,
            group=", ".join(key_in_words(self.result, examples[first], key, self.locale) for key in groups),
            size=self._level(changes[first]) if whole.exact else in_words(share, RATE, self.locale),
        )

    def _size(self, movement: Movement) -> str:
        """A rate moves in points. Another figure's change is also a percentage, if both its ends are of one sign."""
        size = abs(movement.change)
        if is_percentage(self.figure):
            return self._level(size, self.figure.model_copy(update={"compares": "change"}))
        if movement.earlier <= 0 or movement.later < 0:
            return self._level(size)
        rate = in_words(size / movement.earlier, RATE, self.locale)
        return (
            say("size_and_rate", self.locale, size=self._level(size), rate=rate) if movement.exact else rate
        )

    def _level(self, value: Decimal, column: ResultColumn | None = None) -> str:
        unit = next(iter(self.result.units(self.figure)))
        return in_words(value, column or self.figure, self.locale, unit)
