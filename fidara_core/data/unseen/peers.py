"""Finds the columns that set a record against its peers, such as a rank or a share, and asks whether it has any.

A rep who reads only his own sales comes first among the reps, with 100% of the revenue. So would any other rep.
The queries made here read only the user's own rows.
"""

from collections.abc import Awaitable, Callable, Hashable, Iterator
from dataclasses import replace
from datetime import datetime

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Calendar
from fidara_core.data.unseen.tracing import varies
from fidara_core.ir.binding.model.state import any_row
from fidara_core.ir.checks import Bound
from fidara_core.ir.expressions import BOOLEAN, INTEGER, Call, Expr, Field, Over, fields_of, walk, whole
from fidara_core.ir.functions import Context
from fidara_core.ir.functions.aggregates import COUNT, COUNT_ROWS, MIN
from fidara_core.ir.functions.logic import NOT_NULL, ORDERINGS, all_of, equal, negated, only_if
from fidara_core.ir.functions.numbers import DIVIDE, DIVIDE_EXACTLY
from fidara_core.ir.relations import Relation, Scan, Select, Union, descend

# Numbers compare alike on any day and in any zone.
_ANY_TIME = Context(datetime.min, "UTC", Calendar(), verbatim=True)
ColumnName = tuple[str, str]


async def lacks_peers(
    bound: Bound, place: int, access: Access, has_rows: Callable[[Select], Awaitable[bool]]
) -> bool:
    """Whether a result's column compares one record with others, and the user can read no other."""
    for query in _Lineage(bound.relation, access).queries(bound.outputs[place].field):
        if not await has_rows(query):
            return True
    return False


