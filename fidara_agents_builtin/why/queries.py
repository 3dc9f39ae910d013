"""The queries of one analysis, all through the scoped path and within a budget."""

import time
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

from pydantic import Field

from fidara_agents_builtin.why.drivers import SLICES, Sliced
from fidara_agents_builtin.why.figure import ONE, Terms
from fidara_agents_builtin.why.periods import Sides
from fidara_agents_builtin.why.question import is_a
from fidara_agents_builtin.why.subject import Subject, only
from fidara_agents_builtin.why.wording import CannotExplain
from fidara_core import Cell, Context, Result, Section, as_number, format_value
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Arg, Condition, Expression, Measure, Period, parent_path
from fidara_core.text import is_english, lowered
from fidara_tools.suggestions import Topic, breakdowns

LATER, SLICE = "is_later", "day_slice"
ZERO = Decimal(0)


class WhySettings(Section):
    prefix = "why"

    queries: int = Field(24, ge=4, le=100, description="Most queries to explain one change.")
    seconds: float = Field(20, gt=0, description="No further grouping is tried after this long.")


@dataclass(frozen=True)
class Dimension:
    """Something to group by: a kind of the figure's records, or a record that they belong to."""

    label: str
    refs: tuple[str, ...]


@dataclass(frozen=True)
class Sums:
    """The top and the bottom of a figure, each before and after. An amount has no bottom."""

    top: tuple[Decimal, Decimal] = (ZERO, ZERO)
    bottom: tuple[Decimal, Decimal] = (ZERO, ZERO)

    def __add__(self, other: "Sums") -> "Sums":
        top, bottom = other.top, other.bottom
        return Sums(
            (self.top[0] + top[0], self.top[1] + top[1]),
            (self.bottom[0] + bottom[0], self.bottom[1] + bottom[1]),
        )

    def __sub__(self, other: "Sums") -> "Sums":
        return self + Sums((-other.top[0], -other.top[1]), (-other.bottom[0], -other.bottom[1]))

    def ratio(self, side: int) -> Decimal | None:
        return self.top[side] / self.bottom[side] if self.bottom[side] else None


@dataclass
class Group:
    """One member of a dimension. `cells` are its top and its bottom, by side and then by slice."""

    dimension: str
    name: str
    ref: str
    value: Arg
    cells: list[list[Decimal]] = field(default_factory=lambda: [[ZERO] * SLICES for _ in range(4)])

    @property
    def sums(self) -> Sums:
        a, b, c, d = (sum(each, ZERO) for each in self.cells)
        return Sums((a, b), (c, d))

    @property
    def sliced(self) -> Sliced:
        a, b, c, d = ([float(cell) for cell in each] for each in self.cells)
        return Sliced((a, b), (c, d))

    @property
    def inside(self) -> Condition:
        return only(self.ref, self.value)

    @property
    def outside(self) -> Condition:
        return self.inside.model_copy(update={"op": "not_null" if self.value.value is None else "neq"})


Groups = dict[Hashable, Group]


def dimensions_of(subject: Subject, catalogue: Catalogue, locale: str) -> list[Dimension]:
    """The most telling first."""
    found = []
    for each in breakdowns(Topic("", subject.table), catalogue):
        table, _, column = each.source.rpartition(".")
        names = catalogue.tables[table].name_columns
        if not is_a("status_column", column):
            refs = [f"{table}.{name}" for name in names] if column in names else [each.source]
            role = _role(subject.table.name, table, catalogue, locale) if column in names else None
            label = role or each.words
            if not is_english(locale):
                own = catalogue.tables[table]
                label = role or (own.label if column in names else own.columns[column].label)
            found.append(Dimension(label, tuple(refs)))
    return found


def _role(child: str, parent: str, catalogue: Catalogue, locale: str) -> str | None:
    """What the key to a record is called, such as "sales rep" for an employee."""
    path = parent_path(catalogue, child, parent) or ()
    holder = catalogue.tables[path[-2].table if len(path) > 1 else child]
    column = holder.columns.get(path[-1].columns[0]) if path else None
    if column is None or column.label.lower().split()[-1:] == ["id"]:
        return None
    return lowered(column.label, locale) if column.label[1:].islower() else column.label


def total_of(groups: Iterable[Group]) -> Sums:
    return sum((each.sums for each in groups), Sums())


