"""What is exported, and the facts that every export states about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

from fidara_core import Component, Messages, Report, Result, StoredAnswer, User, count_in_words

say = Messages(Path(__file__).with_name("wording"))
# XML cannot hold these, and a terminal would act on some of them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Exported:
    """One answer, with every row. `titles` are those of its results, if they have any."""

    question: str
    text: str
    results: Sequence[Result]
    components: Sequence[Component]
    user: User
    report: Report | None = None
    titles: Sequence[str] = ()

    @classmethod
    def of(cls, stored: StoredAnswer, user: User) -> "Exported":
        answer = stored.answer
        components = [part.component for part in answer.parts or [answer]]
        titles = [part.title for part in answer.parts if part.title]
        return cls(stored.question, answer.text, stored.results, components, user, answer.report, titles)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def exact_text(cell: object) -> str:
    """The value in full, the same in every locale."""
    match cell:
        case None:
            return ""
        case bool():
            return "TRUE" if cell else "FALSE"
        case Decimal():
            return format(cell, "f")
        case datetime():
            return cell.isoformat(sep=" ")
        case date():
            return cell.isoformat()
        case _:
            return printable(str(cell))


def incomplete_notice(result: Result, locale: str) -> str:
    return say("incomplete", locale, count=len(result.rows))


def notes_of(result: Result, already_said: str = "") -> list[str]:
    """What must be shown wherever the rows are, unless the answer's text above them says it."""
    notes = dict.fromkeys((*result.access_notes, *result.notes))
    return [printable(note) for note in notes if note not in already_said]


def provenance(result: Result, user: User) -> dict[str, list[str]]:
    """Where a result came from. Each key is that of a label in the wording."""
    as_of, locale = result.as_of.astimezone(ZoneInfo(user.timezone)), user.locale
    count = say("complete", locale, count=count_in_words(len(result.rows), locale))
    return {
        "read_as": [result.reading],
        "default_applied": [default.note for default in result.defaults],
        "name_matched": [
            say("taken_as", locale, typed=each.typed, matched=each.matched) for each in result.matches
        ],
        "rows": [count if result.complete else incomplete_notice(result, locale)],
        "as_of": [f"{as_of:%Y-%m-%d %H:%M} ({user.timezone})"],
        "access": [say("may_see", locale, name=user.display_name or user.id)],
    }


def labelled(facts: dict[str, list[str]], locale: str) -> list[tuple[str, str]]:
    return [(say(key, locale), printable(line)) for key, lines in facts.items() for line in lines]
