"""The installed agents and tools, and which agent has which role."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from fidara_core.api.agent import Agent, Capability
from fidara_core.api.explorer import Explorer
from fidara_core.api.roles import OTHER_FILES, Role
from fidara_core.api.tool import Command, Tool

OWN_PACKAGE = "fidara"
READING: frozenset[Capability] = frozenset({"read", "model"})
Item = TypeVar("Item", Agent, Tool, Command)
Capable = TypeVar("Capable", Agent, Tool)


@dataclass(frozen=True)
class Installed(Generic[Item]):
    """An agent, tool or command, with the plug-in that gave it and that plug-in's distribution.

    `overruns` are the moments at which its shortcut lately ran out of time.
    """

    item: Item
    plugin: str
    package: str
    overruns: list[float] = field(default_factory=list, compare=False)

    @property
    def built_in(self) -> bool:
        return self.package == OWN_PACKAGE


@dataclass
class RoutingTable:
    """The agents and tools that a turn can reach, by name, and the explorer."""

    agents: dict[str, Installed[Agent]] = field(default_factory=dict)
    tools: dict[str, Installed[Tool]] = field(default_factory=dict)
    explorer: Explorer | None = None

    @property
    def routes(self) -> dict[str, str]:
        """Each agent that triage may pick, with the line that it is picked by."""
        return {name: entry.item.route for name, entry in self.agents.items() if entry.item.route}

    @property
    def page_tool(self) -> Installed[Tool] | None:
        """The tool that writes a public link's page. A built-in gives way to a plug-in."""
        return _chosen(entry for entry in self.tools.values() if entry.item.public_page)

    @property
    def why_tool(self) -> Installed[Tool] | None:
        """The tool that explains why a figure changed. A built-in gives way to a plug-in."""
        return _chosen(entry for entry in self.tools.values() if entry.item.explains)

    @property
    def edit_tool(self) -> Installed[Tool] | None:
        """The tool that changes an answer's plan by hand. A built-in gives way to a plug-in."""
        return _chosen(entry for entry in self.tools.values() if entry.item.edits)

    def agent_for(self, role: Role) -> str | None:
        return self._holder(role)

    def agent_for_file(self, name: str) -> str | None:
        _, dot, extension = name.lower().rpartition(".")
        return self._holder(dot + extension if dot else OTHER_FILES) or self._holder(OTHER_FILES)

    def roles_of(self, agent: Agent) -> list[str]:
        return [role for role in sorted(agent.roles) if self._holder(role) == agent.name]

    def extensions_of(self, agent: Agent) -> list[str]:
        """Those that it lists and has not lost to another agent."""
        listed = agent.file_types.extensions if agent.file_types else ()
        return [extension for extension in listed if self._holder(extension) == agent.name]

    def read_only(self) -> "RoutingTable":
        """The same, less every agent and tool that could do more than read."""
        return RoutingTable(_reading(self.agents), _reading(self.tools), self.explorer)

    def _holder(self, claim: str) -> str | None:
        holder = _chosen(entry for entry in self.agents.values() if claim in claims(entry.item))
        return holder.item.name if holder else None


def _chosen(claimants: Iterable[Installed[Capable]]) -> Installed[Capable] | None:
    """A built-in gives way to a plug-in."""
    return min(claimants, key=lambda entry: entry.built_in, default=None)


def claims(agent: Agent) -> set[str]:
    """What only one agent can have: its roles, and the extensions of its files."""
    return {*agent.roles, *(agent.file_types.extensions if agent.file_types else ())}


def _reading(installed: Mapping[str, Installed[Capable]]) -> dict[str, Installed[Capable]]:
    return {name: each for name, each in installed.items() if READING.issuperset(each.item.capabilities)}
