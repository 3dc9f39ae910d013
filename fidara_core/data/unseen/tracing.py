"""Follows the scope's limits up through a plan's relations, to see which rows and values they can change.

A limit stops mattering where the plan proves that it hides nothing. The orders that are joined to a readable
customer, or grouped by one, are all there if orders are scoped only through their customer.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

from fidara_core.catalogue.access import Access
from fidara_core.data.unseen.limits import (
    Fact,
    Limit,
    Readable,
    Term,
    admits,
    facts_of,
    limits_of,
    unique_keys,
)
from fidara_core.ir.expressions import TEXT, Call, Const, Expr, Field, Pattern, fields_of, walk
from fidara_core.ir.functions.aggregates import ROW_NUMBER
from fidara_core.ir.functions.logic import EQUAL, NOT, NOT_NULL, ORDERINGS, SAME_TEXT
from fidara_core.ir.relations import Descendants, Joined, Relation, Scan, Select, Union, inputs


class Effect(IntEnum):
    """What hidden rows can do to a value, from the least to the most misleading."""

    BLANK = 1  # It is right, or else null because its row is hidden.
    PARTIAL = 2  # It is a total of the readable rows alone.
    DERIVED = 3  # It is worked out from such values, as a share, a rank or a difference is.
    ONE_SIDED = 4  # It sets such a total against one that the scope does not limit.
    AGAINST_SHEET = 5  # It sets such a value against one from the user's own file.


Doubts = frozenset[tuple[Limit, Effect]]


@dataclass(frozen=True)
class Value:
    """What is known of one column: the `terms` that it equals, and the `facts` that hold in each of its rows."""

    terms: frozenset[Term] = frozenset()
    facts: frozenset[Fact] = frozenset()
    doubts: Doubts = frozenset()
    from_sheet: bool = False
    is_total: bool = False
    combines_totals: bool = False


@dataclass
class Trace:
    """What is known of one relation. `missing` limits can take rows out of it, and `false` ones can let rows in."""

    values: dict[Field, Value] = field(default_factory=dict)
    missing: set[Limit] = field(default_factory=set)
    false: set[Limit] = field(default_factory=set)

    def drop(self, is_harmless: Callable[[Limit], bool]) -> None:
        self.missing = {limit for limit in self.missing if not is_harmless(limit)}
        self.false = {limit for limit in self.false if not is_harmless(limit)}
        for name, value in self.values.items():
            if value.doubts:
                kept = frozenset(doubt for doubt in value.doubts if not is_harmless(doubt[0]))
                self.values[name] = replace(value, doubts=kept)

    def doubts_in(self, *exprs: Expr) -> Doubts:
        return frozenset(doubt for name in fields_of(*exprs) for doubt in self.values[name].doubts)


@dataclass(frozen=True)
class Tracer:
    """A walk up the relations that finds which rows and values the scope can change.

    `sheets` are the tables of the user's own files. `read_values` came from rows that the user can read. An `opaque`
    source scopes its tables without saying how.
    """

    access: Access
    sheets: Collection[str]
    read_values: Collection[str]
    opaque: bool

    def trace(self, relation: Relation | None, *, is_result: bool = False) -> Trace:
        match relation:
            case Scan():
                return self._scan(relation)
            case Select():
                return self._select(relation, is_result)
            case Union():
                return self._union(relation)
            case Descendants():
                parts = list(map(self.trace, inputs(relation)))
                limits = {Limit(limit.table) for part in parts for limit in part.missing | part.false}
                return Trace({relation.key: Value()}, limits)
        return Trace()

    def _scan(self, scan: Scan) -> Trace:
        start, table, is_sheet = (object(),), scan.table, scan.table in self.sheets
        values = dict.fromkeys(scan.defines, Value())
        for name, read in scan.reads.items():
            term, facts = (*start, (table, read.column.name)), facts_of(self.access, table, read.column.name)
            values[name] = Value(frozenset({term}), facts, from_sheet=is_sheet)
        if self.opaque and not is_sheet:
            return Trace(values, {Limit(table)})
        return Trace(values, set(limits_of(self.access, table, start)))

    def _union(self, union: Union) -> Trace:
        whole, columns = Trace(), []
        for branch in union.branches:
            part = self.trace(branch.relation)
            whole.missing |= part.missing
            whole.false |= part.false
            columns.append([_value(part, expr, ()) for expr in branch.values])
        for name, values in zip(union.fields, zip(*columns, strict=True), strict=True):
            whole.values[name] = Value(
                frozenset().union(*(value.terms for value in values)),
                frozenset.intersection(*(value.facts for value in values)),
                frozenset().union(*(value.doubts for value in values)),
                any(value.from_sheet for value in values),
                any(value.is_total for value in values),
            )
        return whole

    def _select(self, select: Select, is_result: bool) -> Trace:
        only_arranges = not (select.joins or select.where) and select.group is None
        rows = self.trace(select.source, is_result=is_result and only_arranges)
        for join in select.joins:
            self._join(rows, join)
        self._filter(rows, select.where)
        keys = [rows.values[key] for key in select.group or ()]
        rows.values |= {name: _value(rows, expr, keys) for name, expr in select.defines.items()}
        if select.group is not None:
            terms = _terms(keys)
            rows.missing = {limit.within(terms) for limit in rows.missing}
            rows.false = {limit.within(terms) for limit in rows.false}
            # Groups by a value that is in doubt may hold the wrong rows.
            rows.false |= {Limit(limit.table) for key in keys for limit in _beyond_blank(key.doubts)}
        if select.limit is not None or select.offset:
            cut = _beyond_blank(rows.doubts_in(*(sort.by for sort in select.order)))
            # A hidden row might have come first, and whatever is built on these rows would then differ.
            rows.false |= {Limit(limit.table) for limit in (*cut, *(() if is_result else rows.missing))}
        return rows

    def _join(self, rows: Trace, join: Joined) -> None:
        other, tests = self.trace(join.relation), list(_conjuncts(join.on))
        pairs = list(_equalities(tests, rows, other))
        other.drop(lambda limit: limit.is_passed(self._pinned(other, tests, limit)))
        known = {
            (term, fact) for a, b in pairs for term in other.values[b].terms for fact in rows.values[a].facts
        }
        other.drop(lambda limit: limit.is_passed(known))
        terms = _terms(other.values[b] for _, b in pairs)
        for own, theirs in pairs:
            self._equate(rows, own, other, theirs, inner=join.kind == "inner")
        rows.false |= other.false
        rows.values |= other.values
        if join.kind == "inner":
            rows.missing |= other.missing
            self._filter(rows, tests)
            return
        doubts = rows.doubts_in(*tests) | {(limit.within(terms), Effect.BLANK) for limit in other.missing}
        rows.values |= {name: replace(v, doubts=v.doubts | doubts) for name, v in other.values.items()}
        if join.kind == "left":
            rows.missing |= other.missing | {
                limit for limit, _ in doubts if limit.table not in _tables(other)
            }

    def _equate(self, rows: Trace, own: Field, other: Trace, theirs: Field, *, inner: bool) -> None:
        """Each side of a join's equality takes on what is known of the other."""
        left, right = rows.values[own], other.values[theirs]
        for start, step in (term for term in right.terms if len(term) == 2):
            assert isinstance(step, tuple)
            if step[1:] in unique_keys(self.access, step[0]):
                # The joined row is the one that the key refers to, so its columns lie one step further on.
                for name, value in other.values.items():
                    paths = [term[1:] for term in value.terms if term[0] is start]
                    further = {(*term, *path) for term in left.terms for path in paths}
                    other.values[name] = replace(value, terms=value.terms | further)
        terms, facts = left.terms | other.values[theirs].terms, left.facts | right.facts
        other.values[theirs] = replace(right, terms=terms, facts=facts)
        # A column is read both as it is stored and as it is shown, and the join uses only one of the two.
        for name, value in rows.values.items():
            if name is own or (value.terms and value.terms == left.terms):
                rows.values[name] = replace(value, terms=terms, facts=facts if inner else value.facts)
        for name, value in other.values.items():
            if right.terms and right.terms <= value.terms:
                other.values[name] = replace(value, terms=value.terms | terms, facts=value.facts | facts)

    def _filter(self, rows: Trace, where: Sequence[Expr]) -> None:
        tests = list(_conjuncts(where))
        rows.drop(lambda limit: limit.is_passed(self._pinned(rows, tests, limit)))
        for test in tests:
            for limit, effect in rows.doubts_in(test):
                only_drops = effect is Effect.BLANK and _rejects_null(test)
                (rows.missing if only_drops else rows.false).add(limit)

    def _pinned(self, rows: Trace, tests: Sequence[Expr], limit: Limit) -> set[tuple[Term, Fact]]:
        """The parts of a limit's proofs that hold because the tests allow only certain values."""
        known = set()
        for test in tests:
            if not (isinstance(test, Call) and test.sql.means == "in" and test.args[0] in rows.values):
                continue
            column, *options = test.args
            assert isinstance(column, Field)
            for term, fact in (part for proof in limit.proofs for part in proof):
                if term in rows.values[column].terms and all(self._has(each, fact) for each in options):
                    known.add((term, fact))
        return known

    def _has(self, option: Expr, fact: Fact) -> bool:
        if not isinstance(option, Const):
            return False
        return (
            str(option.value) in self.read_values
            if isinstance(fact, Readable)
            else admits(fact, option.value)
        )


