"""Where a typed word matches nothing in a column of few values, the user picks among those that they can read."""

from collections.abc import Mapping

from fidara_core import DataError, NoMatch, Turn
from fidara_core.catalogue import Catalogue, Column, Table
from fidara_core.ir import Arg, Condition, Plan, Step
from fidara_tools.planning.references import columns_of

MOST_VALUES = 12
_EXACTLY = {"named": "eq", "not_named": "neq"}


async def plans_by_stored_value(turn: Turn, plan: Plan, missed: NoMatch) -> list[tuple[str, Plan]]:
    """Each value of the column that was searched, with the plan that tests for it. Not for records' names."""
    tests = columns_tested(plan, missed.typed, turn.data.catalogue)
    if len({(table.name, column.name) for _, table, column in tests}) != 1:
        return []
    _, table, column = tests[0]
    if column.type != "string" or column.name in table.name_columns:
        return []
    if options := column.values and column.values.options:
        args = [(option.label, Arg(value=option.value)) for option in options]
    else:
        ref = f"{table.name}.{column.name}"
        present = Condition(ref=ref, op="not_null")
        step = Step(
            name="values",
            from_=table.name,
            where=[present],
            select=[ref],
            distinct=True,
            limit=MOST_VALUES + 1,
        )
        try:
            result = await turn.data.run(Plan(steps=[step]))
        except DataError:
            return []
        values = sorted(str(row[0]) for row in result.rows) if result.complete else []
        args = [(value, Arg(value=value, from_rows=True)) for value in values]
    if len(args) > MOST_VALUES:
        return []
    conditions = [condition for condition, _, _ in tests]
    return [(label, testing(plan, conditions, arg, _EXACTLY)) for label, arg in args]


def columns_tested(plan: Plan, typed: str, catalogue: Catalogue) -> list[tuple[Condition, Table, Column]]:
    """Each condition that looks up this name alone, with its column."""
    return [
        (condition, table, column)
        for step in plan.steps
        for condition in Plan(steps=[step]).conditions()
        if condition.op in _EXACTLY and [str(arg.value) for arg in condition.args] == [typed]
        for table, column in columns_of(condition.ref, step, catalogue)
    ]


def testing(plan: Plan, conditions: list[Condition], arg: Arg, ops: Mapping[str, str]) -> Plan:
    """The plan with another op and argument in these conditions."""
    document, typed = plan.to_json(), [condition.to_json() for condition in conditions]
    for step in document["steps"]:
        for holder in (step, *step.get("join", ()), *step.get("measures", ())):
            for condition in holder.get("where", ()):
                if condition in typed:
                    condition.update(op=ops[condition["op"]], args=[arg.to_json()])
    return Plan.model_validate(document)
