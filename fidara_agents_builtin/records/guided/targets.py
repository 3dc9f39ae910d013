"""A fill's plan, from the sheet's headers, the request and the user's picks. Nothing in it is assumed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from fidara_agents_builtin.records.guided.answers import Answers, OpenQuestion, Split, When
from fidara_agents_builtin.records.guided.figures import Figures
from fidara_agents_builtin.records.guided.request import Request
from fidara_agents_builtin.records.sheets.fill.cells import titled_year
from fidara_agents_builtin.records.sheets.fill.periods import Periods, as_period
from fidara_agents_builtin.records.sheets.fill.plan import Target
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.sheets.reading.dates import read_date
from fidara_agents_builtin.records.tasks import say
from fidara_core import Invalid
from fidara_core.ir import Period, Span, period_words
from fidara_core.text import capitalised

MOST_NEW_COLUMNS = 60
LONGEST_LABEL = 80
# Stands for the columns that a fill adds, among the user's picks.
_NEW = ""


@dataclass(frozen=True)
class Targets:
    """Works out what goes into which columns. Its methods raise `OpenQuestion` for what only the user knows.

    `taken` are the columns that say what a row is about. `rows_have_periods` if one of them gives a period.
    """

    sheet: Sheet
    taken: Sequence[str]
    rows_have_periods: bool
    figures: Figures
    periods: Periods
    request: Request
    answers: Answers

    def find(self) -> list[Target]:
        """Blocks."""
        said = self.figures.read(self.request.question) if self.request.figure else None
        groups = self._groups(said)
        if not groups:
            return self._new_columns(said)
        targets = [target for group in groups if (target := self._target(group, said))]
        if not targets:
            raise Invalid(self._say("nothing_chosen"))
        return targets

    @property
    def _compares(self) -> bool:
        return self.answers.job == "compare"

    def _groups(self, said: Target | None) -> list[list[str]]:
        """The columns to work on. Those whose headers differ only in their periods, as Jan and Feb do, go together."""
        free = {
            c.name: [row[at] for row in self.sheet.rows]
            for at, c in enumerate(self.sheet.columns)
            if c.name not in self.taken
        }
        if self._compares:
            names = [
                c.name for c in self.sheet.columns if c.is_number and c.name in free and any(free[c.name])
            ]
        else:
            names = [name for name, cells in free.items() if all(cell is None for cell in cells)]
            # A column with gaps is the user's own, unless its header says what the app should put there.
            names += [
                name
                for name, cells in free.items()
                if None in cells and name not in names and (self._is_dated(name) or self._named_by(name))
            ]
        named = [name for name in self.request.columns if name in free]
        grouped: dict[object, list[str]] = {}
        for name in (name for name in free if name in (named or names)):
            grouped.setdefault((self._without_period(name),) if self._is_dated(name) else name, []).append(
                name
            )
        groups = list(grouped.values())
        if self._compares and not groups:
            raise Invalid(self._say("no_figures"))
        if self._compares:
            return groups if len(groups) == 1 else self._asked_among(groups, "which_to_compare")
        if self.request.split and not named:
            groups = [group for group in groups if self._is_dated(group[0])]
        if named or not (said and groups):
            return groups
        fitting = [group for group in groups if self._takes(group[0], said)]
        return fitting if len(fitting) == 1 else self._asked_among(groups, "which_to_fill")

    def _takes(self, header: str, figure: Target) -> bool:
        """Whether a header names this figure, or only a period."""
        if self._is_dated(header) and not self._without_period(header):
            return True
        own = self._named_by(header)
        if own is None or own.where or own.period not in (None, figure.period):
            return False
        return (own.metric, own.fn, own.ref) == (figure.metric, figure.fn, figure.ref)

    def _asked_among(self, groups: list[list[str]], wording: str) -> list[list[str]]:
        """The group that the user has picked, or none for a new column."""
        if self.answers.place is not None:
            return [group for group in groups if group[0] == self.answers.place]
        options = {_span_of(group): {"place": group[0]} for group in groups}
        options |= {} if self._compares else {self._say("new_column"): {"place": _NEW}}
        raise OpenQuestion(self._say(wording), options)

    def _target(self, group: list[str], said: Target | None) -> Target | None:
        # In a comparison the header names the sheet's side, so "Budget" does not ask for the app's budget.
        is_open = self._compares or self.request.figure
        target = (
            said or (None if is_open else self._named_by(group[0])) or self._picked(group[0], _span_of(group))
        )
        if target is None:
            return None
        target = target.model_copy(update={"columns": group})
        if (
            self._is_dated(group[0])
            or self.rows_have_periods
            or target.period
            or not self.figures.takes_period(target)
        ):
            return target
        return target.model_copy(update={"period": self._when(may_split=False).period})

    def _new_columns(self, said: Target | None) -> list[Target]:
        target = said or self._picked(_NEW, "")
        assert target
        # The user's own words also give the figure's conditions, which its label lacks.
        label = (
            capitalised(self.request.question[:LONGEST_LABEL]) if said else self.figures.label(target) or ""
        )
        if self.rows_have_periods or not self.figures.takes_period(target):
            if self.request.split and not self.rows_have_periods:
                raise Invalid(self._say(f"cannot_split_by_{self.request.split}"))
            return [target.model_copy(update={"columns": [self._free(label)]})]
        when = (
            When(period=target.period, split=self.request.split)
            if target.period
            else self._when(may_split=True)
        )
        span = self.periods.span(when.period) if when.period else Span()
        if not when.split:
            today, calendar, locale = (
                self.periods.today,
                self.periods.calendar,
                self.figures.context.user.locale,
            )
            dated = (
                f"{label} {period_words(as_period(span), today, calendar, locale)}" if when.period else label
            )
            name = dated if not target.period and self._stands_for(dated, span) else label
            return [target.model_copy(update={"columns": [self._free(name)], "period": when.period})]
        parts = {
            self._free(name, self.figures.label(target) or ""): part
            for name, part in self._parts(span, when.split)
        }
        if all(self._stands_for(name, part) for name, part in parts.items()):
            return [target.model_copy(update={"columns": list(parts), "period": when.period})]
        raise Invalid(self._say(f"cannot_split_by_{when.split}"))

    def _stands_for(self, header: str, span: Span) -> bool:
        return self.periods.is_named_by(header) and self.periods.read(header, span) == span

    def _parts(self, span: Span, unit: Split) -> Iterator[tuple[str, Span]]:
        """The name and the days of each month, quarter or year. A sheet's quarters are the business's own."""
        if span.start is None or span.end is None:
            raise Invalid(self._say(f"cannot_split_by_{unit}"))
        is_fiscal = unit == "quarter" and self.periods.calendar.fiscal_start_month > 1
        day = span.start
        for _ in range(MOST_NEW_COLUMNS):
            part = self.periods.of_dates([day], "fiscal_quarter" if is_fiscal else unit)[day]
            assert part.start and part.end
            # Only a period that runs up to today may end inside its last part. "Q2" must not hold just April.
            if part.start < span.start or span.end < min(part.end, self.periods.today + timedelta(days=1)):
                break
            names = _names(part.start, unit, is_fiscal=is_fiscal)
            yield next((name for name in names if self.periods.read(name, None) == part), names[0]), part
            if (day := part.end) >= span.end:
                return
        raise Invalid(self._say(f"cannot_split_by_{unit}"))

    def _free(self, name: str, label: str = "") -> str:
        """A name for a new column. A column of the sheet's that has it already may hold another figure."""
        if self.sheet.find(name) is None:
            return name
        if label and self.sheet.find(f"{label} {name}") is None:
            return f"{label} {name}"
        raise Invalid(self._say("column_exists", column=name))

    def _picked(self, column: str, shown: str) -> Target | None:
        if column in self.answers.figures:
            return self.answers.figures[column]
        offered = self.figures.offered(self.request.figure or ("" if self._compares else column))
        if not offered:
            raise Invalid(self._say("no_figure_fits"))
        options: dict[str, dict[str, object]] = {
            label: {"figures": {column: target.to_json()}} for label, target in offered.items()
        }
        if column != _NEW and not self._compares:
            options[self._say("leave_empty")] = {"figures": {column: None}}
        wording = (
            "which_to_set_against" if self._compares else "which_figure" if shown else "which_new_figure"
        )
        unread = self._say("not_read", words=self.request.figure) if self.request.figure else ""
        raise OpenQuestion(f"{unread} {self._say(wording, columns=shown)}".strip(), options)

    def _when(self, *, may_split: bool) -> When:
        if self.answers.when:
            return self.answers.when
        today, calendar, split = (
            self.periods.today,
            self.periods.calendar,
            self.request.split if may_split else None,
        )
        units = [
            "year",
            *["fiscal_year"] * (calendar.fiscal_start_month > 1),
            *["quarter", "month"] * (not split),
        ]
        periods = [
            Period.model_validate({"unit": unit, "offset": back}) for unit in units for back in (-1, 0)
        ]
        if year := titled_year(self.sheet):
            periods = [
                year,
                *(each for each in periods if self.periods.span(each) != self.periods.span(year)),
            ]
        options = {}
        for period in periods:
            words = period_words(period, today, calendar, self.figures.context.user.locale)
            options[capitalised(words)] = When(period=period, split=split)
        if may_split and not split:
            last_year = Period(unit="year", offset=-1)
            for unit in ("quarter", "month"):
                options[self._say(f"last_year_by_{unit}")] = When(period=last_year, split=unit)
        options |= {} if split else {self._say("all_time"): When()}
        picks = {label: {"when": when.model_dump(mode="json")} for label, when in options.items()}
        raise OpenQuestion(self._say("which_period"), picks)

    def _named_by(self, header: str) -> Target | None:
        """The figure or the value that a header names. Its period is left to the fill, which assumes no year."""
        if self._is_dated(header):
            target = self.figures.read(rest) if (rest := self._without_period(header)) else None
            return target if target and not target.period else None
        return self.figures.own_value(header) or self.figures.read(header)

    def _is_dated(self, header: str) -> bool:
        return bool(read_date(header)) or self.periods.is_named_by(header)

    def _without_period(self, header: str) -> str:
        words = re.findall(r"[^\W_]+", "" if read_date(header) else header)
        return " ".join(
            word
            for word in words
            if not (re.search(r"\d|^fy$", word, re.I) or self.periods.is_named_by(word))
        )

    def _say(self, key: str, **fields: object) -> str:
        return say(key, self.figures.context.user.locale, **fields)


def _names(first_day: date, unit: Split, *, is_fiscal: bool) -> list[str]:
    """What the period that starts on this day may be called. A quarter's name depends on the fiscal calendar."""
    if unit != "quarter":
        return [f"{first_day:%b %Y}" if unit == "month" else str(first_day.year)]
    years = [first_day.year + shift for shift in (0, 1, -1)]
    return [f"Q{number} {'FY' * is_fiscal}{year}" for year in years for number in range(1, 5)]


def _span_of(group: Sequence[str]) -> str:
    return f"“{group[0]}”" + f" … “{group[-1]}”" * (len(group) > 1)
