"""The type of values that are held as text, judged by their looks."""

import re
from collections.abc import Collection
from typing import Any

DATE = re.compile(r"\d{4}-\d\d-\d\d")
DATETIME = re.compile(rf"{DATE.pattern}([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?")
PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?")
# Digits alone may be a postcode or a version, so the name must end as an amount's does.
AMOUNT_NAME = re.compile(
    r"(amount|amt|price|cost|total|balance|salary|fee|tax|revenue|sales|profit|discount|quantity|qty|weight)s?$",
    re.IGNORECASE,
)


def type_of_texts(name: str, texts: Collection[str]) -> dict[str, Any]:
    if all(map(DATE.fullmatch, texts)):
        return {"type": "date"}
    if all(map(DATETIME.fullmatch, texts)):
        return {"type": "datetime"}
    if AMOUNT_NAME.search(name) and all(map(PLAIN_NUMBER.fullmatch, texts)):
        return {"type": "number", "stored": "text"}
    return {"type": "string"}
