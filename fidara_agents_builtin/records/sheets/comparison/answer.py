"""A comparison as an answer: a table of what was compared, one of what was not, and the sentences above them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import get_args

from fidara_agents_builtin.records.sheets.comparison.pairing import Pair, Paired, Reason, over_all_periods
from fidara_agents_builtin.records.sheets.fill.cells import ALL_TIME
from fidara_agents_builtin.records.sheets.fill.periods import as_period
from fidara_agents_builtin.records.sheets.fill.plan import FillPlan
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Cell, Context, Result, Row, in_words
from fidara_core.ir import ResultColumn, Span, period_words
from fidara_core.text import title_of

MOST_NAMED = 3


@dataclass(frozen=True)
class Comparison:
    """One figure of the app's against the sheet's. `per_period` keeps a record's periods on rows of their own.

    What was not compared has a table of its own, so that each total is over the same rows on both sides.
    """

    context: Context
    plan: FillPlan
    paired: Paired
    per_period: bool

    @property
    def results(self) -> list[Result]:
        compared = [
            (*self._names(each), each.planned, each.actual, _difference(each)) for each in self._compared
        ]
        others = [
            (*self._names(each), each.planned, each.actual, self._say(f"reason_{each.reason}"))
            for each in self._pairs
            if each.reason
        ]
        planned, actual, difference = self._figures
        listed = [
            each.model_copy(update={"role": "detail", "additive": False})
            for each in (*self._name_columns, planned, actual)
        ]
        reason = ResultColumn(name="reason", label=self._say("reason"), type="string")
        tables = [
            self._result([*self._name_columns, planned, actual, difference], compared, "comparison_reading"),
            self._result([*listed, reason], others, "leftovers_reading"),
        ]
        return [each for each in tables if each.rows]

    @property
    def text(self) -> str:
        return " ".join([*self._findings(), *self._left_out()])

    def _findings(self) -> Iterator[str]:
        if not (compared := self._compared):
            yield self._say("nothing_compared")
            return
        yield self._headline(compared)
        if len(compared) > 1:
            for wording, sign in (("furthest_above", 1), ("furthest_below", -1)):
                if (most := max(sign * _difference(each) for each in compared)) > 0:
                    tied = [each for each in compared if sign * _difference(each) == most]
                    yield self._say(wording, names=self._listed(tied), by=self._gap(most))
        today = self.context.today
        for span in self.paired.spans:
            if span.start and span.end and span.start <= today < span.end:
                yield self._say("still_running", period=self._period(span))

    def _headline(self, compared: Sequence[Pair]) -> str:
        about = {"figure": self._about.label, "during": self._during, "column": self._figures[0].label}
        if len(compared) > 1 and not self._about.additive:
            return self._say("comparison_by_row", **about)
        is_all = len(compared) == len(self._pairs)
        wording = "comparison" if is_all else "comparison_of_rows"
        if self._name_columns and len(compared) <= (1 if is_all else MOST_NAMED):
            wording = "comparison_of_named"
        actual = sum((each.actual or Decimal() for each in compared), Decimal())
        difference = sum(map(_difference, compared), Decimal())
        return self._say(
            wording if self._name_columns else "comparison",
            **about,
            names=self._listed(compared),
            count=len(compared),
            actual=self._amount(actual),
            planned=self._amount(actual - difference),
            difference=self._distance(difference),
        )

    def _left_out(self) -> Iterator[str]:
        if close := [gap for gap in self.paired.gaps if gap.kind == "probable"]:
            names = [f"“{gap.text}” → {gap.candidates[0].label}" for gap in close]
            yield self._say("taken_as", names=self._few(names))
        for reason in get_args(Reason):
            if some := [each for each in self._pairs if each.reason == reason]:
                yield self._say(f"left_{reason}", names=self._listed(some))
        if not self.paired.has_leftovers:
            yield self._say("no_leftovers")

    @cached_property
    def _about(self) -> ResultColumn:
        """The app's column. Its query has a measure for each period, whose labels are only numbered."""
        figure, metric = self.paired.figure, self.plan.targets[0].metric
        label = (
            self.context.data.catalogue.metrics[metric].label if metric else title_of(figure.query.reading)
        )
        return figure.about.model_copy(update={"label": label})

    @cached_property
    def _by_period(self) -> bool:
        is_asked = self.per_period or not self.plan.keys or not self._about.additive
        return is_asked and len(self.paired.spans) > 1

    @cached_property
    def _pairs(self) -> list[Pair]:
        return self.paired.pairs if self._by_period else over_all_periods(self.paired.pairs)

    @cached_property
    def _compared(self) -> list[Pair]:
        return [each for each in self._pairs if not each.reason]

    @cached_property
    def _name_columns(self) -> list[ResultColumn]:
        labels = {"name": ", ".join(key.column for key in self.plan.keys)}
        labels["period"] = self._say("source_period") if self._by_period else ""
        return [
            ResultColumn(name=name, label=label, type="string", role="dimension")
            for name, label in labels.items()
            if label
        ]

    @cached_property
    def _figures(self) -> tuple[ResultColumn, ResultColumn, ResultColumn]:
        columns = self.plan.columns
        own = columns[0] if len(columns) == 1 else f"{columns[0]} … {columns[-1]}"
        is_whole = self._about.type == "integer" and not any(
            each.planned and each.planned % 1 for each in self._pairs
        )
        shared = {"ref": None, "unit_column": None, "type": "integer" if is_whole else "decimal"}

        def figure(name: str, label: str, **more: object) -> ResultColumn:
            return self._about.model_copy(update={**shared, "name": name, "label": label, **more})

        # The difference of two percentages is in points.
        change = {"compares": "change", "of": "app"} if self._about.percent else {}
        return (
            figure("sheet", own),
            figure("app", self._about.label),
            figure("difference", self._say("difference"), **change),
        )

    @property
    def _during(self) -> str:
        compared = {each.span for each in self.paired.pairs if not each.reason}
        periods = [self._period(span) for span in self.paired.spans if span in compared or not compared]
        return periods[0] if len(periods) == 1 else f"{periods[0]} … {periods[-1]}"

    def _result(self, columns: Sequence[ResultColumn], rows: Sequence[Row], wording: str) -> Result:
        read = self.paired.figure
        whole = [column.type == "integer" for column in columns]
        return replace(
            read.result,
            columns=tuple(columns),
            rows=[
                tuple(_typed(cell, is_whole) for cell, is_whole in zip(row, whole, strict=True))
                for row in rows
            ],
            reading=self._say(
                wording, reading=read.query.reading, during=self._during, column=self._figures[0].label
            ),
            # No plan gives these rows, so there is none from which to lift a default.
            defaults=tuple(each.model_copy(update={"lift": None}) for each in read.result.defaults),
            matches=(),
            notes=(),
        )

    def _names(self, pair: Pair) -> list[str | None]:
        cells = {"name": pair.name, "period": self._period(pair.span) if pair.span else ""}
        return [cells[column.name] or None for column in self._name_columns]

    def _listed(self, pairs: Sequence[Pair]) -> str:
        return self._few(
            [", ".join(filter(None, self._names(each))) or self._say("no_name") for each in pairs]
        )

    def _few(self, names: Sequence[str]) -> str:
        joined = ("; " if any("," in name for name in names) else ", ").join(names[:MOST_NAMED])
        more = len(names) - MOST_NAMED
        return self._say("and_more", names=joined, count=more) if more > 0 else joined

    def _period(self, span: Span) -> str:
        if span == ALL_TIME:
            return self._say("all_time")
        return period_words(
            as_period(span),
            self.context.today,
            self.context.data.catalogue.calendar,
            self.context.user.locale,
        )

    def _amount(self, number: Decimal) -> str:
        return in_words(number, self._figures[1], self.context.user.locale, self._about.unit)

    def _gap(self, number: Decimal) -> str:
        return in_words(number, self._figures[2], self.context.user.locale, self._about.unit).removeprefix(
            "+"
        )

    def _distance(self, difference: Decimal) -> str:
        wording = "above" if difference > 0 else "below" if difference < 0 else "level"
        return self._say(wording, by=self._gap(abs(difference)))

    def _say(self, key: str, **fields: object) -> str:
        return say(key, self.context.user.locale, **fields)


def _difference(pair: Pair) -> Decimal:
    assert pair.actual is not None and pair.planned is not None
    return pair.actual - pair.planned


def _typed(cell: Cell, is_whole: bool) -> Cell:
    return int(cell) if is_whole and isinstance(cell, Decimal) else cell
