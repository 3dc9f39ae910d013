"""The English of `english.yaml`, and how a name is cut into comparable words."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files

from fidara_core.text import fold, parse_yaml, singular
from fidara_core.text import plural as english_plural
from fidara_tools.periods import period_words
from fidara_tools.phrases import Phrase as Phrase
from fidara_tools.phrases import Vocabulary

_PIECE = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")

# These parts hold words that catalogues and names use too, such as "paid" and "profile".
_ALSO_IN_NAMES = frozenset(
    {
        "command",
        "half",
        "polite",
        "opener",
        "filler",
        "have",
        "has",
        "tied",
        "team",
        "about_it",
        "cash",
        "times",
    }
    | {
        "figure_verb",
        "record_verb",
        "units_verb",
        "role_verb",
        "moved",
        "side_of_plan",
        "doing",
        "leaderboard",
        "glue",
        "key_noun",
        "demonym",
        "rate",
        "went",
        "in_money",
        "once",
        "achieved",
        "coming",
        "currency_word",
        "same_name",
        "unsettled",
        "pieces",
        "priced",
        "total",
        "earning",
        "located",
        "settling",
        "aside",
        "split_after",
        "net_terms",
        "formerly",
        "present",
        "adding",
        "again",
        "stands_for",
    }
)


@cache
def english() -> Vocabulary:
    document = parse_yaml(files(__package__).joinpath("english.yaml").read_bytes(), as_text=True)
    return Vocabulary(*period_words("en"), document)


def parts() -> Mapping[str, Mapping[Phrase, str]]:
    """Each part of speech, as its phrases and what they mean."""
    return english().parts


def meaning(part: str, *phrase: str) -> str | None:
    return parts()[part].get(phrase)


def is_a(part: str, *phrase: str) -> bool:
    return phrase in parts()[part]


@cache
def grammar_parts() -> tuple[str, ...]:
    """The parts that questions are made of. The rest say how catalogues name things."""
    names = list(parts())
    return tuple(names[: names.index("abbreviation")])


@cache
def grammar_words() -> frozenset[str]:
    """The words that give a question its shape, and so are no part of an unquoted name."""
    return frozenset(
        phrase[0]
        for part in grammar_parts()
        if part not in _ALSO_IN_NAMES
        for phrase in parts()[part]
        if len(phrase) == 1
    )


def plural(label: str) -> str:
    """As a question says it: "how much inventory", not "inventories"."""
    return label if is_a("uncounted", label.rpartition(" ")[2].lower()) else english_plural(label)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """One spelling for a word's singular, plural and abbreviation. It need not be a word itself."""
    word = singular(fold(word))
    word = meaning("abbreviation", word) or word
    # A plural that the dictionary lacks ("roomies") may lose more than its s, so its singular loses the same.
    return re.sub(r"(?<=..)ie$", "y", re.sub(r"(?:(?<=.us)|(?<=ch))e$", "", word))


@lru_cache(maxsize=50_000)
def stems(name: str) -> Phrase:
    """The words of `UnitPrice`, `unit_price` or `Unit price`."""
    return tuple(stem(piece) for piece in _PIECE.findall(name))
