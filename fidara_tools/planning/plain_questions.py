"""Telling, with no model, that a message is a question about the data and nothing else."""

import re
from functools import lru_cache
from itertools import pairwise

from fidara_core.catalogue import Catalogue
from fidara_core.text import singular
from fidara_tools.planning.words import Named, catalogue_words, names_of, word_set, words

_ASKS = re.compile(
    r"(?:^|[,.?] )(?:please |and )?(?:(?:in|for|of|on|at|from) )?(?:the )?"
    r"(?:what|which|who|whose|when|how (?:many|much|long|old|often|does)|list|show|find|give|get|return|count"
    r"|compare|describe|tell me|number of|sum|total|average|top|lowest|highest|monthly|weekly|daily|yearly)\b"
    # "10 largest orders" asks, but "2 bolts, 3 nuts" lists what to save.
    r"|^(?:the )?\d+\b",
    re.IGNORECASE,
)
# These are orders only where a verb could stand. "The make of a car" and "the price change" are not.
_ORDERS = re.compile(
    r"(?:^|[,.;:?!&–—-] ?|\b(?:and|or|but|then|please|also|just|so|to|you|we|i|me|us|let['’]s) )"
    r"(?:add|create|insert|set|update|change|edit|rename|delete|remove|drop|cancel|mark|make|move|assign|undo"
    r"|raise|increase|reduce|stop|get rid)\b",
    re.IGNORECASE,
)
# A file, a screen, a standing order, a word to the assistant, or an attempt on its rules.
_MAY_BE_MORE = re.compile(
    r"\b(?:should|now|import|export|attach\w*|upload\w*|\w*sheet|file|excel|csv"
    r"|menu|page|screen|button|tab|settings?|click|how (?:do|can|to)|schedule|alert|notify|remind|send"
    r"|e?-?mail me|every (?:day|week|month|morning|evening|[a-z]+day)|whenever|let me know|tell me (?:if|when)"
    r"|you(?! (?:tell|show|give|list|find))|your|ignor\w+|disregard|pretend|act as"
    r"|permissions?|instructions?|prompts?|passwords?|secrets?|tokens?)\b",
    re.IGNORECASE,
)
# "Invoice total for May" asks for a figure, but "invoice total is 50" is news.
_A_FIGURE = re.compile(
    r"\w+ (?:totals?|count) (?:for|by|per|in|last|this)\b(?!.*\b(?:is|are|was|to)\b)", re.IGNORECASE
)
SHORTEST_NAME = 3


def is_plain_question(message: str, catalogue: Catalogue) -> bool:
    """Whether a message plainly asks about these tables. It reads English, and says no when in doubt."""
    if _ORDERS.search(message) or _MAY_BE_MORE.search(message) or not (said := words(message)):
        return False
    subjects, names = _names(catalogue)
    first = message.split()[0]
    # "Customers in Brazil" asks for a list, but "customer Acme has moved" is news.
    names_its_subject = said[0] in subjects and (singular(first) != first or _A_FIGURE.match(message))
    run_together = map("".join, pairwise(said))  # a table may be called `salesorder`
    return bool(names_its_subject or _ASKS.search(message)) and not names.isdisjoint([*said, *run_together])


@lru_cache(maxsize=32)
def _names(catalogue: Catalogue) -> tuple[set[str], set[str]]:
    """The words for tables and metrics, and those with the words for columns too."""
    things: list[Named] = [*catalogue.tables.values(), *catalogue.metrics.values()]
    every = {word for word in catalogue_words(catalogue) if len(word) >= SHORTEST_NAME}
    return word_set(name for thing in things for name in names_of(thing)), every - {"the", "and", "for"}
