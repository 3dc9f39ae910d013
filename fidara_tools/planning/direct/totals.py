"""Plans that work out figures: totals, groups and rankings."""

from dataclasses import replace

from fidara_core.catalogue import Column
from fidara_core.ir import Arg, Condition, Measure, Order, Period
from fidara_tools.planning.direct.differences import add_earlier, add_gap, rank_movers
from fidara_tools.planning.direct.draft import DEFAULT_TOP, Draft
from fidara_tools.planning.direct.figures import Figure, date_of, measure, only_figure
from fidara_tools.planning.direct.filters import Filtering
from fidara_tools.planning.direct.meanings import DATES, NUMBERS, Field, Meanings, is_amount, last_word
from fidara_tools.planning.direct.question import Question, is_figure
from fidara_tools.planning.direct.syntax import (
    During,
    Filter,
    Group,
    Item,
    Name,
    Related,
    Threshold,
    Turn,
    Unreadable,
)
from fidara_tools.planning.direct.thresholds import bounds
from fidara_tools.planning.direct.words import is_a, meaning


def keep_best(draft: Draft, question: Question, ref: str) -> None:
    """Order by a rank's figure and cut. With no number asked for, all that tie for first stay."""
    rank, top = question.rank, question.top
    assert rank
    if question.sort or (top and top.desc is False and rank.desc):
        raise Unreadable
    desc = rank.desc if rank.desc is not None else not (top and top.desc is False)
    draft.order = [Order(ref=ref, desc=desc)]
    if draft.within:
        place = draft.derived("rank", "rank", order=draft.order, within=draft.within)
        most = (top.count or DEFAULT_TOP) if top else 1
        draft.where.append(Condition(ref=place, op="lte", args=[Arg(value=most)]))
        draft.order = [*(Order(ref=key) for key in draft.within), *draft.order]
    elif top:
        draft.limit = top.count or DEFAULT_TOP
    elif rank.desc is not None:
        place = draft.derived("rank", "rank", order=draft.order)
        draft.where.append(Condition(ref=place, op="eq", args=[Arg(value=1)]))


