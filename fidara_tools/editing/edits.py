"""The operations by which a follow-up changes a plan. What an edit does not name stays as it was."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

from pydantic import Field

from fidara_core import PlanError
from fidara_core.ir import (
    FUNCTIONS,
    Condition,
    Expression,
    Join,
    Measure,
    Node,
    Order,
    Plan,
    Step,
    parse_plan,
)

Operation = Literal[
    "add_filter",
    "set_filter",
    "drop_filter",
    "group_by",
    "add",
    "drop",
    "show",
    "sort",
    "limit",
    "lift",
    "unlift",
]


class Edit(Node):
    """One change to a plan.

    `step` defaults to the last. Any edit may bring the joins and derived values that it needs.
    """

    op: Operation
    step: str | None = None
    refs: list[str] = Field(default_factory=list)
    join: list[Join] = Field(default_factory=list)
    derive: list[Expression] = Field(default_factory=list)
    where: list[Condition] = Field(default_factory=list)
    measures: list[Measure] = Field(default_factory=list)
    order: list[Order] = Field(default_factory=list)
    limit: int | None = None


Changes = dict[str, Any]
# A new grouping drops the old ranking, so the edits that may bring a new one wait for it.
AFTER_GROUPING = ("sort", "limit", "add_filter", "set_filter", "add")
DATE_PARTS = ("quarter", "fiscal_quarter", "month", "week", "day", "weekday", "hour", "to_date")


def apply_edits(steps: list[Any], edits: list[Edit]) -> list[Any]:
    """The steps, as JSON, after the edits. Edits that ask for what is already so give `steps` back.

    Raises `PlanError` where an edit does not fit, or there is none.
    """
    if not edits:
        raise PlanError("There are no edits. Make the change asked for, or reply `rewrite`.")
    before = parse_plan({"steps": steps}).steps
    edited = {step.name: step for step in before}
    if any(edit.op == "group_by" for edit in edits):
        edits = sorted(edits, key=lambda edit: edit.op in AFTER_GROUPING)
    for edit in edits:
        name = edit.step or before[-1].name
        if name not in edited:
            raise PlanError(f"There is no step {name!r}. The steps are: {', '.join(edited)}.")
        edited[name] = apply_edit(edited[name], edit)
    if all(map(_is_same, edited.values(), before)):
        return steps
    return list(Plan(steps=list(edited.values())).to_json()["steps"])


def _is_same(one: Step, other: Step) -> bool:
    """The order of conditions does not count, nor does one that is given twice."""
    same_conditions = all(each in one.where and each in other.where for each in (*one.where, *other.where))
    return same_conditions and one.model_copy(update={"where": other.where}) == other


def apply_edit(step: Step, edit: Edit) -> Step:
    joins = step.join + [join for join in edit.join if join not in step.join]
    step = step.model_copy(update={"join": joins, "derive": _merged(step.derive, edit.derive)})
    return step.model_copy(update=OPERATIONS[edit.op](step, edit))


def _add_filter(step: Step, edit: Edit) -> Changes:
    """New alternatives get labels of their own, or they would widen an old OR instead of narrowing it."""
    taken = {condition.any for condition in step.where}
    added = [
        c.model_copy(update={"any": f"{c.any}_{len(step.where)}"}) if c.any and c.any in taken else c
        for c in edit.where
    ]
    return {"where": step.where + added}


def _set_filter(step: Step, edit: Edit) -> Changes:
    refs = [*edit.refs, *(condition.ref for condition in edit.where)]
    kept = [condition for condition in step.where if not _among(condition.ref, refs)]
    return _add_filter(step.model_copy(update={"where": kept}), edit)


def _drop_filter(step: Step, edit: Edit) -> Changes:
    _require(edit.refs, [condition.ref for condition in step.where], "filter")
    return {"where": [condition for condition in step.where if not _among(condition.ref, edit.refs)]}


def _group_by(step: Step, edit: Edit) -> Changes:
    gone = [key for key in step.group if not _among(key, edit.refs)]
    if gone or len(edit.refs) != len(step.group):
        step = _unranked(step, gone, [each.name for each in edit.derive])
    regrouped = step.model_copy(
        update={"group": edit.refs, "measures": _merged(step.measures, edit.measures)}
    )
    # A column shown beside the old keys, such as a customer's city, has no single value in the new groups.
    figures = [item.name for item in (*step.measures, *edit.measures)] + [e.name for e in step.derive]
    shown = [ref for ref in step.select if ref in figures and ref not in gone and ref not in edit.refs]
    order = [order for order in step.order if not _among(order.ref, gone)]
    if any(
        _is_period(each) and each.name in edit.refs and each.name not in step.group for each in step.derive
    ):
        order = []  # Periods come in their own order, which is the default.
    order = edit.order or order
    needed = {*_inputs(regrouped), *(item.ref for item in order)}
    return {
        "group": edit.refs,
        "measures": regrouped.measures,
        "derive": [e for e in step.derive if e.name not in gone or e.name in needed],
        "select": [*edit.refs, *shown, *(m.name for m in edit.measures if m.name not in shown)]
        if shown
        else [],
        "order": order,
        "limit": step.limit if edit.limit is None else edit.limit,
        "offset": step.offset,
        "where": step.where,
        "join": step.join,
        "fill": step.fill if step.fill in edit.refs else None,
    }


def _unranked(step: Step, gone: list[str], kept: list[str]) -> Step:
    """The step without what picked among its old groups or rows.

    The top five customers, or those above some revenue, do not become the top five months.
    """
    ranks = {
        e.name for e in step.derive if e.order and not any(arg.ref for arg in e.args) and e.name not in kept
    }
    figures = {*ranks, *(measure.name for measure in step.measures)}
    figures |= {
        each.name for each in step.derive if each.fn in FUNCTIONS and FUNCTIONS[each.fn].kind == "window"
    }
    while more := {e.name for e in step.derive if any(arg.ref in figures for arg in e.args)} - figures:
        figures |= more
    where = [each for each in step.where if figures.isdisjoint([each.ref, *(arg.ref for arg in each.args)])]
    joins = step.join
    if step.limit is not None or where != step.where:
        # A ranking also leaves out the rows that have no such key, and the new groups need them back.
        where = [each for each in where if not (each.op == "not_null" and _among(each.ref, gone))]
        named = {key.partition(".")[0] for key in gone}
        joins = [
            join.model_copy(update={"kind": "left"})
            if join.kind == "inner" and not join.where and (join.as_ or join.table) in named
            else join
            for join in joins
        ]
    return step.model_copy(
        update={
            "join": joins,
            "derive": [each for each in step.derive if each.name not in ranks],
            "where": where,
            "order": [each for each in step.order if each.ref not in ranks],
            "limit": None,
            "offset": 0,
        }
    )


def _is_period(expression: Expression) -> bool:
    return expression.fn in FUNCTIONS and bool(FUNCTIONS[expression.fn].grain or expression.fn in DATE_PARTS)


def _add(step: Step, edit: Edit) -> Changes:
    names = [*edit.refs, *(measure.name for measure in edit.measures), *(e.name for e in edit.derive)]
    if edit.refs and not step.select:
        raise PlanError("This step has no `select` to add to. Use `show` with every column, or `group_by`.")
    select = list(dict.fromkeys([*step.select, *names])) if step.select else []
    return {"measures": _merged(step.measures, edit.measures), "select": select}


def _drop(step: Step, edit: Edit) -> Changes:
    _require(
        edit.refs, [*step.select, *(m.name for m in step.measures), *(e.name for e in step.derive)], "column"
    )
    return {
        "measures": [measure for measure in step.measures if measure.name not in edit.refs],
        "derive": [expression for expression in step.derive if expression.name not in edit.refs],
        "select": [ref for ref in step.select if not _among(ref, edit.refs)],
        "order": [order for order in step.order if not _among(order.ref, edit.refs)],
    }


def _unlift(step: Step, edit: Edit) -> Changes:
    _require(edit.refs, step.lift, "lifted default")
    return {"lift": [ref for ref in step.lift if not _among(ref, edit.refs)]}


OPERATIONS: dict[Operation, Callable[[Step, Edit], Changes]] = {
    "add_filter": _add_filter,
    "set_filter": _set_filter,
    "drop_filter": _drop_filter,
    "group_by": _group_by,
    "add": _add,
    "drop": _drop,
    "show": lambda _, edit: {"select": edit.refs},
    "sort": lambda step, edit: {
        "order": edit.order,
        "limit": step.limit if edit.limit is None else edit.limit,
    },
    "limit": lambda _, edit: {"limit": edit.limit, "offset": 0},
    "lift": lambda step, edit: {"lift": list(dict.fromkeys(step.lift + edit.refs))},
    "unlift": _unlift,
}


def _merged(old: list[Any], new: list[Any]) -> list[Any]:
    """A new measure or derived value takes the place of one with its name."""
    return list({item.name: item for item in (*old, *new)}.values())


def _inputs(step: Step) -> Iterator[str | None]:
    plan = Plan(steps=[step])
    yield from (arg.ref for arg in plan.args())
    yield from (condition.ref for condition in plan.conditions())


def _among(ref: str, refs: list[str]) -> bool:
    """`total` and `orders.total` are the same ref."""
    return any(ref == other or ref.endswith(f".{other}") or other.endswith(f".{ref}") for other in refs)


def _require(refs: list[str], present: list[str], what: str) -> None:
    for ref in refs:
        if not _among(ref, present):
            raise PlanError(f"This step has no {what} {ref!r}. It has: {', '.join(present) or 'none'}.")
