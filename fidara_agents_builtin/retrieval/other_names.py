"""Looks elsewhere for a name that the direct planner took for a customer's: "revenue for Welding" is a category."""

from fidara_core import NoMatch, Turn
from fidara_core.ir import Plan, parent_path


async def with_name_elsewhere(turn: Turn, plan: Plan, missed: NoMatch) -> Plan | None:
    """The plan with its one typed name moved to the only parent table that has a record of exactly that name."""
    step, catalogue = plan.steps[-1], turn.data.catalogue
    named = [condition for condition in step.where if condition.op == "named"]
    if len(named) != 1 or len(named[0].args) != 1 or missed.label.casefold() in turn.question.casefold():
        return None
    refs = []
    for table in catalogue.tables.values():
        if len(table.name_columns) == 1 and parent_path(catalogue, step.from_, table.name):
            lookup = await turn.data.match(table.name, table.name_columns[0], [missed.typed])
            if any(each.kind == "exact" for each in lookup.found.values()):
                refs.append(f"{table.name}.{table.name_columns[0]}")
    if len(refs) != 1:
        return None
    where = [c.model_copy(update={"ref": refs[0]}) if c is named[0] else c for c in step.where]
    return plan.model_copy(update={"steps": [*plan.steps[:-1], step.model_copy(update={"where": where})]})
