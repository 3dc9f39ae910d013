"""The installed plug-ins, and the routing table that is generated from them."""

import inspect
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, Generic, TypeVar, get_args

import pluggy

from fidara_core.api.agent import Agent, Capability
from fidara_core.api.tool import Command, Tool
from fidara_core.catalogue.overlay import load_overlay
from fidara_core.errors import StartupError
from fidara_core.hooks import API_VERSION, Hooks
from fidara_core.settings import PREFIX, Section, Settings

DEFAULT_AGENT = "retrieval"
FILES_AGENT = "records"
REFINE_AGENT = "refine"
BUILT_IN_COMMANDS = ("serve", "demo", "plugins", "check")
MCP_CHAT_TOOL = "ask"
OWN_PACKAGE = "fidara"
READING: frozenset[Capability] = frozenset({"read", "model"})
Item = TypeVar("Item", Agent, Tool, Command)
Capable = TypeVar("Capable", Agent, Tool)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Installed(Generic[Item]):
    """An agent, tool or command, with the plug-in that gave it and that plug-in's distribution.

    `overruns` are the moments at which its shortcut lately ran out of time.
    """

    item: Item
    plugin: str
    package: str
    overruns: list[float] = field(default_factory=list, compare=False)


@dataclass
class Registry:
    plugins: dict[str, str] = field(default_factory=dict)
    agents: dict[str, Installed[Agent]] = field(default_factory=dict)
    tools: dict[str, Installed[Tool]] = field(default_factory=dict)
    commands: dict[str, Installed[Command]] = field(default_factory=dict)
    sections: list[type[Section]] = field(default_factory=list)
    overlays: list[Path | Mapping[str, Any]] = field(default_factory=list)

    @property
    def routes(self) -> dict[str, str]:
        """The routing table: each agent that triage may pick, with the line that it is picked by."""
        return {name: entry.item.route for name, entry in self.agents.items() if entry.item.route}

    def read_only(self) -> "Registry":
        """The same, less every agent and tool that could do more than read."""
        return replace(self, agents=_reading(self.agents), tools=_reading(self.tools))

    def describe(self) -> dict[str, Any]:
        """What `fidara plugins --json` prints."""

        def entry(installed: Installed[Agent] | Installed[Tool]) -> dict[str, Any]:
            return {
                "name": installed.item.name,
                "plugin": installed.plugin,
                "package": installed.package,
                "capabilities": sorted(installed.item.capabilities),
            }

        return {
            "agents": [entry(agent) | {"route": agent.item.route} for agent in self.agents.values()],
            "tools": [entry(tool) | {"callers": tool.item.callers} for tool in self.tools.values()],
            "commands": [{"name": name, "package": each.package} for name, each in self.commands.items()],
        }

    def add(self, name: str, plugin: object, package: str) -> None:
        """Take in all that one plug-in gives."""
        with _blamed_on(name):
            if name in self.plugins:
                raise ValueError(f"its name is taken by the package {self.plugins[name]}")
            self.plugins[name] = package
            hooks = _hooks_of(name, plugin)
            for section in hooks.fidara_settings():
                self._add_section(section)
            for documents in hooks.fidara_overlays():
                load_overlay(documents)  # Checked here, where a fault has a known author.
                self.overlays += documents
            for agents in hooks.fidara_agents():
                for agent in agents:
                    _check_agent(agent)
                    _claim(self.agents, Installed(agent, name, package))
            for tools in hooks.fidara_tools():
                for tool in tools:
                    if isinstance(tool, Command):
                        self._add_command(Installed(tool, name, package))
                    else:
                        self._add_tool(Installed(tool, name, package))

    def _add_section(self, section: type[Section]) -> None:
        if not (isinstance(section, type) and issubclass(section, Section)):
            raise TypeError("fidara_settings must return a subclass of Section")
        others: list[type[Section]] = [Settings, *self.sections]
        for other in others:
            if taken := sorted(section.names().keys() & other.names().keys()):
                raise ValueError(f"the setting {PREFIX}{taken[0]} is not its own")
        self.sections.append(section)

    def _add_command(self, installed: Installed[Command]) -> None:
        if installed.item.name in BUILT_IN_COMMANDS:
            raise ValueError(f"the name {installed.item.name} is taken by a built-in command")
        _claim(self.commands, installed)

    def _add_tool(self, installed: Installed[Tool]) -> None:
        tool = installed.item
        if not (isinstance(tool, Tool) and inspect.iscoroutinefunction(tool.run) and tool.arguments):
            raise TypeError("fidara_tools must return Tool objects whose `run` is an async function")
        _check_capabilities(tool)
        if tool.mcp and (beyond := sorted(set(tool.capabilities) - READING)):
            raise ValueError(f"{tool.name} declares {beyond[0]!r}, and MCP clients may only read")
        if tool.mcp and tool.name == MCP_CHAT_TOOL:
            raise ValueError(f"the name {tool.name} is taken by the chat's own MCP tool")
        if tool.http and not tool.http.path.startswith("/"):
            raise ValueError(f"the path of {tool.name} must start with /")
        for other in self.tools.values():
            ours, theirs = tool.http, other.item.http
            if ours and theirs and (ours.method, ours.path) == (theirs.method, theirs.path):
                raise ValueError(
                    f"the route {ours.method} {ours.path} is taken by the plug-in {other.plugin}"
                )
        _claim(self.tools, installed)


