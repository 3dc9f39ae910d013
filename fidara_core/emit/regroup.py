"""Groups rows by their keys first, and only then looks up and tidies their labels.

A label is then worked out for each group rather than for each row. The groups are grouped once more, since several
keys can have one label: those of parents that are hidden or gone, say.

Before:
    SELECT title, id, SUM(pay) LOOKUP ON stored unit = stored id GROUP BY title, id
      people(pay, stored unit)
      units(title, id, stored id)

After:
    SELECT title, id, SUM(SUM(pay)) GROUP BY title, id
      SELECT title, id, SUM(pay) LOOKUP ON stored unit = stored id
        SELECT SUM(pay), stored unit GROUP BY stored unit
          SELECT stored unit, pay
            people(stored unit, pay)
        units(title, id, stored id)
"""

from collections.abc import Collection
from dataclasses import replace

from fidara_core.catalogue.access import Access
from fidara_core.emit.columns import is_plain_key
from fidara_core.emit.prune import flattened
from fidara_core.engines import ENGINES
from fidara_core.ir.expressions import BOOLEAN, TEXT, Call, Expr, Field, Sql, fields_of, has_window
from fidara_core.ir.functions.aggregates import COUNT, COUNT_ROWS, MAX, MIN, SUM_EXACT, SUM_FLOAT
from fidara_core.ir.functions.logic import EQUAL, equated
from fidara_core.ir.relations import Joined, Relation, Scan, Select, descend, is_rowwise, with_inputs

# For each aggregate that can be taken in parts, the one that puts the parts together.
_OF_PARTS = {COUNT: SUM_EXACT, COUNT_ROWS: SUM_EXACT} | {sql: sql for sql in (SUM_EXACT, SUM_FLOAT, MIN, MAX)}
# Of a record's key and a value: how many records have the value. Those with no key are one, as in GROUP BY.
_COUNT_RECORDS = Sql(
    "(COUNT(DISTINCT CASE WHEN {1} IS NOT NULL THEN {0:exact} END)"
    " + MAX(CASE WHEN {0} IS NULL AND {1} IS NOT NULL THEN 1 ELSE 0 END))",
    aggregate=True,
    safe=True,
)


def regroup(relation: Relation, access: Access) -> Relation:
    part = with_inputs(_counted_at_once(relation), lambda below: regroup(below, access))
    return _by_key_alone(_labelled_late(part, access), access)


def _labelled_late(part: Relation, access: Access) -> Relation:
    if not (isinstance(part, Select) and part.group and not (part.collated or part.where or part.joins)):
        return part
    calls = {f: e for f, e in part.defines.items() if isinstance(e, Call) and e.sql in _OF_PARTS}
    # With no sum or count it may be the repair of fan-out, which has nearly as many groups as rows.
    adds = any(call.sql not in (MIN, MAX) for call in calls.values())
    if not adds or len(calls) < len(part.defines) or has_window(*calls.values()):
        return part
    if not (isinstance(part.source, Select) and is_rowwise(part.source)):
        return part

    rows = flattened(part.source)
    keys = {key: rows.defines.get(key, key) for key in part.group}
    lookups = {join: pairs for join in rows.joins if (pairs := _keys_of_record(join, keys.values()))}
    if ENGINES[access.engine].expects_few_groups:
        lookups = {join: pairs for join, pairs in lookups.items() if _is_indexed(join.relation, pairs)}
    labels = {
        key: expr
        for key, expr in keys.items()
        if any(_reads_only(expr, join.relation) for join in lookups) or _tidies_text(expr)
    }
    if not any(key.type == TEXT for key in labels):
        return part

    late = [field for join in lookups if isinstance(join.relation, Scan) for field in join.relation.reads]
    # A parent that the scope joins anyway is grouped by its own key, which leads an engine to start from it.
    vias = {
        via.table
        for scan in descend(rows)
        if isinstance(scan, Scan) and (via := access.tables[scan.table].via)
    }
    links = {
        Field(far.type, raw=True): (join, far, far if _table(join) in vias else near)
        for join, pairs in lookups.items()
        for near, far in pairs
    }
    early = [
        *links,
        *(field for field in fields_of(*labels.values()) if field not in late),
        *(key for key in keys if key not in labels),
    ]
    parts = {field: Field(field.type) for field in calls}
    kept = {field: expr for field, expr in rows.defines.items() if field not in labels}
    below = replace(rows, defines=kept | {link: by for link, (_, _, by) in links.items()})
    again = [
        replace(
            join, on=tuple(EQUAL(BOOLEAN, link, far) for link, (of, far, _) in links.items() if of is join)
        )
        for join in lookups
    ]
    grouped = Select(below, {parts[f]: call for f, call in calls.items()}, group=tuple(dict.fromkeys(early)))
    totals: dict[Field, Expr] = {f: _OF_PARTS[call.sql](call.type, parts[f]) for f, call in calls.items()}
    return replace(part, source=Select(grouped, labels, tuple(again)), defines=totals)


