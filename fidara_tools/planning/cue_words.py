"""Finds the words of `cue_words.yaml` in a text."""

import re
from functools import cache
from importlib.resources import files
from typing import Literal

from fidara_core.text import fold, parse_yaml

Cue = Literal["whole", "negation", "settled", "owing", "balance"]


def says(cue: Cue, text: str) -> bool:
    return bool(_pattern(cue).search(_plain(text)))


def is_one_of(cue: Cue, *names: str) -> bool:
    """Whether one of the names is such a word and no more: "paid" is, and "part paid" is not."""
    return any(_pattern(cue).fullmatch(_plain(name)) for name in names)


def _plain(text: str) -> str:
    return fold(text).replace("’", "'").replace("_", " ")


@cache
def _pattern(cue: Cue) -> re.Pattern[str]:
    languages = parse_yaml(files(__package__).joinpath("cue_words.yaml").read_bytes())[cue]
    phrases = (fold(phrase).strip() for each in languages.values() for phrase in each.split("|"))
    either = "|".join(re.escape(phrase).replace(r"\*", r"\w*") for phrase in phrases)
    return re.compile(rf"\b(?:{either})\b")