def _value(rows: Trace, expr: Expr, keys: Sequence[Value]) -> Value:
    """What is known of an expression over these rows, which are grouped by `keys` if it holds an aggregate."""
    if isinstance(expr, Field):
        return rows.values[expr]
    if not isinstance(expr, Call) or (expr.sql is ROW_NUMBER and not (expr.over and expr.over.order)):
        return Value()
    if _only_respells(expr):
        return Value(doubts=rows.doubts_in(expr))
    args = [_value(rows, arg, keys) for arg in expr.args]
    doubts, from_sheet = frozenset().union(*(arg.doubts for arg in args)), any(arg.from_sheet for arg in args)
    if expr.over:
        keys = [_value(rows, each, keys) for each in expr.over.partition]
        doubts |= rows.doubts_in(*expr.over.partition, *(sort.by for sort in expr.over.order))
    if expr.over or expr.sql.aggregate:
        least = Effect.DERIVED if expr.over else Effect.PARTIAL
        terms, known = _terms(keys), {(t, fact) for key in keys for t in key.terms for fact in key.facts}
        doubts |= {(limit, least) for limit in rows.missing}
        open_ = ((limit, effect) for limit, effect in doubts if not limit.is_passed(known))
        return Value(
            doubts=frozenset((limit.within(terms), max(effect, least)) for limit, effect in open_),
            from_sheet=from_sheet,
            is_total=True,
        )
    combines = sum(map(varies, expr.args)) > 1
    if (
        combines
        and from_sheet
        and expr.type.numeric
        and not all(arg.from_sheet for arg in args if arg.doubts)
    ):
        least = Effect.AGAINST_SHEET
    elif {bool(arg.doubts) for arg in args if arg.is_total} == {True, False} and expr.type.numeric:
        least = Effect.ONE_SIDED
    else:
        least = Effect.DERIVED if combines or expr.sql.predicate else Effect.PARTIAL
    # An operation may turn a null into anything, so a blank no longer shows as one.
    raised = ((limit, max(least, Effect.DERIVED if was is Effect.BLANK else was)) for limit, was in doubts)
    return Value(
        doubts=frozenset(raised),
        from_sheet=from_sheet,
        is_total=any(arg.is_total for arg in args),
        combines_totals=sum(arg.is_total for arg in args) > 1 or any(arg.combines_totals for arg in args),
    )


