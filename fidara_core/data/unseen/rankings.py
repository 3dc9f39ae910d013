"""Keeps a record whose rows may be hidden from counting as a zero in a "lowest", an "under" or an average.

A manager reads every region's name but only his own regions' sales. His lowest region is one of his own.
"""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Rule
from fidara_core.data.unseen.limits import Limit
from fidara_core.data.unseen.notes import scope_notes, traced
from fidara_core.data.unseen.sentences import say
from fidara_core.data.unseen.tracing import Value
from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.windows import RANKS
from fidara_core.ir.binding.groups.having import split_conditions
from fidara_core.ir.checks import Bound
from fidara_core.ir.outline import ResultColumn
from fidara_core.ir.plan import Arg, Condition, Expression, Measure, Plan, Step
from fidara_core.text.phrases import many

_AVERAGES = ("avg", "median", "window_avg")


async def among_the_seen(
    plan: Plan,
    read: frozenset[str],
    access: Access,
    bind: Callable[[Plan], Bound],
    has_rows: Callable[[Plan], Awaitable[bool]],
    locale: str,
) -> tuple[Plan, dict[str, str]]:
    """The plan to run, and by table a sentence on the records that it leaves out. `read` names the plan's tables."""
    if plan.verbatim or not scope_notes(access, read, locale):
        return plan, {}
    steps, notes = list[Step](), dict[str, str]()
    for step in plan.steps:
        # Only an outer join gives a row for a record that has nothing.
        outer = any(join.kind in ("left", "full") for each in (*steps, step) for join in each.join)
        for ref, only_outsiders in dict(_lowered_by_zeros(step, plan) if outer else ()).items():
            with suppress(PlanError):  # The figure cannot be listed or tested by itself.
                listing = _listing(step, ref, access)
                bound = bind(Plan(steps=[*steps, listing]))
                values = list(zip(bound.outline.columns, traced(bound, plan, access)[1], strict=True))
                for limit, own in _hiding(values, ref):
                    if own or not only_outsiders:
                        kept, dropped = _conditions(ref, own)
                        if await has_rows(Plan(steps=[*steps, _where(listing, dropped)])):
                            step = _where(step, kept)
                            notes[limit.table] = _left_out(access, limit, locale)
                        break
        for refs in _under_by_absence(step, steps, access):
            with suppress(PlanError):
                listing = Step(
                    name=step.name, from_=step.from_, as_=step.as_, join=step.join, derive=step.derive
                )
                listing = listing.model_copy(update={"select": refs, "limit": 1})
                bound = bind(Plan(steps=[*steps, listing]))
                trace, known = traced(bound, plan, access)
                keys = list(zip(bound.outline.columns, known, strict=True))
                for limit in sorted(trace.false, key=lambda limit: limit.table):
                    if own := _own_records(limit, keys):
                        outside = [own.model_copy(update={"op": "not_in"})]
                        if await has_rows(Plan(steps=[*steps, _where(listing, outside)])):
                            step, notes[limit.table] = _where(step, [own]), _left_out(access, limit, locale)
                        break
        steps.append(step)
    return plan.model_copy(update={"steps": steps}) if notes else plan, notes


def _left_out(access: Access, limit: Limit, locale: str) -> str:
    return say("zeros_left_out", locale, rows=many(access.catalogue.tables[limit.table].label, locale))


def _under_by_absence(step: Step, earlier: list[Step], access: Access) -> Iterator[list[str]]:
    """An "under 100" can be written as "not among those with 100 or more". Gives the keys of each such join."""
    for join in (join for join in step.join if join.kind == "has_no"):
        for other in (other for other in earlier if other.name == join.table):
            if any(test.op in ("gt", "gte") for test in split_conditions(other)[1]):
                yield [on.left for on in join.on] or _key_refs(step, access)


