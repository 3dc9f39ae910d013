"""Tells whether a whole message is one that this plug-in answers."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fidara_core.text import fold, read_yaml

LONGEST_MESSAGE = 160
_SHORT_FORMS = {"'s": " is", "'re": " are", "can't": "can not", "cannot": "can not", "whats": "what is"}
_SHORT_FORM = re.compile(r"(?:(?<=what)|(?<=how)|(?<=that))'(?:s|re)\b|\b(?:can't|cannot|whats)\b")
# A date keeps its hyphens and slashes.
_WORD = re.compile(r"\w+(?:[-/]\w+)*|%")


class Intent(NamedTuple):
    """`about` holds the words that name a metric, a kind of record or a period."""

    name: str
    about: str


def intents_of(message: str) -> Iterator[Intent]:
    """Each way to read the message, in the order of `english.yaml`."""
    if len(message) > LONGEST_MESSAGE:
        return
    spelt_out = _SHORT_FORM.sub(lambda short: _SHORT_FORMS[short[0]], fold(message).replace("’", "'"))
    courtesy, patterns = _patterns()
    found = courtesy.fullmatch(" ".join(_WORD.findall(spelt_out)))
    for name, pattern in patterns:
        if found and (match := pattern.fullmatch(found[1])):
            yield Intent(name, next(filter(None, match.groups()), ""))


@cache
def _patterns() -> tuple[re.Pattern[str], list[tuple[str, re.Pattern[str]]]]:
    english = read_yaml(Path(__file__).with_name("english.yaml"))
    patterns = [(name, re.compile(each)) for name, forms in english["intents"].items() for each in forms]
    return re.compile(f"{english['opening']}(.+?){english['closing']}"), patterns
