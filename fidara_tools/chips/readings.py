"""A chip says what the answer's reading says, so the two never differ."""

from collections.abc import Sequence

from fidara_core import PlanError
from fidara_core.ir import Condition
from fidara_core.text import capitalised
from fidara_tools.chips.model import Editing

DETAIL = " · "


def condition_words(editing: Editing, conditions: Sequence[Condition]) -> str:
    """What these conditions add to the reading, without the definition that may follow."""
    subject = editing.subject
    others = [each for each in subject.step.where if each not in conditions]
    title, *details = editing.data.check(subject.plan).reading.split(DETAIL)
    try:
        without = editing.data.check(subject.changed(where=others).plan).reading.split(DETAIL)
    except PlanError:
        without = []
    return capitalised(next((each for each in details if each not in without), title))
