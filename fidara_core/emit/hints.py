"""What a plan's conditions say about the rows of a table that is fetched without SQL.

A row that fails a hint cannot change the result, so the source may leave it out. It need not: every condition
still runs in the local engine. Each hint comes from a test that a null fails, which is what lets one pass
into the optional side of an outer join.

Before:
    SELECT salary WHERE team = 'sales'
      staff(team, salary)

After:
    staff: team in ['sales']
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from fidara_core.ir.expressions import Call, Const, Constant, Expr, Field, walk
from fidara_core.ir.functions.logic import ORDERINGS, equated
from fidara_core.ir.relations import Joined, Relation, Scan, Select, descend, expressions, inputs, outputs

Op = Literal["in", "gte", "lte"]
_BOUNDS: dict[object, Op] = {sql: "gte" if op[0] == "g" else "lte" for op, sql in ORDERINGS.items()}


@dataclass(frozen=True)
class Hint:
    """A condition that a table's rows must meet to matter.

    With `through` (a table, its key and its column), it is a condition on the row that `column` is joined to.
    """

    column: str
    op: Op
    values: tuple[Constant, ...]
    through: tuple[str, str, str] | None = None


@dataclass(frozen=True)
class _Fact:
    """A hint on its way down the tree, still about a field rather than a table's column."""

    field: Field
    op: Op
    values: tuple[Constant, ...]
    through: tuple[str, str, str] | None = None


def hints_for(root: Relation) -> dict[Scan, tuple[Hint, ...]]:
    """Each place that reads a table has a scan, and so hints, of its own."""
    scans = [part for part in descend(root) if isinstance(part, Scan)]
    found: dict[Scan, tuple[Hint, ...]] = {}

    def visit(part: Relation, facts: Sequence[_Fact]) -> None:
        if isinstance(part, Scan):
            own = (
                Hint(part.reads[f.field].column.name, f.op, f.values, f.through)
                for f in facts
                if f.field in part.reads
            )
            found[part] = () if part in found else tuple(dict.fromkeys(own))
        elif isinstance(part, Select):
            facts = [*_from_above(part, facts), *_facts(*part.where)]
            facts += [fact for join in part.joins if join.kind == "inner" for fact in _facts(*join.on)]
            across = [fact for join in part.joins for fact in _across(join, facts, scans)]
            ons: list[tuple[Expr, ...]] = [(), *(join.on for join in part.joins)]
            for below, on in zip(part.inputs, ons, strict=False):
                given = outputs(below)
                visit(below, [fact for fact in (*facts, *across, *_facts(*on)) if fact.field in given])
        else:
            for below in inputs(part):
                visit(below, ())

    visit(root, ())
    return found


def _from_above(select: Select, facts: Sequence[_Fact]) -> list[_Fact]:
    """A limit or a window looks at rows that a later condition drops, so none may go below one."""
    if select.limit is not None or select.offset or _uses(select, windows=True):
        return []
    same = [(fact, select.defines.get(fact.field, fact.field)) for fact in facts]
    return [
        replace(fact, field=field)
        for fact, field in same
        if isinstance(field, Field) and (select.group is None or field in select.group)
    ]


def _uses(relation: Relation, *, windows: bool) -> bool:
    calls = (node for expr in expressions(relation) for node in walk(expr) if isinstance(node, Call))
    return any(call.over or (call.sql.aggregate and not windows) for call in calls)


def _facts(*tests: Expr) -> Iterator[_Fact]:
    for test in tests:
        match test:
            case Field() if test.type.kind == "boolean":
                yield _Fact(test, "in", (1,))
            case Call(args=parts) if test.sql.means == "and":
                yield from _facts(*parts)
            case Call(args=parts) if test.sql.means == "or":
                yield from _either([[fact for fact in _facts(part) if fact.op == "in"] for part in parts])
            case Call(args=(Field() as field,)) if test.sql.means in ("true", "false"):
                yield _Fact(field, "in", (int(test.sql.means == "true"),))
            case Call(args=(Field() as field, *others)) if all(isinstance(other, Const) for other in others):
                values = tuple(other.value for other in others if isinstance(other, Const))
                if op := "in" if test.sql.means == "in" else _BOUNDS.get(test.sql):
                    yield _Fact(field, op, values)


def _either(sides: Sequence[Sequence[_Fact]]) -> Iterator[_Fact]:
    """An OR says something only of a column that each of its sides limits."""
    for field in dict.fromkeys(fact.field for fact in sides[0]):
        picked = [next((fact for fact in side if fact.field is field), None) for side in sides]
        if all(picked):
            yield _Fact(field, "in", tuple(dict.fromkeys(v for fact in picked if fact for v in fact.values)))


def _across(join: Joined, facts: Sequence[_Fact], scans: Sequence[Scan]) -> Iterator[_Fact]:
    """A row matters only if the row that it is joined to passes its own tests."""
    pairs = equated(join.on)
    for near, far in (*pairs, *(pair[::-1] for pair in pairs)):
        if not isinstance(near, Field) or not isinstance(far, Field) or near.type != far.type:
            continue
        if len({near, far} & outputs(join.relation)) != 1:
            continue
        for fact in (fact for fact in facts if fact.through is None):
            if scan := next((scan for scan in scans if far in scan.reads and fact.field in scan.reads), None):
                key, column = scan.reads[far].column.name, scan.reads[fact.field].column.name
                yield _Fact(near, fact.op, fact.values, None if key == column else (scan.table, key, column))


def listed_scan(root: Select) -> Scan | None:
    """The scan whose rows the result merely lists, so that a part of them gives a true part of it."""
    part: Relation | None = root
    while isinstance(part, Select):
        picks = part.offset or (part.limit is not None and (part is not root or part.order))
        if picks or _uses(part, windows=False):
            return None
        part = part.source
    return part if isinstance(part, Scan) else None
