"""Stored answers, as their owner may see them now. Rows that the owner can no longer read are withheld."""

import asyncio
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Row

from fidara_core.api.answer import Answer, Conversation, Exchange, Part, WireCell
from fidara_core.api.recipe import Recipe
from fidara_core.api.rejections import Invalid, NotFound, Withheld
from fidara_core.api.result import Result
from fidara_core.api.turn import StoredAnswer
from fidara_core.api.wire import from_wire
from fidara_core.data.plan_log import PREFIX, changeable, entry_for
from fidara_core.errors import PlanError
from fidara_core.ir.plan import Plan
from fidara_core.session.session import Session
from fidara_core.store import chats
from fidara_core.store.tables import now
from fidara_core.text.messages import say
from fidara_core.turn.stored_rows import StoredRows

THREAD_MESSAGES = 50
Message = Row[Any]


async def is_withheld(session: Session, message: Message) -> bool:
    """Whether the message may not be shown. If it may, this request takes over its log of reads."""
    return not await session.may_still_read(await access_tag_of(session, message))


async def access_tag_of(session: Session, message: Message) -> str | None:
    """The tag in the message's `fingerprint` column. The first release kept no log, so one is made for its answers."""
    access_tag: str | None = message.fingerprint
    if not (
        access_tag
        and message.plans
        and access_tag == await session.fingerprint()
        and await session.lacks_log(access_tag)
    ):
        return access_tag
    answer, data, access = Answer.model_validate(message.answer), await session.data(), await session.access()
    entries = [access_tag, PREFIX]
    for place, plan in enumerate(plans_of(message)):
        try:
            tables = data.check(plan).tables
        except PlanError:
            return access_tag
        if changeable(access, tables):
            result = await _result(session, message, answer, place)
            entries.append(
                entry_for(plan, result.rows, result.as_of.astimezone(ZoneInfo(session.user.timezone)))
            )
    return " ".join(entries)


async def readable(session: Session, message_id: str) -> tuple[Message, Answer]:
    """A stored answer, if the user may still read it. Raises `NotFound`, `Invalid` or `Withheld`."""
    message = await chats.message(session.services.store, session.user, message_id)
    if message.answer is None:
        raise Invalid(say("still_running", session.user.locale))
    if await is_withheld(session, message):
        raise Withheld(say("withheld", session.user.locale))
    return message, Answer.model_validate(message.answer)


async def conversation(
    session: Session, conversation_id: str, limit: int = THREAD_MESSAGES, before: str | None = None
) -> Conversation:
    """A chat with its last messages, or with those that come before the message `before`."""
    store, user = session.services.store, session.user
    summary = await chats.summary(store, user, conversation_id)
    messages, has_earlier = await chats.thread(store, user, conversation_id, limit, before)
    shown = [await _exchange(session, each) for each in messages]
    return Conversation(**summary.model_dump(), messages=shown, has_earlier=has_earlier)


async def exchange(session: Session, message_id: str) -> Exchange:
    return await _exchange(session, await chats.message(session.services.store, session.user, message_id))


async def rows(
    session: Session, message_id: str, offset: int, limit: int, part: int = 0
) -> list[list[WireCell]]:
    return await (await rows_of(session, message_id, part)).between(offset, offset + limit)


async def rows_of(session: Session, message_id: str, place: int) -> StoredRows:
    message, answer = await readable(session, message_id)
    return StoredRows(session, message, place, part_of(session, answer, place))


async def plans(session: Session, message_id: str) -> list[Plan]:
    message, _ = await readable(session, message_id)
    return plans_of(message)


async def stored(session: Session, message_id: str) -> StoredAnswer:
    message, answer = await readable(session, message_id)
    results = [await _result(session, message, answer, place) for place in range(len(message.plans or ()))]
    return StoredAnswer(public_question(message), answer, results)


async def recipe(session: Session, message_id: str) -> Recipe:
    """How to make the answer again. A recipe holds no rows, so a withheld answer can still be re-run."""
    message = await chats.message(session.services.store, session.user, message_id)
    if message.recipe is None:
        raise Invalid(say("not_replayable", session.user.locale))
    return Recipe.model_validate(message.recipe)


def public_question(message: Message) -> str:
    """The fullest wording of the question that quotes no value from rows."""
    # The `standalone` column is written from `Question.public`, so it holds nothing from rows.
    return str(message.standalone or ("" if message.quotes_rows else message.question))


def borrows_period(message: Message) -> bool:
    return bool((message.recipe or {}).get("borrows_period"))


def plans_of(message: Message) -> list[Plan]:
    return [Plan.model_validate(plan) for plan in message.plans or ()]


def part_of(session: Session, answer: Answer, place: int) -> Part:
    parts = answer.parts or [answer]
    if not 0 <= place < len(parts):
        raise NotFound(say("no_rows", session.user.locale))
    return parts[place]


def as_result(plan: Plan, part: Part, cells: list[list[WireCell]]) -> Result:
    return Result(
        plan=plan,
        columns=tuple(part.columns),
        rows=[from_wire(row, part.columns) for row in cells],
        complete=part.complete,
        reading=part.reading or "",
        as_of=part.as_of or now(),
        defaults=tuple(part.defaults),
        filters=tuple(part.filters),
        matches=tuple(part.matches),
        notes=tuple(part.notes),
        access_notes=tuple(part.access_notes),
        waterfall=tuple(map(Plan.model_validate, part.waterfall)),
    )


async def _result(session: Session, message: Message, answer: Answer, place: int) -> Result:
    part = part_of(session, answer, place)
    cells = await StoredRows(session, message, place, part).between(0, part.row_count)
    return await asyncio.to_thread(as_result, plans_of(message)[place], part, cells)


async def _exchange(session: Session, message: Message) -> Exchange:
    locale, question = session.user.locale, message.question
    ids = {"conversation_id": message.conversation_id, "message_id": message.id}
    answer = None
    job = message.answer and message.answer["job"]
    withheld = not await session.still_holds(await access_tag_of(session, message))
    if withheld and job and job["state"] == "running":
        # The job starts over under the new access. Until then, its steps may quote the old rows.
        answer = Answer.model_validate(message.answer | {"job": job | {"steps": []}})
    elif withheld:
        text, replayable = say("withheld", locale), message.recipe is not None
        answer = Answer(**ids, status="unavailable", text=text, withheld=True, replayable=replayable)
        question = say("withheld_choice", locale) if message.quotes_rows else question
    elif message.answer is not None:
        answer = Answer.model_validate(message.answer)
    elif message.deadline < now():  # The process that ran the turn is gone.
        answer = Answer(**ids, status="error", text=say("interrupted", locale))
    return Exchange(
        **ids, question=question, created_at=message.created_at, answer=answer, rating=message.rating
    )
