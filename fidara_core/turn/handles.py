"""The handles that agents and tools get, each behind the capability that was declared for it."""

import logging
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, TypeVar, cast

from pydantic import ValidationError

from fidara_core.api.agent import Agent, Capability, Reply
from fidara_core.api.data import Data, LocalTable, Lookup
from fidara_core.api.files import Files
from fidara_core.api.jobs import Jobs
from fidara_core.api.page import Page
from fidara_core.api.proposal import Proposer
from fidara_core.api.recipe import ToolCall
from fidara_core.api.rejections import Forbidden, Invalid, NotFound
from fidara_core.api.result import Result
from fidara_core.api.tool import NoArguments, Tool
from fidara_core.api.turn import Earlier, Model, Offer, Plans, Shape, State, StoredAnswer, Tools
from fidara_core.catalogue.model import Catalogue
from fidara_core.errors import PlanError
from fidara_core.ir.checks import parse_plan
from fidara_core.ir.outline import Outline
from fidara_core.ir.plan import Plan
from fidara_core.registry import Installed
from fidara_core.store import plans
from fidara_core.store.state import StoredState
from fidara_core.text.messages import say
from fidara_core.turn import history
from fidara_core.turn.file_handle import UserFiles
from fidara_core.turn.glance import glance, off_the_clock
from fidara_core.turn.jobs.handle import JobStarter
from fidara_core.turn.page import PageBridge
from fidara_core.turn.work import Work
from fidara_core.user import User
from fidara_core.writes.handle import Proposing

Found = TypeVar("Found")
log = logging.getLogger(__name__)


class CapabilityError(RuntimeError):
    """A fault of the plug-in's own, so it is logged with its traceback."""


def _check_reading(may_read: bool) -> None:
    if not may_read:
        raise CapabilityError("Data cannot be read in prepare, which may run before triage has passed.")


class PluginState(StoredState):
    get = off_the_clock(StoredState.get)
    put = off_the_clock(StoredState.put)
    delete = off_the_clock(StoredState.delete)
    items = off_the_clock(StoredState.items)


@dataclass(frozen=True)
class GuardedData:
    _work: Work
    _data: Data
    _may_read: bool

    @property
    def catalogue(self) -> Catalogue:
        return self._data.catalogue

    def with_tables(self, tables: Sequence[LocalTable]) -> "GuardedData":
        return GuardedData(self._work, self._data.with_tables(tables), self._may_read)

    def check(self, plan: Plan | dict[str, Any]) -> Outline:
        return self._data.check(plan)

    @off_the_clock
    async def run(self, plan: Plan | dict[str, Any]) -> Result:
        _check_reading(self._may_read)
        self._work.step(say("step_querying", self._work.locale))
        result = await self._data.run(self._work.borrowed.mark(parse_plan(plan)))
        self._work.ran.append(result)
        return result

    @off_the_clock
    async def match(self, table: str, column: str, texts: Sequence[str]) -> Lookup:
        _check_reading(self._may_read)
        return await self._data.match(table, column, texts)


class KeptPlans:
    def __init__(self, work: Work, data: Data) -> None:
        self._work, self._data = work, data
        self._store, self._user = work.visit.services.store, work.visit.user
        self._key = plans.cache_key(work.question, self._user, data.catalogue.fingerprint)

    @off_the_clock
    async def find(self) -> Plan | None:
        if self._work.earlier:
            return None
        if plan := self._if_valid(await plans.verified(self._store, self._user, self._work.question)):
            return plan
        if plan := self._if_valid(await plans.cached(self._store, self._user, self._key)):
            self._work.cache_key = self._key
        return plan

    @off_the_clock
    async def keep(self, plan: Plan) -> None:
        work = self._work
        from_rows = plan.holds_row_values or work.borrowed.doubtful
        if work.may_cache and not work.earlier and not from_rows and not _assumes_a_year(plan, work.question):
            await plans.cache(
                self._store, self._user, self._key, plan, work.visit.services.settings.plan_cache_size
            )
            work.cache_key = self._key

    def _if_valid(self, plan: Plan | None) -> Plan | None:
        try:
            return plan if plan and self._data.check(plan) else None
        except PlanError:
            return None


def _assumes_a_year(plan: Plan, question: str) -> bool:
    """A date that the question does not state was worked out from today, and would go stale in the cache."""
    text = plan.model_dump_json(exclude_defaults=True)
    years = {dated or named for dated, named in re.findall(r'"(\d{4})-\d\d-\d\d|"year":(\d+)', text)}
    years |= {str(arg.value) for arg in plan.args() if re.fullmatch(r"20\d\d", str(arg.value))}
    return any(year not in question for year in years)


