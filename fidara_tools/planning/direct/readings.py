"""From a text to its plans."""

from dataclasses import dataclass

from fidara_core.ir import Plan, Step
from fidara_tools.planning.direct.grammar import parse, parse_loosely
from fidara_tools.planning.direct.meanings import Meanings
from fidara_tools.planning.direct.question import question_of
from fidara_tools.planning.direct.syntax import Ambiguous, Parts, Sense, Unreadable
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.writer import plans_of


@dataclass(frozen=True)
class Reading:
    """A plan, with the sense that a doubtful word has in it. `guessed` says that a name's column is a guess."""

    plan: Plan
    sense: Sense | None = None
    guessed: bool = False


def readings_of(text: Text) -> list[Reading]:
    """The only plan, or one for each sense of a word between which the user can choose."""
    if found := _readings(text, parse(text)) or _readings(text, parse_loosely(text)):
        return found
    raise Unreadable


def _readings(text: Text, parsed: list[Parts]) -> list[Reading]:
    found: list[Reading] = []
    for parts in parsed:
        meanings = Meanings(text.lexicon)
        sense = next((part for part in parts if isinstance(part, Sense)), None)
        try:
            plans = plans_of(question_of(parts), meanings)
        except Unreadable:
            continue
        for plan in plans:
            if any(_in_one_order(plan) == _in_one_order(each.plan) for each in found):
                continue
            if any(not (sense and each.sense) or sense == each.sense for each in found):
                raise Ambiguous
            found.append(Reading(plan, sense, meanings.guessed))
    return found


def _in_one_order(plan: Plan) -> list[Step]:
    """The order of its conditions makes no difference to a plan."""
    return [step.model_copy(update={"where": sorted(step.where, key=repr)}) for step in plan.steps]
