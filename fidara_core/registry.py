"""The installed plug-ins: loading them, and stopping the start where one is at fault."""

import inspect
import logging
import re
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, get_args

import pluggy

from fidara_core.api.agent import Agent, Capability
from fidara_core.api.explorer import Explorer
from fidara_core.api.roles import FileTypes, Role, Switch, SwitchIcon, Wording, worded
from fidara_core.api.tool import Command, Tool
from fidara_core.catalogue.overlay import load_overlay
from fidara_core.errors import StartupError
from fidara_core.hooks import API_VERSION, Hooks
from fidara_core.session.routing import OWN_PACKAGE, READING, Installed, Item, RoutingTable, claims
from fidara_core.settings import PREFIX, Section, Settings

BUILT_IN_COMMANDS = ("serve", "demo", "check", "draft", "openapi", "plugins", "audit", "erase")
MCP_CHAT_TOOL = "ask"
log = logging.getLogger(__name__)


@dataclass
class Registry(RoutingTable):
    """All that the installed plug-ins give, checked as it is added."""

    plugins: dict[str, str] = field(default_factory=dict)
    commands: dict[str, Installed[Command]] = field(default_factory=dict)
    sections: list[type[Section]] = field(default_factory=list)
    overlays: list[Path | Mapping[str, Any]] = field(default_factory=list)
    explorer_plugin: str | None = None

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
                    self._add_agent(Installed(agent, name, package))
            for tools in hooks.fidara_tools():
                for tool in tools:
                    if isinstance(tool, Command):
                        self._add_command(Installed(tool, name, package))
                    elif isinstance(tool, Explorer):
                        self._add_explorer(tool, name)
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

    def _add_agent(self, installed: Installed[Agent]) -> None:
        _check_agent(installed.item)
        rivals = [other for other in self.agents.values() if other.built_in == installed.built_in]
        _claim(self.agents, installed)
        for rival in rivals:
            if both := sorted(claims(installed.item) & claims(rival.item)):
                raise ValueError(f"it claims {both[0]!r}, and so does the plug-in {rival.plugin}")

    def _add_command(self, installed: Installed[Command]) -> None:
        if installed.item.name in BUILT_IN_COMMANDS:
            raise ValueError(f"the name {installed.item.name} is taken by a built-in command")
        installed.item.add_arguments(ArgumentParser())  # A fault here would break every command.
        _claim(self.commands, installed)

    def _add_explorer(self, explorer: Explorer, plugin: str) -> None:
        """The built-in one is loaded first, and gives way."""
        if self.explorer_plugin and self.plugins[self.explorer_plugin] != OWN_PACKAGE:
            raise ValueError(f"it gives an explorer, and so does the plug-in {self.explorer_plugin}")
        self.explorer, self.explorer_plugin = explorer, plugin

    def _add_tool(self, installed: Installed[Tool]) -> None:
        tool = installed.item
        if not (isinstance(tool, Tool) and inspect.iscoroutinefunction(tool.run) and tool.arguments):
            raise TypeError("fidara_tools must return Tool objects whose `run` is an async function")
        _check_capabilities(tool)
        if tool.mcp and (beyond := sorted(set(tool.capabilities) - READING)):
            raise ValueError(f"{tool.name} declares {beyond[0]!r}, and MCP clients may only read")
        if tool.meter and not READING.issuperset(
            tool.capabilities
        ):  # or read-only sessions would go unmetered
            raise ValueError(f"{tool.name} has a meter, so it may declare only 'read' and 'model'")
        if tool.mcp and tool.name == MCP_CHAT_TOOL:
            raise ValueError(f"the name {tool.name} is taken by the chat's own MCP tool")
        if tool.http and not tool.http.path.startswith("/"):
            raise ValueError(f"the path of {tool.name} must start with /")
        if tool.public_page and (rival := self.page_tool) and not rival.built_in:
            raise ValueError(f"it writes public pages, and so does the plug-in {rival.plugin}")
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
    for method in ("run", "resume", "shortcut", "prepare", "check_upload"):
        if not inspect.iscoroutinefunction(getattr(agent, method)):
            raise TypeError(f"`{method}` of its agent {agent.name} must be an async function")
    _check_capabilities(agent)
    _check_known(agent.name, agent.roles, Role, "roles")
    switch, file_types = agent.switch, agent.file_types
    if not (isinstance(switch, Switch | None) and isinstance(file_types, FileTypes | None)):
        raise TypeError(f"`switch` of {agent.name} must be a Switch, and `file_types` a FileTypes")
    if switch:
        _check_known(agent.name, [switch.icon], SwitchIcon, "icons")
        _check_wording(agent.name, switch.label, switch.hint, switch.placeholder)
    if file_types:
        _check_wording(agent.name, file_types.label)
        if "files" not in agent.capabilities:
            raise ValueError(f"{agent.name} takes files, so it must declare the capability 'files'")
        for extension in file_types.extensions:
            if not re.fullmatch(r"\*|\.[a-z0-9_+-]+", extension):
                raise ValueError(f"{agent.name} lists {extension!r}; write extensions like ['.pdf']")


def _check_wording(owner: str, *wordings: Wording) -> None:
    """Every user's screen asks for these, so one that fails would keep the chat from opening."""
    if not all(isinstance(worded(wording, "en"), str) for wording in wordings):
        raise TypeError(f"each label of {owner} must be text, or a function of the locale that gives text")


def _check_capabilities(item: Agent | Tool) -> None:
    _check_known(item.name, item.capabilities, Capability, "capabilities")


def _check_known(owner: str, declared: Iterable[str], literal: object, plural: str) -> None:
    known = get_args(literal)
    if unknown := sorted(set(declared) - set(known)):
        raise ValueError(f"{owner} declares {unknown[0]!r}; the {plural} are {', '.join(known)}")


def _claim(taken: dict[str, Installed[Item]], installed: Installed[Item]) -> None:
    name = installed.item.name
    if name in taken:
        raise ValueError(f"the name {name} is taken by the plug-in {taken[name].plugin}")
    taken[name] = installed
