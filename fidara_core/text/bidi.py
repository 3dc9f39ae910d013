"""Latin names and figures within a right-to-left sentence."""

import re

LTR_MARK, RTL_MARK = "\u200e", "\u200f"
RTL_LETTER = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
"""Matches a letter of a right-to-left script."""


def set_apart(field: object) -> object:
    """Keeps "Acme Inc." whole, and its neighbours in their places.

    It uses marks, as Word and Excel may show Unicode's isolates as boxes.
    """
    if not isinstance(field, str) or RTL_LETTER.search(field) or not any(map(str.isalpha, field)):
        return field
    return f"{RTL_MARK}{LTR_MARK}{field}{LTR_MARK}{RTL_MARK}"


def without_marks(text: str) -> str:
    """Without the invisible marks that set a name apart in a right-to-left sentence."""
    return text.replace(LTR_MARK, "").replace(RTL_MARK, "")
