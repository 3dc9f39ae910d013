"""Choices among stored names that the question has already made, so that the user need not be asked."""

from fidara_core import SeveralMatches
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Plan
from fidara_tools.planning.short.cues import PART_OF_A_NAME
from fidara_tools.planning.stored_values import columns_tested, testing
from fidara_tools.planning.words import holds, words

SHORTEST_STEM = 4
_ENDINGS = ("ful", "ed", "d", "ing", "n", "an", "ian")


def settled(question: str, plan: Plan, several: SeveralMatches, catalogue: Catalogue) -> Plan | None:
    """The plan that is meant, where the question leaves no doubt."""
    tests = columns_tested(plan, several.typed, catalogue)
    if len(tests) != 1:
        return None
    [(condition, table, column)] = tests
    if column.name not in table.name_columns:
        only, *others = several.choices
        is_plain = not any(column.name in key.columns for key in table.foreign_keys)
        return only.plan if is_plain and not others and _is_form_of(several.typed, only.label) else None
    # "Whose last name is Smith" means every Smith.
    is_borne = several.typed.isalpha() and holds(words(several.choices[0].label), words(several.typed))
    if (
        len(table.name_columns) > 1
        and condition.op == "named"
        and is_borne
        and PART_OF_A_NAME.search(question)
    ):
        return testing(plan, [condition], condition.args[0], {"named": "like"})
    return None


def _is_form_of(typed: str, stored: str) -> bool:
    """As "successful" is of "success", and "Asian" of "Asia"."""
    return len(stored) >= SHORTEST_STEM and any(
        typed.casefold() == stored.casefold() + end for end in _ENDINGS
    )
