"""Resolve: is a message a new question, a change to an earlier answer, or about the last result?"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from fidara_core.api.agent import Reply
from fidara_core.api.answer import Answer
from fidara_core.api.data import Data
from fidara_core.api.turn import Earlier, Model, Prompt
from fidara_core.data.unseen.sentences import caveat
from fidara_core.errors import BadReply
from fidara_core.text.translations import language_request
from fidara_core.turn import history
from fidara_core.turn.failures import fixed
from fidara_core.turn.previous import Past, recall
from fidara_core.turn.privacy.question import Question
from fidara_core.turn.privacy.row_values import periods_in, row_words, words
from fidara_core.turn.privacy.taint import Taint, harmless_words, with_figures_in_digits
from fidara_core.turn.state import TurnState

INSTRUCTIONS = (Path(__file__).with_name("prompts") / "resolve.md").read_text(encoding="utf-8")
MOST_ROWS_SHOWN = 50
LONGEST_TEXT = 400


class Resolve(BaseModel):
    """The model's reply."""

    kind: Literal["new", "change", "about"]
    question: str
    earlier: int | None = None
    text: str | None = None


@dataclass(frozen=True)
class Resolved:
    """The question as resolve read it, with a reply where no agent is needed."""

    question: Question
    reply: Reply | None = None
    answered_by: str | None = None


def worth_resolving(messages: Sequence[history.Message], typed: str) -> bool:
    """Whether the chat has anything to refer back to.

    Small talk, refusals and a failed try of this message do not count.
    """
    return any(
        message.answer["agent"] and (message.plans or history.public_question(message) != typed)
        for message in messages
    )


async def resolve(state: TurnState, model: Model, messages: Sequence[history.Message]) -> Resolved:
    """Ask the model. This runs beside triage and may be cancelled, so it does not change the turn's question."""
    data, typed = (await state.open_tables()).data, state.question.typed
    past = [await recall(state, data, message) for message in messages]
    # A character may cost a whole token, so half the context is left for the instructions and the message.
    room = model.context_tokens // 4
    lines = [_line(number, each, model.sees_data) for number, each in enumerate(past, 1)]
    while len(lines) > 1 and sum(map(len, lines)) > room * 2:
        del lines[0]
    answered = [each for each in past if each.plan]
    showable = (
        answered
        and model.sees_data
        and await state.session.still_holds(await history.access_tag_of(state.session, answered[-1].message))
    )
    last = Answer.model_validate(answered[-1].message.answer) if showable else None
    shown = _rows_that_fit(last, room) if last else []
    parts = ["Earlier:\n" + "\n".join(lines)]
    if last and shown:
        parts.append(_table(past.index(answered[-1]) + 1, last, len(shown)))
    parts += language_request(state.locale, "a text")
    prompt = Prompt("resolve", INSTRUCTIONS, [*parts, f"Latest message: {typed}"])
    try:
        resolution = await model.ask(prompt, Resolve, fast=True)
    except BadReply as error:
        again = Prompt(
            prompt.step, prompt.instructions, [*prompt.parts, f"Your last reply was not usable: {error}"]
        )
        resolution = await model.ask(again, Resolve, fast=True)

    standalone = resolution.question.strip() or typed
    taint = _taint_of(standalone, state, data, past, shown) if model.sees_data else Taint()
    asked, question = state.question.tainted(taint), state.question.rewritten(standalone, taint)
    quoted = [each for each in answered if each.holds_row_values or (shown and each is answered[-1])]
    if taint.doubtful:
        _depend_on(state, quoted)
    if resolution.kind == "about" and last and shown and len(shown) == last.row_count and answered[-1].plan:
        result = history.as_result(answered[-1].plan, last, last.rows)
        explorer, own_words = state.session.services.registry.explorer, f"{typed} {answered[-1].question}"
        if explorer and (text := explorer.fill(resolution.text or "", result, own_words, state.locale)):
            _depend_on(state, quoted)
            reply = Reply(text, note=caveat([result], state.locale), access_notes=result.access_notes)
            return Resolved(asked, reply, answered_by="resolve")
    if resolution.kind == "change" and state.session.services.registry.agent_for("changes"):
        number = resolution.earlier or 0
        target = past[number - 1] if 0 < number <= len(past) else next(reversed(answered), None)
        if target and target.plan:
            if target.holds_row_values and not model.sees_data:
                return Resolved(asked, fixed("unsure", "model_may_not_see", state.locale))
            _depend_on(state, [target] if target.holds_row_values else [])
            question = question.tainted(Taint(inherits_period=history.borrows_period(target.message)))
            return Resolved(
                question.as_change_to(
                    Earlier(target.question, target.reading or "", target.plan, target.message.id)
                )
            )
    return Resolved(question)


def _depend_on(state: TurnState, quoted: Sequence[Past]) -> None:
    for each in quoted:
        state.session.depend_on(each.message.fingerprint)


def _taint_of(
    rewrite: str, state: TurnState, data: Data, past: Sequence[Past], shown: Sequence[Sequence[object]]
) -> Taint:
    """The words of a rewritten question that the model may have taken from rows, or from plans that hold row values."""
    if not shown and not any(each.holds_row_values for each in past):
        return Taint()
    plans = [each.plan for each in past if each.plan]
    cells = [*(cell for row in shown for cell in row), *row_words(plans)]
    typed = "\n".join([state.question.typed, *(each.question for each in past)])
    typed, harmless = (
        with_figures_in_digits(typed, state.locale),
        harmless_words(data.catalogue),
    )
    own_periods = [each.plan for each in past if each.plan and not history.borrows_period(each.message)]
    return Taint.of_rewrite(rewrite, cells, typed, harmless) | Taint(
        clean=words(*(arg.value for plan in plans for arg in plan.args() if not arg.from_rows)),
        clean_periods=tuple(period for plan in own_periods for period in periods_in(plan)),
    )


def _line(number: int, past: Past, sees_data: bool) -> str:
    line = f"{number}. {json.dumps(past.question[:LONGEST_TEXT], ensure_ascii=False)}"
    if past.plan is None or past.reading is None:
        return line
    hidden = past.holds_row_values and not sees_data
    return f"{line}\n   read as: {'(not shown)' if hidden else past.reading[:LONGEST_TEXT]}"


def _rows_that_fit(answer: Answer, room: int) -> Sequence[Sequence[object]]:
    rows = answer.rows[:MOST_ROWS_SHOWN]
    while len(json.dumps(rows, ensure_ascii=False)) > room:
        rows = rows[:-1]
    return rows


def _table(number: int, answer: Answer, count: int) -> str:
    whole = answer.complete and count == answer.row_count
    heading = (
        f"The rows of answer {number}"
        if whole
        else f'Only the first rows of answer {number}, so not for "about"'
    )
    rows = (
        f"{place}: {json.dumps(row, ensure_ascii=False)}" for place, row in enumerate(answer.rows[:count], 1)
    )
    names = json.dumps([column.name for column in answer.columns], ensure_ascii=False)
    return "\n".join([f"{heading}. Columns: {names}", *rows])