class Totals:
    """One grouped step. `facts` is where the figures' rows stand in it, `subject` what they are said of."""

    def __init__(self, meanings: Meanings, question: Question, figures: list[Figure], root: str) -> None:
        self.meanings, self.question, self.figures = meanings, question, figures
        self.draft = Draft(meanings, root)
        self.places = [self._place_of(figure) for figure in figures]
        self.facts = self.places[0] if len({*self.places}) == 1 else self.draft.root
        self.subject = self.facts
        self.times: list[str] = []
        self.names: list[str] = []

    def reach(self, table: str) -> Field:
        return self.draft.root.onward(self.meanings.routes.between(self.draft.root.table, table))

    def _is_apart(self, figure: Figure) -> bool:
        """Whether it is a later metric of another table, which needs no join."""
        root, owner = self.draft.root.table, self.meanings.routes.owner(figure.table)
        elsewhere = figure.table != root and not (owner and owner.target == root)
        return elsewhere and figure.metric is not None and self.figures[0].table == root

    def _place_of(self, figure: Figure) -> Field:
        return self.draft.root if self._is_apart(figure) else self.reach(figure.table)

    def date(self) -> Field:
        near = [(f, at) for f, at in zip(self.figures, self.places, strict=True) if not self._is_apart(f)]
        dates = {date_of(figure, self.meanings, at) for figure, at in near}
        if len({(date.table, date.columns) for date in dates}) > 1:
            raise Unreadable
        return min(dates, key=lambda date: len(date.route))

    def find(self, name: Name) -> Field:
        """A column or record to group by: at or above the subject or the facts, or across a pairing."""
        for anchor in (self.subject, self.facts):
            try:
                return self.meanings.find(name, anchor, "record", "column")
            except Unreadable:
                continue
        record = self.meanings.record(name, self.facts)
        if not record.route or not record.route[-1].up:
            raise Unreadable
        return record

    def group_by(self, field: Field, *, ranked: bool = False) -> None:
        """A blank is a group in a breakdown, but it takes no place in a ranking."""
        draft, record = self.draft, not field.columns
        field = self.meanings.naming(field) if record else field
        refs = draft.refs(field, required=ranked and record)
        if field.columns[1:] or self.meanings.column(field).type != "datetime":
            draft.group += refs
        else:
            draft.group.append(draft.derived("day", "start_of_day", *refs))
        if ranked and not record:
            draft.where.append(Condition(ref=refs[-1], op="not_null"))

    def group(self, group: Group, *, ranked: bool = False) -> None:
        if group.said == "per" and self._averages_over(group):
            return
        # "Average amount per order" is as often one mean of the orders' totals.
        if group.said == "per" and any(
            figure.fn == "avg" and _adds_up(self.meanings.column(at.at(figure.column or "")))
            for figure, at in zip(self.figures, self.places, strict=True)
        ):
            raise Unreadable
        if group.grain:
            date = self.date() if group.name is None else self._date_called(group.name)
            self._group_in_time(group.grain, date)
        elif group.name:
            field = self.find(group.name)
            # "By value" asks for money, and not for a group of each amount.
            if len(field.columns) == 1 and is_amount(self.meanings.column(field)):
                raise Unreadable
            # A date column called "month" and the months of that date are the same groups.
            grain = meaning("grain", *map(str.lower, field.columns))
            if grain and self.meanings.column(field).type in DATES:
                self._group_in_time(grain, field)
            else:
                self.group_by(field, ranked=ranked)

    def _averages_over(self, group: Group) -> bool:
        """Whether it is "per" the very record that is averaged, which asks for one figure and no groups."""
        return (
            all(figure.is_average for figure in self.figures)
            and bool(group.name and not group.grain)
            and {*self.places} == {group.name and self.find(group.name)}
            and len(self.question.items) == len(self.figures)
        )

    def _group_in_time(self, grain: str, date: Field) -> None:
        self.times.append(self.draft.derived(grain, f"start_of_{grain}", self.draft.ref(date)))
        self.draft.group.append(self.times[-1])
        # A month that has only begun is not the worst.
        if self.question.rank and self.question.reaches_the_lowest and not self._has_its_own_end():
            so_far = Period.model_validate({"unit": grain})
            self.draft.where.append(Condition(ref=self.draft.ref(date), op="lt", period=so_far))

    def _has_its_own_end(self) -> bool:
        said = [e for e in (*self.question.filters, *self.question.later) if isinstance(e, During)]
        return any(
            e.op == "in_period" and (e.period.offset < 0 or e.period.year or e.period.end) for e in said
        )

    def _date_called(self, name: Name) -> Field:
        field = self.meanings.find(name, self.facts, "event", "record")
        return field if field.columns else self.meanings.date(field)

    def measure(self, *, per_measure: bool = False) -> None:
        """Apply the conditions and add the figures. `per_measure` keeps subjects with no such rows."""
        draft, question = self.draft, self.question
        own, of_facts = self._divide()
        draft.where += Filtering(draft, self.subject).all(own)
        joins = len(draft.filtering)
        shared = Filtering(draft, self.facts, self.date).all(of_facts)
        for figure, at in zip(self.figures, self.places, strict=True):
            where = Filtering(draft, at, self.date).all(figure.filters)
            if per_measure:
                where += shared
            elif len(self.figures) == 1:
                shared, where = where + shared, []
            self.names.append(measure(draft, figure, at, where))
        if not per_measure:
            draft.where += shared
        elif len(draft.filtering) > joins:
            raise Unreadable
        # An order's total is not what one of its products brought in.
        if draft.by_its_lines and any(
            figure.fn not in ("count", "count_distinct") for figure in self.figures
        ):
            raise Unreadable
        if question.compares:
            self._compare()
        elif question.trend:
            self._trend(question.trend)

    def _compare(self) -> None:
        question, draft = self.question, self.draft
        ways = [way for way in (question.against, question.gap, question.portion) if way]
        if ways[1:] or question.trend not in (None, "growth"):
            raise Unreadable
        if question.against:
            add_earlier(draft, question, self.names, self.times)
        elif question.gap:
            add_gap(draft, question.gap, self.names)
        elif question.portion:
            if len(self.figures) > 1 or not self.figures[0].adds_up:
                raise Unreadable
            joins = len(draft.filtering)
            where = Filtering(draft, self.facts, self.date).one(question.portion.of)
            if len(draft.filtering) > joins:
                raise Unreadable
            part = measure(draft, replace(self.figures[0], label=question.portion.label), self.facts, where)
            draft.derived("share", "ratio", part, self.names[0])

    def _divide(self) -> tuple[list[Filter], list[Filter]]:
        """Which conditions are about the subject, and which about the rows that are measured."""
        question, probe = self.question, Filtering(self.draft, self.facts)
        own: list[Filter] = list(question.subject.filters) if question.subject else []
        if self.subject == self.facts:
            return [], [*own, *question.filters, *question.later]
        of_facts: list[Filter] = []
        last = own
        for later, filters in enumerate((question.filters, question.later)):
            open_ended = False
            for each in filters:
                if isinstance(each, Turn) or open_ended:
                    side = last
                elif (isinstance(each, During) and not each.date) or (
                    later
                    and not isinstance(each, Related)
                    and probe.tables_used(each, self.facts.table) == set()
                ):
                    side = of_facts
                else:
                    side = of_facts if probe.tables_used(each, self.subject.table) is None else own
                open_ended = open_ended or (isinstance(each, Related | Threshold) and _reaches_down(each))
                side.append(each)
                last = side
        return own, of_facts

    def _trend(self, kind: str) -> None:
        draft, periods = self.draft, [c.ref for c in self.draft.where if c.period and c.op == "in_period"]
        if len(self.names) > 1 or len(self.times) > 1:
            raise Unreadable
        if kind == "share" and len(self.question.groups) == 1 and self.figures[0].adds_up:
            draft.derived("share", "share", self.names[0])
        elif kind == "running" and self.times and self.figures[0].adds_up:
            draft.derived("running_total", "running_total", self.names[0], along=self.times[0])
        elif kind == "growth" and self.times:
            draft.derived("growth", "growth", self.names[0], along=self.times[0])
        elif kind == "growth" and len(periods) == 1 and is_over(self.question):
            draft.derived("growth", "growth", self.names[0], along=periods[0])
        else:
            raise Unreadable

    def blank_as_zero(self) -> None:
        """A sum of no rows has no value, and would sort last among the lowest."""
        draft, figure = self.draft, self.figures[0]
        label = (figure.metric or self.meanings.column(self.facts.at(figure.column or ""))).label
        args = [Arg(ref=self.names[0]), Arg(value=0)]
        self.names = [draft.derived("figure", "coalesce", args=args, label=label)]
        draft.select = [*draft.group, *self.names]

    def having(self, threshold: Threshold) -> None:
        args = bounds(threshold, self.figures[0], self.meanings)
        self.draft.where.append(Condition(ref=self.names[0], op=threshold.op, args=args))

    def order(self) -> None:
        draft, sort = self.draft, self.question.sort
        if self.question.mover:
            rank_movers(draft, self.question)
        elif self.question.rank:
            if not self.question.top or draft.within:
                draft.select = [*draft.group, *self.names]
            keep_best(draft, self.question, self.names[0])
        elif sort is None:
            if draft.group and not self.times and not self._by_date():
                draft.order = [Order(ref=self.names[0], desc=True)]
        elif not draft.group or sort.by_date:
            raise Unreadable
        elif sort.figure is None:
            refs = draft.group if sort.alphabetical else self.names
            if not sort.alphabetical and (self.times or len(refs) > 1):
                raise Unreadable
            draft.order = [Order(ref=ref, desc=bool(sort.desc)) for ref in refs]
        else:
            draft.order = self._order_by(sort.figure, sort.desc)

    def _by_date(self) -> bool:
        table, _, column = self.draft.group[0].rpartition(".")
        return not table or self.meanings.catalogue.tables[table].columns[column].type in DATES

    def _order_by(self, item: Item, desc: bool | None) -> list[Order]:
        if is_figure(item):
            figure = only_figure(item, self.meanings, self.facts.table)
            if figure not in self.figures:
                raise Unreadable
            return [Order(ref=self.names[self.figures.index(figure)], desc=desc is not False)]
        field = self._label(item.name, self._records())
        refs = (field if field.columns else self.meanings.naming(field)).refs
        if item.filters or not set(refs) <= set(self.draft.group):
            raise Unreadable
        return [Order(ref=ref, desc=bool(desc)) for ref in refs]

    def beside(self, items: list[Item]) -> None:
        """Columns asked for beside the figures. They must add nothing to the groups but their own labels."""
        groups, records = self._groups(), self._records()
        for item in items:
            if item.filters:
                raise Unreadable
            field = self._label(item.name, records)
            determined = any(field.route[: len(record.route)] == record.route for record in records)
            if (
                any(group.name or group.grain for group in self.question.groups)
                and not determined
                and field not in groups
            ):
                raise Unreadable
            self.group_by(field)
        for record in records if items else ():
            self.draft.group += self.draft.refs(record.at(*self.meanings.table(record).primary_key))

    def _groups(self) -> list[Field]:
        return [self.find(group.name) for group in self.question.groups if group.name and not group.grain]

    def _records(self) -> list[Field]:
        """The records that each row of the result stands for."""
        if groups := self._groups():
            return [field for field in groups if not field.columns]
        return [self.subject] if self.subject != self.facts else []

    def _label(self, name: Name, records: list[Field]) -> Field:
        for record in records:
            try:
                return self.meanings.find(name, record, "column", "record")
            except Unreadable:
                continue
        return self.find(name)

    def is_number(self, field: Field) -> bool:
        return len(field.columns) == 1 and self.meanings.column(field).type in NUMBERS


def mean_of(groups: Draft, *, fill: bool) -> Draft:
    """The mean of a grouped step's figure. With `fill`, a period with no rows counts as zero."""
    figure, groups.order = groups.measures[0].name, []
    groups.fill = next(
        (each.name for each in groups.derive if fill and each.fn.startswith("start_of_")), None
    )
    step = groups.keep("totals")
    mean = Draft(groups.meanings, step, groups.earlier)
    mean.measures = [Measure(name=f"average_{figure}", fn="avg", args=[Arg(ref=f"{step}.{figure}")])]
    return mean


def _adds_up(column: Column) -> bool:
    return is_amount(column) or (column.additive and is_a("per_record_total", last_word(column)))


def _reaches_down(each: Related | Threshold) -> bool:
    return isinstance(each, Threshold) or each.having


def is_over(question: Question) -> bool:
    """Growth of a period that is still running would set a part against a whole."""
    periods = [each.period for each in question.filters if isinstance(each, During)]
    return all(period.offset < 0 or period.year or period.to_date or period.rolling for period in periods)
