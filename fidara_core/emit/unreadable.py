"""Finds out whether an answer met values that cannot be read as their type, so that it can name their column.

Each engine reads such a value (a NaN, "" for a date) as null. This pass carries a flag for it up beside the rows,
in the same statement.

Before:
    SELECT team, SUM(salary) GROUP BY team
      staff(team, salary)

After:
    SELECT team, SUM(salary), MAX(unreadable(salary)) GROUP BY team
      staff(team, salary, stored salary, unreadable(salary))
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Column
from fidara_core.catalogue.storage import PLACES
from fidara_core.emit.columns import may_be_unreadable
from fidara_core.engines import ENGINES
from fidara_core.ir.expressions import (
    BOOLEAN,
    INTEGER,
    Call,
    Const,
    Expr,
    Field,
    Over,
    Sql,
    fields_of,
    has_window,
    stored_field,
    whole,
)
from fidara_core.ir.functions.aggregates import ANY, MAX
from fidara_core.ir.functions.logic import ORDERINGS, RECHECK, any_of
from fidara_core.ir.relations import (
    Branch,
    Joined,
    Read,
    Relation,
    Scan,
    Select,
    Union,
    descend,
    expressions,
    outputs,
)

# Its operands are a column as it is stored, and the same column as it is read.
UNREADABLE = Sql("({0} IS NOT NULL AND {1} IS NULL)", predicate=True)
# The same for a number or a date that is stored as itself, which an engine may have a quicker test for.
# A `fixed` number is a decimal that has a precision.
ODD_NUMBER, ODD_FIXED, ODD_DATE = (
    replace(UNREADABLE, name=f"odd_{of}") for of in ("number", "fixed", "date")
)
# Whatever is no number sorts beyond all numbers, where an index can find it.
_BEYOND = "({0} > CAST(1e300 AS DOUBLE PRECISION) OR {0} < CAST(-1e300 AS DOUBLE PRECISION))"
NO_NUMBER, NO_DECIMAL = Sql(_BEYOND, predicate=True), Sql(_BEYOND, name="no_decimal", predicate=True)
# The same for a column of whole numbers, whose index is of no use beside a float.
_WHOLE_ENDS = (("gt", 9 * 10**18), ("lt", -9 * 10**18))
# Only an engine that keeps truths as numbers or text spells it. An index can find what it admits.
NO_TRUTH = Sql(name="no_truth", predicate=True)
# Each flag, with the label of its column.
Flags = dict[Field, str]


def column_labels(root: Relation) -> dict[Field, str]:
    scans = (part for part in descend(root) if isinstance(part, Scan))
    return {field: read.column.label for scan in scans for field, read in scan.reads.items()}


def _suspects(root: Relation, access: Access) -> dict[Field, str]:
    return {
        field: read.column.label
        for scan in descend(root)
        if isinstance(scan, Scan)
        for field, read in scan.reads.items()
        if not read.stored and may_be_unreadable(access, scan.table, read.column)
    }


def flag_unreadable(root: Relation, access: Access, cap: int) -> tuple[Relation, Flags]:
    """`root` is pruned. A limit of `cap` rows is Fidara's row cap, and so is not taken for a ranking."""
    suspects = _suspects(root, access)
    watched = suspects.keys() & set(_values_used(root, cap)) if suspects else set()
    return _flagged(root, watched, cap, cut_above=False) if watched else (root, {})


def _values_used(root: Relation, cap: int) -> Iterator[Field]:
    """A column that only conditions use needs no flag, since they drop the rows that would raise it."""
    for part in descend(root):
        if isinstance(part, Select):
            made = (expr for field, expr in part.defines.items() if part is root or expr is not field)
            yield from fields_of(*made, *(part.group or ()), *_ranked_by(part, cap))
        else:
            yield from fields_of(*expressions(part))


def _ranked_by(select: Select, cap: int) -> list[Expr]:
    """The number by which it keeps only its first rows, if it does."""
    return [sort.by for sort in select.order[:1] if select.limit not in (None, cap) and sort.by.type.numeric]


def _flagged(part: Relation, watched: Set[Field], cap: int, *, cut_above: bool) -> tuple[Relation, Flags]:
    flags: Flags = {}

    def below(relation: Relation, *, cut: bool = False) -> Relation:
        still = watched - _known_readable(part) if isinstance(relation, Scan) else watched
        relation, found = _flagged(relation, still, cap, cut_above=cut)
        flags.update(found)
        return relation

    match part:
        case Scan():
            reads, defines = dict(part.reads), dict(part.defines)
            for field, read in part.reads.items():
                if field in watched:
                    stored, flag = field.stored or stored_field(read.column, field.type), Field(INTEGER)
                    reads[stored] = Read(read.column, stored=True)
                    defines[flag], flags[flag] = _is_unreadable(stored, field, read.column), read.column.label
            return Scan(part.table, reads, defines), flags
        case Select() if part.source:
            cut = cut_above or part.limit not in (None, cap)
            source = below(part.source, cut=bool(part.where) or (cut and part.group is None))
            joins = tuple(replace(join, relation=below(join.relation)) for join in part.joins)
            if part.group is None and any(by in watched for by in _ranked_by(part, cap)):
                return _beside_ranking(part, Select(source, joins=joins, where=part.where), flags)
            carried = {Field(INTEGER): flag for flag in flags}
            defines = part.defines | {new: _carried(old, part, cut=cut) for new, old in carried.items()}
            labels = {new: flags[old] for new, old in carried.items()}
            return replace(part, source=source, joins=joins, defines=defines), labels
        case Union():
            sides = [old.relation and below(old.relation) for old in part.branches]
            branches = []
            for old, side in zip(part.branches, sides, strict=True):
                own = outputs(side) if side else ()
                branches.append(
                    Branch(side, (*old.values, *(flag if flag in own else whole(0) for flag in flags)))
                )
            return Union((*part.fields, *flags), tuple(branches)), flags
    return part, flags