def _counted_at_once(part: Relation) -> Relation:
    """The repair of fan-out makes a group of each record. To count them, their distinct keys are enough."""
    match part:
        case Select(Select(group=(*keys, record), joins=(), where=()) as once, joins=(), where=()) if keys:
            counts: dict[Field, Expr] = {}
            for field, call in part.defines.items():
                match call:
                    case Call(args=(Field() as value,), over=None) if call.sql is COUNT:
                        if isinstance(each := once.defines.get(value), Call) and each.sql is MAX:
                            counts[field] = _COUNT_RECORDS(call.type, record, *each.args)
            is_plain = not (once.collated or part.collated) and is_rowwise(replace(once, group=None))
            if is_plain and part.group == tuple(keys) and counts.keys() == part.defines.keys():
                return replace(part, source=once.source, defines=counts)
    return part


def _by_key_alone(part: Relation, access: Access) -> Relation:
    """Where each group is one looked-up record, its label need not be sorted or hashed as well as its key."""
    if not (isinstance(part, Select) and part.group and isinstance(part.source, Select)) or part.collated:
        return part
    keys, used = {key: part.source.defines.get(key, key) for key in part.group}, replace(part, group=())
    labels: dict[Field, Expr] = {}
    for join in _joins_of_rows(part.source):
        if isinstance(scan := join.relation, Scan):
            table = access.catalogue.tables[scan.table]
            ids = [field for field, read in scan.reads.items() if is_plain_key(table, read.column)]
            if _keys_of_record(join, [key for key in keys.values() if key in ids]):
                own = (key for key, expr in keys.items() if _tidies_text(expr) and _reads_only(expr, scan))
                labels |= {key: MIN(TEXT, key) for key in own if key.type == TEXT}
    if not labels or not labels.keys().isdisjoint(fields_of(*used.expressions())):
        return part
    return replace(part, defines=part.defines | labels, group=tuple(key for key in keys if key not in labels))


def _joins_of_rows(rows: Relation) -> list[Joined]:
    if not (isinstance(rows, Select) and is_rowwise(rows)):
        return []
    return [*rows.joins, *(join for below in rows.inputs for join in _joins_of_rows(below))]


def _keys_of_record(join: Joined, keys: Collection[Expr]) -> list[tuple[Expr, ...]]:
    """The pairs of columns that lead to a looked-up record, if there is a group for each such record."""
    pairs = equated(join.on)
    grouped = [key.stored for key in keys if isinstance(key, Field) and _reads_only(key, join.relation)]
    keyed = [pair for pair in pairs if pair[1] in grouped and pair[0].type == pair[1].type]
    return keyed if join.kind == "lookup" and len(keyed) == len(join.on) else []


def _is_indexed(parent: Relation, pairs: list[tuple[Expr, ...]]) -> bool:
    reads = parent.reads.items() if isinstance(parent, Scan) else ()
    return any(read.column.indexed and field is far for field, read in reads for _, far in pairs)


def _table(join: Joined) -> str | None:
    return join.relation.table if isinstance(join.relation, Scan) else None


def _reads_only(expr: Expr, relation: Relation) -> bool:
    fields = fields_of(expr)
    return isinstance(relation, Scan) and bool(fields) and all(field in relation.reads for field in fields)


def _tidies_text(expr: Expr) -> bool:
    return isinstance(expr, Call) and [field.type for field in fields_of(expr)] == [TEXT]
