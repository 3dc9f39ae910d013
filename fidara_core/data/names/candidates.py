"""Reads the records that a typed name may mean. Every read is a plan, run in the asker's own scope."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from fidara_core.api.result import Result, Row
from fidara_core.data.names.clauses import Clauses, as_where, stored_value
from fidara_core.data.names.ranking import NameList, Verdict
from fidara_core.data.names.spelling import literal_form, searchable_words, without_accents
from fidara_core.data.names.subject import Record, Subject
from fidara_core.errors import TooManyRows
from fidara_core.ir.plan import Arg, Condition, Plan, Step

Read = Callable[[Plan], Awaitable[Result]]

ROWS_PER_READ = 5000
_MOST_PIECES = 4


@dataclass(frozen=True)
class Found:
    """The records that a search for a typed name found, best first. Unless `complete`, there may be more."""

    verdict: Verdict
    records: tuple[Record, ...]
    complete: bool


@dataclass(frozen=True)
class _Batch:
    """The records of one read, and whether they are all that match."""

    records: frozenset[Record]
    complete: bool


class Candidates:
    """One subject's names, for the length of one plan's run. Nothing is kept for another run or user."""

    def __init__(self, subject: Subject, read: Read) -> None:
        self._subject, self._read = subject, read
        self._is_unique = [subject.table.columns[name].unique for name in subject.columns] == [True]
        self._first: _Batch | None = None
        self._ranked: tuple[frozenset[Record], NameList] | None = None

    async def find(self, typed: str) -> Found:
        if self._is_unique and (known := await self._batch([self._tests("eq", _cases(typed))])).records:
            return await self._judge(typed, known.records, complete=True)
        self._first = self._first or await self._batch([])
        if self._first.complete:
            return await self._judge(typed, self._first.records, complete=True)
        words = sorted(searchable_words(typed), key=len, reverse=True)[:_MOST_PIECES]
        holding = await self._batch(self._holding(words, missing=0)) if words else self._first
        literal = holding if holding.complete else await self._batch(self._spelt_as(typed))
        seen = holding.records | literal.records
        found = await self._judge(typed, seen, complete=literal.complete)
        return found if found.verdict.kind == "exact" else await self._find_near(typed, words, holding)

    async def _find_near(self, typed: str, words: Sequence[str], holding: _Batch) -> Found:
        """A typing mistake spoils at most one piece of the name, so with two mistakes all but two still match."""
        pieces = sorted((piece for word in words for piece in _pieces(word)), key=len, reverse=True)
        pieces = pieces[:_MOST_PIECES]
        seen, whole, reach = holding.records, holding, 0
        # If too many names hold every word, more still hold some of the pieces.
        for missing in range(len(pieces) // 2, 0, -1) if holding.complete else ():
            batch = await self._batch(self._holding(pieces, missing))
            seen |= batch.records
            if batch.complete:
                whole, reach = batch, missing
                break
        found = await self._judge(typed, seen, complete=holding.complete)
        if not found.records and words:
            seen |= (await self._batch(self._with_other_vowels(words))).records
            found = await self._judge(typed, seen, complete=False)
        # A better match, or a rival, may be among the rows that a cut read left out.
        sure = whole.complete and found.verdict.slips <= reach and whole.records.issuperset(found.records)
        if found.verdict.kind in ("exact", "clear") and not sure:
            return Found(Verdict("unclear", found.verdict.names), found.records, complete=False)
        return found

    async def _judge(self, typed: str, records: frozenset[Record], *, complete: bool) -> Found:
        def verdict_on() -> Verdict:
            # Most names are typed right, and need no index of spellings.
            wanted = literal_form(typed)
            if same := {record.name for record in records if literal_form(record.name) == wanted}:
                return Verdict("exact", tuple(sorted(same)))
            if self._ranked is None or self._ranked[0] is not records:
                names = [record.name for record in records]
                self._ranked = records, NameList(names, by_part=self._subject.names_records)
            return self._ranked[1].judge(typed)

        def judge() -> Found:
            verdict = verdict_on()
            places = {name: place for place, name in enumerate(verdict.names)}
            bearing = [record for record in records if record.name in places]
            bearing.sort(key=lambda record: (places[record.name], repr(record.key), repr(record.parts)))
            return Found(verdict, tuple(bearing), complete)

        return await asyncio.to_thread(judge)

    def _tests(self, op: str, texts: Iterable[str]) -> list[Condition]:
        return [
            Condition(ref=self._subject.ref(column), op=op, args=[Arg(value=text)])
            for text in dict.fromkeys(texts)
            for column in self._subject.columns
        ]

    def _holding(self, pieces: Sequence[str], missing: int) -> Clauses:
        """Names that hold all the pieces but at most `missing`: of any `missing + 1`, they hold one."""
        return [
            self._tests("contains", (form for p in some for form in (p.lower(), without_accents(p))))
            for some in combinations(pieces, missing + 1)
        ]

    def _spelt_as(self, typed: str) -> Clauses:
        words = re.sub(r"[\\%_]", r"\\\g<0>", typed).split()
        if len(self._subject.columns) == 1:
            return [self._tests("like", [" ".join(words)])]
        cuts = range(1, min(len(words), _MOST_PIECES + 1))
        starts = [" ".join(words[:cut]) for cut in (*cuts, len(words))]
        ends = [" ".join(words[cut:]) for cut in (0, *cuts)]
        return [self._tests("like", starts), self._tests("like", ends)]

    def _with_other_vowels(self, words: Sequence[str]) -> Clauses:
        """Finds names with more accents than the pieces allow for, and some that only sound alike."""
        patterns = (re.sub("[aeiouy]", "_", without_accents(word)) for word in words[:2])
        return [self._tests("like", [f"%{pattern}%"]) for pattern in patterns]

    async def _batch(self, clauses: Clauses) -> _Batch:
        subject = self._subject
        rows, complete = await _rows(self._read, subject, [], as_where(clauses), subject.lift)
        return _Batch(frozenset(record for record in rows if record.name.strip()), complete)


async def read_about(
    records: Sequence[Record], refs: Sequence[str], subject: Subject, read: Read, lift: Sequence[str]
) -> dict[Record, Row]:
    """The values of `refs` for each of the records that the defaults not in `lift` leave in."""
    own = [subject.ref(column) for column in (*subject.columns, *subject.key)]
    cells = [(*record.parts, *record.key) for record in records]
    where = [
        Condition(ref=ref, op="in", args=[stored_value(cell) for cell in dict.fromkeys(values)])
        for ref, values in zip(own, zip(*cells, strict=True), strict=True)
        if None not in values
    ]
    return (await _rows(read, subject, refs, where, lift))[0]


async def read_records(
    read: Read, subject: Subject, refs: Sequence[str], **clauses: Any
) -> tuple[list[tuple[Record, Row]], bool]:
    """Each record with its values of `refs`, and whether they are all. `clauses` are further fields of the step."""
    own = [subject.ref(column) for column in (*subject.columns, *subject.key)]
    selected = list(dict.fromkeys([*own, *refs]))
    step = Step(
        name="stored names", from_=subject.table.name, select=selected, distinct=not subject.key, **clauses
    )
    result = await read(Plan(steps=[step]))
    places, width = [selected.index(ref) for ref in (*own, *refs)], len(subject.columns)
    rows = (tuple(row[place] for place in places) for row in result.rows)
    return [(Record(row[:width], row[width : len(own)]), row[len(own) :]) for row in rows], result.complete


async def _rows(
    read: Read, subject: Subject, refs: Sequence[str], where: list[Condition], lift: Sequence[str]
) -> tuple[dict[Record, Row], bool]:
    try:
        rows, complete = await read_records(
            read, subject, refs, where=where, limit=ROWS_PER_READ + 1, lift=[*lift]
        )
    except TooManyRows:
        return {}, False
    return dict(rows), complete and len(rows) <= ROWS_PER_READ


def _cases(typed: str) -> list[str]:
    return [typed, typed.upper(), typed.lower(), typed.title()]


def _pieces(word: str) -> list[str]:
    """A letter is left between the two halves, so that swapping two letters cannot spoil both."""
    half = len(word) // 2
    return [word[:half], word[half + 1 :]] if len(word) >= 5 else [word]
