"""Plainer wordings of a message, to try where it has no reading as it was typed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import combinations, islice

from fidara_core.text import parse_yaml
from fidara_tools.phrases import Vocabulary, Words
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.unknown import unknown_places

MOST_WORDINGS = 12
# Each wording with unknown words is searched for names, which takes far longer than reading it.
MOST_WITH_NAMES = 4


@dataclass(frozen=True)
class Edit:
    """Puts `words` in place of the characters from `start` to `end`. It `is_needed` where a word is unknown."""

    start: int
    end: int
    words: str
    is_needed: bool


@cache
def _vocabulary() -> Vocabulary:
    document = parse_yaml(files(__package__).joinpath("rewordings.yaml").read_bytes(), as_text=True)
    idle = f"{document['idle']} | {document['idle_after_a_name']}"
    return Vocabulary({"any": {**document["plain"], "": idle}, "after_a_name": document["idle_after_a_name"]})


def rewordings(text: Text, *, shorter: bool = True) -> list[str]:
    """Those that change the least come first. Without `shorter`, no known word is left out."""
    unknown = set(unknown_places(text, names=False))
    edits = [each for each in _edits(text, unknown) if shorter or each.words or each.is_needed]
    needed = [each for each in edits if each.is_needed]
    optional = [each for each in edits if not each.is_needed]
    left = [
        at for at in unknown if not any(each.start <= text.tokens[at].start < each.end for each in needed)
    ]
    most = MOST_WITH_NAMES if left else MOST_WORDINGS
    choices = (some for count in range(len(optional) + 1) for some in combinations(optional, count))
    wordings = [_edited(text, [*needed, *some]) for some in (*islice(choices, most - 1), optional)]
    return [each for each in dict.fromkeys(wordings) if each and each != text.question]


def _edits(text: Text, unknown: set[int]) -> Iterator[Edit]:
    words = Words([token.word for token in text.tokens], _vocabulary())
    named = [range(at, end) for at in range(len(text.tokens)) for _, end in text.names(at)]
    for plain, start, end in words.scan(lambda at: iter(words.means("any", at))):
        # What the catalogue calls something keeps that meaning, and a capital may mark a name.
        if any(start in name and end - 1 in name for name in named):
            continue
        if (
            not text.opens_a_sentence(start)
            and text.tokens[start].typed.istitle()
            and text.word(start) != "i"
        ):
            continue
        follows_a_name = start - 1 in unknown or any(start == name.stop for name in named)
        if words.past("after_a_name", start) and not follows_a_name:
            continue
        # Before a number, "$" is its unit.
        if text.word(start) == "$" and any(text.numbers(end)):
            continue
        is_needed = not unknown.isdisjoint(range(start, end))
        yield Edit(text.tokens[start].start, text.tokens[end - 1].end, plain, is_needed)


def _edited(text: Text, edits: Sequence[Edit]) -> str:
    question = text.question
    for edit in sorted(edits, key=lambda each: each.start, reverse=True):
        question = f"{question[: edit.start]} {edit.words} {question[edit.end :]}"
    return " ".join(question.split()) if edits else question