def load_registry(disabled: Sequence[str] = ()) -> Registry:
    """The plug-ins of the entry-point group `fidara`. Raises `StartupError`."""
    registry = Registry()
    points = entry_points(group="fidara")
    for name in sorted(set(disabled) - points.names):
        log.warning("%sDISABLED_PLUGINS names %s, which is not installed.", PREFIX, name)
    # The built-ins go first, so that a clash of names is laid at the newcomer's door.
    for point in sorted(points, key=lambda point: (_package(point) != OWN_PACKAGE, point.name)):
        if point.name not in disabled:
            with _blamed_on(point.name):
                plugin = point.load()
            registry.add(point.name, plugin, _package(point))
    return registry


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else ""


def _reading(installed: Mapping[str, Installed[Capable]]) -> dict[str, Installed[Capable]]:
    return {name: each for name, each in installed.items() if READING.issuperset(each.item.capabilities)}


@contextmanager
def _blamed_on(plugin: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        if type(error) not in (ValueError, TypeError, StartupError):
            cause = f"{type(error).__name__}: {cause}"
        raise StartupError(
            f"The plug-in {plugin} cannot start: {cause}. {PREFIX}DISABLED_PLUGINS={plugin} turns it off."
        ) from error


def _hooks_of(name: str, plugin: object) -> pluggy.HookRelay:
    """Each plug-in has a manager to itself, so that whatever a hook gives or raises has a known author."""
    wanted = getattr(plugin, "FIDARA_API", API_VERSION)
    if wanted != API_VERSION:
        raise ValueError(f"it was written for plug-in API {wanted}, and this Fidara has API {API_VERSION}")
    manager = pluggy.PluginManager("fidara")
    manager.add_hookspecs(Hooks)
    manager.register(plugin, name)
    known = [hook for hook in vars(Hooks) if hook.startswith("fidara_")]
    marked = {caller.name for caller in manager.get_hookcallers(plugin) or ()}
    meant = {each for each in dir(plugin) if each.startswith("fidara_") and callable(getattr(plugin, each))}
    if unknown := sorted((marked | meant) - set(known)):
        raise ValueError(f"{unknown[0]} is not a hook; the hooks are {', '.join(known)}")
    if unmarked := sorted(meant - marked):
        raise ValueError(f"{unmarked[0]} lacks the @hookimpl decorator")
    if not marked:
        raise ValueError(f"it has none of the hooks {', '.join(known)}")
    return manager.hook


def _check_agent(agent: Agent) -> None:
    if not isinstance(agent, Agent):
        raise TypeError("fidara_agents must return instances of Agent")
    if missing := [name for name in ("name", "capabilities", "route") if not hasattr(agent, name)]:
        raise TypeError(f"its agent {type(agent).__name__} does not set `{missing[0]}`")
    for method in ("run", "resume", "shortcut", "prepare"):
        if not inspect.iscoroutinefunction(getattr(agent, method)):
            raise TypeError(f"`{method}` of its agent {agent.name} must be an async function")
    _check_capabilities(agent)


def _check_capabilities(item: Agent | Tool) -> None:
    known = get_args(Capability)
    if unknown := sorted(set(item.capabilities) - set(known)):
        raise ValueError(f"{item.name} declares {unknown[0]!r}; the capabilities are {', '.join(known)}")


def _claim(taken: dict[str, Installed[Item]], installed: Installed[Item]) -> None:
    name = installed.item.name
    if name in taken:
        raise ValueError(f"the name {name} is taken by the plug-in {taken[name].plugin}")
    taken[name] = installed
