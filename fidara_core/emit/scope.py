"""The last pass: every table becomes a select of just the rows that the user may read.

Nothing outside that select can widen it, whatever joins or conditions the plan holds. The printer can name a
table only through a `ScopedTable`, and only this pass makes one.

Before:
    SELECT team
      staff(team, salary)

After:
    SELECT team
      staff(team, salary) WHERE office = 7
"""

from dataclasses import dataclass, replace
from datetime import datetime

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Calendar, Column, Rule, Table
from fidara_core.catalogue.storage import PLACES, TICKS_PER_SECOND
from fidara_core.emit.vouched import vouched_for
from fidara_core.errors import BadCatalogue, PlanError
from fidara_core.ir.expressions import (
    BOOLEAN,
    NUMBER,
    TEXT,
    Const,
    Expr,
    Field,
    Sql,
    column_type,
    stored_field,
)
from fidara_core.ir.functions import FUNCTIONS, Context, apply
from fidara_core.ir.functions.coercion import AS_IS, constant, read_as
from fidara_core.ir.functions.logic import EQUAL, FALSE, NOT_NULL, RECHECK, SIGNS, among, one_of
from fidara_core.ir.plan import Scalar
from fidara_core.ir.relations import Joined, Leaf, Read, Relation, Scan, Select, with_inputs

NOT = Sql("(NOT {0:test})", predicate=True)
TRIM_ZEROS = Sql("RTRIM(RTRIM({0:exact}, '0'), '.')", name="trim_zeros")
# The second if the first has a decimal point, or else the first.
IF_FRACTION = Sql("CASE WHEN {0:exact} LIKE '%.%' THEN {1} ELSE {0:exact} END")


@dataclass(eq=False)
class ScopedTable(Leaf):
    """A table, cut down to the rows that pass `tests` and `row_filter`. `reads` has the columns that tests use too."""

    table: Table
    reads: dict[Field, Read]
    defines: dict[Field, Expr]
    tests: tuple[Expr, ...]
    row_filter: str | None
    row_filter_params: tuple[Scalar, ...]


def apply_scope(relation: Relation, access: Access, *, vouched: bool = False) -> Relation:
    """If `vouched`, a join above keeps only those rows of the relation's first table whose parent is visible."""
    if isinstance(relation, Scan):
        return _scoped(relation, access, vouched=vouched)
    if not isinstance(relation, Select) or relation.source is None:
        return with_inputs(relation, lambda part: apply_scope(part, access))
    select, marks = vouched_for(relation, access, first=vouched)
    each = iter(marks)
    return with_inputs(select, lambda part: apply_scope(part, access, vouched=next(each)))


def _scoped(scan: Scan, access: Access, *, vouched: bool = False) -> Relation:
    table, scope = access.catalogue.tables[scan.table], access.tables[scan.table]
    scope = replace(scope, via=None) if vouched else scope
    given = (*scan.reads, *scan.defines)
    keys = _keys(scan.table, scope.via.columns if scope.via else (), access)
    reads = scan.reads | keys
    tests = tuple(test for rule in scope.rules for test in _tests(rule, table, access, reads))
    own = ScopedTable(
        (*given, *keys), table, reads, scan.defines, tests, scope.row_filter, scope.row_filter_params
    )
    if scope.via is None:
        return own
    targets = _keys(scope.via.table, scope.via.references, access)
    on = tuple(EQUAL(BOOLEAN, key, target) for key, target in zip(keys, targets, strict=True))
    parent = Joined(_scoped(Scan(scope.via.table, targets), access), on, "inner")
    return Select(own, {field: field for field in given}, (parent,))


def _keys(table: str, names: tuple[str, ...], access: Access) -> dict[Field, Read]:
    """A key is joined as it is stored. One inside JSON is stored as text, so it is read as its type."""
    columns = [access.column(table, name) or Column(name, "number", name) for name in names]
    return {Field(NUMBER, raw=True): Read(column, stored=not column.json) for column in columns}


