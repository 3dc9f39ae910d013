"""From an agent's reply to the answer that is sent, and to what the store keeps of it."""

from collections.abc import Iterator, Sequence

from fidara_core.api.agent import Ask, Reply
from fidara_core.api.answer import Answer, Component, Part, WireCell
from fidara_core.api.jobs import JobView
from fidara_core.api.recipe import Recipe
from fidara_core.api.result import Result
from fidara_core.api.wire import to_wire
from fidara_core.data.unseen.sentences import caveat, notes_of
from fidara_core.store.chats import Ending
from fidara_core.store.pages import PAGE_ROWS, StoredPage, cut, pack
from fidara_core.text.messages import say
from fidara_core.turn import asks
from fidara_core.turn.components import as_exhibit, pick_component, shown_as
from fidara_core.turn.drill import can_drill
from fidara_core.turn.failures import unavailable
from fidara_core.turn.privacy.sharing import recipe_of_plans
from fidara_core.turn.state import TurnState
from fidara_core.turn.summary import summarise

FAILED = ("unsure", "unavailable", "refused", "error")


def compose(
    state: TurnState,
    outcome: Reply | Ask,
    message_id: str | None = None,
    page_rows: int | None = PAGE_ROWS,
    *,
    clickable: bool = False,
) -> Answer:
    """With no `message_id` the answer is not stored, so nothing in it is marked for a click unless `clickable`."""
    about = {
        "message_id": message_id,
        "agent": state.agent,
        "model_calls": state.model.calls if state.model else 0,
    }
    if isinstance(outcome, Ask):
        answer = Answer(status="ambiguous", text=outcome.question, ask=asks.view(outcome, message_id))
        return answer.model_copy(update=about | {"component": Component(kind="clarification")})
    stored = bool(message_id)
    parts = [_part(state, result, page_rows, stored, stored or clickable) for result in outcome.results]
    for part, caption in zip(parts, outcome.captions, strict=False):
        part.title, part.notes = caption.title, [*caption.notes, *part.notes]
        part.component = (shown_as(part.component, caption.view) if caption.view else None) or part.component
    single = len(parts) == 1 and not outcome.captions
    answer = Answer(
        **dict(parts[0] if single else Part(component=Component(kind="dashboard" if parts else "text"))),
        parts=[] if single else parts,
        status=outcome.status,
        text=f"{_text(state, outcome)} {outcome.note}".strip(),
        proposal=outcome.proposal,
        suggestions=list(outcome.suggestions),
        pointer=state.effects.pointer if outcome.status == "success" else None,
        file=outcome.file,
        card=outcome.card,
        replayable=bool(message_id and _recipe(state, outcome)),
    )
    if outcome.view and (shown := shown_as(answer.component, outcome.view)):
        answer.component = shown
    elif outcome.view and answer.rows:
        answer.text = (
            f"{say('pie_unsuited' if outcome.view == 'pie' else 'view_unsuited', state.locale)} {answer.text}"
        )
    if outcome.report:
        for part, result in zip(parts, outcome.results, strict=True):
            part.component = as_exhibit(result, part.component)
        whole = Part(component=Component(kind="report"))
        answer = answer.model_copy(update=dict(whole) | {"parts": parts, "report": outcome.report})
    if message_id and state.effects.job and state.effects.job[0] is outcome:
        answer.job = JobView(id=message_id, state="running")
    answer.access_notes = list(dict.fromkeys([*notes_of(outcome.results), *outcome.access_notes]))
    return answer.model_copy(update=about)


