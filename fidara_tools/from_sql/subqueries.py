"""Subqueries in expressions. Each becomes a step with one row for each key, which the outer rows look up."""

from dataclasses import replace

from sqlglot import exp

from fidara_core import PlanError
from fidara_core.catalogue.sql import (
    TRUE,
    Output,
    Term,
    Truth,
    all_of,
    any_of,
    call,
    compare_rows,
    conjuncts,
    negation,
    not_null,
    only_if,
    test,
)
from fidara_tools.from_sql.block import Block
from fidara_tools.from_sql.correlation import decorrelated
from fidara_tools.from_sql.dialects import SQLite
from fidara_tools.from_sql.scope import Reader

ROWS = Term("aggregate", "integer", "count", nullable=False)


class Rows:
    """A subquery's rows, for every value of the outer columns that it uses."""

    def __init__(self, reader: Reader, block: Block) -> None:
        self._steps = reader.steps
        width = len(block.outputs)
        block, self._outer = decorrelated(
            self._steps, replace(block, order=block.order if block.is_cut else [])
        )
        if (
            block.group is not None
            or block.is_cut
            or block.combine
            or any(t.has("window") for t in block.terms())
        ):
            block = self._steps.above(block, "subquery")
        self._block = replace(block, distinct=False)
        self.values = [term for _, term in block.outputs[:width]]
        self._keys = [term for _, term in block.outputs[width:]]

    def total(self, *aggregates: Term) -> list[Term]:
        """The aggregates over the rows that go with the outer row."""
        outputs = [Output(term.name or "key", term) for term in (*self._keys, *aggregates)]
        relation = self._steps.add(replace(self._block, outputs=outputs, group=self._keys), "totals")
        names = [term.name for _, term in relation.columns]
        keys = tuple(names[: len(self._keys)])
        found = []
        for term, name in zip(aggregates, names[len(keys) :], strict=True):
            lookup = Term("lookup", term.type, name, tuple(self._outer), relation.step, keys=keys)
            counts = keys and term.name.startswith("count")
            found.append(
                replace(call("coalesce", "integer", lookup, 0) if counts else lookup, nullable=term.nullable)
            )
        return found

    def exist(self, where: Term = TRUE) -> Term:
        """Whether the outer row has any row that passes a test, which may use the outer row's columns."""
        ties = [test("eq", key, outer) for key, outer in zip(self._keys, self._outer, strict=True)]
        block = replace(self._block, outputs=[], where=[*self._block.where, *ties, *conjuncts(where)])
        block, outer = decorrelated(self._steps, block)
        return (
            self._holds(block, outer)
            if outer
            else test("gt", self.total(replace(ROWS, where=tuple(conjuncts(where))))[0], 0)
        )

    def hold(self, pairs: list[tuple[Term, Term]]) -> Term:
        """Whether the outer row has a row in which each inner value equals its outer one."""
        inner = [*self._keys, *(value for _, value in pairs)]
        block = replace(self._block, outputs=[Output(term.name or "key", term) for term in inner])
        return self._holds(block, [*self._outer, *(value for value, _ in pairs)])

    def _holds(self, block: Block, outer: list[Term]) -> Term:
        relation = self._steps.add(replace(block, distinct=True), "matches")
        keys = tuple(term.name for _, term in relation.columns)
        return Term("match", "boolean", "found", tuple(outer), relation.step, keys=keys, nullable=False)

    @property
    def correlated(self) -> bool:
        return bool(self._keys)


def scalar(reader: Reader, node: exp.Expr) -> Term:
    block = reader.query(node)
    if len(block.outputs) != 1:
        raise PlanError("A subquery that stands for a value must select one column.")
    if single := single_row(reader, block):
        return only_if(single[1], single[0][0])
    if isinstance(reader.dialect, SQLite) and block.order and not block.is_cut:
        block.limit = 1
    rows = Rows(reader, block)
    lowest, highest = (
        Term("aggregate", rows.values[0].type, name, (rows.values[0],)) for name in ("min", "max")
    )
    if block.limit == 1 or isinstance(reader.dialect, SQLite):
        return rows.total(lowest)[0]
    # These dialects fail where there are several values. A plan cannot, so it gives none.
    low, high = rows.total(lowest, highest)
    return only_if(test("eq", low, high), low)


