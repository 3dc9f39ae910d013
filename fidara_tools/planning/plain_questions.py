"""Telling, with no model, that a message is a question about the data and nothing else."""

import re
from functools import lru_cache

from fidara_core.catalogue import Catalogue
from fidara_core.text import singular
from fidara_tools.planning.words import names_of, word_set, words

_ASKS = re.compile(
    r"(?:^|[,.?] )(?:please |and )?(?:(?:in|for|of|on|at|from) )?(?:the )?"
    r"(?:what|which|who|whose|when|how (?:many|much|long|old|often)|list|show|find|give|return|count|compare"
    r"|number of|sum|total|average|top|lowest|highest|monthly|weekly|daily|yearly|\d+)\b",
    re.IGNORECASE,
)
# A change, a file, a screen, a standing order, a word to the assistant, or an attempt on its rules.
_MAY_BE_MORE = re.compile(
    r"\b(?:add|create|insert|set|update|change|edit|rename|delete|remove|drop|cancel|mark|make|move|assign|undo"
    r"|raise|increase|reduce|should|now|import|export|attach\w*|upload\w*|\w*sheet|file|excel|csv"
    r"|menu|page|screen|button|tab|settings?|click|how (?:do|can|to)|schedule|alert|notify|remind|send"
    r"|e?-?mail me|every (?:day|week|month|morning|evening|[a-z]+day)|whenever|let me know|stop"
    r"|your?|ignor\w+|disregard|pretend|act as|permissions?|instructions?|prompts?|passwords?|secrets?|tokens?)\b",
    re.IGNORECASE,
)
SHORTEST_NAME = 3


def is_plain_question(message: str, catalogue: Catalogue) -> bool:
    """Whether a message plainly asks about these tables. It reads English, and says no when in doubt."""
    if _MAY_BE_MORE.search(message) or not (said := words(message)):
        return False
    subjects, names = _names(catalogue)
    first = message.split()[0]
    # "Customers in Brazil" asks for a list, but "customer Acme has moved" is news.
    names_a_list = said[0] in subjects and singular(first) != first
    return bool(names_a_list or _ASKS.search(message)) and not names.isdisjoint(said)


@lru_cache(maxsize=32)
def _names(catalogue: Catalogue) -> tuple[set[str], set[str]]:
    """The words for tables and metrics, and those with the words for columns too."""
    tables = catalogue.tables.values()
    subjects = word_set(name for thing in (*tables, *catalogue.metrics.values()) for name in names_of(thing))
    columns = word_set(name for table in tables for c in table.columns.values() for name in names_of(c))
    return subjects, {word for word in subjects | columns if len(word) >= SHORTEST_NAME} - {
        "the",
        "and",
        "for",
    }
