"""Groups rows by their keys first, and only then looks up and tidies their labels.

A label is then worked out for each group rather than for each row. The groups are grouped once more, since several
keys can have one label: those of parents that are hidden or gone, say.

Before:
    SELECT title, code, SUM(salary) GROUP BY title, code
      SELECT title, code, salary LOOKUP ON stored team = stored code
        staff(salary, stored team)
        teams(title, code, stored code)

After:
    SELECT title, code, SUM(SUM(salary)) GROUP BY title, code
      SELECT title, code, SUM(salary) LOOKUP ON stored team = stored code
        SELECT stored team, SUM(salary) GROUP BY stored team
          SELECT stored team, salary
            staff(stored team, salary)
        teams(title, code, stored code)
"""

from collections.abc import Collection
from dataclasses import replace

from fidara_core.emit.prune import flattened
from fidara_core.ir.expressions import TEXT, Call, Expr, Field, fields_of, has_window
from fidara_core.ir.functions.aggregates import COUNT, COUNT_ROWS, MAX, MIN, SUM_EXACT, SUM_FLOAT
from fidara_core.ir.functions.logic import EQUAL
from fidara_core.ir.relations import Joined, Relation, Scan, Select, is_rowwise, with_inputs

# For each aggregate that can be taken in parts, the one that puts the parts together.
_OF_PARTS = {COUNT: SUM_EXACT, COUNT_ROWS: SUM_EXACT} | {sql: sql for sql in (SUM_EXACT, SUM_FLOAT, MIN, MAX)}


def regroup(relation: Relation) -> Relation:
    part = with_inputs(relation, regroup)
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
    lookups = {join: near for join in rows.joins if (near := _keys_of_record(join, keys.values()))}
    labels = {
        key: expr
        for key, expr in keys.items()
        if any(_reads_only(expr, join.relation) for join in lookups) or _tidies_text(expr)
    }
    if not any(key.type == TEXT for key in labels):
        return part

    late = [field for join in lookups if isinstance(join.relation, Scan) for field in join.relation.reads]
    early = [
        *(field for near in lookups.values() for field in near),
        *(field for field in fields_of(*labels.values()) if field not in late),
        *(key for key in keys if key not in labels),
    ]
    parts = {field: Field(field.type) for field in calls}
    below = replace(rows, defines={f: e for f, e in rows.defines.items() if f not in labels})
    grouped = Select(below, {parts[f]: call for f, call in calls.items()}, group=tuple(dict.fromkeys(early)))
    totals: dict[Field, Expr] = {f: _OF_PARTS[call.sql](call.type, parts[f]) for f, call in calls.items()}
    return replace(part, source=Select(grouped, labels, tuple(lookups)), defines=totals)


def _keys_of_record(join: Joined, keys: Collection[Expr]) -> list[Field]:
    """The columns that lead to a looked-up record, if there is a group for each such record."""
    pairs = [test.args for test in join.on if isinstance(test, Call) and test.sql is EQUAL]
    grouped = [key.stored for key in keys if isinstance(key, Field) and _reads_only(key, join.relation)]
    near = [near for near, far in pairs if isinstance(near, Field) and far in grouped]
    return near if join.kind == "lookup" and len(near) == len(join.on) else []


def _reads_only(expr: Expr, relation: Relation) -> bool:
    fields = fields_of(expr)
    return isinstance(relation, Scan) and bool(fields) and all(field in relation.reads for field in fields)


def _tidies_text(expr: Expr) -> bool:
    return isinstance(expr, Call) and [field.type for field in fields_of(expr)] == [TEXT]
