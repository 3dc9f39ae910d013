"""Signs that a short query is not the question. A schema makes every reply valid, so these keep it from being wrong.

Each is worded for the query's author. A doubt that is mistaken costs a whole plan, and never an answer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from fidara_core import typed_figures
from fidara_core.catalogue import Catalogue, Table
from fidara_tools.planning.short import cues
from fidara_tools.planning.short.links import reaches
from fidara_tools.planning.short.terms import Query, Term, Test
from fidara_tools.planning.words import catalogue_words, holds, names_of, word_set, words

STEM, NAME_STEM = 3, 4
_QUOTED = re.compile(r"""(?<!\w)["“'‘]([^"“”'‘’]{1,60})["”'’](?!\w)""")
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][\w-]+")


def needs_a_whole_plan(question: str, catalogue: Catalogue) -> bool:
    """Whether the question asks for arithmetic that no metric or column has a name for."""
    asked = word_set(cues.ARITHMETIC.findall(question)) - {"of"}
    return not asked <= catalogue_words(catalogue)


def doubts(query: Query, question: str, catalogue: Catalogue, locale: str) -> Iterator[str]:
    case = Case(query, question, catalogue, locale)
    yield from case.impossible()
    if locale.startswith("en"):
        yield from case.not_asked_for()
        yield from case.names_left_out()
    yield from case.words_left_out()


def _is_a_time(term: Term) -> bool:
    """A date may be kept as text or as a year's number, and a whole record may have one."""
    named = word_set(names_of(term.column)) if term.column else cues.OF_TIME
    return term.type in ("date", "datetime") or not named.isdisjoint(cues.OF_TIME)


