"""Explains the chat from the user's own catalogue, and says how the business is doing. It needs no model."""

from fidara_agents_builtin.help.agent import Help
from fidara_core import Agent, hookimpl


@hookimpl
def fidara_agents() -> list[Agent]:
    return [Help()]
