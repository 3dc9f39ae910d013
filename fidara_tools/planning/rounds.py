"""Draft, check, critique and run, within one budget of rounds."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from fidara_core import (
    Ask,
    BadReply,
    Choice,
    FidaraError,
    Model,
    NoMatch,
    NotInCatalogue,
    PlanError,
    QueryFailed,
    Reply,
    Result,
    SeveralMatches,
    TooManyRows,
    Turn,
)
from fidara_core.ir import Outline, Plan, parse_plan
from fidara_tools.planning.amounts import ambiguous_amount
from fidara_tools.planning.builder import Builder
from fidara_tools.planning.coverage import is_timeless, left_out, wrong_date
from fidara_tools.planning.critique import critique
from fidara_tools.planning.cue_words import says
from fidara_tools.planning.describe import clip
from fidara_tools.planning.draft import Draft, FailedAttempt, read_plan, short_query
from fidara_tools.planning.largest import run_or_largest
from fidara_tools.planning.learning import shape_of
from fidara_tools.planning.restricted import missing_data
from fidara_tools.planning.settling import settled
from fidara_tools.planning.short import Link, Query, move_value, probe, replace_invented, steps_of, understood
from fidara_tools.planning.stored_values import plans_by_stored_value
from fidara_tools.planning.validity import is_valid
from fidara_tools.planning.wording import say

ROUNDS = 6
# A model that neither mends the short form nor asks for the whole plan would do no better with more rounds.
SHORT_ROUNDS = 2
MOST_OPTIONS = 5
LABEL_LENGTH = 80


class _PlanRejected(FidaraError):
    """The error for a valid plan that may not be the one asked for. The model is told why, and tries again."""


_RETRYABLE = (BadReply, PlanError, QueryFailed, TooManyRows, NoMatch, _PlanRejected)


async def answer(
    turn: Turn, model: Model, builder: Builder, first: Draft | BadReply | None = None
) -> Reply | Ask:
    """Have the model plan the turn's question, then check the plan and run it. A fault goes back to the model.

    `first` is the model's reply for the first round, where that was asked for ahead of time.
    """
    return await _RetryLoop(turn, model, builder).run(first)


async def run_choice(turn: Turn, choice: Choice) -> Reply:
    """Run the plan behind the option that the user chose, after `answer` asked them."""
    return await run_plan(turn, parse_plan(choice.value["plan"]), choice.value["left_out"])


async def offer_values(turn: Turn, plan: Plan, missed: NoMatch) -> Ask:
    """Ask which stored value a typed word means, where its column has few. Otherwise `missed` is raised."""
    unused = left_out(turn, plan, await asyncio.to_thread(turn.data.check, plan))
    choices = [
        _choice(label, each, unused) for label, each in await plans_by_stored_value(turn, plan, missed)
    ]
    if not choices:
        raise missed
    return Ask(say("which_value", turn.user.locale, typed=missed.typed, label=missed.label), choices)


async def run_plan(turn: Turn, plan: Plan, unused: Sequence[str] = ()) -> Reply:
    """Run a plan as the answer, with a note of the question's words that it left `unused`."""
    turn.step(say("step_query", turn.user.locale))
    results = await run_or_largest(turn, plan)
    note = say("not_applied", turn.user.locale, words=", ".join(f"“{text}”" for text in unused))
    return Reply(results=results, note=" ".join([*_not_the_whole(turn, results), *[note] * bool(unused)]))


def _not_the_whole(turn: Turn, results: Sequence[Result]) -> Sequence[str]:
    """Asked for the company's figure, the sentence itself says whose it is."""
    is_narrowed = results[0].unseen and not results[0].unseen.misleads
    return results[0].access_notes if is_narrowed and says("whole", turn.question) else ()


