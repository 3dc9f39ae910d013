"""The built-in explorer: the records behind a figure, and a reply about the last result."""

from fidara_core import Explorer, hookimpl
from fidara_tools.explore.drill import drill_down
from fidara_tools.explore.placeholders import fill

EXPLORER = Explorer(drill_down, fill)


@hookimpl
def fidara_tools() -> list[Explorer]:
    return [EXPLORER]
