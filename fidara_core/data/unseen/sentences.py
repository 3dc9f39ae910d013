"""Words an answer so that it claims no more than its user can see."""

from collections.abc import Sequence
from pathlib import Path

from fidara_core.api.result import Result
from fidara_core.text.messages import Messages
from fidara_core.text.phrases import listed

say = Messages(Path(__file__).with_name("wording"))


def qualified(headline: str, result: Result, locale: str) -> str:
    """The headline of one result, with "that you can see" and the reason where unseen rows could make it untrue."""
    if not (result.unseen and (result.unseen.misleads or _reads_as_overall(result))):
        return headline
    doubt = []
    if not result.rows or (result.unmatched and result.unseen.misleads):
        doubt = [say("no_rows_seen", locale)]
    elif result.unseen.sought:
        doubt = [say("none_seen", locale, rows=listed(result.unseen.sought, locale))]
    if ". " in headline:
        return " ".join([headline, caveat([result], locale), *doubt])
    sentence = say(
        "going_by", locale, sentence=headline.removesuffix("."), rows=listed(result.unseen.rows, locale)
    )
    return " ".join([sentence, *result.access_notes, *doubt])


def _reads_as_overall(result: Result) -> bool:
    """A bare count reads as the size of the whole table, and a lone group as the only one that there is.

    A total for a name, such as a region's, reads as all that it has.
    """
    last = result.plan.steps[-1]
    by_name = any(
        test.op == "named"
        or (test.op in ("eq", "in") and any(arg.from_rows or arg.label for arg in test.args))
        for test in result.plan.conditions()
    )
    if not result.rows or (by_name and any(column.role == "measure" for column in result.columns)):
        return True
    if last.group:
        return bool(last.measures) and len(result.rows) == 1
    return any(each.fn in ("count", "count_distinct") for each in last.measures)


def caveat(results: Sequence[Result], locale: str) -> str:
    """Sentences to follow a text about these results, or nothing if the user's access narrows none of them."""
    if not (notes := notes_of(results)):
        return ""
    rows = dict.fromkeys(words for each in results if each.unseen for words in each.unseen.rows)
    return " ".join(
        [say("goes_by", locale, rows=listed([*rows] or [say("any_rows", locale)], locale)), *notes]
    )


def notes_of(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(note for result in results for note in result.access_notes))
