"""Where a typed word matches nothing in a column of few values, the user picks among those that they can read."""

from fidara_core import DataError, NoMatch, Turn
from fidara_core.ir import Arg, Condition, Plan, Step
from fidara_tools.planning.references import columns_of

MOST_VALUES = 12


async def plans_by_stored_value(turn: Turn, plan: Plan, missed: NoMatch) -> list[tuple[str, Plan]]:
    """Each value of the column that was searched, with the plan that tests for it. Not for records' names."""
    tests = [
        (condition, found)
        for step in plan.steps
        for condition in Plan(steps=[step]).conditions()
        if condition.op in ("named", "not_named")
        and [str(arg.value) for arg in condition.args] == [missed.typed]
        for found in columns_of(condition.ref, step, turn.data.catalogue)
    ]
    if len({(table.name, column.name) for _, (table, column) in tests}) != 1:
        return []
    table, column = tests[0][1]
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
    conditions = [condition for condition, _ in tests]
    return (
        [(label, _testing(plan, conditions, arg)) for label, arg in args] if len(args) <= MOST_VALUES else []
    )


def _testing(plan: Plan, conditions: list[Condition], arg: Arg) -> Plan:
    document, typed = plan.to_json(), [condition.to_json() for condition in conditions]
    for step in document["steps"]:
        for holder in (step, *step.get("join", ()), *step.get("measures", ())):
            for condition in holder.get("where", ()):
                if condition in typed:
                    condition.update(op="eq" if condition["op"] == "named" else "neq", args=[arg.to_json()])
    return Plan.model_validate(document)
