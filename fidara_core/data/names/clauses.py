"""Tests in the form that `where` can hold: every clause must pass, and a clause needs any one test."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain, count, product
from math import prod

from fidara_core.api.result import Cell, Row
from fidara_core.errors import PlanError
from fidara_core.ir.plan import Arg, Condition

Clauses = list[list[Condition]]
MAX_CLAUSES = 200


def both(parts: Iterable[Clauses]) -> Clauses:
    return list(chain.from_iterable(parts))


def either(parts: Sequence[Clauses]) -> Clauses:
    if prod(map(len, parts)) > MAX_CLAUSES:
        raise PlanError("Too many names are ORed together. Name fewer records in one condition.")
    return [list(chain.from_iterable(choice)) for choice in product(*parts)]


def as_where(clauses: Clauses, taken: Iterable[str | None] = ()) -> list[Condition]:
    """`taken` are `any` labels that are in use already."""
    used = set(taken)
    labels = (label for number in count(1) if (label := f"name {number}") not in used)
    where: list[Condition] = []
    for clause in clauses:
        shared = next(labels) if len(clause) > 1 else None
        where += [test.model_copy(update={"any": shared}) for test in clause]
    return where


def stored_value(cell: Cell, label: str | None = None) -> Arg:
    value = str(cell) if isinstance(cell, Decimal | date) else cell
    return Arg(value=value, label=label, from_rows=True)


def one_of(refs: Sequence[str], rows: Mapping[Row, str | None], *, negated: bool) -> Clauses:
    """Holds where the columns have the values of one of `rows`, or of none. Each row maps to its wording."""
    ref, rest = refs[0], refs[1:]
    if not rest:
        return _among(ref, {row[0]: label for row, label in rows.items()}, negated=negated)
    branches: dict[Cell, dict[Row, str | None]] = {}
    for row, label in rows.items():
        branches.setdefault(row[0], {})[row[1:]] = label
    if not negated and len(branches) == 1:
        [(first, branch)] = branches.items()
        return _among(ref, {first: None}, negated=False) + one_of(rest, branch, negated=False)
    # Whichever value the first column has, the others must go with it.
    implied = both(
        either([_among(ref, {first: None}, negated=True), one_of(rest, branch, negated=negated)])
        for first, branch in branches.items()
    )
    return implied if negated else _among(ref, dict.fromkeys(branches), negated=False) + implied


def _among(ref: str, cells: Mapping[Cell, str | None], *, negated: bool) -> Clauses:
    args = [stored_value(cell, label) for cell, label in cells.items() if cell is not None]
    tests = [Condition(ref=ref, op="not_in" if negated else "in", args=args)] if args else []
    if None in cells:
        tests.append(Condition(ref=ref, op="not_null" if negated else "is_null"))
    return [[test] for test in tests] if negated else [tests]