def _only_respells(call: Call) -> bool:
    """Whether this makes text of text columns alone, as trimming or joining names does. A blank then stays blank."""
    return call.type == TEXT and not any(
        (isinstance(node, Call) and (node.over or node.sql.aggregate))
        or (isinstance(node, Const) and str(node.value or "").strip())
        or (isinstance(node, Field) and node.type != TEXT)
        for node in walk(call)
    )


def varies(expr: Expr) -> bool:
    return any(
        isinstance(node, Field) or (isinstance(node, Call) and node.sql.aggregate) for node in walk(expr)
    )


def _terms(values: Iterable[Value]) -> set[Term]:
    return {term for value in values for term in value.terms}


def _tables(rows: Trace) -> set[str]:
    return {limit.table for limit in rows.missing}


def _beyond_blank(doubts: Doubts) -> list[Limit]:
    return [limit for limit, effect in doubts if effect > Effect.BLANK]


def _conjuncts(tests: Iterable[Expr]) -> Iterator[Expr]:
    for test in tests:
        if isinstance(test, Call) and test.sql.means == "and":
            yield from _conjuncts(test.args)
        else:
            yield test


def _equalities(tests: Iterable[Expr], rows: Trace, other: Trace) -> Iterator[tuple[Field, Field]]:
    for test in tests:
        if isinstance(test, Call) and test.sql in (EQUAL, SAME_TEXT):
            for a, b in (test.args, test.args[::-1]):
                if isinstance(a, Field) and isinstance(b, Field) and a in rows.values and b in other.values:
                    yield a, b


def _rejects_null(test: Expr) -> bool:
    """Whether a row that is null in the tested columns surely fails."""
    if not isinstance(test, Call) or test.sql is NOT:
        return False
    if test.sql.means in ("and", "or"):
        return all(map(_rejects_null, test.args))
    is_plain = test.sql.means or test.sql in (EQUAL, SAME_TEXT, NOT_NULL, *ORDERINGS.values())
    is_search = any(isinstance(arg, Pattern) for arg in test.args)
    return bool(is_plain or is_search) and not any(isinstance(a, Call) and varies(a) for a in test.args)