def single_row(reader: Reader, block: Block) -> tuple[list[Term], Term] | None:
    """For a total with no GROUP BY: its values, and whether HAVING keeps them. It has a row even if nothing matches."""
    late = [*(term for _, term in block.outputs), *block.having]
    plain = not (
        block.combine or block.offset or block.limit == 0 or any(term.has("window") for term in late)
    )
    if not plain or (block.group != [] and (block.sources or block.where)):
        return None
    aggregates = list(
        dict.fromkeys(part for term in late for part in term.walk() if part.kind == "aggregate")
    )
    if aggregates:
        inputs = list(
            dict.fromkeys(part for term in aggregates for part in term.parts if part.kind != "value")
        )
        rows = Rows(reader, Block(block.sources, [Output(term.name, term) for term in inputs], block.where))
        moved = dict(zip(inputs, rows.values, strict=True))
        totals = rows.total(*(term.rewritten(moved.get) for term in aggregates))
        late = [term.rewritten(dict(zip(aggregates, totals, strict=True)).get) for term in late]
    return late[: len(block.outputs)], all_of(*late[len(block.outputs) :])


def exists(reader: Reader, node: exp.Expr) -> Truth:
    block = reader.query(node.this)
    if single := single_row(reader, block):
        return Truth.certain(single[1])
    if not (block.combine or block.offset or block.limit == 0):
        block = replace(block, outputs=block.outputs[:0] if block.group is None else [Output("rows", ROWS)])
        block = replace(block, order=[], limit=None)
    rows = Rows(reader, block)
    return Truth.certain(rows.hold([]) if rows.correlated else test("gt", rows.total(ROWS)[0], 0))


def _is_mirrored(own: Term, equality: Term) -> bool:
    """A plain value is moved to the right of its comparison."""
    return own.kind == "value" and equality.args[0].kind != "value"


def for_some_row(reader: Reader, left: list[Term], op: str, query: exp.Expr) -> Truth:
    block = reader.query(query)
    if single := single_row(reader, block):
        return Truth.every([Truth.certain(single[1]), compare_rows(reader.dialect, op, left, single[0])])
    rows = Rows(reader, block)
    each = compare_rows(reader.dialect, op, left, rows.values)
    tests = conjuncts(each.true)
    if op == "eq" and len(tests) == len(left) and all(term.is_call("eq") for term in tests):
        sides = [
            term.args[::-1] if _is_mirrored(own, term) else term.args
            for term, own in zip(tests, left, strict=True)
        ]
        true = rows.hold([(outer, inner) for outer, inner in sides])
    elif len(left) == 1 and op != "eq":
        ends = rows.total(
            *(Term("aggregate", rows.values[0].type, fn, (rows.values[0],)) for fn in ("min", "max"))
        )
        true = any_of(*(reader.dialect.compare(op, left[0], end).true for end in ends))
    else:
        true = rows.exist(each.true)
    if not any(term.nullable for term in (*left, *rows.values)):
        return Truth.certain(true)
    if len(left) > 1:
        return Truth(true, negation(rows.exist(negation(each.false))))
    # It is false only if there are no rows, or if no null on either side leaves a comparison unknown.
    count, filled = rows.total(ROWS, replace(ROWS, args=(rows.values[0],)))
    no_nulls = all_of(not_null(left[0]), test("eq", count, filled) if rows.values[0].nullable else TRUE)
    return Truth(true, all_of(negation(true), any_of(test("eq", count, 0), no_nulls)))
