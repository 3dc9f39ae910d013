"""Files that the user attaches: which agent takes each, and keeping one."""

import asyncio
from collections.abc import Sequence

from fidara_core.api.files import StoredFile, Upload
from fidara_core.api.rejections import Invalid
from fidara_core.session.session import Session
from fidara_core.store import files
from fidara_core.text.messages import say
from fidara_core.turn.handles.context import ToolContext
from fidara_core.turn.handles.files import UserFiles, plain_name
from fidara_core.turn.handles.tools import without_exit
from fidara_core.turn.privacy.question import Question
from fidara_core.turn.state import TurnState


async def keep(session: Session, upload: Upload) -> StoredFile:
    """A file that no agent takes, or that its agent refuses, is not kept."""
    agent = session.services.registry.agents[_taker(session, plain_name(upload.name))]
    context = ToolContext(TurnState(session, Question.of("")), agent, may_read=False)
    async with asyncio.timeout(session.services.settings.turn_seconds):
        await without_exit(agent.item.check_upload(context, upload))
    return await UserFiles(session).add(upload)


async def addressee(session: Session, agent: str | None, file_ids: Sequence[str]) -> str | None:
    """The agent that a message goes to without triage: the one that it names, or the one that takes its files."""
    agents, locale = session.services.registry.agents, session.user.locale
    if agent and agent not in agents:
        raise Invalid(say("no_such_agent", locale))
    if agent and file_ids and "files" not in agents[agent].item.capabilities:
        raise Invalid(say("reads_no_files", locale, name=agent.capitalize()))
    attached = [await files.get(session.services.store, session.user, file_id) for file_id in file_ids]
    takers = {agent} if agent else {_taker(session, file.name) for file in attached}
    if len(takers) > 1:
        raise Invalid(say("mixed_files", locale))
    return next(iter(takers), None)


def _taker(session: Session, name: str) -> str:
    registry = session.services.registry
    if taker := registry.agent_for_file(name):
        return taker
    taken = [each for agent in registry.agents.values() for each in registry.extensions_of(agent.item)]
    key = "file_type_not_taken" if taken else "no_files_taken"
    raise Invalid(say(key, session.user.locale, extensions=", ".join(taken)))
