"""Dashboards, schedules and alerts. Each run is in its reader's own scope, and needs no model."""

from fidara_agents_builtin.watch.agent import Watch
from fidara_agents_builtin.watch.dashboards.chat.agent import Dashboards
from fidara_agents_builtin.watch.dashboards.routes import TOOLS as DASHBOARD_TOOLS
from fidara_agents_builtin.watch.routes import TOOLS
from fidara_agents_builtin.watch.settings import WatchSettings
from fidara_core import Agent, Section, Tool, hookimpl


@hookimpl
def fidara_agents() -> list[Agent]:
    return [Watch(), Dashboards()]


@hookimpl
def fidara_tools() -> list[Tool]:
    return [*TOOLS, *DASHBOARD_TOOLS]


@hookimpl
def fidara_settings() -> type[Section]:
    return WatchSettings
