"""Turns that need no model: a recipe run again, a default taken off, and the rows behind a figure."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from fidara_core.api.agent import Reply
from fidara_core.api.answer import Part
from fidara_core.api.recipe import Recipe, ToolCall
from fidara_core.api.rejections import Invalid, NotFound
from fidara_core.api.result import Row
from fidara_core.api.wire import from_wire, to_wire
from fidara_core.errors import PlanError
from fidara_core.ir.plan import Plan
from fidara_core.session.session import Session
from fidara_core.store.audit import audited
from fidara_core.text.messages import say
from fidara_core.text.values import format_value
from fidara_core.turn import history
from fidara_core.turn.drill import drill_down, with_readable_columns
from fidara_core.turn.failures import fixed, unavailable
from fidara_core.turn.handles.context import open_files
from fidara_core.turn.handles.tools import run_tool
from fidara_core.turn.privacy.question import Question
from fidara_core.turn.privacy.row_values import can_read_values, without_labels
from fidara_core.turn.privacy.taint import Taint
from fidara_core.turn.state import TurnState


class Click(NamedTuple):
    """What a click on an answer runs, and the `words` that stand for it in the chat.

    If they quote a row, `access_tag` is the access that it was read with.
    """

    recipe: Recipe
    words: str
    access_tag: str | None = None


async def follow(state: TurnState, recipe: Recipe) -> Reply:
    """Run a recipe in this user's scope, whoever made it."""
    try:
        return await _follow(state, recipe)
    except PlanError:  # It was valid for its maker, so it needs something that this user lacks.
        return unavailable(state.restricted, state.locale)


async def _follow(state: TurnState, recipe: Recipe) -> Reply:
    state.steps.add(say("step_querying", state.locale))
    data, state.agent = (await state.open_tables()).data, recipe.agent
    state.question = state.question.tainted(Taint(inherits_period=recipe.borrows_period))
    if recipe.call:
        tool = state.session.services.registry.tools.get(recipe.call.tool)
        reply = await run_tool(state, tool, recipe.call.arguments) if tool else None
        return reply if isinstance(reply, Reply) else unavailable(state.restricted, state.locale)
    if recipe.file_ids:
        try:
            data = (await open_files(state, recipe.file_ids)).data
        except NotFound:
            return fixed("unsure", "file_gone", state.locale)
    foreign = recipe.holds_row_values and not (
        recipe.fingerprint and await state.session.may_still_read(recipe.fingerprint)
    )
    results = []
    for plan in recipe.plans:
        if foreign:
            if not await can_read_values(plan, data, periods=recipe.borrows_period):
                return unavailable(state.restricted, state.locale)
            plan = without_labels(plan)
        results.append(await data.run(with_readable_columns(plan, data.catalogue)))
    state.effects.results += results
    return Reply(results=results)


async def lifted(session: Session, message_id: str, lift: str, place: int) -> tuple[Recipe, str]:
    """The recipe without one default, and the words that stand for the click."""
    _, answer = await history.readable(session, message_id)
    recipe = await history.recipe(session, message_id)
    default = next(
        (each for each in history.part_of(session, answer, place).defaults if each.lift == lift), None
    )
    if default is None or not recipe.plans:
        raise Invalid(say("not_liftable", session.user.locale))
    plan = recipe.plans[place]
    steps = [step.model_copy(update={"lift": list(dict.fromkeys([*step.lift, lift]))}) for step in plan.steps]
    recipe.plans[place] = plan.model_copy(update={"steps": steps})
    recipe.question = say("without_default", session.user.locale, question=recipe.question)
    return recipe, say("asked_lift", session.user.locale, note=default.note)


