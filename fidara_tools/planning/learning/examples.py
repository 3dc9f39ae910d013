"""The verified and thumbed-up plans that are nearest to a question, as examples for the model.

A verified question is an admin's wording, and a plan made in sight of an example may be cached for all. So an example
keeps no name or number that this question lacks, and no word that is not plain grammar, in it or in the catalogue.
"""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass

from fidara_core import Earlier, PlanError, Turn
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Plan
from fidara_tools.planning.learning.swapping import Value, swapped
from fidara_tools.planning.words import catalogue_words, word_set

MOST_EXAMPLES = 2
LEAST_LIKENESS = 0.3
ANY_NAME, ANY_NUMBER = "Xyz", 10
_GRAMMAR = word_set(
    [
        "a an the of in on at for from to by per with without and or not no is are was were do does did have has",
        "what which who how many much list show give me my our we all each every top most least than more less",
        "over under above below between total sum average number count this last next day week month quarter year",
    ]
)


@dataclass(frozen=True)
class Example:
    question: str
    plan: Plan


async def nearest_examples(turn: Turn) -> list[Example]:
    approved = await turn.plans.approved()
    return await asyncio.to_thread(_nearest, turn, approved) if approved else []


def _nearest(turn: Turn, approved: Sequence[Earlier]) -> list[Example]:
    asked = word_set([turn.question])

    def likeness(each: Earlier) -> float:
        own, theirs = asked - _GRAMMAR, word_set([each.question]) - _GRAMMAR
        return len(own & theirs) / max(len(own | theirs), 1)

    examples: list[Example] = []
    for each in sorted(approved, key=likeness, reverse=True):
        if likeness(each) < LEAST_LIKENESS or len(examples) == MOST_EXAMPLES:
            break
        if (example := _made_plain(each, asked, turn.data.catalogue)) and example not in examples:
            try:
                turn.data.check(example.plan)
            except PlanError:  # It reads something that this user may not.
                continue
            examples.append(example)
    return examples


def _made_plain(approved: Earlier, asked: set[str], catalogue: Catalogue) -> Example | None:
    """None if the plan has a value that its own question does not show, since nothing could then stand for it."""
    columns = [column for table in catalogue.tables.values() for column in table.columns.values()]
    declared = {option.value for column in columns if column.values for option in column.values.options}
    question, stand_ins = approved.question, dict[Value, Value]()
    for value in dict.fromkeys(arg.value for arg in approved.plan.args()):
        if value is None or value in declared or value in (0, 1) or word_set([str(value)]) <= asked:
            continue
        stand_ins[value] = ANY_NAME if isinstance(value, str) else ANY_NUMBER
        typed = rf"(?<!\w){re.escape(str(value))}(?!\w)"
        question, found = re.subn(typed, str(stand_ins[value]), question, flags=re.IGNORECASE)
        if not found:
            return None
    known = asked | _GRAMMAR | word_set([ANY_NAME, *map(str, declared)]) | catalogue_words(catalogue)
    limits = [step.limit for step in approved.plan.steps]
    years = [condition.period.year for condition in approved.plan.conditions() if condition.period]
    known |= set(map(str, (ANY_NUMBER, *limits, *years)))
    question = re.sub(r"\w+", lambda word: word[0] if word_set([word[0]]) <= known else "…", question)
    plan = _without_labels(swapped(approved.plan, stand_ins)[0])
    names = word_set(name for step in plan.steps for name in step.own_names)
    return None if names & (word_set([approved.question]) - known) else Example(question, plan)


def _without_labels(plan: Plan) -> Plan:
    document = plan.to_json()
    for step in document["steps"]:
        for each in (*step.get("derive", ()), *step.get("measures", ())):
            each.pop("label", None)
    return Plan.model_validate(document)
