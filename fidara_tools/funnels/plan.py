"""A funnel's definition, and the one plan that counts all of its steps."""

import datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from fidara_core import PlanError
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Period, Plan, check, find_table, parse_plan, read_metric
from fidara_tools.definitions import Definition, DefinitionError, Label

Json = dict[str, Any]
REACHED = "funnel_reached_at"
ANY_DAY = datetime.date(2000, 1, 1)


class FunnelStep(BaseModel):
    """`entity` and `date` are columns of `table`, or a parent's as `table.column`. `where` is SQL."""

    model_config = ConfigDict(extra="forbid")

    label: Label
    table: str
    entity: str
    date: str | None = None
    where: Annotated[str, StringConstraints(max_length=5000)] | None = None


class Funnel(Definition):
    steps: list[FunnelStep] = Field(min_length=2, max_length=8)


def funnel_plan(funnel: Funnel, catalogue: Catalogue, period: Period | None = None) -> Plan:
    """One row, with a count for each step. `period` limits when the first step was taken."""
    dates = [_date(step, catalogue) for step in funnel.steps]
    # A day has no hour, so a date that meets a datetime is compared by the day.
    by_day = len({_type_of(ref, catalogue) for ref in dates if ref}) > 1
    if period and not dates[0]:
        raise DefinitionError(f"The step {funnel.steps[0].label!r} has no date.")
    entity_table = _entity_table(funnel, catalogue)
    steps: list[Json] = []
    lifts: list[set[str]] = []
    for number, (step, date) in enumerate(zip(funnel.steps, dates, strict=True)):
        taken = _taken(number, step, catalogue)
        if date:
            # An order with no shipping date has not been shipped.
            taken["where"].append({"ref": date, "op": "not_null"})
        lifts.append(_lifted_by(taken, catalogue))
        if period and not number:
            taken["where"].append({"ref": date, "op": "in_period", "period": period.to_json()})
        if date and by_day:
            taken["derive"].append({"name": "funnel_day", "fn": "to_date", "args": [{"ref": date}]})
            date = "funnel_day"
        if number:
            date = _after(taken, steps[-1], date)
        if date:
            taken["measures"].append({"name": REACHED, "fn": "min", "args": [{"ref": date}]})
        steps.append(taken)
    for number, taken in enumerate(steps):
        # A cancelled order must count as ordered, or none would get to Cancelled. It stays cancelled in the
        # later steps too, whereas a customer's later orders are other rows, and get the default again.
        own = {lift for each in lifts for lift in each if lift.rpartition(".")[0] == entity_table}
        taken["lift"] = sorted(own.union(*lifts[number + 1 :]))
    counts = [
        {
            "name": f"funnel_count_{number}",
            "from": step["name"],
            "measures": [{"name": f"step_{number + 1}", "fn": "count"}],
        }
        for number, step in enumerate(steps)
    ]
    result = {
        "name": "funnel_result",
        "from": counts[0]["name"],
        "join": [{"table": count["name"], "kind": "cross"} for count in counts[1:]],
        "select": [f"{count['name']}.step_{number + 1}" for number, count in enumerate(counts)],
    }
    # The conditions are an admin's SQL, and keep its meaning.
    return parse_plan({"steps": [*steps, *counts, result]}).model_copy(update={"verbatim": True})


def _taken(number: int, step: FunnelStep, catalogue: Catalogue) -> Json:
    """One row for each entity that has a row fitting the step."""
    table, entity = find_table(catalogue, step.table).name, _ref(step.entity, step, catalogue)
    try:
        chosen = read_metric("COUNT(*)", step.where or None, table, catalogue, ())
    except PlanError as error:
        raise DefinitionError(f"In the condition of the step {step.label!r}: {error}") from None
    return {
        "name": f"funnel_step_{number}",
        "from": table,
        "derive": [each.to_json() for each in chosen.derive],
        "where": [*(each.to_json() for each in chosen.where), {"ref": entity, "op": "not_null"}],
        "group": [entity],
        "measures": [],
    }


def _lifted_by(taken: Json, catalogue: Catalogue) -> set[str]:
    """The business defaults that a step's conditions take off, by asking for rows that they leave out."""

    def applied(step: Json) -> set[str]:
        plan = parse_plan({"steps": [step]}).model_copy(update={"verbatim": True})
        return {each.lift for each in check(plan, catalogue, today=ANY_DAY).defaults if each.lift}

    return applied(taken | {"where": []}) - applied(taken)


def _after(taken: Json, before: Json, date: str | None) -> str | None:
    """Keep the entities that took the step before, and no later. Gives the ref of when they got this far."""
    earlier_entity = f"{before['name']}.{before['group'][0].rpartition('.')[2]}"
    on = [{"left": taken["group"][0], "right": earlier_entity}]
    taken["join"] = [{"table": before["name"], "kind": "inner", "on": on}]
    if not before["measures"]:
        return date
    since = f"{before['name']}.{REACHED}"
    if date:
        taken["where"].append({"ref": date, "op": "gte", "args": [{"ref": since}]})
    return date or since


def _ref(name: str, step: FunnelStep, catalogue: Catalogue) -> str:
    table = find_table(catalogue, step.table)
    return f"{table.name}.{name}" if name in table.columns or "." not in name else name


def _date(step: FunnelStep, catalogue: Catalogue) -> str | None:
    name = step.date or find_table(catalogue, step.table).primary_date
    if not name:
        return None
    ref = _ref(name, step, catalogue)
    if _type_of(ref, catalogue) not in (None, "date", "datetime"):
        raise DefinitionError(f"The date of the step {step.label!r}, {ref}, does not hold dates.")
    return ref


def _type_of(ref: str, catalogue: Catalogue) -> str | None:
    """None for a column that is missing, which the validator then reports with the choices."""
    table, _, name = ref.rpartition(".")
    column = find_table(catalogue, table).columns.get(name)
    return column.type if column else None


def _entity_table(funnel: Funnel, catalogue: Catalogue) -> str | None:
    """The one table that the steps follow. Order 7 is not customer 7, though their numbers would join."""
    kinds = set()
    for step in funnel.steps:
        name, _, column = _ref(step.entity, step, catalogue).rpartition(".")
        table = find_table(catalogue, name)
        parents = [key.table for key in table.foreign_keys if key.columns == (column,)]
        kinds.update(parents[:1] or ([table.name] if table.primary_key == (column,) else []))
    if len(kinds) > 1:
        raise DefinitionError(
            f"Each step must follow the same entity, but these follow {' and '.join(sorted(kinds))}."
        )
    return next(iter(kinds), None)
