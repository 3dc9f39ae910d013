"""The words of a question that neither the grammar nor the catalogue has."""

from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.phrases import value
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.words import grammar_parts


def unknown_places(text: Text, *, names: bool = True) -> list[int]:
    """The positions of the words that no phrase or number covers, nor a marked name if `names` are known."""
    covered: set[int] = set()
    for at in range(len(text.tokens)):
        ends = [end for part in grammar_parts() for end in text.past(part, at)]
        ends += [end for _, end in text.names(at)]
        # The first word has a capital whether or not it is a name.
        ends += [end for _, end in value(text, at, plain=False) if end > 1 and names]
        ends += [end for _, end in (*text.numbers(at), *during(text, at))]
        covered.update(range(at, max(ends, default=at)))
    return [
        at for at in range(len(text.tokens)) if at not in covered and any(map(str.isalpha, text.word(at)))
    ]
