"""The write agent. It can only propose: a message, even "yes", never saves anything."""

from collections.abc import Sequence
from typing import Any

from fidara_agents_builtin.write.draft import Entry, draft_of
from fidara_agents_builtin.write.filling import CANCEL, USE_FORM, Filler, MustAsk, Progress, say
from fidara_core import Agent, Ask, Choice, Form, HandOver, Proposal, Reply, Turn
from fidara_tools.planning import is_plain_question

MOST_RECORDS = 20
MOST_LINES = 50
MOST_ACTIONS_NAMED = 8
MOST_FIELDS_NAMED = 12


class Write(Agent):
    name = "write"
    capabilities = frozenset({"read", "model", "propose"})
    route = (
        "adds or changes records in the app (add a customer, set a price, cancel an order), also when told as "
        "news (X has a new phone number); and what follows such a request: a missing value, a correction, yes, undo"
    )

    async def fits(self, turn: Turn) -> bool | None:
        return False if is_plain_question(turn.question, turn.data.catalogue) else None

    async def run(self, turn: Turn) -> Reply | Ask:
        locale, forms = turn.user.locale, await turn.propose.forms()
        if not forms:
            return Reply(say("read_only", locale), status="refused")
        if not turn.model:
            return Reply(say("no_model", locale), status="unsure")
        turn.step(say("step_drafting", locale))
        draft = await draft_of(turn, turn.model, forms)
        match "bulk" if len(draft.changes) > MOST_RECORDS else draft.outcome:
            case "propose":
                draft.changes = draft.changes or [Entry()]
                return await _propose(turn, Progress(draft=draft))
            case "undo":
                return _reply(await turn.propose.undo_last(), "review_undo", locale)
            case "approve":
                return Reply(say("approve", locale))
            case "unsupported":
                return Reply(say("unsupported", locale, actions=_in_words(forms, locale)), status="refused")
            case "question":
                raise HandOver
            case outcome:
                return Reply(say(outcome, locale, limit=MOST_RECORDS), status="unsure")

    async def resume(self, turn: Turn, state: dict[str, Any], choice: Choice) -> Reply | Ask:
        progress = Progress.model_validate(state)
        if choice.value == CANCEL:
            return Reply(say("cancelled", turn.user.locale))
        if choice.value == USE_FORM:
            progress.use_form = True
        else:
            topic, value = choice.value
            progress.chosen[topic] = value
        return await _propose(turn, progress)


async def _propose(turn: Turn, progress: Progress) -> Reply | Ask:
    locale, draft = turn.user.locale, progress.draft
    forms = {each.action: each for each in await turn.propose.forms()}
    lines = draft.lines if draft.lines and draft.lines.changes else None
    if draft.action not in forms or (lines and lines.action not in forms):
        return Reply(status="unavailable")
    if lines and (len(draft.changes) > 1 or len(lines.changes) > MOST_LINES):
        return Reply(say("one_document", locale, limit=MOST_LINES), status="unsure")
    form = forms[draft.action]
    filler = Filler(turn, form, progress)
    try:
        changes = await filler.changes(draft.changes)
        if lines:
            line_filler = Filler(turn, _without_parent(forms[lines.action], form, turn), progress)
            line_changes = lines.action, await line_filler.changes(lines.changes)
            filler.notes += line_filler.notes
    except MustAsk as asking:
        return asking.ask
    turn.step(say("step_checking", locale))
    if lines:
        proposal = await turn.propose.hold(form.action, changes, lines=line_changes)
    else:
        proposal = await turn.propose.hold(form.action, changes)
    if progress.use_form:
        return Reply(say("fill_in", locale), proposal=proposal)
    return _reply(proposal, "review", locale, filler.notes)


def _without_parent(lines: Form, parent: Form, turn: Turn) -> Form:
    """The lines' form without the field that gets the parent's key, which the user cannot be asked for."""
    part_of = turn.data.catalogue.tables[lines.table].part_of
    links = [field.name for field in lines.fields if field.table == parent.table]
    links = [name for name in links if part_of and name in part_of.columns] or links
    return lines.model_copy(update={"fields": [field for field in lines.fields if field.name not in links]})


def _reply(proposal: Proposal, wording: str, locale: str, notes: Sequence[str] = ()) -> Reply:
    def text(key: str) -> str:
        name = proposal.rows[0].name or proposal.form.label
        return " ".join([*dict.fromkeys(notes), say(key, locale, name=name)])

    if proposal.row_count == 1 and proposal.repeats and (twin := proposal.rows[0].twin):
        return Reply(say("has_twin", locale, name=twin.name), proposal=proposal)
    # A document is applied whole, so one bad row holds it all up.
    if proposal.counts.keys() == {"ready"} if proposal.lines else "ready" in proposal.counts:
        return Reply(text(wording), proposal=proposal)
    if proposal.counts == {"unchanged": 1}:
        return Reply(text("unchanged"))
    return Reply(text("not_ready"), status="unsure", proposal=proposal)


def _in_words(forms: Sequence[Form], locale: str) -> str:
    return "; ".join(
        say(
            form.verb,
            locale,
            label=form.label,
            fields=", ".join(field.label for field in form.fields[:MOST_FIELDS_NAMED]),
        )
        for form in forms[:MOST_ACTIONS_NAMED]
    )