async def edited(session: Session, message_id: str, change: Mapping[str, Any]) -> Click:
    """The recipe after a change by hand."""
    await history.readable(session, message_id)
    recipe, tool = await history.recipe(session, message_id), session.services.registry.edit_tool
    if not tool or len(recipe.plans) != 1 or recipe.file_ids:
        raise Invalid(say("not_editable", session.user.locale))
    state, quoted = TurnState(session, Question.of("")), recipe.holds_row_values
    async with audited(session.services.store, session.user, tool.item.name):
        given = await run_tool(state, tool, {"plan": recipe.plans[0], "change": change})
    recipe.plans, recipe.fingerprint = [given.plan], state.access_tag
    # Others may see the question, so one that would quote rows says only that it was changed.
    if recipe.holds_row_values:
        mark = say("changed_by_hand", session.user.locale, question="")
        unmarked = recipe.question.replace(mark, "")
        recipe.question = say("changed_by_hand", session.user.locale, question=unmarked)
    else:
        recipe.question = (await session.data()).check(given.plan).reading
    return Click(recipe, given.words, state.access_tag if quoted or recipe.holds_row_values else None)


async def drilled(session: Session, message_id: str, row: int, place: int) -> Click:
    """The records behind one stored row."""
    message, answer = await history.readable(session, message_id)
    part, locale = history.part_of(session, answer, place), session.user.locale
    explorer, data = session.services.registry.explorer, await session.data()
    if not (explorer and part.component.drillable):
        raise Invalid(say("not_drillable", locale))
    cells = await _row(session, message_id, part, row, place)
    if part.waterfall:  # A figure of several tables has no one list of records, so it is shown itself.
        figure = Plan.model_validate(part.waterfall[row])
        plan: Plan | None = drill_down(explorer, figure, (), (), data) or figure
    else:
        plan = drill_down(explorer, history.plans_of(message)[place], part.columns, cells, data)
    if plan is None:
        raise Invalid(say("not_drillable", locale))
    question = say("rows_behind", locale, question=history.public_question(message))
    recipe = Recipe(question=question, agent=answer.agent, plans=[plan], fingerprint=message.fingerprint)
    # A waterfall's periods may be those of a row that was clicked, and it then has no recipe.
    recipe.borrows_period = history.borrows_period(message) or bool(part.waterfall and not message.recipe)
    name = _name(part, cells, locale)
    words = say("asked_drill_of", locale, name=name) if name else say("asked_drill", locale)
    return Click(recipe, words, message.fingerprint if name else None)


async def explained(
    session: Session, message_id: str, row: int | None, place: int, column: str | None
) -> Click:
    """Why a stored figure changed: that of one row, or of all of them."""
    message, answer = await history.readable(session, message_id)
    part, locale = history.part_of(session, answer, place), session.user.locale
    tool = session.services.registry.why_tool
    if not (tool and part.component.explainable):
        raise Invalid(say("not_explainable", locale))
    cells = () if row is None else await _row(session, message_id, part, row, place)
    keys = {
        each.name: {"value": to_wire(cell), "from_rows": True}
        for each, cell in zip(part.columns, cells, strict=False)
        if each.role in ("time", "dimension", "key")
    }
    arguments = {"plan": history.plans_of(message)[place].to_json(), "row": keys, "column": column}
    question = say("why_of", locale, question=history.public_question(message))
    call = ToolCall(tool=tool.item.name, arguments=arguments)
    recipe = Recipe(
        question=question, agent=tool.plugin, call=call, borrows_period=history.borrows_period(message)
    )
    name = _name(part, cells, locale)
    words = say("asked_why_of", locale, name=name) if name else say("asked_why", locale)
    return Click(recipe, words, message.fingerprint if name else None)


async def _row(session: Session, message_id: str, part: Part, row: int, place: int) -> Row:
    cells = await history.rows(session, message_id, row, 1, place)
    if not cells:
        raise NotFound(say("no_rows", session.user.locale))
    return from_wire(cells[0], part.columns)


def _name(part: Part, cells: Row, locale: str) -> str:
    """What the row's group is called, as the screen shows it."""
    name, surnames = "", {column.surname for column in part.columns}
    for column, cell in zip(part.columns, cells, strict=False):
        if column.role in ("time", "dimension"):
            name += (" " if column.name in surnames else " · ") * bool(name) + format_value(
                cell, column, locale
            )
    return name