def _undecoded(column: Column, rule: Rule) -> Column:
    """The column as a scope sees it: cents as a whole number, and Y as text."""
    if column.stored == "y_n":
        if not all(isinstance(value, str) for value in rule.values):
            raise BadCatalogue(f"A scope value for {rule.column} must be as it is stored: Y or N.")
        return replace(column, type="string", stored=None)
    if column.stored == "yyyymmdd":
        return replace(column, type="integer", stored="text")
    if column.stored in (*PLACES, *TICKS_PER_SECOND):
        return replace(column, type="integer", stored=None, instant=False)
    return column


def _tests(rule: Rule, table: Table, access: Access, reads: dict[Field, Read]) -> list[Expr]:
    """A null passes only `is_null`. Adds the columns that it uses to `reads`."""
    kind = rule.type or ("boolean" if any(isinstance(value, bool) for value in rule.values) else None)
    column = access.column(table.name, rule.column) or Column(rule.column, kind or "string", rule.column)
    if column.is_encoded:
        column = _undecoded(column, rule)
        kind = column.type
    stored = stored_field(column, column_type(column, None))
    typed = Field(column_type(column, None), stored)
    reads |= {typed: Read(column), stored: Read(column, stored=True)}
    # A scope's times are compared as they are stored.
    context = Context(datetime.min, typed.type.zone or access.timezone or "UTC", Calendar(), verbatim=True)
    values = [constant(value) for value in rule.values]
    try:
        if rule.op in ("is_null", "not_null"):
            # A broken JSON document passes neither.
            tested = typed if column.json and rule.op == "not_null" else stored
            return [apply(FUNCTIONS[rule.op], [tested], context)]
        if kind == "string" and rule.op in SIGNS:
            bound, sign = read_as(values[0], kind, context), SIGNS[rule.op]
            return [
                Sql(f"({{0}} {sign} {{1}} AND {{0:exact}} {sign} {{1}})", predicate=True)(
                    BOOLEAN, typed, bound
                )
            ]
        if rule.op in SIGNS or kind in ("boolean", "date", "datetime"):
            return [NOT_NULL(BOOLEAN, typed), apply(FUNCTIONS[rule.op], [typed, *values], context)]
        wanted = rule.op in ("eq", "in")
        if stored.form:
            return _text_tests(stored, typed, rule, context)
        if not values:
            return [FALSE if wanted else NOT_NULL(BOOLEAN, stored)]
        native, *exact = _equalities(
            stored, [read_as(value, kind, context) if kind else value for value in values], kind
        )
        if not wanted:
            return [NOT(BOOLEAN, test) for test in (native, *exact)]
        return [native, *(RECHECK(BOOLEAN, test) for test in exact)]
    except PlanError:
        raise BadCatalogue(f"A scope value for {table.name}.{rule.column} is not a {kind}.") from None


def _text_tests(stored: Field, typed: Field, rule: Rule, context: Context) -> list[Expr]:
    """For a value that is held as text. As for any text, 7 does not admit '007'; but leaving out 7 leaves it out."""
    same = one_of(context, typed, *map(constant, rule.values))
    spellings = [Const(str(value), TEXT) for value in rule.values]
    if rule.op in ("eq", "in"):
        return [NOT_NULL(BOOLEAN, typed), among(stored, spellings, form="exact") if spellings else FALSE]
    return [NOT_NULL(BOOLEAN, typed), NOT(BOOLEAN, same)]


def _equalities(stored: Field, values: list[Const], kind: str | None) -> list[Expr]:
    """Natively, for the index, and as exact text, since an engine may find 7 equal to '7-west' and 'a' to 'A '."""
    if kind == "integer" and not any(value.type.places for value in values):
        return [among(stored, values)]
    text: Expr = AS_IS(TEXT, stored)
    spellings = [str(value.value) for value in values]
    if kind in ("decimal", "number") or any(value.type.places for value in values):
        text = IF_FRACTION(TEXT, text, TRIM_ZEROS(TEXT, text))
        spellings = [
            spelling.rstrip("0").rstrip(".") if "." in spelling else spelling for spelling in spellings
        ]
    natives = [Const(value.value, NUMBER) if value.type.places else value for value in values]
    # Text and unknown types go uncast, so that the column's own type, such as uuid or an enum, reads them.
    native = among(stored, natives, value_form="bare" if kind in (None, "string") else "")
    return [native, among(text, [Const(spelling, TEXT) for spelling in spellings], form="exact")]
