"""A whole Fidara over an in-memory app, to chat with."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import entry_points
from tempfile import TemporaryDirectory
from typing import Any, Self

from fidara_core.api.agent import Agent
from fidara_core.api.answer import Answer
from fidara_core.api.explorer import Explorer
from fidara_core.api.proposal import Proposal
from fidara_core.api.tool import Tool
from fidara_core.hooks import hookimpl
from fidara_core.registry import Registry, load_registry
from fidara_core.runtime import Fidara
from fidara_core.testing.app import MemoryApp
from fidara_core.testing.model import ScriptedModel
from fidara_core.testing.sample import NOW, sample_app


@dataclass(frozen=True)
class Harness:
    """A whole Fidara over an in-memory app, for a test to chat with."""

    fidara: Fidara
    app: MemoryApp

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        app: MemoryApp | None = None,
        *,
        model: ScriptedModel | None = None,
        plugins: Mapping[str, object] | None = None,
        installed: bool = True,
        now: datetime = NOW,
        **settings: Any,
    ) -> AsyncIterator[Self]:
        """It reads no environment, keeps its store in a temporary folder, and has a stopped clock.

        `plugins` are added to the `installed` ones, and replace any of the same name.
        """
        app, plugins = app or sample_app(), plugins or {}
        left_out = [
            *plugins.keys() & entry_points(group="fidara").names,
            *settings.get("disabled_plugins", ()),
        ]
        registry = load_registry(left_out) if installed else Registry()
        for name, plugin in plugins.items():
            registry.add(name, plugin, "")
        with TemporaryDirectory() as folder:
            values = {"DATA_DIR": folder, "ADMIN_ROLES": "admin", "TURNS_PER_MINUTE": 0}
            async with Fidara.open(
                values=values, registry=registry, source=app, models=model, clock=lambda: now, **settings
            ) as fidara:
                yield cls(fidara, app)

    async def ask(self, token: str, message: str, *, after: Answer | None = None) -> Answer:
        """Send a message: in a new conversation, or in that of an earlier answer."""
        conversation_id = after.conversation_id if after else None
        return await self.fidara.chat(
            await self.fidara.visit(token), message, conversation_id=conversation_id
        )

    async def choose(self, token: str, answer: Answer, label: str) -> Answer:
        """Click the option of an ask whose label holds this text."""
        [option] = [each for each in (answer.ask.options if answer.ask else ()) if label in each.label]
        return await self.fidara.chat(await self.fidara.visit(token), choice=option.id)

    async def apply(self, token: str, proposal_id: str) -> Proposal:
        """Click Apply on a proposal's card."""
        shown = await self.fidara.writes.show(await self.fidara.visit(token), proposal_id)
        return await self.fidara.writes.apply(await self.fidara.visit(token), shown.approval_id or "")


def plugin_of(*items: Agent | Tool | Explorer) -> object:
    """A plug-in that gives these agents and tools."""

    class Plugin:
        @hookimpl
        def fidara_agents(self) -> list[Agent]:
            return [item for item in items if isinstance(item, Agent)]

        @hookimpl
        def fidara_tools(self) -> list[Tool | Explorer]:
            return [item for item in items if isinstance(item, Tool | Explorer)]

    return Plugin()