def _lowered_by_zeros(step: Step, plan: Plan) -> Iterator[tuple[str, bool]]:
    """The refs that a step averages, tests for "under", or takes from the lowest up.

    Each comes with whether to leave out only the records that surely lie outside the scope. An average or a list
    changes too much if true zeros go too.
    """
    ranks = {each.name for each in step.derive if each.fn in RANKS}
    minima = {f"{each.name}.{m.name}" for each in plan.steps for m in each.measures if m.fn == "min"}
    low = [test for test in step.where if test.op in ("eq", "lt", "lte", "is_null")]
    under = [test for test in low if test.op != "eq" and any(_is_above_one(arg) for arg in test.args)]
    # A step that asks for the zeros keeps them, and its sentence says what they rest on.
    sought = {test.ref for test in low if test not in under and not any(arg.ref for arg in test.args)}
    orders = [step.order, *(each.order for each in step.derive if each.name in ranks)]
    made: list[Measure | Expression] = [*step.measures, *step.derive]
    found = [(each.args[0].ref, True) for each in made if each.fn in _AVERAGES]
    found += [(each.args[0].ref, False) for each in made if each.fn in ("min", "window_min")]
    found += [(test.ref, False) for test in low if any(arg.ref in minima for arg in test.args)]
    found += [(order[0].ref, False) for order in orders if order and not order[0].desc]
    found += [(test.ref, True) for test in under]
    return ((ref, only) for ref, only in found if ref and ref not in (*sought, *ranks, *step.group))


def _is_above_one(arg: Arg) -> bool:
    return isinstance(arg.value, int | float) and arg.value > 1


def _listing(step: Step, ref: str, access: Access) -> Step:
    """The step's records before any is ranked or picked, each with its keys and the figure."""
    ranks = {each.name for each in step.derive if each.fn in RANKS}
    where = [test for test in step.where if test.ref not in ranks and not any(arg.ref for arg in test.args)]
    changes: dict[str, object] = {"order": [], "limit": 1, "offset": 0, "where": where}
    if step.measures and ref not in step.own_names:
        changes |= {"group": [], "measures": [], "select": []}
    elif step.group:
        changes["select"] = [*step.group, ref]
    elif step.from_ in access.catalogue.tables:
        changes["select"] = [*_key_refs(step, access), ref]
    else:
        changes["select"] = []
    return step.model_copy(update=changes)


def _key_refs(step: Step, access: Access) -> list[str]:
    table = access.catalogue.tables.get(step.from_)
    return [f"{step.as_ or table.name}.{key}" for key in table.primary_key] if table else []


def _hiding(values: list[tuple[ResultColumn, Value]], ref: str) -> Iterator[tuple[Limit, Condition | None]]:
    """The limits that may hide all of a record's figure, each with a test for the records that it does not touch.

    The scope divides regions and reps, but not products: one that this user never sold may well be his lowest.
    """
    name = ref.rpartition(".")[2]
    figure = next((v for column, v in values if column.ref == ref or column.name == name), Value())
    if not figure.is_total or figure.combines_totals:
        return
    keys = [(column, value) for column, value in values if column.ref and not value.is_total]
    tables = {term[-1][0] for _, value in keys for term in value.terms if isinstance(term[-1], tuple)}
    limits = sorted({limit for limit, _ in figure.doubts}, key=lambda limit: (not limit.proofs, limit.table))
    for limit in (limit for limit in limits if limit.source in (limit.table, *tables)):
        yield limit, _own_records(limit, keys)


def _own_records(limit: Limit, keys: list[tuple[ResultColumn, Value]]) -> Condition | None:
    tests = (
        Condition(ref=column.ref or "", op="in", args=[Arg(value=each) for each in fact.values])
        for proof in limit.proofs
        for term, fact in proof
        for column, value in keys
        if isinstance(fact, Rule) and fact.op == "in" and term in value.terms
    )
    return next(tests, None)


def _conditions(ref: str, own: Condition | None) -> tuple[list[Condition], list[Condition]]:
    """Those that the kept records pass, and those that the others do. A zero is true of the user's `own` record."""
    zero, label = [Arg(value=0)], f"{ref} is seen"
    kept = [Condition(ref=ref, op=op, args=zero, any=label) for op in ("gt", "lt")]
    dropped = [Condition(ref=ref, op="eq", args=zero, any=label), Condition(ref=ref, op="is_null", any=label)]
    if own:
        kept.append(own.model_copy(update={"any": label}))
        dropped.append(own.model_copy(update={"op": "not_in"}))
    return kept, dropped


def _where(step: Step, conditions: list[Condition]) -> Step:
    return step.model_copy(update={"where": [*step.where, *conditions]})
