"""Changes an earlier answer by editing its plan."""

from fidara_agents_builtin.refine.agent import Refine, RefineSettings
from fidara_core import Agent, Section, hookimpl


@hookimpl
def fidara_agents() -> list[Agent]:
    return [Refine()]


@hookimpl
def fidara_settings() -> type[Section]:
    return RefineSettings
