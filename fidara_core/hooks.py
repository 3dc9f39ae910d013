"""The three hook families: settings, the semantic overlay, and agents and tools.

A plug-in is a module named by an entry point of the group `fidara`. It may set `FIDARA_API` to the version
that it was written for.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import pluggy

from fidara_core.api.agent import Agent
from fidara_core.api.explorer import Explorer
from fidara_core.api.tool import Command, Tool
from fidara_core.settings import Section

API_VERSION = 1
"""The version of the plug-in API. A plug-in whose `FIDARA_API` differs stops the start."""
hookimpl = pluggy.HookimplMarker("fidara")
"""The decorator that marks a function as a plug-in's hook."""
hookspec = pluggy.HookspecMarker("fidara")


class Hooks(Protocol):
    """The hooks that a plug-in may implement."""

    @hookspec
    def fidara_settings(self) -> type[Section]:
        """The plug-in's own settings section."""

    @hookspec
    def fidara_overlays(self) -> Sequence[Path | Mapping[str, Any]]:
        """Overlay documents. The operator's own file is applied after them."""

    @hookspec
    def fidara_agents(self) -> Sequence[Agent]:
        """Agents. Each one's `route` joins the routing table."""

    @hookspec
    def fidara_tools(self) -> Sequence[Tool | Command | Explorer]:
        """Tools for agents, MCP clients and HTTP, commands for the command line, and an explorer."""
