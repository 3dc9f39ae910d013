"""The earlier answers of a chat, as far as a later message may still build on them."""

from collections.abc import Sequence
from dataclasses import dataclass

from fidara_core.api.data import Data
from fidara_core.api.turn import Earlier
from fidara_core.errors import PlanError
from fidara_core.ir.plan import Plan
from fidara_core.turn import history
from fidara_core.turn.state import Previous, TurnState


@dataclass(frozen=True)
class Past:
    """An earlier exchange. It has a plan only where that is still valid, and read with today's access."""

    message: history.Message
    question: str
    plan: Plan | None = None
    reading: str | None = None

    @property
    def holds_row_values(self) -> bool:
        return self.plan is not None and (self.plan.holds_row_values or history.borrows_period(self.message))


async def recall(state: TurnState, data: Data, message: history.Message) -> Past:
    question, plans = history.public_question(message), history.plans_of(message)
    if not _has_one_subject(plans) or not (message.recipe or {}).get("plans"):
        return Past(message, question)
    quotes_rows = plans[0].holds_row_values or history.borrows_period(message)
    if not await state.session.still_holds(message.fingerprint, recheck_rows=quotes_rows):
        return Past(message, question)
    try:
        # The stored reading may name a matched record, where this one has only what was typed.
        return Past(message, question, plans[0], data.check(plans[0]).reading)
    except PlanError:
        return Past(message, question)


def _has_one_subject(plans: Sequence[Plan]) -> bool:
    """One plan, or a record's card: the record first, and then more under the same condition."""
    if len(plans) < 2:
        return bool(plans)
    first, *others = (plan.steps[-1] for plan in plans)
    return bool(first.where) and not first.measures and all(each.where == first.where for each in others)


async def previous_answer(state: TurnState, messages: Sequence[history.Message]) -> Previous | None:
    """The latest answer that shows something. Small talk and messages that got no answer are passed over."""
    shown = ("columns", "parts", "proposal", "file", "job")
    latest = next((each for each in reversed(messages) if any(map(each.answer.get, shown))), None)
    past = await recall(state, (await state.open_tables()).data, latest) if latest else None
    if not (latest and past and past.plan):
        return None
    passed_over = messages[-1].answer.get("status") in ("unsure", "ambiguous")
    return Previous(
        Earlier(past.question, past.reading or "", past.plan, latest.id, passed_over),
        latest.fingerprint if past.holds_row_values else None,
        history.borrows_period(latest),
    )
