"""Tells whether a whole message is one that this plug-in answers. `english.yaml` has the words."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fidara_core.text import fold, read_yaml

LONGEST_MESSAGE = 160
_SHORT_FORMS = [
    (re.compile(r"\b(what|how|where|that|who)'?s\b"), r"\1 is"),
    (re.compile(r"\b(what|how)'re\b"), r"\1 are"),
    (re.compile(r"\b(?:can't|cannot)\b"), "can not"),
    (re.compile(r"\b(do|does)n't\b"), r"\1 not"),
    (re.compile(r"\bi'm\b"), "i am"),
    (re.compile(r"\W*\b(?:please|exactly|here|again)\W*$"), ""),
]
# A date keeps its hyphens and slashes.
_WORD = re.compile(r"\w+(?:[-/]\w+)*|%")


class Intent(NamedTuple):
    """`about` holds the words that name a metric, a kind of record or a period."""

    name: str
    about: str


class _Rule(NamedTuple):
    name: str
    cue: re.Pattern[str]
    words: frozenset[str]
    takes_about: bool


def intents_of(message: str) -> Iterator[Intent]:
    """Each way to read the message, in the order of `english.yaml`."""
    if len(message) > LONGEST_MESSAGE:
        return
    text = fold(message).replace("’", "'")
    for short, spelt_out in _SHORT_FORMS:
        text = short.sub(spelt_out, text)
    text = " ".join(_WORD.findall(text))
    for rule in _rules():
        if cue := rule.cue.search(text):
            said = (text[: cue.start("end")] if "end" in cue.groupdict() else text).split()
            others = [at for at, word in enumerate(said) if word not in rule.words]
            if rule.takes_about or not others:
                yield Intent(rule.name, " ".join(said[others[0] : others[-1] + 1]) if others else "")


@cache
def _rules() -> list[_Rule]:
    english = read_yaml(Path(__file__).with_name("english.yaml"))
    return [
        _Rule(
            name,
            re.compile("|".join(rule["cues"])),
            frozenset(f"{english['common']} {rule['words']}".split()),
            rule.get("about", False),
        )
        for name, rule in english["intents"].items()
    ]
