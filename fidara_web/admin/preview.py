"""Trying a question as it would be answered, with or without a definition that is not saved yet."""

import asyncio

from fidara_core.api.agent import Ask, Reply
from fidara_core.api.answer import Answer
from fidara_core.api.result import SeveralMatches
from fidara_core.errors import FidaraError
from fidara_core.ir import parse_plan
from fidara_core.runtime import Fidara
from fidara_core.session.session import Session
from fidara_core.store.audit import audited
from fidara_core.turn.asks import NameAsk
from fidara_core.turn.compose import compose
from fidara_core.turn.failures import explain, fixed
from fidara_core.turn.pipeline import answer_message
from fidara_core.turn.privacy.question import Question
from fidara_core.turn.state import TurnState
from fidara_web.admin.drafts import Change, supposing


async def preview(fidara: Fidara, session: Session, question: str, change: Change | None) -> Answer:
    """The answer in the admin's own scope. No message is stored, no plan cached and no write proposed."""
    await fidara.count_as_turn(session)
    session = await supposing(session, change) if change else session
    session.only_read()
    state = TurnState(session, Question.of(question))
    outcome: Reply | Ask
    try:
        async with (
            audited(fidara.store, session.user, "preview"),
            asyncio.timeout(fidara.settings.turn_seconds),
        ):
            if change and change.key[0] == "verified" and change.definition:
                data = (await state.open_tables()).data
                outcome = Reply(results=[await data.run(parse_plan(change.definition["plan"]))])
            else:
                outcome = await answer_message(state, None)
    except SeveralMatches as error:
        outcome = NameAsk.of(error, state.locale)
    except TimeoutError:
        outcome = fixed("error", "timed_out", state.locale)
    except FidaraError as error:
        outcome = explain(error, state.locale, state.restricted)
    return await asyncio.to_thread(compose, state, outcome)
