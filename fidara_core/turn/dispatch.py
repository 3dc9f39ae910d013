"""Calling agents: their shortcuts, their `prepare` and their `run`."""

import asyncio
import logging
import time
from typing import Any

from fidara_core.api.agent import Agent, Ask, Reply
from fidara_core.api.result import SeveralMatches
from fidara_core.errors import FidaraError, HandOver, MissingData, PlanError
from fidara_core.session.routing import Installed
from fidara_core.turn.failures import fixed
from fidara_core.turn.handles.agent_turn import AgentTurn
from fidara_core.turn.state import TurnState
from fidara_core.turn.timeout import with_timeout

OVERRUNS_ALLOWED = 2
REST_SECONDS = 60
Outcome = Reply | Ask
log = logging.getLogger(__name__)


def recognised(state: TurnState) -> str | None:
    """The agent that knows the message for its own. One that raises is passed over."""
    for name, agent in state.session.services.registry.agents.items():
        try:
            if agent.item.recognises(state.question.typed, state.locale):
                return name
        except Exception:
            log.exception("The agent %s failed to say whether it recognises a message.", name)
    return None


async def shortcuts(state: TurnState) -> Outcome | None:
    """The default agent goes last, so that a plug-in can claim a question that it would also answer."""
    registry = state.session.services.registry
    default, question = registry.agent_for("default"), state.question
    for name in sorted(registry.agents, key=lambda name: name == default):
        state.agent = name
        if outcome := await _try_shortcut(state, registry.agents[name], is_default=name == default):
            return outcome
        state.question = question
    state.agent = None
    return None


async def prepare(state: TurnState, name: str | None) -> Any:
    agent = state.session.services.registry.agents.get(name or "")
    return (
        await agent.item.prepare(AgentTurn(state, agent, may_read=False)) if agent and state.model else None
    )


async def run_agent(
    state: TurnState, name: str | None, preparing: asyncio.Task[Any] | None = None
) -> Outcome:
    agent = state.session.services.registry.agents.get(name or "")
    if agent is None:
        return fixed("unsure", "no_agent", state.locale)
    state.agent = name
    turn = AgentTurn(state, agent)
    turn.prepared = await (preparing or prepare(state, name))
    try:
        return await agent.item.run(turn)
    except HandOver:
        is_default = name == state.session.services.registry.agent_for("default")
        return fixed("unsure", "no_agent", state.locale) if is_default else await run_default(state)


async def fits(state: TurnState, name: str) -> bool | None:
    """An agent that raises or is slow has no opinion."""
    agent = state.session.services.registry.agents[name]
    try:
        return await with_timeout(agent.item.fits(AgentTurn(state, agent, may_read=False)))
    except Exception:
        log.exception("The agent %s could not say whether a message fits it.", name)
        return None


async def run_default(state: TurnState) -> Outcome:
    return await run_agent(state, state.session.services.registry.agent_for("default"))


async def _try_shortcut(state: TurnState, agent: Installed[Agent], *, is_default: bool) -> Outcome | None:
    """Every turn waits for this, so a shortcut that raises or is slow is skipped, and one that stays slow is paused."""
    agent.overruns[:] = [moment for moment in agent.overruns if moment > time.monotonic() - REST_SECONDS]
    if len(agent.overruns) >= OVERRUNS_ALLOWED:
        return None
    try:
        call = agent.item.shortcut(AgentTurn(state, agent))
        outcome = await (call if is_default else with_timeout(call))
        if not isinstance(outcome, Reply | Ask | None):
            raise TypeError(f"It returned {type(outcome).__name__}, not a Reply, an Ask or None.")
        return outcome
    except PlanError:
        return None
    except FidaraError as error:
        if is_default or isinstance(error, SeveralMatches | MissingData):
            raise
        log.warning("The shortcut of the agent %s failed with %s.", agent.item.name, type(error).__name__)
        return None
    except (Exception, SystemExit) as error:
        if isinstance(error, TimeoutError) and not is_default:
            agent.overruns.append(time.monotonic())
        log.exception("The shortcut of the agent %s was passed over.", agent.item.name)
        return None
