"""Slips of the keyboard in the words that a catalogue or the grammar has."""

from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from fidara_core.text import fold, plural
from fidara_tools.planning.direct.lexicon import Lexicon
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.unknown import unknown_places
from fidara_tools.planning.direct.words import grammar_parts, parts, stem
from fidara_tools.planning.words import Named

SHORTEST = 4
# In a shorter word, another letter mostly makes another word: "cost" and "cast", "sales" and "sites".
SHORTEST_WITH_A_WRONG_LETTER = 7
MOST_SLIPS = 2


def corrections(text: Text) -> dict[int, str]:
    """The known word for each unknown one that is a single slip from it and from no other, by position."""
    found = {}
    for at in [] if text.is_translated else unknown_places(text):  # "quartier" is no slip for "quarter"
        word = text.word(at)
        near = process.extract(word, _words(text.lexicon), scorer=OSA.distance, score_cutoff=1, limit=None)
        meant = {stem(each): each for each, _, _ in sorted(near, reverse=True) if _is_slip(word, each)}
        # A dropped letter is likelier than a wrong one: "acounts" are no "amounts".
        meant = {key: each for key, each in meant.items() if len(each) > len(word)} or meant
        if len(meant) == 1:
            found[at] = meant.popitem()[1]
    return found if len(found) <= MOST_SLIPS else {}


def corrected(text: Text, words: dict[int, str]) -> str:
    question = text.question
    for at in sorted(words, reverse=True):
        question = question[: text.tokens[at].start] + words[at] + question[text.tokens[at].end :]
    return question


def _is_slip(typed: str, word: str) -> bool:
    """Another first or last letter is no slip: "border" is not "order", nor "shipper" "shipped"."""
    if len(typed) < SHORTEST or typed[0] != word[0] or typed == word:
        return False
    if len(typed) != len(word):
        doubled = typed == word + word[-1]
        return max(len(typed), len(word)) > SHORTEST and (doubled or not typed.startswith(word))
    return sorted(typed) == sorted(word) or (
        typed[-1] == word[-1] and len(word) >= SHORTEST_WITH_A_WRONG_LETTER
    )


@lru_cache(maxsize=32)
def _words(lexicon: Lexicon) -> list[str]:
    catalogue = lexicon.catalogue
    tables = catalogue.tables.values()
    columns = [column for table in tables for column in table.columns.values() if not column.hidden]
    filters = [each for table in tables for each in table.filters.values()]
    things: list[Named] = [*tables, *columns, *filters, *catalogue.metrics.values()]
    labels = [label for each in things for label in (each.label, *each.synonyms)]
    labels += [option.label for column in columns if column.values for option in column.values.options]
    nouns = {word for label in set(labels) for word in fold(label).split() if word.isalpha()}
    nouns |= {noun for noun, _ in parts()["participle"]}
    grammar = {word for part in grammar_parts() for phrase in parts()[part] for word in phrase}
    return sorted(nouns | set(map(plural, nouns)) | grammar)
