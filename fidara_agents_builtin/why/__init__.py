"""Change analysis: finds what drove a figure from one period to the next, with no model.

question -> subject (the figure and two periods) -> search (queries, and drivers) -> waterfalls -> sentences
"""

from fidara_agents_builtin.why.agent import Why
from fidara_agents_builtin.why.queries import WhySettings
from fidara_agents_builtin.why.tool import EXPLAIN_CHANGE
from fidara_core import Agent, Section, Tool, hookimpl


@hookimpl
def fidara_agents() -> list[Agent]:
    return [Why()]


@hookimpl
def fidara_tools() -> list[Tool]:
    return [EXPLAIN_CHANGE]


@hookimpl
def fidara_settings() -> type[Section]:
    return WhySettings
