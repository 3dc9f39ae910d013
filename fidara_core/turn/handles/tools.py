"""Calling a tool, and the `tools` handle."""

import logging
from collections.abc import Awaitable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar, cast

from pydantic import ValidationError

from fidara_core.api.agent import Capability, Reply
from fidara_core.api.recipe import ToolCall
from fidara_core.api.rejections import Forbidden, Invalid, NotFound
from fidara_core.api.tool import NoArguments, Tool
from fidara_core.api.turn import Offer
from fidara_core.session.routing import Installed
from fidara_core.text.bad_input import first_fault
from fidara_core.text.messages import say
from fidara_core.turn.handles.context import ToolContext
from fidara_core.turn.privacy.sharing import may_share_call
from fidara_core.turn.state import TurnState
from fidara_core.turn.timeout import pauses_timeout, with_timeout

Found = TypeVar("Found")
log = logging.getLogger(__name__)


class AgentTools:
    """The tools that one agent may call."""

    def __init__(self, state: TurnState, capabilities: frozenset[Capability], may_read: bool) -> None:
        self._state, self._may_read = state, may_read
        self._open = {
            name: entry
            for name, entry in state.session.services.registry.tools.items()
            if entry.item.agent
            and set(entry.item.capabilities) <= set(capabilities)
            and (state.session.is_admin or not entry.item.admin_only)
        }

    def describe(self) -> Mapping[str, str]:
        return {name: entry.item.description for name, entry in self._open.items()}

    @pauses_timeout
    async def offers(self) -> Sequence[Offer]:
        found: list[Offer] = []
        for name, entry in self._open.items():
            if entry.item.offers:
                offers = await _or_none(name, entry.item.offers(self._context(entry)))
                found += [replace(offer, tool=name) for offer in offers or ()]
        return found

    @pauses_timeout
    async def shortcut(self) -> Reply | None:
        for name, entry in self._open.items():
            if entry.item.shortcut:
                arguments = await _or_none(
                    name, entry.item.shortcut(self._context(entry), self._state.question.text)
                )
                if arguments is not None:
                    return cast(Reply, await self.call(name, arguments))
        return None

    @pauses_timeout
    async def call(self, name: str, arguments: Mapping[str, Any]) -> Any:
        if name not in self._open:
            raise NotFound(say("not_found", self._state.locale))
        return await run_tool(self._state, self._open[name], arguments, self._may_read)

    def _context(self, entry: Installed[Tool]) -> ToolContext:
        return ToolContext(self._state, entry, self._may_read)


async def _or_none(tool: str, call: Awaitable[Found]) -> Found | None:
    """A tool that fails to say what it offers is passed over: the question may not be for it at all."""
    try:
        return await with_timeout(call)
    except (Exception, SystemExit):
        log.exception("The tool %s was passed over.", tool)
        return None


async def without_exit(call: Awaitable[Found]) -> Found:
    try:
        return await call
    except SystemExit as error:  # It would end the whole server.
        raise RuntimeError("A plug-in tried to exit.") from error


async def run_tool(
    state: TurnState,
    entry: Installed[Tool],
    arguments: Mapping[str, Any],
    may_read: bool = True,
) -> Any:
    tool = entry.item
    if tool.admin_only and not state.session.is_admin:
        raise Forbidden(say("admins_only", state.locale))
    try:
        typed = tool.arguments.model_validate(arguments)
    except ValidationError as error:
        raise Invalid(first_fault(error, state.locale)) from None
    if "read" in tool.capabilities:
        await state.open_tables()
    context = ToolContext(state, entry, may_read)
    given = await without_exit(
        tool.run(context) if tool.arguments is NoArguments else tool.run(context, typed)
    )
    only_reads = set(tool.capabilities) <= {"read"}
    if (
        isinstance(given, Reply)
        and tool.agent
        and only_reads
        and may_share_call(state.question, arguments.values())
    ):
        state.effects.calls.append(
            (given, ToolCall(tool=tool.name, arguments=typed.model_dump(mode="json", by_alias=True)))
        )
    return given
