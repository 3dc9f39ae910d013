"""A change as a result that is shown as a waterfall."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from fidara_agents_builtin.why.queries import Queries, Sums
from fidara_agents_builtin.why.wording import say
from fidara_core import Context, Result, Row, format_value, in_words
from fidara_core.ir import Condition, ResultColumn, period_words

SEPARATOR = " · "


@dataclass(frozen=True)
class Bar:
    """One part of a change. `where` picks its records, and `sums` give its own figure before and after."""

    label: str
    effect: Decimal = Decimal(0)
    where: Sequence[Condition] = ()
    sums: Sums | None = None


class Waterfalls:
    """Builds the waterfalls of one change. `totals` is the result that gave the `whole`."""

    def __init__(self, context: Context, queries: Queries, totals: Result, whole: Sums) -> None:
        self._queries, self._totals, self._locale = queries, totals, context.user.locale
        subject, sides, calendar = queries.subject, queries.sides, context.data.catalogue.calendar
        figure = next(each for each in totals.columns if each.name == subject.column.name)
        unit = next(iter(totals.units(figure)), None)
        self.is_ratio = bool(subject.figure.bottom)
        scale = 4 if figure.percent else 0 if figure.type == "integer" else min(figure.scale or 2, 4)
        if self.is_ratio and not figure.percent:
            scale = 2 if abs(whole.ratio(0) or Decimal(0)) >= 1 else 4
        self._step = Decimal(1).scaleb(-scale)
        self.level = ResultColumn(
            name="level",
            label=figure.label,
            type="decimal",
            role="measure",
            scale=scale,
            unit=unit if isinstance(unit, str) else None,
            percent=figure.percent,
        )
        self.effect = self.level.model_copy(
            update={
                "name": "effect",
                "label": say("effect", self._locale),
                "compares": "change",
                "of": "level",
            }
        )
        self.old, self.new = (self._own(whole, side) or Decimal(0) for side in (0, 1))
        self.before, self.after = (
            period_words(each, context.today, calendar, self._locale) for each in (sides.before, sides.after)
        )
        self._plan = subject.plan([sides.after])
        self._reading = context.data.check(subject.plan([])).reading

    def rounded(self, value: Decimal) -> Decimal:
        return value.quantize(self._step) + 0  # Adding zero drops the sign of a negative one.

    def in_words(self, value: Decimal, column: ResultColumn) -> str:
        return in_words(self.rounded(value), column, self._locale, column.unit)

    def signed(self, effect: Decimal) -> str:
        return format_value(self.rounded(effect), self.effect, self._locale, self.effect.unit)

    def result(self, title: str, bars: Sequence[Bar], last: Bar | None, notes: Sequence[str]) -> Result:
        """`last` takes all that the other bars leave of the change, so the rounded parts add up exactly."""
        subject, sides, locale = self._queries.subject, self._queries.sides, self._locale
        bars = [*bars, last] if last else bars
        own = any(bar.sums for bar in bars)
        rows: list[Row] = [(self.before, None, self.old, None, None)]
        level = self.old
        for bar in bars:
            effect = self.new - level if bar is bars[-1] else self.rounded(bar.effect)
            level += effect
            rows.append((bar.label, effect, level, self._own(bar.sums, 0), self._own(bar.sums, 1)))
        rows.append((self.after, None, self.new, None, None))
        columns = (
            ResultColumn(name="part", label=say("part", locale), type="string", role="dimension"),
            self.effect.model_copy(update={"additive": True}),
            self.level.model_copy(update={"label": say("level", locale)}),
            self.level.model_copy(update={"name": "before", "label": self.before}),
            self.level.model_copy(update={"name": "after", "label": self.after}),
        )
        width = len(columns) if own else 3
        compared = say("compared", locale, before=self.before, after=self.after)
        between = [subject.plan(self._queries.periods, bar.where) for bar in bars]
        return replace(
            self._totals,
            plan=self._plan,
            columns=columns[:width],
            rows=[row[:width] for row in rows],
            reading=SEPARATOR.join([title, compared, self._reading]),
            notes=tuple(notes),
            # A default is lifted by running a plan again, and this table is more than its plan.
            defaults=tuple(each.model_copy(update={"lift": None}) for each in self._totals.defaults),
            waterfall=(subject.plan([sides.before]), *between, self._plan),
        )

    def _own(self, sums: Sums | None, side: int) -> Decimal | None:
        if sums is None:
            return None
        value = sums.ratio(side) if self.is_ratio else sums.top[side]
        return None if value is None else self.rounded(value)
