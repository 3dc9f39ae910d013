"""What a typed request says, as far as code can be sure of it."""

import re
from dataclasses import dataclass
from typing import cast

from fidara_agents_builtin.records.guided.answers import Job, Split
from fidara_agents_builtin.records.guided.words import ENGLISH, FILLER, any_of, words_of
from fidara_agents_builtin.records.sheets.reading import Sheet

_ANY_COLUMNS = frozenset(ENGLISH["headers"]["period"])  # "fill the months with revenue"
_POSSESSIVE = re.compile(r"(.+?)['’]s (.+)")
_OPENING = re.compile(
    r"(?:(?:in|out|the|it|this (?:file|sheet)|file|sheet|my|actual|with|against|to|from the app)\b[ ,:]*)*",
    re.I,
)


@dataclass(frozen=True)
class Request:
    """A request about a sheet: "fill Actual with last year's revenue by quarter".

    `columns` are the sheet's that it names. `figure` is the rest, in the user's words.
    """

    columns: tuple[str, ...] = ()
    figure: str = ""
    split: Split | None = None

    @property
    def question(self) -> str:
        """The figure as the direct planner reads it: "revenue last year"."""
        return f"{found[2]} {found[1]}" if (found := _POSSESSIVE.fullmatch(self.figure)) else self.figure


def job_of(message: str) -> Job | None:
    """The one job that a message opens with, after any filler."""
    jobs = {word: job for job, words in ENGLISH["jobs"].items() for word in words}
    words = re.findall(r"\w+", message.casefold())
    first = next((word for word in words if not words_of(word) <= FILLER), "")
    if first not in jobs and not {"against", "versus", "vs"}.isdisjoint(words):
        return "compare"
    return cast(Job | None, jobs.get(first))


def adds_nothing(text: str, job: Job) -> bool:
    """Whether the text has only filler and the job's own word."""
    return words_of(text) <= FILLER | any_of(map(words_of, ENGLISH["jobs"][job]))


def read_request(message: str, job: Job, sheet: Sheet) -> Request:
    if job_of(message) != job or adds_nothing(message, job):
        return Request()
    text, split = " ".join(message.split()).rstrip(".!?"), None
    for unit, phrases in ENGLISH["splits"].items():
        text, count = re.subn(rf"\b(?:{'|'.join(phrases)})\b", " ", text, flags=re.I)
        split = cast(Split, unit) if count else split
    verb = re.search(rf"\b(?:{'|'.join(ENGLISH['jobs'][job])})\b", text, re.I)
    assert verb
    before, after = text[: verb.start()], text[verb.end() :]
    if columns := _columns(before, sheet):  # "my budget against sales"
        return Request(columns, _figure(after), split)
    named, *figure = re.split(r"\b(?:with|against|versus|vs)\b", after, maxsplit=1, flags=re.I)
    if (columns := _columns(named, sheet)) or (figure and words_of(named) <= FILLER | _ANY_COLUMNS):
        return Request(columns, _figure("".join(figure)), split)
    return Request((), _figure(after) if adds_nothing(before, job) else text, split)


def _columns(text: str, sheet: Sheet) -> tuple[str, ...]:
    """The columns that the text lists, if it says nothing else."""
    by_words = {words_of(column.name): column.name for column in sheet.columns}
    parts = [words_of(part) for part in re.split(r",|\band\b", text) if part.strip()]
    found = [by_words.get(part) or by_words.get(part - FILLER) for part in parts]
    return tuple(filter(None, found)) if all(found) else ()


def _figure(text: str) -> str:
    text = _OPENING.sub("", " ".join(text.split()), count=1)
    return "" if words_of(text) <= FILLER else text
