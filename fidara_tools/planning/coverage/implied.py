"""The tests that a plan makes without spelling them out: those inside its filters, computed columns and metrics."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from fidara_core.catalogue import Catalogue, Table
from fidara_core.ir import FUNCTIONS, Condition, Expression, Measure, Plan, refs_of
from fidara_tools.planning.references import last_part

_NEGATIVE = {"neq": "eq", "not_in": "in", "lte": "gt", "lt": "gte"}


class Test(NamedTuple):
    """A column's comparison with `values`. `neq` is given as `eq` that does not hold, and a sum as the op "sum"."""

    column: str
    op: str
    values: tuple[object, ...]
    holds: bool


def tests_in(plan: Plan, table: Table, catalogue: Catalogue) -> list[Test]:
    """Those that may be of this table's columns."""
    pieces: list[Condition | Expression | Measure] = [*plan.conditions()]
    for step in plan.steps:
        pieces += [*step.derive, *step.measures]
        for metric in filter(None, (catalogue.metrics.get(each.metric or "") for each in step.measures)):
            if metric.table == table.name:
                pieces += [*metric.where, *metric.derive, *metric.measures]
                pieces += [condition for measure in metric.measures for condition in measure.where]
    return list(_tests(pieces, table, holds=True, within=()))


def _tests(
    pieces: Iterable[Condition | Expression | Measure], table: Table, *, holds: bool, within: Sequence[str]
) -> Iterator[Test]:
    for piece in pieces:
        op = piece.op if isinstance(piece, Condition) else piece.fn or ""
        if not (op == "sum" or (op in FUNCTIONS and FUNCTIONS[op].kind == "test")):
            continue
        values = tuple(arg.value for arg in piece.args if not arg.ref)
        for name in map(last_part, refs_of(piece)[:1]):
            yield Test(name, _NEGATIVE.get(op, op), values, holds != (op in _NEGATIVE))
            defined = table.filters.get(name) or table.columns.get(name)
            if defined and defined.formula and name not in within:
                is_false = op in ("is_false", "not") or (op == "eq" and values == (False,))
                inner: list[Condition | Expression] = [*defined.formula.where, *defined.formula.derive]
                yield from _tests(inner, table, holds=holds != is_false, within=(*within, name))
