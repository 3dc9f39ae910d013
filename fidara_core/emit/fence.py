"""Keeps whatever can fail away from hidden rows.

An engine may work out any expression before it tests the scope. If that can fail, say by overflow, the error
tells something of a row that the user cannot see. So only safe operations stand beside a scope; the rest
stand above a select that the optimiser cannot look into.

Before:
    SELECT team WHERE team = 'sales' AND salary * 12 > 90000
      staff(team, salary)

After:
    SELECT team WHERE salary * 12 > 90000
      SELECT * WHERE team = 'sales' (fenced)
        staff(team, salary)
"""

from fidara_core.catalogue.access import Access
from fidara_core.ir.expressions import Expr, operations
from fidara_core.ir.relations import Relation, Scan, Select, expressions, inputs, peeled, with_inputs


def fence(relation: Relation, access: Access) -> Relation:
    def exposed(part: Relation) -> bool:
        if isinstance(part, Scan):
            scope = access.tables[part.table]
            return bool(scope.rules or scope.row_filter or scope.via)
        return not (isinstance(part, Select) and part.fenced) and any(map(exposed, inputs(part)))

    def visit(part: Relation) -> Relation:
        part = with_inputs(part, visit)
        if is_safe(*expressions(part)) or not any(map(exposed, inputs(part))):
            return part
        if isinstance(part, Select) and all(is_safe(test) for join in part.joins for test in join.on):
            # The safe conditions stay below, where they can use an index.
            return peeled(part, is_safe, Select(None, fenced=True))
        return with_inputs(part, lambda below: Select(below, fenced=True) if exposed(below) else below)

    return visit(relation)


def is_safe(*exprs: Expr) -> bool:
    return all(sql.safe or sql.predicate for sql in operations(*exprs))
