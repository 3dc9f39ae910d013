"""Settles what "my" means for the user who asks. It is done on each run, since one cached plan serves everyone.

A rep's customers are those that he owns. A manager owns none, so the same filter would give him a plausible zero.
"""

from collections.abc import Awaitable, Callable, Collection, Sequence

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Table
from fidara_core.data.unseen.notes import scope_notes
from fidara_core.data.unseen.sentences import say
from fidara_core.ir.plan import Arg, Condition, Join, Measure, Plan, Step
from fidara_core.text.phrases import many


async def settle_mine(
    plan: Plan,
    read: Collection[str],
    access: Access,
    has_rows: Callable[[Plan], Awaitable[bool]],
    locale: str,
) -> tuple[Plan, list[str]]:
    """The plan to run, and sentences that say how "my" was taken. `read` names the tables that the plan reads."""
    if plan.verbatim or not any(arg.user for arg in plan.args()):
        return plan, []
    tables = [table for name, table in access.catalogue.tables.items() if name in read]
    owns: dict[tuple[str, str, str | None], bool] = {}
    notes: dict[str, None] = {}

    async def means_all_visible(step: Step, ref: str, op: str, args: Sequence[Arg], can_drop: bool) -> bool:
        if op not in ("eq", "in", "named") or len(args) != 1 or not args[0].user:
            return False
        if (found := _tested(step, ref, args[0], tables)) is None:
            return False
        table, column, user = found
        if (key := (table.name, column, user.user)) not in owns:
            owns[key] = await has_rows(_any_row(table, column, user))
        if owns[key]:
            return False
        narrowed = bool(scope_notes(access, [table.name], locale))
        widens = can_drop and narrowed and column == table.owner
        message = "mine_is_visible" if widens else "none_visible_is_mine" if narrowed else "none_is_mine"
        notes[say(message, locale, rows=many(table.label, locale), column=table.columns[column].label)] = None
        return widens

    async def kept(step: Step, holder: Step | Join | Measure) -> dict[str, list[Condition]]:
        true = [c for c in holder.where if await means_all_visible(step, c.ref, c.op, c.args, True)]
        # One alternative that always holds makes its whole `any` set hold.
        sets = {condition.any for condition in true if condition.any}
        return {"where": [c for c in holder.where if c not in true and c.any not in sets]}

    steps = []
    for step in plan.steps:
        for each in (each for each in step.derive if each.args):
            await means_all_visible(step, each.args[0].ref or "", each.fn, each.args[1:], False)
        joins = [join.model_copy(update=await kept(step, join)) for join in step.join]
        measures = [measure.model_copy(update=await kept(step, measure)) for measure in step.measures]
        steps.append(step.model_copy(update={**await kept(step, step), "join": joins, "measures": measures}))
    return plan.model_copy(update={"steps": steps}) if notes else plan, list(notes)


def _tested(step: Step, ref: str, user: Arg, tables: Sequence[Table]) -> tuple[Table, str, Arg] | None:
    """The table and the column in which a row must name the user for the test of `ref` to hold."""
    alias, _, column = ref.rpartition(".")
    aliases = {"": step.from_, step.as_: step.from_, **{join.as_: join.table for join in step.join}}
    table = next((t for t in tables if t.name == aliases.get(alias, alias) and column in t.columns), None)
    owned = [(each, each.owner) for each in tables if each.owner]
    if table is None:  # An earlier step hands the column on.
        return next(((each, owner, user) for each, owner in owned if owner == column), None)
    if table.name != step.from_ and column in (*table.primary_key, *table.name_columns):
        # "The customer's rep is me" may test the rep's own key or name.
        for each, owner in owned:
            if any(key.columns == (owner,) and key.table == table.name for key in each.foreign_keys):
                return each, owner, Arg(user="id")
    return table, column, user


def _any_row(table: Table, column: str, user: Arg) -> Plan:
    ref = f"{table.name}.{column}"
    step = {"name": "own_rows", "from": table.name, "select": [ref], "lift": table.lifts, "limit": 1}
    return Plan.model_validate({"steps": [step | {"where": [Condition(ref=ref, op="eq", args=[user])]}]})