def ending(state: TurnState, outcome: Reply | Ask, answer: Answer, *, report: bool = True) -> Ending:
    """`report` puts a failed question before the admins."""
    results = outcome.results if isinstance(outcome, Reply) else ()
    recipe = _recipe(state, outcome) if isinstance(outcome, Reply) else None
    holds_data = (
        bool(state.choice_tag) or (state.agent is not None and answer.status != "error") or bool(results)
    )
    holds_data |= answer.proposal is not None
    message = {
        "answer": answer.model_dump(mode="json"),
        "standalone": state.question.public,
        "plans": [result.plan.to_json() for result in results] or None,
        "recipe": recipe and recipe.to_json(),
        "fingerprint": state.access_tag if holds_data else None,
        "cache_key": state.effects.cache_key,
    }
    pages = [
        page
        for place, (result, part) in enumerate(zip(results, answer.parts or [answer], strict=False))
        for page in _later_pages(state, result, place, len(part.rows))
    ]
    ask = (
        asks.SavedAsk.of(outcome, state).model_dump(mode="json", by_alias=True)
        if isinstance(outcome, Ask)
        else None
    )
    failure = {"question": state.question.public, "reason": answer.status, "comment": ""}
    job = (
        state.effects.job[1] | {"conversation_id": answer.conversation_id}
        if state.effects.job and answer.job
        else None
    )
    return Ending(message, pages, ask, failure if report and answer.status in FAILED else None, job=job)


def _text(state: TurnState, reply: Reply) -> str:
    if reply.status == "unavailable" and reply.text != say("withheld", state.locale):
        return unavailable(state.restricted, state.locale).text
    # A report, or a result that a plug-in has reworked, may hold shares or differences that its plan did not.
    doubtful = [
        each
        for each in reply.results
        if reply.report or not _straight_from_plans(state, [each]) or (each.unseen and each.unseen.misleads)
    ]
    if reply.text:
        return f"{reply.text} {caveat(doubtful, state.locale)}".strip()
    if len(reply.results) > 1:
        text = say("dashboard", state.locale, count=len(reply.results))
        return f"{text} {caveat(doubtful, state.locale)}".strip()
    if reply.results:
        return summarise(reply.results[0], state.locale)
    return say(
        {"refused": "refused_harmful", "error": "crashed", "success": "nothing"}.get(reply.status, "unsure"),
        state.locale,
    )


def _cells(result: Result, start: int = 0, end: int | None = None) -> Iterator[list[WireCell]]:
    return (list(map(to_wire, row)) for row in result.rows[start:end])


def _later_pages(state: TurnState, result: Result, place: int, start: int) -> Iterator[StoredPage]:
    for rows in cut(_cells(result, start)):
        yield pack(rows, place, start, state.session.user.timezone if _can_run_again(state, result) else None)
        start += len(rows)


def _part(state: TurnState, result: Result, page_rows: int | None, stored: bool, clickable: bool) -> Part:
    component, explorer = pick_component(result), state.session.services.registry.explorer
    if clickable and explorer and state.tables and result.rows and _can_run_again(state, result):
        component.drillable = can_drill(explorer, result, state.tables.data)
        if (why := state.session.services.registry.why_tool) and why.item.explains:
            component.explainable = why.item.explains(result, state.tables.data.catalogue)
    component.drillable |= bool(clickable and explorer and result.waterfall)
    return Part(
        reading=result.reading,
        columns=list(result.columns),
        rows=next(cut(_cells(result)), []) if stored else list(_cells(result, 0, page_rows)),
        row_count=len(result.rows),
        complete=result.complete,
        component=component,
        defaults=list(result.defaults),
        filters=list(result.filters),
        matches=list(result.matches),
        notes=list(result.notes),
        access_notes=list(result.access_notes),
        as_of=result.as_of,
        waterfall=[plan.to_json() for plan in result.waterfall],
    )


def _straight_from_plans(state: TurnState, results: Sequence[Result]) -> bool:
    """A result that a plug-in has reworked is not what its plan would give again."""
    return all(any(result is ran for ran in state.effects.results) for result in results)


def _can_run_again(state: TurnState, result: Result) -> bool:
    """Whether its plan alone gives the result, from the app's tables."""
    return bool(
        state.tables and _straight_from_plans(state, [result]) and not state.tables.files_read([result.plan])
    )


def _recipe(state: TurnState, reply: Reply) -> Recipe | None:
    if reply.status != "success" or reply.report:
        return None
    if call := next((call for given, call in state.effects.calls if given is reply), None):
        return Recipe(question=state.question.public, agent=state.agent, call=call)
    if not (state.tables and reply.results and _straight_from_plans(state, reply.results)):
        return None
    plans = [result.plan for result in reply.results]
    recipe = recipe_of_plans(state.question, plans, state.access_tag)
    return recipe and recipe.model_copy(
        update={"agent": state.agent, "file_ids": state.tables.files_read(plans)}
    )
