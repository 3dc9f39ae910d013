"""Turns that need no model: a recipe run again, a default taken off, and the rows behind a figure."""

from fidara_core.api.agent import Reply
from fidara_core.api.recipe import Recipe
from fidara_core.api.rejections import Invalid, NotFound
from fidara_core.api.wire import from_wire
from fidara_core.session.session import Session
from fidara_core.text.messages import say
from fidara_core.turn import history
from fidara_core.turn.drill import drill_down
from fidara_core.turn.failures import fixed, unavailable
from fidara_core.turn.handles.context import open_files
from fidara_core.turn.handles.tools import run_tool
from fidara_core.turn.privacy.row_values import can_read_values, without_labels
from fidara_core.turn.privacy.taint import Taint
from fidara_core.turn.state import TurnState


async def follow(state: TurnState, recipe: Recipe) -> Reply:
    """Run a recipe in this user's scope, whoever made it."""
    state.steps.add(say("step_querying", state.locale))
    data, state.agent = (await state.open_tables()).data, recipe.agent
    if recipe.call:
        tool = state.session.services.registry.tools.get(recipe.call.tool)
        reply = await run_tool(state, tool, recipe.call.arguments) if tool else None
        return reply if isinstance(reply, Reply) else unavailable(state.restricted, state.locale)
    if recipe.file_ids:
        try:
            data = (await open_files(state, recipe.file_ids)).data
        except NotFound:
            return fixed("unsure", "file_gone", state.locale)
    state.question = state.question.tainted(Taint(inherits_period=recipe.borrows_period))
    foreign = recipe.holds_row_values and not (
        recipe.fingerprint and await state.session.may_still_read(recipe.fingerprint)
    )
    results = []
    for plan in recipe.plans:
        if foreign:
            if not await can_read_values(plan, data, periods=recipe.borrows_period):
                return unavailable(state.restricted, state.locale)
            plan = without_labels(plan)
        results.append(await data.run(plan))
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


async def drilled(session: Session, message_id: str, row: int, place: int) -> tuple[Recipe, str]:
    """The recipe for the records behind one stored row, and the words that stand for the click."""
    message, answer = await history.readable(session, message_id)
    part, locale = history.part_of(session, answer, place), session.user.locale
    explorer = session.services.registry.explorer
    if not (explorer and part.component.drillable):
        raise Invalid(say("not_drillable", locale))
    cells = await history.rows(session, message_id, row, 1, place)
    if not cells:
        raise NotFound(say("no_rows", locale))
    plan = drill_down(
        explorer,
        history.plans_of(message)[place],
        part.columns,
        from_wire(cells[0], part.columns),
        await session.data(),
    )
    if plan is None:
        raise Invalid(say("not_drillable", locale))
    question = say("rows_behind", locale, question=history.public_question(message))
    recipe = Recipe(question=question, agent=answer.agent, plans=[plan], fingerprint=message.fingerprint)
    recipe.borrows_period = history.borrows_period(message)
    return recipe, say("asked_drill", locale)
