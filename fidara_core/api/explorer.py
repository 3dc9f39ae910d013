"""The contract of the plug-in that lets users look further into an answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fidara_core.api.data import Data
from fidara_core.api.result import Result
from fidara_core.ir.outline import ResultColumn
from fidara_core.ir.plan import Arg, Plan


@dataclass(frozen=True)
class Explorer:
    """A pair of plain functions that look further into an answer. Only one explorer is in use.

    `drill_down(plan, columns, row, data)` gives a plan that lists the records behind one row, or raises
    `PlanError`. The row's cells come as arguments that are marked `from_rows`, to go into that plan as they are.

    `fill(text, result, question, locale)` puts the result's figures into the placeholders of a model's sentence
    about it, or gives None if the sentence might then be untrue.
    """

    drill_down: Callable[[Plan, Sequence[ResultColumn], Sequence[Arg], Data], Plan]
    fill: Callable[[str, Result, str, str], str | None]