@dataclass
class Case:
    """A query beside the question that it should answer."""

    query: Query
    question: str
    catalogue: Catalogue
    locale: str

    @property
    def _tables(self) -> dict[str, Table]:
        return {term.table.name: term.table for term in self.query.terms}

    @cached_property
    def _values(self) -> set[str]:
        return word_set(v for test in self.query.tests for v in test.values if isinstance(v, str))

    @cached_property
    def _used(self) -> set[str]:
        """The words that the query accounts for: those of its values, and of the names of all that it uses."""
        texts = []
        for term in self.query.terms:
            metric = self.catalogue.metrics[term.ref] if term.fn == "metric" else None
            texts += [
                name for thing in (term.table, term.column, metric) if thing for name in names_of(thing)
            ]
            texts += (
                term.table.filters[term.column.name].synonyms
                if term.column and term.column.name in term.table.filters
                else ()
            )
        return word_set(texts) | self._values

    @property
    def unexplained(self) -> list[str]:
        """The question's words, as typed, that neither the query nor plain grammar accounts for."""
        known = self._used | cues.FILLER
        typed = re.findall(r"[^\W\d_]+", cues.PART_OF_A_NAME.sub("", self.question))
        return [
            word
            for word in dict.fromkeys(typed)
            if not word_set([word]) <= (self._used if word.isupper() and word[1:] else known)
        ]

    @property
    def is_negated(self) -> bool:
        return bool(self._says(cues.NEGATION))

    def _says(self, cue: re.Pattern[str], text: str | None = None) -> str | None:
        """The first word of this kind that is no part of a name in use, as "max" is of `max_speed`.

        It is sought in `text`, or else in the whole question.
        """
        found = cue.findall(self.question if text is None else text)
        return next((said for said in found if not word_set([said]) <= self._used), None)

    def _denials_met_by(self, test: Test) -> list[str]:
        """Those that a flag's name holds, as `unpaid` does "not paid". "Not paid late" denies something else."""
        column = test.term.column
        if not (column and test.term.type == "boolean" and (test.op, test.values) == ("=", (True,))):
            return []
        named = test.term.table.filters.get(column.name) or column
        names = {"".join(words(name)) for name in names_of(named)}
        return [
            match[0]
            for match in cues.DENIED.finditer(self.question)
            if not cues.NEGATION.search(match[2])
            if any(
                f"{lead}{no}{match[1].lower()}" in names for lead in ("", "is") for no in ("un", "non", "not")
            )
            and word_set([match[2]]) <= self._used | cues.FILLER | {"yet"}
        ]

    @property
    def _unmet_negation(self) -> str | None:
        text = cues.ENDS_OF_AN_ORDER.sub("", self.question) if self.query.order else self.question
        for test in self.query.tests:
            for denial in self._denials_met_by(test):
                text = text.replace(denial, "", 1)
        return self._says(cues.NEGATION, text)

    def impossible(self) -> Iterator[str]:
        for test in self.query.tests:
            if test.term in test.values:
                yield f"Do not compare {test.term} with itself."
            if self._is_start_of_period(test):
                yield f'{test.values[0]} is one day. Write the period in English words, such as "2023".'
        if self.query.limit and not self.query.order and self._says(cues.HIGHEST):
            yield "A limit needs an order_by."

    def _is_start_of_period(self, test: Test) -> bool:
        """Whether it tests for the first day of a month, though the question gives no day."""
        days = [value for value in test.values if re.fullmatch(r"\d{4}-\d\d-01", str(value))]
        typed = [value for figure in typed_figures(self.question, self.locale) for value in figure.values]
        gives_a_day = any(isinstance(value, date) or value == 1 for value in typed)
        return test.op == "=" and bool(days) and not gives_a_day and "first" not in self.question.lower()

    def not_asked_for(self) -> Iterator[str]:
        for test in self.query.tests:
            if not self.is_stated(test):
                yield f"The question states no condition on {test.term}. Remove it."
        if self.has_unasked_limit:
            yield "The question sets no limit."

    @property
    def has_unasked_limit(self) -> bool:
        question = cues.END_FIRST.sub("", cues.PART_OF_A_NAME.sub("", self.question))
        ranks = any(cue.search(question) for cue in (cues.HIGHEST, cues.LOWEST, cues.EXTREME))
        return bool(self.query.limit and not ranks and not self._is_typed(self.query.limit))

    def is_stated(self, test: Test) -> bool:
        """Some word or number of the question, or of the app's notes, must stand behind each condition."""
        said = word_set([self.question, self.catalogue.app_prompt])
        stems = {word[:STEM] for word in said}
        column = test.term.column
        texts = [value for value in test.values if isinstance(value, str)]
        options = column.values.options if column and column.values else ()
        texts += [option.label for option in options if option.value in test.values]
        numbers = [value for value in test.values if isinstance(value, int | float)]
        if texts and not any(words(text) for text in texts) and column and column.type != "string":
            return False
        if test.wants_rows is not None or (test.term.type in ("date", "datetime") and test.values):
            return test.wants_rows is not False or bool(cues.NEGATION.search(self.question))
        if len(texts) + len(numbers) < len(test.values) or any(map(self._is_typed, numbers)):
            return True
        is_repeat = test.term.fn.startswith("count") and (test.op, numbers) in ((">", [1]), (">=", [2]))
        if (is_repeat and cues.REPEATED.search(self.question)) or self._denials_met_by(test):
            return True
        if (
            test.term.fn.startswith("count")
            and test.op == ">"
            and any(self._is_typed(n + 1) for n in numbers)
        ):
            return True
        # "France" may stand for "French", and "F" for "female".
        initials = {word[0] for word in stems}
        if any(text.lower() in initials or self._may_stand_for_a_name(text) for text in texts):
            return True
        if test.term.type == "boolean" or not numbers or options:
            # A column's name must fit better than a value: "considered" says nothing of a continent.
            named = {
                word[:NAME_STEM]
                for word in word_set(names_of(column) if column else ()) - word_set(["is has"])
            }
            is_named = any(word[:NAME_STEM] in named for word in said)
            return is_named or any(word[:STEM] in stems for word in word_set(texts))
        if test.term.is_key or typed_figures(self.question, self.locale):
            return False
        # "Has a balance" is more than 0, and "an hour" may be any number of the column's unit.
        return bool(cues.AMOUNT_IN_WORDS.search(self.question)) or (numbers == [0] and test.op != "=")

    def _may_stand_for_a_name(self, text: str) -> bool:
        is_code = len(text) <= STEM or text.isupper()
        return any(is_code or text[:1].lower() == name[:1].lower() for name in self._unused_names)

    def _is_typed(self, number: float) -> bool:
        figures = typed_figures(f"{self.question} {self.catalogue.app_prompt}", self.locale)
        spelt = (
            "one single once",
            "two twice",
            "three",
            "four",
            "five",
            "six",
            "seven",
            "eight",
            "nine",
            "ten",
        )
        said = word_set([self.question])
        is_spelt = any(number == n and not said.isdisjoint(text.split()) for n, text in enumerate(spelt, 1))
        return is_spelt or any(str(v) == str(number) or v == number for each in figures for v in each.values)

    def names_left_out(self) -> Iterator[str]:
        if not self._has_code():
            yield from (
                f'The question says "{text}", which no condition uses.' for text in self._unused_names
            )

    @cached_property
    def _unused_names(self) -> list[str]:
        """What is quoted or has a capital, and is neither in the query nor a word of the catalogue or its notes."""
        known = catalogue_words(self.catalogue)
        if any(test.term.type in ("date", "datetime") for test in self.query.tests):
            known |= word_set(cues.WHOLE_YEAR.findall(self.question))
        known |= word_set([self.catalogue.app_prompt, "id"]) - word_set(
            _QUOTED.findall(self.catalogue.app_prompt)
        )
        stems = {word[:STEM] for word in self._used}
        typed = [*_QUOTED.findall(self.question), *_CAPITALISED.findall(self.question)]
        return [
            text
            for text in dict.fromkeys(typed)
            if (own := word_set([text]) - known)
            and not any(word[:STEM] in stems or word.isdecimal() for word in own)
        ]

    def _has_code(self) -> bool:
        """Whether a value is not as it was typed, and so may stand for a name, as "US" does for America."""
        stems = {word[:STEM] for word in word_set([self.question])}
        return any(word[:STEM] not in stems for word in self._values)

    def words_left_out(self) -> Iterator[str]:
        query, fns = self.query, {term.fn for term in self.query.terms}
        negative = any(
            test.op in ("!=", "not contains")
            or test.wants_rows is False
            or not test.values
            or test.values == (False,)
            for test in query.tests
        )
        if (said := self._unmet_negation) and not negative:
            yield f'The question says "{said}", but no condition leaves anything out.'
        if (said := self._says(cues.AVERAGE)) and fns.isdisjoint(("avg", "metric")):
            yield f'The question says "{said}", but there is no avg.'
        gives_a_number = any(term.is_figure or term.type != "string" for term in query.shown)
        if (
            (said := self._says(cues.HOW_MANY))
            and not gives_a_number
            and not any(t.term.is_figure for t in query.tests)
        ):
            yield f'The question says "{said}", but nothing is counted.'
        has_choice = any(len(clause) > 1 or len(clause[0].values) > 1 for clause in query.where)
        if self._says(cues.EITHER) and len(query.where) > 1 and not has_choice:
            yield 'The question says "or". Put "or" between those conditions.'
        if (said := self._says(cues.HAS_SOME)) and not query.where and len(self._tables) == 1:
            yield f'The question says "{said}", but there is no condition. Test that a count is > 0.'
        if cues.WHEN.match(self.question) and not any(map(_is_a_time, query.select)):
            yield 'The question says "when", but no date is shown.'
        yield from self._extremes()
        yield from self._roles()

    def _roles(self) -> Iterator[str]:
        """ "Support rep" is the table that `support_rep_id` leads to, and not the one that has that key."""
        terms, said = self.query.terms, words(self.question)
        tables = self._tables
        for table in tables.values():
            for key in table.foreign_keys:
                role = [word for word in words(key.columns[0]) if word != "id"]
                is_used = any(reaches(self.catalogue, key.table, name) for name in tables) or any(
                    term.fn == "metric" or term.ref == f"{table.name}.{key.columns[0]}" for term in terms
                )
                if len(role) > 1 and holds(said, role) and not is_used and not set(role) <= self._used:
                    yield f'The question says "{" ".join(role)}", which is the table {key.table}.'

    def _extremes(self) -> Iterator[str]:
        query, fns = self.query, {term.fn for term in self.query.terms}
        high, low = self._says(cues.HIGHEST), self._says(cues.LOWEST)
        if not (high or low) or fns & {"min", "max"}:
            return
        rest = cues.END_FIRST.sub("", self.question)
        only_sorts = not (self._says(cues.HIGHEST, rest) or self._says(cues.LOWEST, rest))
        if only_sorts and not query.order:
            yield f'The question says "{high or low}", which needs an order_by.'
        elif not query.order or not (
            query.limit or only_sorts or (high and low) or cues.SORTED.search(self.question) or high == "top"
        ):
            yield f'The question says "{high or low}", which needs an order_by and a limit.'
        elif (
            not (high and low)
            and query.order[0][1] != bool(high)
            and query.order[0][0].type not in ("date", "datetime")
        ):
            yield f'For "{high or low}", the direction is {"desc" if high else "asc"}.'
