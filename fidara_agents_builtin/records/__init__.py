"""Spreadsheets: import them, fill them from the app, reshape them, and ask about them."""

from fidara_agents_builtin.records.agent import Records
from fidara_agents_builtin.records.sheets.tools import TOOLS
from fidara_core import Agent, Tool, hookimpl


@hookimpl
def fidara_agents() -> list[Agent]:
    return [Records()]


@hookimpl
def fidara_tools() -> list[Tool]:
    return list(TOOLS)