class Queries:
    """Fetches a subject's sums for both periods at once."""

    def __init__(self, context: Context, subject: Subject, sides: Sides, used: int = 0) -> None:
        self._context, self.subject, self.sides, self.used = context, subject, sides, used
        settings = context.settings(WhySettings)
        self.budget, self._deadline = settings.queries, time.monotonic() + settings.seconds

    @property
    def left(self) -> int:
        return self.budget - self.used if time.monotonic() < self._deadline else 0

    @property
    def periods(self) -> list[Period]:
        """Neighbours are one span, which an index serves best."""
        before, after = self.sides.before, self.sides.after
        touch = str(date.fromisoformat(before.end or "") + timedelta(days=1)) == after.start
        return [Period(start=before.start, end=after.end)] if touch else [before, after]

    async def totals(self) -> tuple[Result, Sums]:
        """Checks the parts against the figure itself, so that the change is the one that any answer would give."""
        figure, column = self.subject.figure, self.subject.column
        result = await self._run([], figure.measures, with_figure=True)
        rows = _named(result)
        if len(rows) > len({row[LATER] for row in rows}):
            raise CannotExplain("several_units")
        if len(rows) < 2:
            raise CannotExplain("no_rows")
        rows.sort(key=lambda row: bool(row[LATER]))
        tops, bottoms = ([_value(terms, row) for row in rows] for terms in (figure.top, figure.bottom or {}))
        sums = Sums((tops[0], tops[1]), (bottoms[0], bottoms[1]))
        for side, row in enumerate(rows):
            made = sums.ratio(side) if figure.bottom else sums.top[side]
            if made is None:
                raise CannotExplain("no_rows")
            if abs(made - _value({column.name: Decimal(1)}, row)) > abs(made) * Decimal("1e-6"):
                raise CannotExplain("no_parts")
        return result, sums

    async def groups(self, dimension: Dimension, where: Sequence[Condition] = ()) -> Groups:
        figure = self.subject.figure
        keys = [*dimension.refs, *(() if figure.counts_distinct else [SLICE])]
        result = await self._run(keys, figure.measures, where)
        return self._grouped(result, dimension, figure.top, figure.bottom or {})

    async def per_unit(
        self, dimension: Dimension, quantity: Measure, amounts: Sequence[Measure]
    ) -> list[list[Sums]]:
        """The groups of the figure's top, and then of each of the `amounts`, with their quantities as the bottom."""
        figure = self.subject.figure
        result = await self._run(dimension.refs, [*figure.measures, quantity, *amounts])
        tops = [figure.top, *({each.name: ONE} for each in amounts)]
        grouped = (self._grouped(result, dimension, top, {quantity.name: ONE}) for top in tops)
        return [[each.sums for each in groups.values()] for groups in grouped]

    async def _run(
        self,
        keys: Sequence[str],
        measures: Sequence[Measure],
        where: Sequence[Condition] = (),
        with_figure: bool = False,
    ) -> Result:
        day = Arg(ref=self.subject.date)
        derive = [
            Expression(name=LATER, fn="gte", args=[day, Arg(value=self.sides.after.start)]),
            Expression(name="day_number", fn="day_of_year", args=[day]),
            Expression(name=SLICE, fn="modulo", args=[Arg(ref="day_number"), Arg(value=SLICES)]),
        ]
        plan = self.subject.plan(
            self.periods,
            where,
            group=[LATER, *keys],
            derive=derive,
            measures=measures,
            with_figure=with_figure,
        )
        self.used += 1
        return await self._context.data.run(plan)

    def _grouped(self, result: Result, dimension: Dimension, top: Terms, bottom: Terms) -> Groups:
        locale = self._context.user.locale
        names = [each for each in result.columns if each.ref in dimension.refs]
        key = next((each for each in result.columns if each.role == "key"), names[0])
        groups: Groups = {}
        for row in _named(result):
            value = row[key.name]
            if value not in groups:
                shown = [each for each in names if row[each.name] is not None] or names[:1]
                name = " ".join(format_value(row[each.name], each, locale) for each in shown)
                plain = value if isinstance(value, int | str | None) else str(value)
                groups[value] = Group(
                    dimension.label,
                    name,
                    key.ref or key.name,
                    Arg(value=plain, label=name if key.role == "key" else None, from_rows=True),
                )
            side, place = int(bool(row[LATER])), int(as_number(row.get(SLICE)) or 0)
            groups[value].cells[side][place] += _value(top, row)
            groups[value].cells[2 + side][place] += _value(bottom, row)
        return groups


def _named(result: Result) -> list[dict[str, Cell]]:
    names = [column.name for column in result.columns]
    return [dict(zip(names, row, strict=True)) for row in result.rows]


def _value(terms: Terms, row: dict[str, Cell]) -> Decimal:
    return sum((weight * Decimal(str(as_number(row[name]) or 0)) for name, weight in terms.items()), ZERO)