class ToolContext:
    """`may_read` is false during `prepare`."""

    def __init__(
        self,
        work: Work,
        owner: Installed[Agent] | Installed[Tool],
        may_read: bool = True,
    ) -> None:
        self._work, self._owner, self._may_read = work, owner, may_read
        self._services = work.visit.services

    def _need(self, capability: Capability) -> None:
        if capability not in self._owner.item.capabilities:
            raise CapabilityError(f"{self._owner.item.name} did not declare the capability {capability!r}.")

    @property
    def user(self) -> User:
        return self._work.visit.user

    @property
    def today(self) -> date:
        return self._work.visit.today

    @property
    def data(self) -> Data:
        self._need("read")
        return GuardedData(self._work, cast(Data, self._work.data), self._may_read)

    @property
    def model(self) -> Model | None:
        self._need("model")
        return self._work.model

    @property
    def propose(self) -> Proposer:
        self._need("propose")
        _check_reading(self._may_read)
        return Proposing(self._work)

    @property
    def page(self) -> Page:
        self._need("page")
        return PageBridge(self._work)

    @property
    def state(self) -> State:
        return PluginState(self._services.store, self._owner.plugin, self.user)

    @property
    def tenant_state(self) -> State:
        return PluginState(self._services.store, self._owner.plugin, self.user, whole_tenant=True)

    @property
    def files(self) -> Files:
        self._need("files")
        return UserFiles(self._work, self._open_files)

    async def _open_files(self, file_ids: Sequence[str]) -> None:
        self._need("read")
        await open_files(self._work, file_ids)

    def settings(self, section: type[Shape]) -> Shape:
        if section not in self._services.sections:
            raise CapabilityError(f"No plug-in registered the settings section {section.__name__}.")
        return cast(Shape, self._services.sections[section])

    @off_the_clock
    async def answer(self, message_id: str) -> StoredAnswer:
        self._need("read")
        _check_reading(self._may_read)
        return await history.stored(self._work.visit, message_id)


class AgentTurn(ToolContext):
    prepared: Any = None

    @property
    def question(self) -> str:
        return self._work.question

    @property
    def earlier(self) -> Earlier | None:
        return self._work.earlier

    @property
    def plans(self) -> Plans:
        return KeptPlans(self._work, self.data)

    @property
    def jobs(self) -> Jobs:
        self._need("jobs")
        return self._work.job or JobStarter(self._work)

    @property
    def tools(self) -> Tools:
        return AgentTools(self._work, self._owner.item.capabilities, self._may_read)

    @property
    def step(self) -> Callable[[str], None]:
        return self._work.step

    def shows_model(self, cells: Iterable[object]) -> None:
        self._work.borrowed.add_cells(cells, self._work.typed)


class AgentTools:
    def __init__(self, work: Work, capabilities: frozenset[Capability], may_read: bool) -> None:
        self._work, self._may_read = work, may_read
        self._open = {
            name: entry
            for name, entry in work.visit.services.registry.tools.items()
            if entry.item.agent
            and set(entry.item.capabilities) <= set(capabilities)
            and (work.visit.is_admin or not entry.item.admin_only)
        }

    def describe(self) -> Mapping[str, str]:
        return {name: entry.item.description for name, entry in self._open.items()}

    @off_the_clock
    async def offers(self) -> Sequence[Offer]:
        found: list[Offer] = []
        for name, entry in self._open.items():
            if entry.item.offers:
                offers = await _look(name, entry.item.offers(self._context(entry)))
                found += [replace(offer, tool=name) for offer in offers or ()]
        return found

    @off_the_clock
    async def shortcut(self) -> Reply | None:
        for name, entry in self._open.items():
            if entry.item.shortcut:
                arguments = await _look(name, entry.item.shortcut(self._context(entry), self._work.question))
                if arguments is not None:
                    return cast(Reply, await self.call(name, arguments))
        return None

    @off_the_clock
    async def call(self, name: str, arguments: Mapping[str, Any]) -> Any:
        if name not in self._open:
            raise NotFound(say("not_found", self._work.locale))
        return await run_tool(self._work, self._open[name], arguments, self._may_read)

    def _context(self, entry: Installed[Tool]) -> ToolContext:
        return ToolContext(self._work, entry, self._may_read)


async def _look(tool: str, look: Awaitable[Found]) -> Found | None:
    """A tool that fails to say what it offers is passed over: the question may not be for it at all."""
    try:
        return await glance(look)
    except (Exception, SystemExit):
        log.exception("The tool %s was passed over.", tool)
        return None


async def open_files(work: Work, file_ids: Sequence[str]) -> None:
    """Put the files' tables beside the app's, in place of those of any files opened before."""
    work.data, work.file_ids, work.file_tables = await work.visit.data(), [], set()
    for entry in work.visit.services.registry.tools.values():
        if entry.item.tables and file_ids:
            tables = await entry.item.tables(ToolContext(work, entry), file_ids)
            work.data, work.may_cache = work.data.with_tables(tables), False
            work.file_ids = list(file_ids)
            work.file_tables |= {local.table.name for local in tables}


async def run_tool(
    work: Work,
    entry: Installed[Tool],
    arguments: Mapping[str, Any],
    may_read: bool = True,
) -> Any:
    tool = entry.item
    if tool.admin_only and not work.visit.is_admin:
        raise Forbidden(say("admins_only", work.locale))
    try:
        typed = tool.arguments.model_validate(arguments)
    except ValidationError as error:
        fault = error.errors()[0]
        name, reason = (
            ".".join(map(str, fault["loc"])) or "The request",
            fault["msg"].removeprefix("Value error, "),
        )
        raise Invalid(say("bad_argument", work.locale, name=name, reason=reason.rstrip("."))) from None
    if "read" in tool.capabilities:
        await work.open_data()
    context = ToolContext(work, entry, may_read)
    try:
        given = await (tool.run(context) if tool.arguments is NoArguments else tool.run(context, typed))
    except SystemExit as error:  # It would end the whole server.
        raise RuntimeError(f"The tool {tool.name} tried to exit.") from error
    only_reads = set(tool.capabilities) <= {"read"}
    if (
        isinstance(given, Reply)
        and tool.agent
        and only_reads
        and not work.borrowed.may_be_in(arguments.values())
    ):
        work.calls.append(
            (given, ToolCall(tool=tool.name, arguments=typed.model_dump(mode="json", by_alias=True)))
        )
    return given
