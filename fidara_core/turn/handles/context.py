"""What a tool is handed."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import cast

from fidara_core.api.agent import Agent, Capability, Reply
from fidara_core.api.answer import Answer
from fidara_core.api.data import Data
from fidara_core.api.files import Files
from fidara_core.api.page import Page
from fidara_core.api.proposal import Proposer
from fidara_core.api.recipe import Recipe, ToolCall
from fidara_core.api.rejections import Invalid
from fidara_core.api.timers import Timers
from fidara_core.api.tool import Tool
from fidara_core.api.turn import Links, Model, Shape, Site, State, StoredAnswer
from fidara_core.errors import FidaraError
from fidara_core.ir.plan import Plan
from fidara_core.session.routing import Installed
from fidara_core.session.session import Session
from fidara_core.store import shares
from fidara_core.store.state import StoredState
from fidara_core.text.messages import say
from fidara_core.turn import history
from fidara_core.turn.compose import compose
from fidara_core.turn.failures import explain
from fidara_core.turn.handles.data import CapabilityError, GuardedData, check_reading
from fidara_core.turn.handles.files import FilesHandle
from fidara_core.turn.handles.page import PageBridge
from fidara_core.turn.handles.propose import Proposing
from fidara_core.turn.handles.timers import TimersHandle
from fidara_core.turn.privacy.sharing import recipe_of_plans
from fidara_core.turn.state import Tables, TurnState
from fidara_core.turn.timeout import pauses_timeout
from fidara_core.user import User


class PluginState(StoredState):
    """The `state` handle."""

    get = pauses_timeout(StoredState.get)
    put = pauses_timeout(StoredState.put)
    delete = pauses_timeout(StoredState.delete)
    items = pauses_timeout(StoredState.items)
    update = pauses_timeout(StoredState.update)
    of_anyone = pauses_timeout(StoredState.of_anyone)


@dataclass(frozen=True)
class SharedLinks:
    """The `links` handle."""

    _session: Session

    @pauses_timeout
    async def recipe(self, token: str) -> Recipe:
        return await shares.recipe(self._session.services.store, self._session.user, token)

    @pauses_timeout
    async def revoke(self, call: ToolCall) -> None:
        session = self._session
        await shares.revoke_calls(session.services.store, session.user, call, whole_tenant=session.is_admin)


class ToolContext:
    """The `Context` of one agent or tool. `may_read` is false during `prepare`."""

    def __init__(
        self,
        state: TurnState,
        owner: Installed[Agent] | Installed[Tool],
        may_read: bool = True,
    ) -> None:
        self._state, self._owner, self._may_read = state, owner, may_read
        self._services = state.session.services

    def _need(self, capability: Capability) -> None:
        if capability not in self._owner.item.capabilities:
            raise CapabilityError(f"{self._owner.item.name} did not declare the capability {capability!r}.")

    @property
    def user(self) -> User:
        return self._state.session.user

    @property
    def is_admin(self) -> bool:
        return self._state.session.is_admin

    @property
    def today(self) -> date:
        return self._state.session.today

    @property
    def now(self) -> datetime:
        return self._services.clock()

    @property
    def site(self) -> Site:
        settings = self._services.settings
        return Site(settings.product_name, settings.accent_color, settings.app_origin)

    @property
    def timers(self) -> Timers:
        self._need("jobs")
        return TimersHandle(self._state.session, self._owner.plugin)

    @property
    def data(self) -> Data:
        self._need("read")
        check_reading(self._state.tables is not None)
        return GuardedData(self._state, cast(Tables, self._state.tables).data, self._may_read)

    @property
    def model(self) -> Model | None:
        self._need("model")
        return self._state.model

    @property
    def propose(self) -> Proposer:
        self._need("propose")
        check_reading(self._may_read)
        return Proposing(self._state)

    @property
    def page(self) -> Page:
        self._need("page")
        return PageBridge(self._state)

    @property
    def state(self) -> State:
        return PluginState(self._services.store, self._owner.plugin, self.user)

    @property
    def tenant_state(self) -> State:
        return PluginState(self._services.store, self._owner.plugin, self.user, whole_tenant=True)

    @property
    def links(self) -> Links:
        self._need("read")
        return SharedLinks(self._state.session)

    @property
    def files(self) -> Files:
        self._need("files")
        return FilesHandle(self._state, self._owner.item, self._open_files)

    async def _open_files(self, file_ids: Sequence[str]) -> None:
        self._need("read")
        await open_files(self._state, file_ids)

    def settings(self, section: type[Shape]) -> Shape:
        if section not in self._services.sections:
            raise CapabilityError(f"No plug-in registered the settings section {section.__name__}.")
        return cast(Shape, self._services.sections[section])

    @pauses_timeout
    async def answer(self, message_id: str) -> StoredAnswer:
        self._need("read")
        check_reading(self._may_read)
        return await history.stored(self._state.session, message_id)

    @pauses_timeout
    async def recipe(self, message_id: str) -> Recipe:
        self._need("read")
        return await history.recipe(self._state.session, message_id)

    @pauses_timeout
    async def replay(self, recipe: Recipe) -> Reply:
        from fidara_core.turn.replay import follow  # It calls tools, which are handed this class.

        self._need("read")
        check_reading(self._may_read)
        try:
            return await follow(self._state, recipe.model_copy(update={"agent": self._state.agent}))
        except FidaraError as error:
            return explain(error, self._state.locale, self._state.restricted)

    def recipe_of(self, plans: Sequence[Plan]) -> Recipe:
        self._need("read")
        if recipe := recipe_of_plans(self._state.question, plans, self._state.access_tag):
            return recipe
        raise Invalid(say("not_replayable", self._state.locale))

    @pauses_timeout
    async def compose(self, reply: Reply, rows: int) -> Answer:
        self._need("read")
        return await asyncio.to_thread(compose, self._state, reply, None, rows, clickable=True)


async def open_files(state: TurnState, file_ids: Sequence[str]) -> Tables:
    """Put the files' tables beside the app's, in place of those of any files opened before."""
    before = await state.open_tables()
    state.tables = tables = replace(before, data=before.app, file_ids=(), file_tables=frozenset())
    for entry in state.session.services.registry.tools.values():
        if entry.item.tables and file_ids:
            added = await entry.item.tables(ToolContext(state, entry), file_ids)
            state.tables = tables = replace(
                tables,
                data=tables.data.with_tables(added),
                file_ids=tuple(file_ids),
                file_tables=tables.file_tables | {local.table.name for local in added},
                ever_had_files=True,
            )
    return tables
