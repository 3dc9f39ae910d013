"""From a message to an agent's reply. A step that code can settle makes no model call."""

import asyncio
import logging
import time
from collections.abc import Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from fidara_core.api.agent import Agent, Ask, Reply
from fidara_core.api.rejections import Rejected
from fidara_core.api.result import SeveralMatches
from fidara_core.api.turn import Model
from fidara_core.errors import FidaraError, PlanError
from fidara_core.registry import DEFAULT_AGENT, FILES_AGENT, REFINE_AGENT, Installed
from fidara_core.store import chats, files
from fidara_core.text.messages import say
from fidara_core.turn import asks, history
from fidara_core.turn.failures import fixed
from fidara_core.turn.glance import glance
from fidara_core.turn.handles import AgentTurn, open_files
from fidara_core.turn.resolve import resolve, worth_resolving
from fidara_core.turn.triage import triage
from fidara_core.turn.work import Work

REMEMBERED_MESSAGES = 30
OVERRUNS_ALLOWED = 2
REST_SECONDS = 60
Outcome = Reply | Ask
Given = TypeVar("Given")
log = logging.getLogger(__name__)


async def answer_message(
    work: Work, conversation_id: str | None, agent: str | None, has_files: bool
) -> Outcome:
    """The turn. `agent` is one that the user picked by its own switch."""
    work.step(say("step_reading", work.locale))
    await work.open_data()
    earlier = await _earlier_messages(work, conversation_id)
    if agent or has_files:
        return await _run(work, agent or FILES_AGENT)
    if earlier and (chosen := await asks.typed(work.visit, earlier[-1], work.typed)):
        return await asks.resume(work, chosen)
    if work.model is None:
        return await _shortcut(work) or await _run(work, DEFAULT_AGENT)
    if (
        conversation_id
        and earlier
        and await files.in_chat(work.visit.services.store, work.visit.user, conversation_id)
    ):
        return await _beside_files(work, work.model, earlier)
    if worth_resolving(earlier, work.typed):
        return await _follow_up(work, work.model, earlier)
    return await _shortcut(work) or await _first_question(work, work.model)


async def _first_question(work: Work, model: Model) -> Outcome:
    """Most messages are for the default agent, so its model work starts beside triage."""
    with _beside(_prepare(work, DEFAULT_AGENT)) as preparing:
        verdict = await _triage(work, model, [])
        if verdict == DEFAULT_AGENT:
            return await _run(work, DEFAULT_AGENT, preparing)
    return verdict if isinstance(verdict, Reply) else await _run(work, verdict)


async def _beside_files(work: Work, model: Model, earlier: Sequence[history.Message]) -> Outcome:
    """In a chat with files, any message may be about one, so triage goes before every shortcut."""
    recipes = (message.recipe or {} for message in reversed(earlier))
    with suppress(Rejected):
        await open_files(work, next((recipe["file_ids"] for recipe in recipes if "file_ids" in recipe), []))
    return await _follow_up(work, model, earlier, has_files=True)


async def _follow_up(
    work: Work, model: Model, earlier: Sequence[history.Message], has_files: bool = False
) -> Outcome:
    with _beside(resolve(work, model, await work.open_data(), earlier)) as resolving:
        verdict = await _triage(work, model, earlier, has_files)
        if isinstance(verdict, Reply):
            work.agent = None
            return verdict
        settled = await resolving
    if work.file_ids and not (verdict in (DEFAULT_AGENT, REFINE_AGENT) and work.earlier):
        await open_files(work, [])
    if verdict == FILES_AGENT:  # Only what the user typed may put a number into a file.
        work.earlier, work.standalone, work.question = None, None, work.typed
    if verdict not in (DEFAULT_AGENT, REFINE_AGENT):
        work.earlier, work.question = None, work.standalone or work.question
        return await _run(work, verdict)
    if work.earlier:
        return await _run(work, REFINE_AGENT)
    return settled or await _shortcut(work) or await _run(work, DEFAULT_AGENT)


async def _earlier_messages(work: Work, conversation_id: str | None) -> list[history.Message]:
    if conversation_id is None:
        return []
    latest = await chats.latest(
        work.visit.services.store, work.visit.user, conversation_id, REMEMBERED_MESSAGES
    )
    return [message for message in latest if message.answer]


async def _triage(
    work: Work, model: Model, earlier: Sequence[history.Message], has_files: bool = False
) -> Reply | str:
    routes = work.visit.services.registry.routes
    if FILES_AGENT in routes:
        routes[FILES_AGENT] += " This chat has a file attached." if has_files else " No file is attached."
    questions = [history.public_question(message) for message in earlier]
    return await triage(model, routes, work.typed, questions, work.locale)


async def _shortcut(work: Work) -> Outcome | None:
    """The default agent goes last, so that a plug-in can claim a question that it would also answer."""
    for agent in sorted(
        work.visit.services.registry.agents.values(), key=lambda each: each.item.name == DEFAULT_AGENT
    ):
        work.agent = agent.item.name
        if outcome := await _try_shortcut(work, agent):
            return outcome
    work.agent = None
    return None


async def _try_shortcut(work: Work, agent: Installed[Agent]) -> Outcome | None:
    """Every turn passes here, so one that raises or dawdles is passed over, and rested if it keeps dawdling."""
    agent.overruns[:] = [moment for moment in agent.overruns if moment > time.monotonic() - REST_SECONDS]
    if len(agent.overruns) >= OVERRUNS_ALLOWED:
        return None
    try:
        look = agent.item.shortcut(AgentTurn(work, agent))
        outcome = await (look if agent.item.name == DEFAULT_AGENT else glance(look))
        if not isinstance(outcome, Reply | Ask | None):
            raise TypeError(f"It returned {type(outcome).__name__}, not a Reply, an Ask or None.")
        return outcome
    except PlanError:
        return None
    except FidaraError as error:
        if agent.item.name == DEFAULT_AGENT or isinstance(error, SeveralMatches):
            raise
        log.warning("The shortcut of the agent %s failed with %s.", agent.item.name, type(error).__name__)
        return None
    except (Exception, SystemExit) as error:
        if isinstance(error, TimeoutError) and agent.item.name != DEFAULT_AGENT:
            agent.overruns.append(time.monotonic())
        log.exception("The shortcut of the agent %s was passed over.", agent.item.name)
        return None


async def _prepare(work: Work, name: str) -> Any:
    agent = work.visit.services.registry.agents.get(name)
    return await agent.item.prepare(AgentTurn(work, agent, may_read=False)) if agent and work.model else None


async def _run(work: Work, name: str, preparing: asyncio.Task[Any] | None = None) -> Outcome:
    agent = work.visit.services.registry.agents.get(name)
    if agent is None:
        return fixed("unsure", "no_agent", work.locale)
    work.agent = name
    turn = AgentTurn(work, agent)
    turn.prepared = await (preparing or _prepare(work, name))
    return await agent.item.run(turn)


@contextmanager
def _beside(job: Coroutine[Any, Any, Given]) -> Iterator[asyncio.Task[Given]]:
    """Run a job during a block. If the block does not await it, it is cancelled and its failure ignored."""
    task = asyncio.create_task(job)
    task.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
    try:
        yield task
    finally:
        task.cancel()
