"""Finding a definition's name in a question."""

import re
import unicodedata
from collections.abc import Iterator

FILLER = frozenset(
    {"a", "an", "are", "can", "display", "doing", "for", "give", "how", "i", "is", "me", "of", "open", "our"}
    | {"please", "run", "s", "see", "show", "the", "us", "what", "whats", "you"}
)


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def words_after(name: str, words: list[str], cues: frozenset[str]) -> Iterator[list[str]]:
    """What is left of a question that opens with this name. A cue, such as "forecast", may stand anywhere."""
    wanted = words_of(name)
    if not cues.isdisjoint(words):
        wanted, words = ([word for word in each if word not in cues] for each in (wanted, words))
    for start in range(len(words) + 1):
        if words[start : start + len(wanted)] == wanted and FILLER.issuperset(words[:start]):
            rest = words[start + len(wanted) :]
            yield [] if FILLER.issuperset(rest) else rest