def _known_readable(part: Relation) -> set[Field]:
    """The dates that a condition compares. It drops each row that would raise their flags."""
    tests = list(part.where) if isinstance(part, Select) else []
    for test in tests:
        tests += (
            test.args
            if isinstance(test, Call) and test.sql.means == "and" and test.sql is not RECHECK
            else ()
        )
    compared = fields_of(*(test for test in tests if isinstance(test, Call) and test.sql is RECHECK))
    return {field for field in compared if field.type.temporal}


def _is_unreadable(stored: Field, read: Field, column: Column) -> Expr:
    number = ODD_FIXED if column.precision and column.type == "decimal" else ODD_NUMBER
    quick = number if read.type.numeric else ODD_DATE if read.type.temporal else UNREADABLE
    return (UNREADABLE if stored.form else quick)(BOOLEAN, stored, read)


def _carried(flag: Field, select: Select, *, cut: bool) -> Expr:
    if select.group is None:
        return flag
    in_group = MAX(INTEGER, flag)
    can_spread = cut and select.group and not has_window(*select.defines.values())
    # A ranking or a condition may drop the very group that holds the value, so every group gets the flag.
    return Call(ANY, (in_group,), INTEGER, Over()) if can_spread else in_group


def _beside_ranking(ranking: Select, rows: Select, flags: Flags) -> tuple[Select, Flags]:
    """A row with no number ranks last and is cut, so the flags of all `rows` are joined on. A window is slower."""
    raised = {Field(INTEGER): flag for flag in flags}
    maxima: dict[Field, Expr] = {new: MAX(INTEGER, old) for new, old in raised.items()}
    summary = replace(rows, defines=maxima, where=(any_of(list(flags)), *rows.where), group=())
    if not has_window(*ranking.expressions()):
        # The first rows are picked before the join, which would otherwise be made for every row.
        read = fields_of(*ranking.defines.values(), *(sort.by for sort in ranking.order))
        first = replace(ranking, defines={field: field for field in read})
        ranking = replace(ranking, source=first, joins=(), where=(), offset=0)
    defines = ranking.defines | {new: new for new in raised}
    joined = replace(ranking, joins=(*ranking.joins, Joined(summary)), defines=defines)
    return joined, {new: flags[old] for new, old in raised.items()}


def probes(root: Relation, access: Access) -> Iterator[tuple[Select, Flags]]:
    """No flag comes from a row that a condition drops for want of its number or truth, so a query looks for one.

    `root` is not yet pruned. Each query keeps the other conditions, and with them their indexes.
    """
    waiting = {field: label for field, label in _suspects(root, access).items() if field.type.numeric}
    waiting |= _suspect_truths(root, access)
    for part in descend(root) if waiting else ():
        if not isinstance(part, Select):
            continue
        tested = [field for field in fields_of(*part.where) if field in waiting and field.stored]
        # Alone, a test of a truth would read its whole table, where the query may reach it by a key.
        if all(field.type == BOOLEAN for field in fields_of(*part.where)) and _is_joined(part, root):
            continue
        if tested:
            flags = {Field(INTEGER): waiting.pop(field) for field in tested}
            yield _probe(part, tested, list(flags)), flags


def _suspect_truths(root: Relation, access: Access) -> dict[Field, str]:
    """A business default is in nearly every query, so its column is not searched each time."""
    scans = (part for part in descend(root) if isinstance(part, Scan))
    return {
        field: read.column.label
        for scan in (scans if NO_TRUTH.spelling(ENGINES[access.engine]) else ())
        for field, read in scan.reads.items()
        if field.type == BOOLEAN and not (read.stored or read.column.is_encoded)
        if all(each.rule.column != read.column.name for each in access.catalogue.tables[scan.table].defaults)
    }


def _is_joined(part: Select, root: Relation) -> bool:
    """Whether other tables or conditions narrow the rows that the query reads of it."""
    inside = set(descend(part))
    return any(isinstance(each, Select) and each.predicates() for each in descend(root) if each not in inside)


def _may_be_odd(stored: Field, read: Field) -> Expr:
    """Text that is no number sorts anywhere, so each value must be read. Other columns' indexes can find theirs."""
    if read.type == BOOLEAN:
        return NO_TRUTH(BOOLEAN, stored)
    if stored.form and stored.form not in PLACES:
        return UNREADABLE(BOOLEAN, stored, read)
    if stored.form:
        return any_of([ORDERINGS[op](BOOLEAN, stored, Const(end, INTEGER)) for op, end in _WHOLE_ENDS])
    return (NO_DECIMAL if stored.type.kind == "decimal" else NO_NUMBER)(BOOLEAN, stored)


def _probe(select: Select, tested: Sequence[Field], flags: Sequence[Field]) -> Select:
    pairs = [(field.stored, field) for field in tested if field.stored]
    others = [test for test in select.where if set(tested).isdisjoint(fields_of(test))]
    odd = any_of([_may_be_odd(*pair) for pair in pairs])
    defines: dict[Field, Expr] = {
        flag: ANY(INTEGER, UNREADABLE(BOOLEAN, *pair)) for flag, pair in zip(flags, pairs, strict=True)
    }
    return Select(select.source, defines, select.joins, (odd, *others), group=())
