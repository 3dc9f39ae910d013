"""Which column a place name belongs in, judged from the name alone."""

from functools import cache

from babel import Locale

from fidara_core.text import fold
from fidara_tools.planning.direct.words import is_a


@cache
def _countries() -> frozenset[str]:
    return frozenset(fold(name) for code, name in Locale("en").territories.items() if code.isalpha())


def kind_of_place(name: str) -> str | None:
    words = fold(name).split()
    if is_a("continent", *words):
        return "continent"
    if is_a("country", *words) or " ".join(words) in _countries():
        return "country"
    return "area" if is_a("compass", "".join(words)) else None
