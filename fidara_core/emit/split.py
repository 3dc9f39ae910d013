"""Leaves to the local engine just what the app's database cannot do. The app runs the `fetched` parts.

Before:
    SELECT UPPER(team) WHERE team = 'sales'
      staff(team, salary)

After:
    SELECT UPPER(team)
      SELECT * (fetched)
        SELECT * WHERE team = 'sales'
          staff(team, salary)
"""

from collections.abc import Container

from fidara_core.engines import Engine
from fidara_core.ir.expressions import Expr, operations
from fidara_core.ir.relations import Relation, Scan, Select, expressions, inputs, peeled, with_inputs


def split(relation: Relation, engine: Engine, held: Container[str], *, all_local: bool) -> Relation:
    """Marks the largest parts that the app can run as `fetched`. The whole is unmarked if it can run all."""
    local: set[Relation] = set()

    def runs(*exprs: Expr) -> bool:
        return all(sql.spelling(engine) is not None for sql in operations(*exprs))

    def visit(part: Relation) -> Relation:
        if isinstance(part, Scan):
            if part.table in held:
                part = Select(part, fetched=True)
                local.add(part)
            return part
        part = with_inputs(part, visit)
        stays = not all_local and local.isdisjoint(inputs(part))
        if stays and runs(*expressions(part)):
            return part
        if stays and isinstance(part, Select) and all(runs(test) for join in part.joins for test in join.on):
            part = peeled(part, runs, Select(None))
        part = with_inputs(part, lambda below: below if below in local else Select(below, fetched=True))
        local.add(part)
        return part

    return visit(relation)
