"""From a message to an agent's reply. A step that code can settle makes no model call.

catalogue → shortcuts ── hit ───────────────────────┐
            └ triage ∥ resolve → route → the agent ─┴→ reply
"""

from collections.abc import Sequence
from contextlib import suppress

from fidara_core.api.agent import Reply
from fidara_core.api.files import StoredFile
from fidara_core.api.rejections import Rejected
from fidara_core.api.turn import Model
from fidara_core.store import files
from fidara_core.text.messages import say
from fidara_core.turn import asks, history
from fidara_core.turn.dispatch import Outcome, prepare, recognised, run_agent, run_default, shortcuts
from fidara_core.turn.handles.context import open_files
from fidara_core.turn.previous import previous_answer
from fidara_core.turn.resolve import resolve, worth_resolving
from fidara_core.turn.state import TurnState
from fidara_core.turn.timeout import beside
from fidara_core.turn.triage import triage

REMEMBERED_MESSAGES = 30


async def answer_message(state: TurnState, addressee: str | None) -> Outcome:
    """The turn. `addressee` is the agent that the user's switch or files have already picked."""
    state.steps.add(say("step_reading", state.locale))
    await state.open_tables()
    if addressee := addressee or recognised(state):
        return await run_agent(state, addressee)
    earlier = [message for message in await state.latest_messages(REMEMBERED_MESSAGES) if message.answer]
    if earlier and (chosen := await asks.typed(state.session, earlier[-1], state.question.typed)):
        return await asks.resume(state, chosen)
    state.previous = await previous_answer(state, earlier)
    if state.model is None:
        return await shortcuts(state) or await _without_triage(state, earlier)
    attached = await _reopen_files(state, earlier)
    if not (attached or worth_resolving(earlier, state.question.typed)):
        return await shortcuts(state) or await _first_question(state, state.model)
    # Code can tell whether a message leans on a plan, but not whether it is about a file or answers an agent.
    if not (attached or _awaits_reply(state, earlier[-1])):
        state.unresolved = True
        if found := await shortcuts(state):
            return found
    state.previous, state.unresolved = None, False
    return await _follow_up(state, state.model, earlier, attached)


def _awaits_reply(state: TurnState, last: history.Message) -> bool:
    """Whether an agent that does more than answer questions could not go on, so that a name may be what it lacked."""
    registry = state.session.services.registry
    about_data = (None, registry.agent_for("default"), registry.agent_for("changes"))
    return last.answer["status"] in ("unsure", "ambiguous") and last.answer["agent"] not in about_data


async def _without_triage(state: TurnState, earlier: Sequence[history.Message]) -> Outcome:
    """A message that no shortcut can read is taken to be about the chat's latest file, if it has one."""
    services, user = state.session.services, state.session.user
    attached = await files.in_chat(services.store, user, state.conversation_id or "") if earlier else []
    taker = services.registry.agent_for_file(attached[0].name) if attached else None
    return await (run_agent(state, taker) if taker else run_default(state))


async def _first_question(state: TurnState, model: Model) -> Outcome:
    """Most messages are for the default agent, so its model work starts beside triage."""
    default = state.session.services.registry.agent_for("default")
    with beside(prepare(state, default)) as preparing:
        verdict = await triage(state, model)
        if verdict == default:
            return await run_agent(state, default, preparing)
    return verdict if isinstance(verdict, Reply) else await run_agent(state, verdict)


async def _follow_up(
    state: TurnState, model: Model, earlier: Sequence[history.Message], attached: Sequence[StoredFile]
) -> Outcome:
    """The message may lean on earlier ones or be about a file, so triage and resolve read it together."""
    with beside(resolve(state, model, earlier)) as resolving:
        verdict = await triage(state, model, earlier, attached)
        if isinstance(verdict, Reply):
            return verdict
        resolved = await resolving
    registry, question = state.session.services.registry, resolved.question
    about_data = verdict in (registry.agent_for("default"), registry.agent_for("changes"))
    if about_data and question.earlier:
        state.question = question
        return await run_agent(state, registry.agent_for("changes"))
    await open_files(state, [])
    if about_data:
        state.question, state.agent = question, resolved.answered_by
        return resolved.reply or await shortcuts(state) or await run_default(state)
    # Only what the user typed may put a number into a file.
    takes_files = verdict and registry.agents[verdict].item.file_types
    state.question = question.as_typed() if takes_files else question.as_new()
    return await run_agent(state, verdict)


async def _reopen_files(state: TurnState, earlier: Sequence[history.Message]) -> Sequence[StoredFile]:
    """The chat's files. Those that an answer last read are opened as tables, so that it can be changed."""
    store, user = state.session.services.store, state.session.user
    attached = await files.in_chat(store, user, state.conversation_id or "") if earlier else []
    if attached:
        recipes = (message.recipe or {} for message in reversed(earlier))
        with suppress(Rejected):
            await open_files(state, next((each["file_ids"] for each in recipes if "file_ids" in each), []))
    return attached