@dataclass
class _RetryLoop:
    """One question's rounds of drafting and checking, with what went wrong in each.

    `questioned` holds the words that the model was told it left out, and `objections` the plans that a review refused.
    `no_match` is the first name that matched no record, with its plan. A plan `rests_on_rows` if they told which
    column to test.
    """

    turn: Turn
    model: Model
    builder: Builder
    failures: list[FailedAttempt] = field(default_factory=list)
    questioned: set[str] = field(default_factory=set)
    objections: list[tuple[Plan, str]] = field(default_factory=list)
    no_match: tuple[NoMatch, Plan] | None = None
    reviewed: bool = True
    rests_on_rows: bool = False

    async def run(self, first: Draft | BadReply | None) -> Reply | Ask:
        for number in range(ROUNDS):
            draft = None
            try:
                reply = first if number == 0 and first else await self.builder.draft(self.failures)
                if isinstance(reply, BadReply):
                    raise reply
                return await self._act_on(draft := reply)
            except _RETRYABLE as error:
                failure = error
            fault = self.builder.mask.scrub(_explain(failure, short=bool(short_query(draft))))
            attempt = FailedAttempt(fault, draft, isinstance(failure, NotInCatalogue))
            unmatched_again = (
                isinstance(failure, NoMatch) and self.no_match and failure is not self.no_match[0]
            )
            out_of_rounds = (
                attempt.query and sum(bool(each.query) for each in self.failures) + 1 >= SHORT_ROUNDS
            )
            if unmatched_again or out_of_rounds or any(_same(attempt, earlier) for earlier in self.failures):
                break
            self.failures.append(attempt)
        if self.no_match:
            return await offer_values(self.turn, self.no_match[1], self.no_match[0])
        if isinstance(failure, _PlanRejected):
            return self._unsure()
        if isinstance(failure, NotInCatalogue):
            return missing_data(self.turn)
        raise failure

    async def _act_on(self, draft: Draft) -> Reply | Ask:
        if draft.outcome == "plan":
            return await self._use(draft)
        if self.no_match:
            raise self.no_match[0].anew()
        if draft.outcome == "choose":
            return await self._offer_choice(draft)
        if draft.outcome == "report":
            return await self._call_report(draft.report)
        if draft.outcome == "unsure":
            return self._unsure()
        if self.builder.sees_all_tables or any(attempt.new_tables for attempt in self.failures):
            return missing_data(self.turn)
        raise NotInCatalogue(f"The tables shown lacked the data, so others were sought. {draft.thought}")

    async def _use(self, draft: Draft) -> Reply | Ask:
        if written := short_query(draft):
            return await self._use_short(await asyncio.to_thread(understood, written, self.turn))
        plan, outline, unused = await self._checked(draft.steps, draft.reason)
        self._keep_names(plan)
        if self.builder.keeps_earlier and self.turn.earlier:  # It has been an answer, so it needs no review.
            return await run_plan(self.turn, self.turn.earlier.plan, unused)
        await self._review(plan, outline, draft.reason)
        return await self._run(plan, outline, unused)

    async def _use_short(self, query: Query) -> Reply | Ask:
        """It needs no review: code makes its joins, and sets it against the question."""
        self.rests_on_rows |= await replace_invented(query, self.turn)
        missed_before = self.no_match
        try:
            return await self._run_short(query)
        except (NoMatch, SeveralMatches) as missed:
            if not await move_value(query, missed.typed, self.turn):
                raise
        self.no_match, self.rests_on_rows = missed_before, True
        return await self._run_short(query)

    async def _run_short(self, query: Query) -> Reply | Ask:
        plan, outline, links = await asyncio.to_thread(self._from_short, query)
        await self._try_links(links)
        self._keep_names(plan)
        return await self._run(plan, outline, [])

    def _keep_names(self, plan: Plan) -> None:
        """Without a name that matched nothing, or with a looser test of it, the answer is about something else."""
        if self.no_match and _typed_names(plan) < _typed_names(self.no_match[1]):
            raise self.no_match[0].anew()

    async def _run(self, plan: Plan, outline: Outline, unused: list[str]) -> Reply | Ask:
        turn = self.turn
        earlier = turn.earlier.plan if turn.earlier else None
        if amounts := await asyncio.to_thread(
            ambiguous_amount, turn.question, plan, turn.data.catalogue, earlier
        ):
            choices = [
                _choice(label, variant, unused)
                for label, variant in amounts.plans
                if is_valid(variant, self.turn.data)
            ]
            if len(choices) > 1:
                return Ask(say("which_amount", turn.user.locale, word=amounts.word), choices)
        try:
            reply = await run_plan(turn, plan, unused)
        except NoMatch as error:
            self.no_match = self.no_match or (error, plan)
            raise
        except SeveralMatches as several:
            if meant := settled(turn.question, plan, several, turn.data.catalogue):
                return await run_plan(turn, meant, unused)
            raise
        first_try = not self.failures and self.reviewed and not self.rests_on_rows
        if first_try and not turn.earlier and not self.builder.offers and is_timeless(turn, plan, outline):
            await turn.plans.keep(plan, shape_of(turn.question, plan, turn.data.catalogue))
        return reply

    def _from_short(self, query: Query) -> tuple[Plan, Outline, list[Link]]:
        """A short query gives no reasons, so it must use all of the question's numbers, periods and values."""
        turn = self.turn
        steps, links = steps_of(query, turn)
        plan = Plan(steps=steps)
        try:
            outline = turn.data.check(plan)
        except PlanError as error:
            raise PlanError(error.in_plain_words() or "This form cannot say that.") from None
        if unused := left_out(turn, plan, outline):
            raise _PlanRejected(
                f"The question says {', '.join(map(repr, unused))}, which no condition uses as said."
            )
        if problem := wrong_date(turn.question, plan, turn.data.catalogue):
            raise _PlanRejected(problem)
        return plan, outline, links

    async def _try_links(self, links: list[Link]) -> None:
        """A key that only its name suggests is followed once some row bears it out."""
        for link in links:
            if not (await self.turn.data.run(probe(link, self.turn.data.catalogue))).rows:
                raise _PlanRejected(f"{link} does not lead to {link.key.table}. Use {link} itself.")

    async def _checked(self, steps: object, reason: str) -> tuple[Plan, Outline, list[str]]:
        """Words of the question may stay unused only once the model has been asked about them and given a reason."""
        plan = self.builder.mask.restore(read_plan(steps))
        outline = await asyncio.to_thread(self.turn.data.check, plan)
        unused = await asyncio.to_thread(left_out, self.turn, plan, outline)
        if unused and not (reason.strip() and self.questioned.issuperset(unused)):
            self.questioned.update(unused)
            raise _PlanRejected(
                f"The question says {', '.join(map(repr, unused))}, which the plan does not use as said. Put "
                "that in. If the plan is right without it, send the same plan with a `reason` that says why."
            )
        return plan, outline, unused

    async def _review(self, plan: Plan, outline: Outline, reason: str) -> None:
        """A model that has read an objection may stand by the plan, but must say why."""
        problem = next((problem for earlier, problem in self.objections if earlier == plan), None)
        if problem and reason.strip():
            return
        problem = problem or wrong_date(self.turn.question, plan, self.turn.data.catalogue)
        if not problem and outline.joins and outline.aggregates:
            self.turn.step(say("step_critique", self.turn.user.locale))
            try:
                problem = await critique(self.model, self.builder, plan, outline)
            except BadReply:  # no opinion: the plan has passed every check in code, but is not kept
                self.reviewed = False
        if problem:
            self.objections.append((plan, problem))
            raise _PlanRejected(
                f"A reviewer objects: {clip(problem)} Mend the plan. If the reviewer is wrong, send the same "
                "plan with a `reason` that says why."
            )

    async def _offer_choice(self, draft: Draft) -> Ask:
        options = {clip(option.label, LABEL_LENGTH): option for option in draft.options[:MOST_OPTIONS]}
        if len(options) < 2 or "" in options:
            raise PlanError("`choose` needs two or more options, each with its own label and steps.")
        choices = []
        for label, option in options.items():
            plan, _, unused = await self._checked(option.steps, draft.reason)
            choices.append(_choice(label, plan, unused))
        return Ask(say("which_one", self.turn.user.locale), choices)

    async def _call_report(self, title: str) -> Reply:
        for offer in self.builder.offers:
            if offer.title.casefold() == title.casefold():
                reply: Reply = await self.turn.tools.call(offer.tool, offer.arguments)
                return reply
        raise PlanError("No saved report has that title. Write a plan.")

    def _unsure(self) -> Reply:
        return Reply(say("unsure", self.turn.user.locale), status="unsure")


def _choice(label: str, plan: Plan, unused: list[str]) -> Choice:
    return Choice(label, {"plan": plan.to_json(), "left_out": unused})


def _typed_names(plan: Plan) -> int:
    return sum(len(c.args) for c in plan.conditions() if c.op in ("named", "not_named"))


def _same(one: FailedAttempt, other: FailedAttempt) -> bool:
    return one.fault == other.fault and (one.draft and one.draft.steps) == (other.draft and other.draft.steps)


def _explain(error: FidaraError, *, short: bool) -> str:
    if isinstance(error, QueryFailed):
        return "The database could not run the plan. Try a simpler one, with fewer conversions."
    if isinstance(error, TooManyRows):
        return f"{error} Filter or aggregate in an earlier step."
    if isinstance(error, NoMatch) and short:
        return f"{error} It may belong to another column, or be stored as a code or in other words."
    if isinstance(error, NoMatch):
        return (
            f"{error} If it belongs to another column, or is likely stored as a code, a short form or a "
            "translation, try that once, still with `named`. Otherwise reply `unsure`. "
            "Never drop the condition."
        )
    return str(error)
