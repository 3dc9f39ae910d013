"""Comparisons in SQL's three-valued logic, and the conversions between a condition and a value."""

from dataclasses import replace

from fidara_core.catalogue.nodes import MIRRORED
from fidara_core.catalogue.sql.terms import (
    FALSE,
    NULL,
    Term,
    Truth,
    all_of,
    call,
    constant,
    is_null_value,
    negation,
    not_null,
    test,
)
from fidara_core.catalogue.sql.types import as_number, comparable

OPPOSITE = {"eq": "neq", "neq": "eq", "lt": "gte", "lte": "gt", "gt": "lte", "gte": "lt"}
UNKNOWN = Truth(FALSE, FALSE)


def compare(op: str, left: Term, right: Term) -> Truth:
    if is_null_value(left) or is_null_value(right):
        return UNKNOWN
    if left.kind == "value" and right.kind != "value":
        return compare(MIRRORED[op], right, left)
    if op == "neq":
        return compare("eq", left, right).negated()
    left, right = comparable(left, right)
    # A plan's `neq` keeps the rows that have no value, and SQL's does not.
    present = (not_null(left), not_null(right)) if op == "eq" else ()
    return Truth(test(op, left, right), all_of(*present, test(OPPOSITE[op], left, right)))


def truth_of(term: Term) -> Truth:
    if term.kind == "value":
        return UNKNOWN if term.value is None else Truth.certain(constant(bool(as_number(term).value)))
    if term.type == "boolean":
        return Truth(test("is_true", term), test("is_false", term))
    return compare("neq", as_number(term), constant(0))


def value_of(truth: Truth) -> Term:
    if truth == UNKNOWN:
        return replace(NULL, type="boolean")
    if truth.false == negation(truth.true):
        return truth.true
    return call("case", "boolean", truth.true, True, truth.false, False)
