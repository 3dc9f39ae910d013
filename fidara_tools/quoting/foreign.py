"""Patterns for a rise, a fall, a comparison and an amount, made from the words of `words.yaml`."""

import re
from importlib.resources import files

from fidara_core.text import parse_yaml

_WORDS = {
    kind: "|".join(by_language.values())
    for kind, by_language in parse_yaml(files(__package__).joinpath("words.yaml").read_bytes()).items()
}


def _pattern(template: str) -> re.Pattern[str]:
    return re.compile(template.format_map(_WORDS), re.I)


DIRECTION = _pattern(r"\b(?:(?P<up>{up})|(?P<down>{down}))\b")
LEAD_IN = _pattern(r"\b(?:(?P<start>{start})|(?P<end>{end})) $")
CLAUSE_END = re.compile(rf"[,;:،؛]|[.!?؟](?:\s|$)|\b(?:{_WORDS['conjunction']})\b")
# "Um 5 höher", and "supérieur de 5" or "mayor que en 2024 en 5".
COMPARED_AFTER = _pattern(r" (?:(?P<down>{lower})|(?P<up>{higher}))\b")
COMPARED_BEFORE = _pattern(
    r"\b(?:(?P<down>{lower})|(?P<up>{higher}))(?= (?:(?:{than}) [^,;:،.]*?\b)?(?:{by}) ?$)"
)
AGAINST = _pattern(r"\b(?:{against}) ?(?:de[mnr] |l[ae] )?$")
AMOUNT_WORDS = _WORDS["amount"]
"""A regular expression for proportions and large amounts that are spelt out, in the languages besides English."""
