"""Taint tracking: what a planner may have learnt from one user's rows, and where in its plan that can have ended up.

A model can reword a value past all recognition. So this does not look for what came from rows: it
doubts every word that cannot be traced to the user or to the catalogue.
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from pydantic import BaseModel

from fidara_core.catalogue.model import Catalogue
from fidara_core.ir.plan import Period, Plan
from fidara_core.text import singular
from fidara_core.text.figures import typed_figures
from fidara_core.turn.privacy.plain_words import PLAIN_WORDS
from fidara_core.turn.privacy.row_values import periods_in, row_words, values_in, words

# A formula needs these, and they say nothing of any row.
_FORMULA_NUMBERS = (0, 1, 100)


class Taint(BaseModel, frozen=True):
    """The words and periods of one turn that may have come from rows, and those known not to have.

    `doubtful` words reached the planner from rows, or may stand for something in them. `clean` ones did not.
    A word in both marks any value that holds it, but is never taken to have been reworded into another.
    `inherits_period` says that the plan builds on one whose period may have come from rows. `clean_periods` are
    those of earlier plans that did not.
    """

    doubtful: frozenset[str] = frozenset()
    clean: frozenset[str] = frozenset()
    inherits_period: bool = False
    clean_periods: tuple[Period, ...] = ()

    def __or__(self, other: "Taint") -> "Taint":
        added = (period for period in other.clean_periods if period not in self.clean_periods)
        return Taint(
            doubtful=self.doubtful | other.doubtful,
            clean=self.clean | other.clean,
            inherits_period=self.inherits_period or other.inherits_period,
            clean_periods=(*self.clean_periods, *added),
        )

    @classmethod
    def of_cells(cls, cells: Iterable[object], typed: str) -> "Taint":
        """Cells that were put in a prompt."""
        return cls(doubtful=words(*cells) - words(typed), clean=words(typed))

    @classmethod
    def of_label(cls, label: str, typed: str, harmless: frozenset[str]) -> "Taint":
        """A chosen option, which may name a record or only a column."""
        return cls.of_cells([label], typed) | cls(clean=_only_harmless(words(label), harmless))

    @classmethod
    def of_rewrite(
        cls, rewrite: str, cells: Iterable[object], typed: str, harmless: frozenset[str]
    ) -> "Taint":
        """A question that a model wrote after seeing these cells."""
        added, seen = words(rewrite) - words(typed), words(*cells)
        # A grammar word that is also in a cell ("Smith and Sons") marks values, but cannot have become a number.
        return cls(
            doubtful=added - _only_harmless(added - seen, harmless),
            clean=words(typed) | _only_harmless(added & seen, harmless),
        )

    def has_doubtful_word(self, text: str) -> bool:
        return not self.doubtful.isdisjoint(words(text))

    def may_have_set(self, values: Iterable[object]) -> bool:
        """Whether rows reached the planner, and these values have a word that is not known to be clean."""
        return bool(self.doubtful) and not words(*values) <= self.clean - self.doubtful

    def mark(self, plan: Plan) -> Plan:
        """Marks each value with a doubtful word. If some such word is in no value, marks all that are not clean."""
        if not self.doubtful and not self.inherits_period:
            return plan
        document = plan.to_json()
        values = [
            arg
            for arg, in_condition in values_in(document)
            if not isinstance(arg["value"], bool) and (in_condition or arg["value"] not in _FORMULA_NUMBERS)
        ]
        missing = self._unplaced(plan) - words(*(arg["value"] for arg in values))
        reworded = self.inherits_period or bool(missing)
        for arg in values:
            if self.has_doubtful_word(str(arg["value"])) or (
                reworded and not words(arg["value"]) <= self.clean
            ):
                arg["from_rows"] = True
        return Plan.model_validate(document)

    def may_have_set_period(self, plan: Plan) -> bool:
        """Whether a marked plan's period may come from rows: a doubtful word that is in no value may have set it."""
        unknown = any(period not in self.clean_periods for period in periods_in(plan))
        return unknown and (self.inherits_period or bool(self._unplaced(plan)))

    def may_have_set_limit(self, plan: Plan) -> bool:
        """Whether a step's limit or offset is a number that may come from rows."""
        counts = {count for step in plan.steps for count in (step.limit, step.offset)} - {None, 0, 1}
        return not self._unplaced(plan).isdisjoint(map(str, counts))

    def _unplaced(self, plan: Plan) -> frozenset[str]:
        """The doubtful words that no marked value of the plan accounts for."""
        return self.doubtful - self.clean - row_words([plan])


def with_figures_in_digits(typed: str, locale: str) -> str:
    """Appends each typed number in digits, so that 3000 counts as typed where the user wrote "3k"."""
    numbers = (figure.values[0] for figure in typed_figures(typed, locale))
    return " ".join([typed, *(f"{each:f}" if isinstance(each, Decimal) else str(each) for each in numbers)])


@lru_cache(maxsize=8)
def harmless_words(catalogue: Catalogue) -> frozenset[str]:
    """The stems of the words that name no value: grammar, and what tables, columns and metrics are called."""
    tables = catalogue.tables.values()
    columns = [column for table in tables for column in table.columns.values()]
    names = {
        name
        for named in (tables, columns, catalogue.metrics.values())
        for each in named
        for name in (each.name.replace("_", " "), each.label, *each.synonyms)
    }
    found = words(PLAIN_WORDS, *names)
    return frozenset(singular(word) for word in found if not re.search(r"\d", word))


def _only_harmless(found: frozenset[str], harmless: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in found if singular(word) in harmless)
