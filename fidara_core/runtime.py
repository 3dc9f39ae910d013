"""A running Fidara: what the web layer, the command line and tests drive."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime
from functools import partial
from typing import Any, Self

from fidara_core.api.agent import Reply
from fidara_core.api.answer import Answer
from fidara_core.api.files import StoredFile, Upload
from fidara_core.api.recipe import Recipe
from fidara_core.api.rejections import Invalid, TooLarge
from fidara_core.api.source import Source
from fidara_core.api.turn import StoredAnswer
from fidara_core.catalogue.overlay import load_overlay
from fidara_core.connections import Sources, model_client, open_source
from fidara_core.errors import DataError, NotInCatalogue, PlanError
from fidara_core.ir.plan import Plan
from fidara_core.registry import Registry, load_registry
from fidara_core.session.services import Models, Services
from fidara_core.session.session import Session
from fidara_core.settings import Settings, read_section, read_values, report_unknown
from fidara_core.store import chats
from fidara_core.store.audit import audited
from fidara_core.store.database import Store
from fidara_core.store.limits import count_turn
from fidara_core.store.pages import PAGE_ROWS
from fidara_core.store.retention import expiring
from fidara_core.store.tables import now
from fidara_core.text.messages import say
from fidara_core.trail import exporting_spans, span
from fidara_core.turn import asks, history, public_links, replay, uploads
from fidara_core.turn.compose import compose
from fidara_core.turn.failures import explain
from fidara_core.turn.handles.tools import run_tool
from fidara_core.turn.in_flight import TurnsInFlight
from fidara_core.turn.jobs.clock import Clock
from fidara_core.turn.jobs.runner import Runner
from fidara_core.turn.pipeline import answer_message
from fidara_core.turn.privacy.question import Question
from fidara_core.turn.running import Job, RunningTurn
from fidara_core.turn.state import TurnState
from fidara_core.writes.applying import Runs
from fidara_core.writes.approving import Writes
from fidara_core.writes.resuming import Resumer

LONGEST_MESSAGE = 4000


class Fidara:
    """One running Fidara, with its store, source, model and plug-ins.

    A method that takes a session acts for that verified user, and raises `Rejected` to turn them down.
    """

    def __init__(self, services: Services, registry: Registry) -> None:
        self._services = services
        self.settings, self.registry, self.store = services.settings, registry, services.store
        self.has_model = services.models is not None
        self.has_public_links = services.has_public_links
        runs = Runs(services.store)
        self.writes = Writes(services.store, runs)
        self._resumer = Resumer(services, runs)
        self._jobs, self._clock = Runner(services), Clock(services)
        self._turns = TurnsInFlight(services, self._jobs)

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        *,
        values: Mapping[str, Any] | None = None,
        registry: Registry | None = None,
        source: Source | None = None,
        sources: Sources | None = None,
        models: Models | None = None,
        clock: Callable[[], datetime] = now,
        **overrides: Any,
    ) -> AsyncIterator[Self]:
        """Raises `StartupError`. `overrides` are settings, in lower case, that beat all others.

        `sources` are those that the settings may choose besides the webhooks.
        The other arguments stand in for the environment, the installed plug-ins, the app and the model.
        """
        given = {**(read_values() if values is None else values)}
        given |= {name.upper(): value for name, value in overrides.items()}
        settings = read_section(Settings, given)
        registry = registry or load_registry(settings.disabled_plugins)
        sections = {section: read_section(section, given) for section in registry.sections}
        report_unknown(given, [Settings, *sections])
        overlay = load_overlay([*registry.overlays, *filter(None, [settings.semantics_file])])
        async with AsyncExitStack() as stack:
            if settings.otel_url:
                await stack.enter_async_context(exporting_spans(settings.otel_url))
            if source is None:
                source = await open_source(settings, sources or {})
                stack.push_async_callback(source.close)
            if models is None and (models := model_client(settings)):
                stack.push_async_callback(models.close)
            store = await Store.open(settings.store_url, settings.store_timeout)
            stack.push_async_callback(store.close)
            if settings.retention_days:
                await stack.enter_async_context(expiring(store, settings.retention_days))
            fidara = cls(
                Services(settings, sections, registry, overlay, store, source, models, clock), registry
            )
            await stack.enter_async_context(fidara._jobs.running())
            await stack.enter_async_context(fidara._clock.running())
            stack.push_async_callback(fidara.drain)
            await stack.enter_async_context(fidara._resumer.poller.running())
            yield fidara

    async def drain(self) -> None:
        """Wait for the turns that are running, and the rows that are being written."""
        self._resumer.poller.close()
        await asyncio.gather(self._turns.drain(), self.writes.drain(), return_exceptions=True)

    async def run_timers(self) -> None:
        """Run the timers that are due, without waiting for this process to notice them."""
        await self._clock.run_due()

    async def visit(self, token: str) -> Session:
        """Ask the app whose token this is. Raises `Unauthorized` or `AppUnavailable`."""
        with span("verify"):
            caller = await self._services.source.verify(token)
        self._jobs.seen(caller)
        self._resumer.seen(caller)
        return Session(self._services, caller)

    async def public_page(self, token: str) -> str | None:
        """The report behind a public link, if the link is live."""
        return await public_links.page_of(self._services, token)

    async def start(
        self,
        session: Session,
        message: str | None = None,
        *,
        choice: str | None = None,
        conversation_id: str | None = None,
        agent: str | None = None,
        file_ids: Sequence[str] = (),
    ) -> RunningTurn:
        """Store a message, or the choice of an ask's option, and begin its turn."""
        locale = session.user.locale
        text = (message or "").encode(errors="replace").decode().strip()
        if bool(text) == bool(choice):
            raise Invalid(say("message_or_choice", locale))
        if len(text) > LONGEST_MESSAGE:
            raise TooLarge(say("message_too_long", locale, limit=LONGEST_MESSAGE))
        addressee = await uploads.addressee(session, agent, file_ids)
        if choice:
            chosen = await asks.clicked(session, choice, conversation_id)
            asking = chosen.message
            question = Question.of(history.public_question(asking))
            job: Job = partial(asks.resume, chosen=chosen)
            label, access_tag = chosen.choice.label, asking.fingerprint
            return await self._turns.begin(
                session, question, label, asking.conversation_id, job, choice_tag=access_tag
            )
        job = partial(answer_message, addressee=addressee)
        return await self._turns.begin(
            session, Question.of(text, cacheable=True), text, conversation_id, job, file_ids
        )

    async def upload(self, session: Session, upload: Upload) -> StoredFile:
        """Keep a file for a message to name in its `file_ids`."""
        return await uploads.keep(session, upload)

    async def chat(
        self,
        session: Session,
        message: str | None = None,
        *,
        choice: str | None = None,
        conversation_id: str | None = None,
        agent: str | None = None,
        file_ids: Sequence[str] = (),
    ) -> Answer:
        running = await self.start(
            session, message, choice=choice, conversation_id=conversation_id, agent=agent, file_ids=file_ids
        )
        return await running.answer()

    async def stop(self, session: Session, message_id: str) -> Answer:
        """End a turn or its background job, on whichever process it runs. One that has ended keeps its answer."""
        return await self._turns.stop(session, message_id)

    async def delete_chat(self, session: Session, conversation_id: str) -> None:
        """Delete a chat with all that it holds, and stop whatever is still running in it."""
        await self._turns.delete_chat(session, conversation_id)

    async def replay(self, session: Session, recipe: Recipe, conversation_id: str | None = None) -> Answer:
        """Run a favorite or a share as a turn of this user's, in their scope and with no model."""
        return await self._follow(session, recipe, recipe.question, conversation_id)

    async def rerun(self, session: Session, message_id: str) -> Answer:
        recipe = await history.recipe(session, message_id)
        return await self._follow_on(session, message_id, recipe, recipe.question)

    async def lift(self, session: Session, message_id: str, lift: str, part: int = 0) -> Answer:
        """The same answer without one of its business defaults."""
        return await self._follow_on(
            session, message_id, *await replay.lifted(session, message_id, lift, part)
        )

    async def edit(self, session: Session, message_id: str, change: Mapping[str, Any]) -> Answer:
        """The same answer with another period, grouping or filter."""
        return await self._follow_on(session, message_id, *await replay.edited(session, message_id, change))

    async def drill(self, session: Session, message_id: str, row: int, part: int = 0) -> Answer:
        """The records behind one of an answer's rows, counted from 0."""
        return await self._follow_on(
            session, message_id, *await replay.drilled(session, message_id, row, part)
        )

    async def explain(
        self,
        session: Session,
        message_id: str,
        row: int | None = None,
        part: int = 0,
        column: str | None = None,
    ) -> Answer:
        """Why one of an answer's figures changed: that of one row, or of all of them."""
        return await self._follow_on(
            session, message_id, *await replay.explained(session, message_id, row, part, column)
        )

    async def run_plan(self, session: Session, plan: Plan, *, all_rows: bool = False) -> Answer:
        """Run the caller's own plan and store nothing. As its author, they are told what is wrong with it."""
        await self.count_as_turn(session)
        state = TurnState(session, Question.of(""))
        data = (await state.open_tables()).data
        try:
            async with audited(self.store, session.user, "plan"):
                reply = Reply(results=[await data.run(plan)])
        except DataError as error:
            own_fault = isinstance(error, PlanError) and not isinstance(error, NotInCatalogue)
            reply = Reply(str(error), status="unsure") if own_fault else explain(error, state.locale)
        return await asyncio.to_thread(compose, state, reply, None, None if all_rows else PAGE_ROWS)

    async def count_as_turn(self, session: Session) -> None:
        """For costly work that stores no message. Raises `RateLimited`."""
        await count_turn(self.store, session.user, self.settings.turns_per_minute, self._services.clock())

    async def call_tool(self, session: Session, name: str, arguments: Mapping[str, Any]) -> Any:
        """Call a tool for the user. A `Reply` gives an answer that is not stored, and a `Recipe` one in a new chat."""
        if name not in self.registry.tools:
            raise chats.not_found(session.user)
        state = TurnState(session, Question.of(""))
        async with audited(self.store, session.user, name), asyncio.timeout(self.settings.turn_seconds):
            given = await run_tool(state, self.registry.tools[name], arguments)
        if isinstance(given, Recipe):
            return await self.replay(session, given)
        return await asyncio.to_thread(compose, state, given) if isinstance(given, Reply) else given

    async def stored(self, session: Session, message_id: str) -> StoredAnswer:
        """One of the user's answers, with every row."""
        return await history.stored(session, message_id)

    async def _follow_on(
        self, session: Session, message_id: str, recipe: Recipe, asked: str, access_tag: str | None = None
    ) -> Answer:
        message = await chats.message(self.store, session.user, message_id)
        return await self._follow(session, recipe, asked, message.conversation_id, access_tag)

    async def _follow(
        self,
        session: Session,
        recipe: Recipe,
        asked: str,
        conversation_id: str | None,
        access_tag: str | None = None,
    ) -> Answer:
        job = partial(replay.follow, recipe=recipe)
        running = await self._turns.begin(
            session, Question.of(recipe.question), asked, conversation_id, job, choice_tag=access_tag
        )
        return await running.answer()