class _Lineage:
    """Follows a result's columns back to where they are worked out."""

    def __init__(self, root: Relation, access: Access) -> None:
        self._access = access
        self._reads: dict[Field, ColumnName] = {}
        self._made: dict[Field, list[tuple[Expr, Relation]]] = {}
        for part in descend(root):
            if isinstance(part, Scan):
                self._reads |= {field: (part.table, read.column.name) for field, read in part.reads.items()}
            elif isinstance(part, Select):
                self._made |= {field: [(e, part)] for field, e in part.defines.items() if e is not field}
            elif isinstance(part, Union):
                for place, field in enumerate(part.fields):
                    self._made[field] = [(branch.values[place], part) for branch in part.branches]

    def queries(self, column: Field) -> Iterator[Select]:
        """One for each comparison behind a column. It gives a row if there is anything to compare with."""
        for node, select in self._lineage(column):
            if not (isinstance(node, Call) and isinstance(select, Select)):
                continue
            if node.sql in (COUNT, COUNT_ROWS) and not node.over:
                yield from self._counted_rivals(select)
            elif node.over and (figure := _compared_across_rows(node)):
                count, over = Field(INTEGER), Over(node.over.partition)
                having_any = Call(COUNT, (only_if(_has_any(figure), whole(1)),), INTEGER, over)
                yield any_row(_with(select, count, having_any), ORDERINGS["gt"](BOOLEAN, count, whole(1)))
            elif sides := self._part_and_whole(node, select):
                differs = Field(BOOLEAN)
                test = all_of([_has_any(sides[0]), negated(equal(_ANY_TIME, *sides))])
                yield any_row(_with(select, differs, test), differs)

    def _counted_rivals(self, counting: Select) -> Iterator[Select]:
        """A rank can also be a count of those whose total is above one's own. Each query gives one who differs."""
        for part in (part for part in descend(counting) if isinstance(part, Select)):
            for test in part.predicates():
                if not (isinstance(test, Call) and test.sql in ORDERINGS.values()):
                    continue
                one, other = (self._added_up(side, part) for side in test.args)
                whose = [self._whose(side, part) for side in test.args] if one and one == other else []
                if whose and all(whose):
                    differs = all_of([*map(_has_any, test.args), negated(equal(_ANY_TIME, *test.args))])
                    joins = [
                        replace(j, on=tuple(each for each in j.on if each is not test)) for j in part.joins
                    ]
                    others = [each for each in part.where if each is not test]
                    yield any_row(Select(part.source, joins=tuple(joins), where=tuple(others)), differs)

    def _added_up(self, total: Expr, select: Select) -> list[Hashable]:
        """What a total counts or adds, whichever rows it takes."""
        calls = self._totals(total, select, all_levels=True)
        return [(call.sql, *map(self._reads.get, fields_of(*call.args))) for call, _ in calls]

    def _lineage(
        self, expr: Expr, place: Relation | None = None, *, past_totals: bool = True
    ) -> Iterator[tuple[Expr, Relation | None]]:
        """An expression and all that it is made from, each with the relation that works it out."""
        waiting, seen = [(expr, place)], set[int]()
        for node, relation in waiting:
            if id(node) in seen:
                continue
            seen.add(id(node))
            yield node, relation
            if isinstance(node, Field):
                waiting += self._made.get(node, ())
            elif isinstance(node, Call) and (past_totals or not node.sql.aggregate):
                waiting += [(each, relation) for each in (*node.args, *_sorted_by(node))]

    def _totals(self, expr: Expr, place: Relation, *, all_levels: bool) -> list[tuple[Call, Select]]:
        made = self._lineage(expr, place, past_totals=all_levels)
        return [
            (n, at) for n, at in made if isinstance(n, Call) and n.sql.aggregate and isinstance(at, Select)
        ]

    def _part_and_whole(self, call: Call, select: Select) -> tuple[Expr, Expr] | None:
        """The two sides of a quotient or a difference, if one is the total of certain records and the other of all."""
        if call.sql not in (DIVIDE, DIVIDE_EXACTLY) and not (
            call.type.numeric and call.options.get("sign") == "-"
        ):
            return None
        one, other = map(_unscaled, call.args)
        if not all(self._totals(side, select, all_levels=False) for side in (one, other)):
            return None
        ones, others = self._whose(one, select), self._whose(other, select)
        # A manager's "my" narrows nothing, which leaves the same figure on both sides.
        if ones > others or self._shape(one, select) == self._shape(other, select):
            return one, other
        return (other, one) if others > ones else None

    def _whose(self, total: Expr, select: Select) -> set[ColumnName]:
        """The keys and names by which a total is grouped or filtered."""
        picks: list[Expr] = []
        for call, at in self._totals(total, select, all_levels=False):
            picks += call.over.partition if call.over else at.group or ()
        for call, at in self._totals(total, select, all_levels=True):
            if not any(self._totals(arg, at, all_levels=False) for arg in call.args):
                tests = [node for node, _ in self._lineage(call, at)] + walk(*_conditions(at))
                picks += [test.args[0] for test in tests if isinstance(test, Call) and test.sql.means == "in"]
        fields = (node for pick in picks for node, _ in self._lineage(pick) if isinstance(node, Field))
        return set(filter(self._names_a_record, filter(None, map(self._reads.get, fields))))

    def _names_a_record(self, name: ColumnName) -> bool:
        table, rules = self._access.catalogue.tables[name[0]], self._access.tables[name[0]].rules
        keys = [column for key in table.foreign_keys for column in key.columns]
        return name[1] in (
            *table.primary_key,
            *table.name_columns,
            table.owner,
            *keys,
            *(r.column for r in rules),
        )

    def _shape(self, total: Expr, select: Select) -> list[Hashable]:
        """Equal for two totals that are worked out in the same way from the same rows."""
        nodes = [node for node, _ in self._lineage(total, select)]
        for call, at in self._totals(total, select, all_levels=True):
            nodes += walk(*_conditions(at), *(call.over.partition if call.over else at.group or ()))
        return [
            node.sql.standard
            if isinstance(node, Call)
            else self._reads.get(node)
            if isinstance(node, Field)
            else node
            for node in nodes
        ]


def _compared_across_rows(window: Call) -> Expr | None:
    """The figure that a window ranks, or takes over all its rows. A running total or a lag compares no records."""
    figures, order = [arg for arg in window.args if fields_of(arg)], _sorted_by(window)
    # The binder itself takes a MIN to find a series' first period.
    if window.sql is MIN or (figures and order and order[0] is not figures[0]):
        return None
    return next((each for each in (*figures, *order)[:1] if each.type.numeric), None)


def _sorted_by(call: Call) -> list[Expr]:
    return [sort.by for sort in call.over.order] if call.over else []


def _conditions(select: Select) -> list[Expr]:
    return [test for part in descend(select) if isinstance(part, Select) for test in part.predicates()]


def _unscaled(expr: Expr) -> Expr:
    """A total without the arithmetic around it, as in 100 times the part over the whole."""
    while isinstance(expr, Call) and not expr.sql.aggregate:
        varying = [arg for arg in expr.args if varies(arg)]
        if len(varying) != 1 or not varying[0].type.numeric:
            break
        expr = varying[0]
    return expr


def _has_any(figure: Expr) -> Expr:
    return all_of([NOT_NULL(BOOLEAN, figure), negated(equal(_ANY_TIME, figure, whole(0)))])


def _with(select: Select, field: Field, expr: Expr) -> Select:
    return replace(select, defines=select.defines | {field: expr}, order=(), limit=None, offset=0)
