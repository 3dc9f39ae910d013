"""Words an answer so that it claims no more than its user can see."""

from collections.abc import Sequence
from pathlib import Path

from fidara_core.api.result import Result
from fidara_core.ir.binding.model.words import listed
from fidara_core.text.messages import Messages

say = Messages(Path(__file__).with_name("wording"))


def qualified(headline: str, result: Result, locale: str) -> str:
    """The headline of one result, with "that you can see" and the reason where unseen rows could make it untrue."""
    if not (result.unseen and result.unseen.misleads):
        return headline
    if ". " in headline:
        return f"{headline} {caveat([result], locale)}"
    sentence = say("going_by", locale, sentence=headline.removesuffix("."), rows=listed(result.unseen.rows))
    return " ".join([sentence, *result.access_notes])


def caveat(results: Sequence[Result], locale: str) -> str:
    """Sentences to follow a text about these results, or nothing if the user's access narrows none of them."""
    if not (notes := notes_of(results)):
        return ""
    rows = dict.fromkeys(words for each in results if each.unseen for words in each.unseen.rows)
    return " ".join([say("goes_by", locale, rows=listed([*rows] or [say("any_rows", locale)])), *notes])


def notes_of(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(note for result in results for note in result.access_notes))
